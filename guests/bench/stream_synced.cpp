// Reads integers with streams as they are by default.
#include <bits/stdc++.h>
using namespace std;

int main() {
    long long sum = 0;
    for (long long value; cin >> value;) sum += value;
    cout << sum << endl;
}
