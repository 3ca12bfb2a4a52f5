// Fermat's test with 128-bit products.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int primes = 0;
    for (long long number = 1000000000000000001; number < 1000000000000200000; number += 2) {
        long long result = 1;
        for (long long base = 2, left = number - 1; left; left /= 2, base = (__int128)base * base % number)
            if (left % 2) result = (__int128)result * base % number;
        primes += result == 1;
    }
    cout << primes << '\n';
}
