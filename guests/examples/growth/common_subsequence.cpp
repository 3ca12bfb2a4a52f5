// The longest common subsequence of two sequences of length n.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<std::vector<int>> longest(n + 1, std::vector<int>(n + 1));
    for (int a = 1; a <= n; a++)
        for (int b = 1; b <= n; b++)
            longest[a][b] = a % 7 == b % 5 ? longest[a - 1][b - 1] + 1 : std::max(longest[a - 1][b], longest[a][b - 1]);
    printf("%d\n", longest[n][n]);
}
