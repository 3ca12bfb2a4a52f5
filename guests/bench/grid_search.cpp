// Breadth-first search on a grid.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    const int side = 2000, steps[] = {0, 1, 0, -1, 0};
    vector<vector<int>> distance(side, vector<int>(side));
    for (auto &row : distance)
        for (int &cell : row) cell = random() % 5 ? 0 : -1;
    queue<pair<int, int>> queue;
    int farthest = distance[side / 2][side / 2] = 1;
    for (queue.push({side / 2, side / 2}); !queue.empty(); queue.pop())
        for (int way = 0; way < 4; way++) {
            auto [row, column] = queue.front();
            int y = row + steps[way], x = column + steps[way + 1];
            if (min(x, y) < 0 || max(x, y) >= side || distance[y][x]) continue;
            farthest = distance[y][x] = distance[row][column] + 1;
            queue.push({y, x});
        }
    cout << farthest << '\n';
}
