#include <stdio.h>

int main(void) {
    long long number;
    if (scanf("%lld", &number) != 1) return 1;
    long long divisor = 1;
    divisor *= number;
    printf("%lld\n", divisor);
}
