// The prefix function and rolling hashes.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    string text;
    for (int index = 0; index < 6000000; index++) text += "aab"[random() % 3];
    vector<int> border(text.size());
    long long hash = 0;
    for (size_t index = 1; index < text.size(); index++) {
        int length = border[index - 1];
        while (length && text[index] != text[length]) length = border[length - 1];
        border[index] = length + (text[index] == text[length]);
        hash = (hash * 131 + text[index] + border[index]) % 1000000007;
    }
    cout << hash << '\n';
}
