// The sequences that `rand` and `random` give on Linux, so that a program which seeds them prints the same here. The
// two share their state: each number is the sum of those 3 and 31 places before it.

#include <stdint.h>

enum { LAG = 31, SHORT_LAG = 3, RING = 32, DISCARDED = 310 };

static uint32_t ring[RING], count;
static bool is_seeded;

static int next(void) {
    uint32_t sum = ring[(count - LAG) % RING] + ring[(count - SHORT_LAG) % RING];
    return (ring[count++ % RING] = sum) >> 1;
}

static void seed_with(unsigned seed) {
    int64_t value = seed ? (int32_t)seed : 1;
    for (count = 0; count < LAG; count++) {
        ring[count] = value;
        value = (value * 16807 % INT32_MAX + INT32_MAX) % INT32_MAX;
    }
    for (; count < LAG + SHORT_LAG; count++) ring[count % RING] = ring[count - LAG];
    for (int round = 0; round < DISCARDED; round++) next();
    is_seeded = true;
}

static int draw(void) {
    if (!is_seeded) seed_with(1);
    return next();
}

// Weak, since a program may define any one of them itself.
[[gnu::weak]] void srand(unsigned seed) { seed_with(seed); }
[[gnu::weak]] void srandom(unsigned seed) { seed_with(seed); }
[[gnu::weak]] int rand(void) { return draw(); }
[[gnu::weak]] long random(void) { return draw(); }

// Three steps of a linear congruential generator give 11, 10 and 10 bits.
[[gnu::weak]] int rand_r(unsigned *state) {
    int result = 0;
    for (int step = 0; step < 3; step++) {
        *state = *state * 1103515245 + 12345;
        result = result << 10 ^ (*state >> 16 & (step ? 1023 : 2047));
    }
    return result;
}
