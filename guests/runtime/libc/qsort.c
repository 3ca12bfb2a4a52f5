// A merge sort, as on Linux, where programs have come to rely on equal elements keeping their order.

#include <stdint.h>
#include <stdlib.h>

typedef int Order(const void *, const void *);
typedef uint32_t __attribute__((aligned(1))) Word;

[[gnu::always_inline]] static inline char *moved(char *to, const char *from, size_t size) {
    if (size % sizeof(Word) || size > 32) __builtin_memcpy(to, from, size);
    else
        for (size_t done = 0; done < size; done += sizeof(Word)) *(Word *)(to + done) = *(const Word *)(from + done);
    return to + size;
}

// The left half waits in `spare` while both are merged into place.
static void sort(char *start, size_t count, size_t size, Order *order, char *spare) {
    size_t half = count / 2;
    char *right = start + half * size, *end = start + count * size, *left = spare, *left_end = spare;
    if (half > 1) sort(start, half, size, order, spare);
    if (count - half > 1) sort(right, count - half, size, order, spare);
    for (char *next = start; next != right; next += size) left_end = moved(left_end, next, size);
    while (left != left_end) {
        char *taken = right == end || order(left, right) <= 0 ? (left += size) : (right += size);
        start = size == sizeof(Word) ? moved(start, taken - sizeof(Word), sizeof(Word)) : moved(start, taken - size, size);
    }
}

void qsort(void *start, size_t count, size_t size, Order *order) {
    if (count < 2 || !size) return;
    char *spare = malloc(count / 2 * size);
    if (!spare) abort();
    sort(start, count, size, order, spare);
    free(spare);
}
