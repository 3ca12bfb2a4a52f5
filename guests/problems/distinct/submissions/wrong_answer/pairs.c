#include <stdio.h>
#include <stdlib.h>

int main(void) {
    int count, distinct = 0;
    if (scanf("%d", &count) != 1) return 1;
    int *values = malloc(count * sizeof *values);
    for (int index = 0; index < count; index++)
        if (scanf("%d", &values[index]) != 1) return 1;
    for (int index = 0; index < count; index++) {
        int first = 0;
        while (values[first] != values[index]) first++;
        distinct += first == index;
    }
    printf("%d\n", distinct);
    free(values);
}
