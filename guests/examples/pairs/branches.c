// Takes a branch half of the time, in long runs or at random. The input is the length, the rounds, and 0 or 1.
#include <stdio.h>
#include <stdlib.h>

// A compiler cannot turn a branch around a write to this into a selection.
static volatile unsigned last_taken;

int main(void) {
    unsigned length, rounds, is_random;
    if (scanf("%u %u %u", &length, &rounds, &is_random) != 3) return 1;
    unsigned char *coins = malloc(length);
    for (unsigned index = 0; index < length; index++) {
        unsigned coin = rand() >> 8 & 1;
        coins[index] = is_random ? coin : index < length / 2;
    }
    while (rounds--)
        for (unsigned index = 0; index < length; index++)
            if (coins[index]) last_taken = index;
    puts("done");
}
