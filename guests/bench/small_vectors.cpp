// Allocates, copies and frees many small vectors.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    vector<vector<int>> paths(500000);
    long long total = 0;
    for (int step = 0; step < 2000000; step++) {
        vector<int> path = paths[step / 2 % paths.size()];
        if (path.size() > 20) path.clear();
        for (int count = random() % 4; count--;) path.push_back(step);
        total += path.size();
        paths[step % paths.size()] = path;
    }
    cout << total << '\n';
}
