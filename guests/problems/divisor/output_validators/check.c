#include <stdio.h>

enum { ACCEPTED = 42, REJECTED = 43 };

int main(int argc, char **argv) {
    long long number, divisor;
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%lld", &number) != 1) return 1;
    if (scanf("%lld", &divisor) == 1 && divisor > 1 && divisor < number && number % divisor == 0) return ACCEPTED;
    char path[256];
    snprintf(path, sizeof path, "%sjudgemessage.txt", argv[3]);
    fprintf(fopen(path, "w"), "that is no proper divisor of %lld\n", number);
    return REJECTED;
}
