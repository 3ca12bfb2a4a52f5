// Fibonacci numbers near n, by recursion on half the index.
#include <cstdio>
#include <utility>

static std::pair<unsigned, unsigned> fibonacci(long long index) {
    if (index == 0) return {0, 1};
    auto [a, b] = fibonacci(index / 2);
    unsigned even = a * (2 * b - a), odd = a * a + b * b;
    return index % 2 ? std::pair(odd, even + odd) : std::pair(even, odd);
}

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    unsigned long long sum = 0;
    for (int offset = 0; offset < 100; offset++) sum += fibonacci(n + offset).first;
    printf("%llu\n", sum);
}
