// Deep recursion through std::function.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    vector<vector<int>> children(50000);
    for (int node = 1; node < 50000; node++) children[max<int>(0, node - 1 - random() % 8)].push_back(node);
    long long total = 0;
    function<int(int)> size_of = [&](int node) {
        int size = 1;
        for (int child : children[node]) size += size_of(child);
        return total += size, size;
    };
    for (int round = 0; round < 200; round++) size_of(0);
    cout << total << '\n';
}
