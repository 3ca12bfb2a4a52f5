// Dynamic programming over a table.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    string a, b;
    for (int index = 0; index < 5000; index++) a += 'a' + random() % 4, b += 'a' + random() % 4;
    vector<vector<int>> cost(a.size() + 1, vector<int>(b.size() + 1));
    for (size_t i = 0; i <= a.size(); i++)
        for (size_t j = 0; j <= b.size(); j++)
            cost[i][j] = !i || !j ? i + j : min({cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1])});
    cout << cost.back().back() << '\n';
}
