// Insertion sort. It reads what numbers.c prints.
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<int> values(n);
    for (int &value : values)
        if (scanf("%d", &value) != 1) return 1;
    for (int sorted = 1; sorted < n; sorted++) {
        int value = values[sorted], place = sorted;
        for (; place > 0 && values[place - 1] > value; place--) values[place] = values[place - 1];
        values[place] = value;
    }
    printf("%d\n", values[n / 2]);
}
