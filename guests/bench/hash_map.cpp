// Counts keys in a hash map.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937_64 random;
    unordered_map<long long, int> counts;
    long long pairs = 0;
    for (int step = 0; step < 5000000; step++) pairs += counts[random() % 100000 * 7919]++;
    cout << pairs << '\n';
}
