// The sum of each subset of the first n squares.
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<int> sums(1 << n);
    for (int item = 0; item < n; item++)
        for (int set = 0; set < 1 << item; set++) sums[set | 1 << item] = sums[set] + item * item;
    printf("%d\n", sums.back());
}
