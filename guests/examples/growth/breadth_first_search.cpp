// Distances in a ring with one more edge from each vertex. It reads what numbers.c prints.
#include <cstdio>
#include <vector>

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    std::vector<int> values(n);
    for (int &value : values)
        if (scanf("%d", &value) != 1) return 1;
    std::vector<int> distance(n, -1), queue = {0};
    distance[0] = 0;
    for (size_t next = 0; next < queue.size(); next++) {
        int from = queue[next];
        for (int to : {int((from + 1) % n), values[from]}) {
            if (distance[to] >= 0) continue;
            distance[to] = distance[from] + 1;
            queue.push_back(to);
        }
    }
    printf("%d\n", distance[queue.back()]);
}
