#include <stdio.h>

int main(void) {
    int number;
    if (fscanf(fopen("split.in", "r"), "%d", &number) != 1) return 1;
    fprintf(fopen("split.out", "w"), "%d %d\n", number / 2, number / 2);
}
