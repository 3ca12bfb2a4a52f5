// The minimum of every range whose length is a power of two.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<std::vector<unsigned>> levels(1, std::vector<unsigned>(n));
    for (int index = 0; index < n; index++) levels[0][index] = index * 2654435761u;
    for (int length = 1; 2 * length <= n; length *= 2) {
        std::vector<unsigned> level = levels.back();
        for (int index = 0; index + length < n; index++) level[index] = std::min(level[index], level[index + length]);
        levels.push_back(std::move(level));
    }
    printf("%u\n", levels.back()[1]);
}
