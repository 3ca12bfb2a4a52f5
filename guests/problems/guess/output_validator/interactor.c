#include <stdio.h>

enum { ACCEPTED = 42, REJECTED = 43, GUESSES = 7 };

int main(int argc, char **argv) {
    int secret, guess;
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%d", &secret) != 1) return 1;
    for (int turn = 0; turn < GUESSES && scanf("%d", &guess) == 1; turn++) {
        puts(secret < guess ? "<" : secret > guess ? ">" : "=");
        fflush(stdout);
        if (guess == secret) return ACCEPTED;
    }
    return REJECTED;
}
