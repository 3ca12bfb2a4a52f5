// The number of divisors of n.
#include <cstdio>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    int count = 0;
    for (long long divisor = 1; divisor * divisor <= n; divisor++)
        if (n % divisor == 0) count += divisor * divisor == n ? 1 : 2;
    printf("%d\n", count);
}
