// Counting sort. It reads what numbers.c prints.
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<int> values(n);
    for (int &value : values)
        if (scanf("%d", &value) != 1) return 1;
    std::vector<int> counts(n);
    for (int value : values) counts[value]++;
    for (int value = 0; value < n; value++)
        while (counts[value]--) printf("%d\n", value);
}
