#include <bits/stdc++.h>
// What the statements of the generated programs call. See `tests/suite/as_native/generator.rs`.
using namespace std;

template <size_t count> void run_all(void (*(&statements)[count])()) {
    for (size_t index = 0; index < count; index++) {
        printf("%zu: ", index);
        statements[index]();
        puts("");
    }
}

template <class Integer> Integer opaque(unsigned long long bits) {
    volatile Integer value = bits;
    return value;
}

// Each has the type that the plain operator would give, and wraps where that would overflow.
#define WRAPPING(name, builtin) \
    auto name(auto a, auto b) { \
        decltype(a + b) left = a, right = b, result; \
        builtin(left, right, &result); \
        return result; \
    }
WRAPPING(sum, __builtin_add_overflow)
WRAPPING(difference, __builtin_sub_overflow)
WRAPPING(product, __builtin_mul_overflow)
auto quotient(auto a, auto b) { return b == 0 || b == decltype(b)(-1) ? a + b * 0 : a / b; }
auto rest(auto a, auto b) { return b == 0 || b == decltype(b)(-1) ? a + b * 0 : a % b; }
auto shifted(auto a, auto b) { return b & 64 ? a << (b & (8 * sizeof +a - 1)) : a >> (b & (8 * sizeof +a - 1)); }
size_t hashed(auto value) { return hash<decltype(value)>()(value); }
long through_long_double(auto value) { return value / 3.0L; }
void show_integer(auto value) { cout << +value << ' ' << typeid(value).name() << sizeof value; }

using Pair = pair<int, int>;
mt19937 engine;
vector<Pair> pairs;
unordered_map<long, int> by_number;
unordered_map<string, int> by_name;
unordered_multimap<int, int> repeated;
string text;

bool by_first(Pair a, Pair b) { return a.first < b.first; }
void append_pairs(int count) {
    while (count--) pairs.emplace_back(engine() % 9, count);
}
void show_pairs(const auto &container) {
    for (auto &[first, second] : container) cout << first << ':' << second << ' ';
}

void write_to_cout(auto manipulator, auto value) {
    if constexpr (is_integral_v<decltype(value)>) cout << manipulator << +value;
    else cout << manipulator << value;
}
template <class Value> void read_from(const char *text) {
    istringstream input(text);
    ostringstream shown;
    Value value{};
    input >> value;
    shown << setprecision(21) << value << ' ' << input.rdstate() << ' ' << input.rdbuf()->in_avail();
    fputs(shown.str().c_str(), stdout);
}
