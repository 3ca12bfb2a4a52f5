// Reads and writes integers with streams.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    long long sum = 0;
    for (int value; cin >> value;) cout << (sum += value) % 1000003 << '\n';
}
