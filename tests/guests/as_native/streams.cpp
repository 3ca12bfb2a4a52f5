// Where reading stops, what facets do, and the order of output that is not in step with stdio.
#include <bits/stdc++.h>
using namespace std;

struct Thousands : numpunct<char> {
    char do_thousands_sep() const override { return '_'; }
    string do_grouping() const override { return "\3"; }
};

struct CommaIsSpace : ctype<char> {
    static const mask *table() {
        static vector<mask> masks(classic_table(), classic_table() + table_size);
        masks[','] |= space;
        return masks.data();
    }
    CommaIsSpace() : ctype(table()) {}
};

int main() {
    double temperature;
    string unit;
    int whole, next;
    char letter;
    cin >> temperature >> unit >> whole;
    cin.unget();
    scanf("%d", &next);
    cin >> letter;
    cout << temperature << '|' << unit << '|' << whole << '|' << next << '|' << letter << '|' << cin.fail() << '\n';

    ostringstream grouped;
    grouped.imbue(locale(locale(), new Thousands));
    tm day{};
    istringstream("1999-12-31") >> get_time(&day, "%Y-%m-%d");
    grouped << 1234567 << ' ' << put_time(&day, "%d %b %Y ") << put_money(345.0L) << ' ' << quoted("a\"b");
    istringstream fields("1,2");
    fields.imbue(locale(fields.getloc(), new CommaIsSpace));
    fields >> whole >> next;
    locale mixed(locale("C.UTF-8"), locale::classic(), locale::time | locale::collate);
    cout << grouped.str() << whole << next << mixed(string("a"), string("B")) << has_facet<messages<wchar_t>>(locale())
         << has_facet<collate<char>>(locale().combine<collate<char>>(locale())) << endl;
    try {
        fields.exceptions(ios::failbit);
        fields >> whole;
    } catch (const ios::failure &failure) {
        cout << failure.what() << endl;
    }

    ios::sync_with_stdio(false);
    printf("stdio first\n");
    cout << "cout second\n";
    printf("stdio third\n");
}
