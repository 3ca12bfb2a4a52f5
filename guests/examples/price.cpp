// Four prices, in cents, whose sum and product are both 7.11 dollars.
#include <bits/stdc++.h>

int main() {
    // Volatile, or the compiler could do the search itself.
    volatile int bound = 200;
    for (long long a = 100; a < bound; a++)
        for (long long b = 100; b < bound; b++)
            for (long long c = 100; c < bound; c++) {
                long long d = 711 - a - b - c;
                if (a * b * c * d == 711000000) std::cout << a << ' ' << b << ' ' << c << ' ' << d << '\n';
            }
}
