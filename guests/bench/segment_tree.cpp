// A recursive segment tree.
#include <bits/stdc++.h>
using namespace std;

const int count_of_leaves = 1 << 16;
long long sums[2 * count_of_leaves], added[2 * count_of_leaves];

long long add_and_sum(int node, int low, int high, int from, int to, int amount) {
    if (to <= low || high <= from) return 0;
    int overlap = min(to, high) - max(from, low), middle = (low + high) / 2;
    sums[node] += 1LL * amount * overlap;
    if (overlap == high - low) return added[node] += amount, sums[node];
    long long below = add_and_sum(2 * node, low, middle, from, to, amount);
    return added[node] * overlap + below + add_and_sum(2 * node + 1, middle, high, from, to, amount);
}

int main() {
    mt19937 random;
    long long digest = 0;
    for (int step = 0; step < 500000; step++) {
        int a = random() % count_of_leaves, b = random() % count_of_leaves;
        digest ^= add_and_sum(1, 0, count_of_leaves, min(a, b), max(a, b) + 1, step % 10);
    }
    cout << digest << '\n';
}
