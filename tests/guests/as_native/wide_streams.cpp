// UTF-8 through wide streams, in step with stdio and then not.
#include <bits/stdc++.h>
using namespace std;

int main() {
    locale utf8("C.UTF-8");
    locale::global(utf8);
    wstring line;
    wistringstream words(L"größe 12 3.5");
    wstring word;
    int number;
    double decimal;
    words >> word >> number >> decimal;
    wcout << word.size() << L" Ω=" << number << ' ' << decimal << ' ' << toupper(L'ö', utf8) << endl;

    ios::sync_with_stdio(false);
    wcin.imbue(utf8), wcout.imbue(utf8);
    getline(wcin, line);
    reverse(line.begin(), line.end());
    wcout << line.size() << L' ' << line << L'\n';
    wcout << wstring_convert<codecvt_utf8<char32_t>, char32_t>().to_bytes(U"€").size() << L'\n';
}
