// The sieve of Eratosthenes, and Euclid's algorithm.
#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<bool> is_composite(30000000);
    long long sum = 0;
    for (size_t number = 2; number < is_composite.size(); number++) {
        if (is_composite[number]) continue;
        for (size_t multiple = 2 * number; multiple < is_composite.size(); multiple += number) is_composite[multiple] = true;
        sum += __gcd<long long>(number - 1, 720720);
    }
    cout << sum << '\n';
}
