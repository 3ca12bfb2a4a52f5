// The exponent below n that gives a power of 5, from a hash table of sqrt n smaller powers.
#include <cmath>
#include <cstdio>
#include <unordered_map>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    const unsigned long long prime = 4294967291;
    const long long stride = std::sqrt(n) + 1;
    std::unordered_map<unsigned, int> babies;
    babies.reserve(stride);
    unsigned long long baby = 123456789, giant = 1, power = 1;
    for (int step = 0; step < stride; step++, baby = baby * 5 % prime, giant = giant * 5 % prime) babies[baby] = step;
    long long found = -1;
    for (long long step = 1; step <= stride; step++) {
        power = power * giant % prime;
        if (auto hit = babies.find(power); hit != babies.end()) found = step * stride - hit->second;
    }
    printf("%lld\n", found);
}
