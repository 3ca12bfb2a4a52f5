// Exits with 42 if the input is exactly as the statement says, and with 43 if it is not.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void reject(const char *cause) {
    fprintf(stderr, "%s\n", cause);
    exit(43);
}

static int integer(int least, int greatest, char end) {
    char word[16] = "";
    char plain[16];
    if (scanf("%9[-0-9]", word) != 1) reject("a number is missing");
    int value = atoi(word);
    sprintf(plain, "%d", value);
    if (strcmp(word, plain) != 0) reject("a number is not written plainly");
    if (value < least || value > greatest) reject("a number is out of bounds");
    if (getchar() != end) reject("a line has the wrong length, or stray spaces");
    return value;
}

int main(void) {
    int days = integer(1, 200000, '\n');
    for (int day = 1; day <= days; day++) integer(-1000, 1000, day < days ? ' ' : '\n');
    if (getchar() != EOF) reject("there is more after the last line");
    return 42;
}
