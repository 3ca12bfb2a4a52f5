#include <stdio.h>

int main(void) {
    int count;
    double sum = 0, value;
    printf("How many values? ");
    if (scanf("%d", &count) != 1) return 1;
    while (scanf("%lf", &value) == 1) sum += value;
    printf("The mean is %.2f.\n", sum / count);
}
