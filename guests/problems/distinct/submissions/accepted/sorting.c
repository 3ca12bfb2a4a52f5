#include <stdio.h>
#include <stdlib.h>

static int order(const void *left, const void *right) { return *(const int *)left - *(const int *)right; }

int main(void) {
    int count, distinct = 0;
    if (scanf("%d", &count) != 1) return 1;
    int *values = malloc(count * sizeof *values);
    for (int index = 0; index < count; index++)
        if (scanf("%d", &values[index]) != 1) return 1;
    qsort(values, count, sizeof *values, order);
    for (int index = 0; index < count; index++) distinct += index == 0 || values[index] != values[index - 1];
    printf("%d\n", distinct);
    free(values);
}
