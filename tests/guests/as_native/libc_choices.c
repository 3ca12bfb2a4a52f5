// Results that the standard leaves open, and that course programs print.
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *volatile words[] = {"", "a long word, apple", "a long word, Apply", "a lone\xff word here", "a long word, applesauce"};

int main(void) {
    for (int pair = 0; pair < 25; pair++) {
        const char *a = words[pair / 5], *b = words[pair % 5];
        size_t shared = 1 + (strlen(a) < strlen(b) ? strlen(a) : strlen(b));
        printf("%d %d %d ", strcmp(a, b), strncmp(a, b, pair), memcmp(a, b, shared));
        printf("%d %d %d\n", strcasecmp(a, b), strncasecmp(a, b, pair), !memcmp(a, b, shared));
    }
    printf("%p|%8p|%p\n", NULL, NULL, (void *)0x1234);
}
