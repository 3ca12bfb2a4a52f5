// Shifts a large bitset.
#include <bits/stdc++.h>
using namespace std;

bitset<500000> sums = 1;

int main() {
    mt19937 random;
    size_t total = 0;
    for (int item = 0; item < 12000; item++) {
        sums ^= sums << random() % 5000;
        if (item % 8 == 0) total += sums.count();
    }
    cout << total << '\n';
}
