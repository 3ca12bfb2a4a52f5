// `long`, sizes and pointers have 64 bits, and the types have the names that overloads and formats expect.
#include <bits/stdc++.h>
using namespace std;

const char *name(long) { return "long"; }
const char *name(long long) { return "long long"; }
const char *name(unsigned long) { return "unsigned long"; }
const char *name(unsigned long long) { return "unsigned long long"; }

int sum(int count, ...) {
    va_list list;
    va_start(list, count);
    int total = 0;
    while (count--) total += va_arg(list, int);
    va_end(list);
    return total;
}

int main() {
    string shorter = "ab", longer = "abcde";
    vector<int> many(100000);
    long long difference = shorter.size() - longer.size(), pairs = many.size() * (many.size() - 1) / 2;
    cout << difference << ' ' << pairs << ' ' << string::npos << ' ' << (1L << 40) << ' ' << LONG_MAX << '\n';
    cout << name(int64_t()) << name(uint64_t()) << name(size_t()) << name(ptrdiff_t()) << name(time_t()) << name(intmax_t())
         << name(uint_fast32_t()) << name(int_fast16_t()) << name(clock_t()) << name(streamoff()) << '\n';
    cout << sizeof(void *) << sizeof(string) << sizeof(vector<int>) << sizeof(deque<int>) << sizeof(set<int>) << sizeof(function<void()>)
         << sizeof(long double) << alignof(max_align_t) << CLOCKS_PER_SEC << RAND_MAX << BUFSIZ << '\n';
    int64_t large = 0;
    sscanf("3000000000", "%ld", &large);
    printf("%ld %" PRId64 " %" PRIuFAST32 " %zu\n", large * 3, large, UINT_FAST32_MAX, SIZE_MAX);
    // The formats are wrong, in ways that x86-64 forgives.
    printf("%d %d %lld %s %d\n", many.size(), 7, 8, "nine", 10LL);
    cout << sum(3, 1, many.size(), 2) << ' ' << __builtin_clzl(1) << ' ' << stol("-9000000000") << '\n';
}
