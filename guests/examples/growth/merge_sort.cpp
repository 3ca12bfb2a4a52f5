// Merge sort. It reads what numbers.c prints.
#include <algorithm>
#include <cstdio>
#include <vector>

static void sort(int *values, int *spare, int count) {
    if (count < 2) return;
    int half = count / 2;
    sort(values, spare, half);
    sort(values + half, spare, count - half);
    std::merge(values, values + half, values + half, values + count, spare);
    std::copy(spare, spare + count, values);
}

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<int> values(n);
    for (int &value : values)
        if (scanf("%d", &value) != 1) return 1;
    std::vector<int> spare(n);
    sort(values.data(), spare.data(), n);
    printf("%d\n", values[n / 2]);
}
