// The sum of the n-th powers of 100 bases, by repeated squaring.
#include <cstdio>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    const long long prime = 1000000007;
    long long sum = 0;
    for (int base = 2; base < 102; base++) {
        long long power = 1, square = base;
        for (long long rest = n; rest > 0; rest /= 2, square = square * square % prime)
            if (rest % 2) power = power * square % prime;
        sum += power;
    }
    printf("%lld\n", sum);
}
