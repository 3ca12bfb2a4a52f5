// Union and find, with path compression.
#include <bits/stdc++.h>
using namespace std;

vector<int> parent(100000);

int root(int node) { return parent[node] == node ? node : parent[node] = root(parent[node]); }

int main() {
    minstd_rand random;
    long long joined = 0;
    for (int round = 0; round < 40; round++) {
        iota(parent.begin(), parent.end(), 0);
        for (int step = 0; step < 120000; step++) {
            int a = root(random() % parent.size()), b = root(random() % parent.size());
            joined += a != b;
            parent[a] = b;
        }
    }
    cout << joined << '\n';
}
