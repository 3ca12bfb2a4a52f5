// The sequence that `rand` gives on Linux, so that a program which seeds it prints the same here: each number is the
// sum of those 3 and 31 places before it.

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

// Weak, since a program may define one of the two.
[[gnu::weak]] void srand(unsigned seed) { seed_with(seed); }

[[gnu::weak]] int rand(void) {
    if (!is_seeded) seed_with(1);
    return next();
}
