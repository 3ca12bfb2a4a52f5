// The shortest paths between all pairs of n vertices.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<std::vector<int>> distance(n, std::vector<int>(n));
    for (int from = 0; from < n; from++)
        for (int to = 0; to < n; to++) distance[from][to] = from == to ? 0 : (from * 31 + to * 17) % 100 + 1;
    for (int via = 0; via < n; via++)
        for (auto &row : distance)
            for (int to = 0; to < n; to++) row[to] = std::min(row[to], row[via] + distance[via][to]);
    printf("%d\n", distance[0][n - 1]);
}
