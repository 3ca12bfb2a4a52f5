#include <stdio.h>

enum { ACCEPTED = 0, WRONG = 1, UNREADABLE = 2, FAILED = 3 };

int main(int argc, char **argv) {
    long long number, left, right;
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%lld", &number) != 1) return FAILED;
    if (fscanf(fopen(argv[2], "r"), "%lld %lld", &left, &right) != 2) return UNREADABLE;
    if (left > 0 && right > 0 && left == number - right) return ACCEPTED;
    fprintf(stderr, "%lld and %lld do not make %lld\n", left, right, number);
    return WRONG;
}
