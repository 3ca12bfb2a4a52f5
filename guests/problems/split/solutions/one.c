#include <stdio.h>

int main(void) {
    int number;
    if (fscanf(fopen("split.in", "r"), "%d", &number) != 1) return 1;
    fprintf(fopen("split.out", "w"), "%d %d\n", 1, number - 1);
}
