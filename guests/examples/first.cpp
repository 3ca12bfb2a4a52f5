// Counts the primes below a million.
#include <bits/stdc++.h>

int main() {
    std::vector<bool> is_composite(1'000'000);
    int primes = 0;
    for (size_t n = 2; n < is_composite.size(); n++) {
        if (is_composite[n]) continue;
        primes++;
        for (size_t multiple = n * n; multiple < is_composite.size(); multiple += n) is_composite[multiple] = true;
    }
    std::cout << primes << " primes\n";
}
