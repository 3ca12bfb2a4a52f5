#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int count;
    if (scanf("%d", &count) != 1) return 1;
    printf("%d\n", count);
    while (count--) printf("%d\n", 100000000 + rand() % 900000000);
}
