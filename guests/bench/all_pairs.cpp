// The Floyd-Warshall algorithm.
#include <bits/stdc++.h>
using namespace std;

int distances[600][600];

int main() {
    mt19937 random;
    int count = 590 + random() % 10;
    for (auto &row : distances)
        for (int &cell : row) cell = random() % 100000;
    for (int via = 0; via < count; via++)
        for (int from = 0; from < count; from++)
            for (int to = 0; to < count; to++) distances[from][to] = min(distances[from][to], distances[from][via] + distances[via][to]);
    cout << distances[1][2] << '\n';
}
