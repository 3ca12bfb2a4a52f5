// The largest sum of neighbouring values, less the mean, in one pass. It reads what numbers.c prints.
#include <algorithm>
#include <cstdio>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    long long best = 0, run = 0;
    for (long long index = 0, value; index < n && scanf("%lld", &value) == 1; index++) {
        run = std::max(0LL, run + value - n / 2);
        best = std::max(best, run);
    }
    printf("%lld\n", best);
}
