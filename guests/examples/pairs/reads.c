// Reads an array in order, or scattered. The input is the array's size as a power of two, the rounds, and 0 or 1.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    unsigned bits, rounds, is_scattered;
    if (scanf("%u %u %u", &bits, &rounds, &is_scattered) != 3) return 1;
    unsigned size = 1u << bits;
    unsigned *values = malloc(size * sizeof *values);
    for (unsigned index = 0; index < size; index++) values[index] = index;
    // An odd factor visits every element once.
    unsigned factor = is_scattered ? 2654435761u : 1;
    unsigned sum = 0;
    for (unsigned step = 0; step < rounds * size; step++) sum += values[step * factor & (size - 1)];
    printf("%u\n", sum);
}
