// Heap sort. It reads what numbers.c prints.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<int> values(n);
    for (int &value : values)
        if (scanf("%d", &value) != 1) return 1;
    std::make_heap(values.begin(), values.end());
    std::sort_heap(values.begin(), values.end());
    printf("%d\n", values[n / 2]);
}
