// Dynamic programming over subsets.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    const int cities = 19;
    vector<array<int, cities>> road(cities), best(1 << cities);
    for (auto &row : road)
        for (int &length : row) length = random() % 1000;
    for (auto &row : best) row.fill(1e9);
    best[1][0] = 0;
    for (int seen = 1; seen < 1 << cities; seen += 2)
        for (int last = 0; last < cities; last++)
            for (int next = 0; next < cities && seen >> last & 1; next++)
                if (!(seen >> next & 1)) best[seen | 1 << next][next] = min(best[seen | 1 << next][next], best[seen][last] + road[last][next]);
    cout << best.back()[1] << '\n';
}
