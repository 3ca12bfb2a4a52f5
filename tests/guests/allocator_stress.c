// Random allocations of every kind, each filled with its own byte and checked before it changes.
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SLOTS = 500 };
static unsigned char *blocks[SLOTS];
static size_t sizes[SLOTS];

static void check(const unsigned char *block, size_t size, unsigned char byte) {
    for (size_t i = 0; i < size; i++) assert(block[i] == byte);
}

int main(void) {
    unsigned seed;
    getentropy(&seed, sizeof seed);
    srand(seed);
    for (int round = 0; round < 60000; round++) {
        int slot = rand() % SLOTS;
        size_t size = rand() % (2 << rand() % 16), alignment = 16;
        check(blocks[slot], sizes[slot], slot);
        int kind = rand() % 4;
        if (kind) free(blocks[slot]);
        if (kind == 0) {
            blocks[slot] = realloc(blocks[slot], size);
            check(blocks[slot], size < sizes[slot] ? size : sizes[slot], slot);
        } else if (kind == 1) {
            check(blocks[slot] = calloc(size, 1), size, 0);
        } else if (kind == 2) {
            blocks[slot] = aligned_alloc(alignment <<= rand() % 8, size);
        } else {
            blocks[slot] = malloc(size);
        }
        assert(blocks[slot] && (uintptr_t)blocks[slot] % alignment == 0);
        memset(blocks[slot], slot, sizes[slot] = size);
        if (round % 500 == 0) memset(sbrk(65536), 0xff, 65536);
        if (round % 100 == 0) free(strdup("libc's own allocations are ours too"));
    }
    puts("intact");
}
