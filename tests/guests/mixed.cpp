// Does what its argument names. Each would vary from run to run natively, or ends at a limit.
#include <chrono>
#include <cstdio>
#include <cstring>
#include <random>
#include <unordered_set>
#include <vector>

volatile int sink;
void recurse() { recurse(), sink = 1; }

int main(int, char **argv) {
    auto is = [&](const char *how) { return !strcmp(argv[1], how); };
    using Clock = std::chrono::steady_clock;
    std::mt19937 random(std::random_device{}());
    if (is("deadline")) {
        unsigned mix = 0;
        for (auto start = Clock::now(); Clock::now() - start < std::chrono::milliseconds(1);) mix ^= random();
        printf("%u\n", mix);
    }
    if (is("addresses")) {
        std::unordered_set<int *> pointers;
        for (int i = 0; i < 100; i++) pointers.insert(new int[random() % 100]);
        for (int *pointer : pointers) printf("%p\n", pointer);
    }
    if (is("late-trap"))
        for (int i = 300000;; i--) sink = sink + 1000 / i;
    if (is("spin"))
        for (;;) sink = random();
    if (is("recurse")) recurse();
    if (is("hog"))
        for (std::vector<int> all;; sink = all[sink]) all.resize(all.size() + 1000);
    if (is("flood"))
        for (;;) printf("%u\n", (unsigned)random());
}
