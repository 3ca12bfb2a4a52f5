// A generator for `fuelgauge scale`: prints n, and n random numbers below n.
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    if (argc != 3) return 1;
    int n = atoi(argv[1]);
    srand(atoi(argv[2]));
    printf("%d\n", n);
    for (int index = 0; index < n; index++) printf("%d\n", rand() % n);
}
