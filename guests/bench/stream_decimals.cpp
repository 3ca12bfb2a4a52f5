// Reads and writes decimals with streams.
#include <bits/stdc++.h>
using namespace std;

int main() {
    ios::sync_with_stdio(false);
    cin.tie(nullptr);
    cout << fixed << setprecision(4);
    double value;
    for (int left = 500000; left-- && cin >> value;) cout << sqrt(value) << '\n';
}
