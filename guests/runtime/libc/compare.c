// Comparisons that give the difference of the first bytes that differ, as glibc's do. Course programs often print it.
// Each is weak, since writing one's own is a common exercise.

#include <ctype.h>
#include <stddef.h>
#include <stdint.h>

#define WEAK [[gnu::weak]]

typedef uint64_t Word __attribute__((aligned(1), may_alias));

WEAK int memcmp(const void *first, const void *second, size_t size) {
    const unsigned char *a = first, *b = second;
    for (; size >= sizeof(Word); size -= sizeof(Word), a += sizeof(Word), b += sizeof(Word)) {
        uint64_t differing_bits = *(const Word *)a ^ *(const Word *)b;
        if (differing_bits) return a[__builtin_ctzll(differing_bits) / 8] - b[__builtin_ctzll(differing_bits) / 8];
    }
    for (; size; size--, a++, b++)
        if (*a != *b) return *a - *b;
    return 0;
}

WEAK int strcmp(const char *a, const char *b) {
    while (*a && *a == *b) a++, b++;
    return (unsigned char)*a - (unsigned char)*b;
}

WEAK int strncmp(const char *a, const char *b, size_t size) {
    for (; size; size--, a++, b++)
        if (!*a || *a != *b) return (unsigned char)*a - (unsigned char)*b;
    return 0;
}

WEAK int strncasecmp(const char *a, const char *b, size_t size) {
    for (; size; size--, a++, b++) {
        int difference = tolower((unsigned char)*a) - tolower((unsigned char)*b);
        if (difference || !*a) return difference;
    }
    return 0;
}

WEAK int strcasecmp(const char *a, const char *b) { return strncasecmp(a, b, SIZE_MAX); }
WEAK int bcmp(const void *a, const void *b, size_t size) { return memcmp(a, b, size); }
