// Reads and writes decimals with stdio.

#include <stdio.h>

int main(void) {
    double value;
    for (int left = 300000; left-- && scanf("%lf", &value) == 1;) printf("%.6f\n", value / 7);
}
