// Reads and writes integers with stdio.

#include <stdio.h>

int main(void) {
    long long sum = 0;
    for (int value; scanf("%d", &value) == 1;) printf("%lld\n", (sum += value) % 1000003);
}
