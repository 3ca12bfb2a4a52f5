// The towers of Hanoi with n discs.
#include <cstdio>

static unsigned trace;

static void move(int discs, int from, int to, int spare) {
    if (discs == 0) return;
    move(discs - 1, from, spare, to);
    trace = trace * 31 + from * 3 + to;
    move(discs - 1, spare, to, from);
}

int main() {
    long long n;
    if (scanf("%lld", &n) != 1) return 1;
    move(n, 0, 1, 2);
    printf("%u\n", trace);
}
