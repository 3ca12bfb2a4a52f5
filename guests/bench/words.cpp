// Counts words in a map of strings.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    map<string, int> counts;
    string word;
    for (int left = 800000; left-- && cin >> word;) counts[word.substr(0, 4) + "-suffix"]++;
    cout << counts.size() << ' ' << counts.begin()->second << '\n';
}
