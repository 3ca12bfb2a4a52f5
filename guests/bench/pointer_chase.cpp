// Follows a random cycle that misses the cache.
#include <bits/stdc++.h>
using namespace std;

int main() {
    mt19937 random;
    vector<int> next(6000000);
    iota(next.begin(), next.end(), 0);
    for (size_t index = 1; index < next.size(); index++) swap(next[index], next[random() % index]);
    int place = 0;
    for (int step = 0; step < 3000000; step++) place = next[place];
    cout << place << '\n';
}
