// What the standard leaves to the library: random numbers, the order of hash tables, and ties.
#include <bits/stdc++.h>
using namespace std;

template <class Range> void show(const Range &range) {
    for (const auto &item : range) cout << item << ' ';
    cout << '\n';
}

template <class Engine> void draw_all(Engine engine) {
    auto draw = [&](auto distribution) {
        for (int round = 0; round < 4; round++) cout << distribution(engine) << ' ';
    };
    draw(uniform_int_distribution<int>(1, 6)), draw(uniform_int_distribution<long long>(-1e18, 1e18));
    draw(uniform_real_distribution<double>(0, 9)), draw(uniform_real_distribution<float>()), draw(uniform_real_distribution<long double>());
    draw(normal_distribution<>(5, 2)), draw(bernoulli_distribution(0.3)), draw(binomial_distribution<>(99, 0.4));
    draw(poisson_distribution<>(40)), draw(exponential_distribution<>(2)), draw(discrete_distribution<>({1, 5, 2}));
    vector<int> cards(20), hand;
    iota(cards.begin(), cards.end(), 0);
    shuffle(cards.begin(), cards.end(), engine);
    sample(cards.begin(), cards.end(), back_inserter(hand), 5, engine);
    show(cards), show(hand);
}

int main() {
    cout << setprecision(12);
    draw_all(mt19937(42)), draw_all(mt19937_64(7)), draw_all(default_random_engine(3)), draw_all(ranlux24(1));

    srand(5);
    vector<pair<int, int>> ties;
    for (int index = 0; index < 200; index++) ties.emplace_back(rand() % 5, index);
    auto by_first = [](auto a, auto b) { return a.first < b.first; };
    for (int way = 0; way < 4; way++) {
        auto copy = ties;
        if (way == 0) sort(copy.begin(), copy.end(), by_first);
        if (way == 1) nth_element(copy.begin(), copy.begin() + 70, copy.end(), by_first);
        if (way == 2) make_heap(copy.begin(), copy.end(), by_first);
        if (way == 3) random_shuffle(copy.begin(), copy.end());
        show(copy | views::values);
    }

    unordered_set<long long> numbers;
    unordered_map<string, int> words;
    for (int index = 0; index < 60; index++) numbers.insert(random() * 1000), words[to_string(random() % 99)]++;
    show(numbers), show(words | views::keys);
    unsigned seed = 9;
    srand48(4);
    cout << hash<string>()("abc") << ' ' << hash<double>()(0.1) << ' ' << rand_r(&seed) << ' ' << drand48() << '\n';

    vector<int> grown;
    string text;
    for (int index = 0; index < 100; index++) grown.push_back(0), text += 'x';
    cout << grown.capacity() << ' ' << text.capacity() << ' ' << numbers.bucket_count() << ' ' << typeid(text).name() << '\n';
}
