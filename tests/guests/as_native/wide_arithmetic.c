// x87's arithmetic and 128-bit division on awkward operands. Each line is a digest of every bit of one operation.
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static uint64_t next(void) {
    static uint64_t state = 1;
    state ^= state << 13, state ^= state >> 7, state ^= state << 17;
    return state;
}

// Runs of ones and zeros bring out ties and carries.
static uint64_t word(void) {
    uint64_t kind = next() % 6, shift = next() % 64;
    return kind == 0 ? 0 : kind == 1 ? ~0ULL << shift : kind == 2 ? 1ULL << shift : kind == 3 ? ~0ULL >> shift : next();
}

// The exponents lie around the ends of the range, of the fast cases, and of `float` and `double`.
static long double operand(void) {
    static const int near[] = {0, 0, 60, 8191, 12288, 15360, 16256, 16383, 16383, 16383, 16383, 16446, 17406, 20479, 24575, 32767};
    int exponent = near[next() % 16];
    exponent = (exponent + (next() % 2 ? 0 : (int)(next() % 141) - 70)) & 0x7fff;
    uint64_t halves[2] = {word() >> 1 | (uint64_t)(exponent != 0) << 63};
    halves[0] ^= next() % 4 == 0;
    halves[1] = exponent | (next() & 0x8000);
    long double value;
    memcpy(&value, halves, sizeof value);
    return value;
}

#define OPERATIONS \
    X(a + b) X(a - b) X(a * b) X(a / b) X(sqrtl(a)) X(a * a / a) X(sqrtl(a * a)) X(-a) X(fabsl(a)) \
    X((a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a > b) + 16 * (a == a)) X((double)a) X((float)a) \
    X((int)whole) X((unsigned)whole) X((int64_t)whole) X(whole) X(large) X((__int128)large) \
    X((int)a) X((int64_t)a) X(a > -1 && a < 0x1p64L ? (uint64_t)a : 0) X(fabsl(a) < 0x1p127L ? (__int128)a : 0) \
    X(floorl(a)) X(ceill(a)) X(roundl(a)) X(rintl(a)) X(ldexpl(a, (int)(whole % 200) - 100)) \
    X((uint64_t)(large / divisor + (large / divisor >> 64) + large % divisor * 3)) \
    X((uint64_t)((__int128)large / ((__int128)divisor & ~1) * 5 + (__int128)large % ((__int128)divisor & ~1) * 7))

int main(void) {
#define X(operation) #operation,
    static const char *names[] = {OPERATIONS};
#undef X
    enum { COUNT = sizeof names / sizeof *names };
    uint64_t digests[COUNT] = {0};
    for (int round = 0; round < 300000; round++) {
        volatile long double a = operand(), b = operand();
        unsigned __int128 large = (unsigned __int128)word() << 64, divisor = next() % 4 ? 0 : (unsigned __int128)word() << 64;
        large |= word(), divisor |= word() | 2;
        uint64_t whole = word();
#define X(operation) operation,
        long double results[] = {OPERATIONS};
        for (int index = 0; index < COUNT; index++) {
            uint64_t halves[2] = {0};
            if (results[index] == results[index]) memcpy(halves, &results[index], 10);
            digests[index] = ((digests[index] ^ digests[index] >> 29) * 31 + halves[0]) * 37 + halves[1];
        }
    }
    for (int index = 0; index < COUNT; index++) printf("%s: %016llx\n", names[index], (unsigned long long)digests[index]);
}
