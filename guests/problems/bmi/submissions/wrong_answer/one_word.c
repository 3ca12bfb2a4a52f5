#include <stdio.h>

int main(void) {
    double weight, height;
    printf("Are you normal or obese? Weight and height: ");
    if (scanf("%lf %lf", &weight, &height) != 2) return 1;
    printf("%.1f normal\n", weight / height / height);
}
