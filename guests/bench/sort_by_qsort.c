// Sorts with qsort.

#include <stdio.h>
#include <stdlib.h>

static int values[1000000];

static int order(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main(void) {
    for (int index = 0; index < 1000000; index++) values[index] = rand();
    qsort(values, 1000000, sizeof *values, order);
    printf("%d\n", values[500000]);
}
