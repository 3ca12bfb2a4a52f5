// Adds up a square matrix by rows, or by columns. The input is its side, the rounds, and 0 or 1.
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    size_t side, rounds, by_columns;
    if (scanf("%zu %zu %zu", &side, &rounds, &by_columns) != 3) return 1;
    double *cells = malloc(side * side * sizeof *cells);
    for (size_t index = 0; index < side * side; index++) cells[index] = index % 8;
    size_t outer_step = by_columns ? 1 : side;
    size_t inner_step = by_columns ? side : 1;
    double sum = 0;
    while (rounds--)
        for (size_t outer = 0; outer < side; outer++)
            for (size_t inner = 0; inner < side; inner++) sum += cells[outer * outer_step + inner * inner_step];
    printf("%.0f\n", sum);
}
