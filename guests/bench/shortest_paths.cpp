// Dijkstra's algorithm with a priority queue.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    const int count = 50000;
    vector<vector<pair<int, int>>> edges(count);
    for (int edge = 0; edge < 6 * count; edge++) edges[edge % count].push_back({random() % count, random() % 1000});
    for (int source = 0; source < 12; source++) {
        vector<long long> best(count, 1e18);
        priority_queue<pair<long long, int>> queue;
        for (queue.push({best[source] = 0, source}); !queue.empty();) {
            auto [cost, node] = queue.top();
            queue.pop();
            if (-cost > best[node]) continue;
            for (auto [next, length] : edges[node])
                if (length - cost < best[next]) queue.push({-(best[next] = length - cost), next});
        }
        cout << best[777] << '\n';
    }
}
