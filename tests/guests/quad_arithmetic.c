// binary128 and 128-bit division on awkward operands. The output must be the same as from the host compiler's own routines.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#ifdef __x86_64__
typedef __float128 Quad;
#else
typedef long double Quad;
#endif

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

static Quad operand(void) {
    static const int near[] = {0, 0, 60, 8191, 16383, 16383, 16383, 16383, 24575, 32767};
    int exponent = near[next() % 10];
    exponent += next() % 2 ? 0 : (int)(next() % 131) - 65;
    uint64_t halves[2] = {word(), word() >> 16};
    halves[1] |= (uint64_t)(exponent & 0x7fff) << 48;
    halves[1] |= next() << 63;
    Quad value;
    memcpy(&value, halves, sizeof value);
    return value;
}

int main(void) {
    uint64_t digests[9] = {0};
    for (int round = 1; round <= 1000000; round++) {
        volatile Quad a = operand(), b = operand();
        unsigned __int128 large = (unsigned __int128)word() << 64, divisor = next() % 4 ? 0 : (unsigned __int128)word() << 64;
        large |= word(), divisor |= word() | 2;
        digests[0] += large / divisor + (large / divisor >> 64) + large % divisor * 3;
        digests[0] += (__int128)large / ((__int128)divisor & ~1) * 5 + (__int128)large % ((__int128)divisor & ~1) * 7;
        uint64_t whole = word();
        Quad results[9] = {a + b, a - b, a * b, a / b, (int)whole, (unsigned)whole, (int64_t)whole, whole, a < b};
        for (int index = 0; index < 9; index++) {
            uint64_t halves[2] = {0};
            if (results[index] == results[index]) memcpy(halves, &results[index], sizeof halves);
            digests[index] = (digests[index] * 31 + halves[0]) * 37 + halves[1];
            if (round % 100000 == 0) printf("%016llx%c", (unsigned long long)digests[index], index < 8 ? ' ' : '\n');
        }
    }
}
