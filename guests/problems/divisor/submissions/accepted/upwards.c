#include <stdio.h>

int main(void) {
    long long number;
    if (scanf("%lld", &number) != 1) return 1;
    long long divisor = 2;
    while (number % divisor != 0) divisor++;
    printf("%lld\n", divisor);
}
