// A sort, a hash map and a table of dynamic programming. Each file here does the same in its own language.
#include <bits/stdc++.h>

int main() {
    std::vector<long long> numbers(1'000'000);
    long long state = 1;
    for (auto &number : numbers) number = state = state * 48271 % 2147483647;

    std::unordered_map<int, int> counts;
    for (auto number : numbers) counts[number % 100'003]++;

    std::vector<int> best(10'001);
    for (int item = 0; item < 500; item++) {
        int weight = numbers[item] % 97 + 1, value = numbers[item] % 1009;
        for (int room = 10'000; room >= weight; room--) best[room] = std::max(best[room], best[room - weight] + value);
    }

    std::sort(numbers.begin(), numbers.end());
    std::cout << numbers[500'000] << ' ' << counts.size() << ' ' << best[10'000] << '\n';
}
