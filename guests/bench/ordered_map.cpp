// Inserts into and erases from a map and a set.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    map<int, int> counts;
    set<pair<int, int>> ranked;
    for (int step = 0; step < 400000; step++) {
        int key = random() % 30000, &count = counts[key];
        ranked.erase({count, key});
        ranked.insert({++count, key});
    }
    cout << ranked.rbegin()->second << '\n';
}
