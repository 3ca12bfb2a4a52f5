// Sorts integers, and searches them.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    vector<int> values(1500000);
    for (int &value : values) value = random() >> 1;
    sort(values.begin(), values.end());
    long long sum = 0;
    for (int query = 0; query < 500000; query++) sum += lower_bound(values.begin(), values.end(), int(random() >> 1)) - values.begin();
    cout << sum << '\n';
}
