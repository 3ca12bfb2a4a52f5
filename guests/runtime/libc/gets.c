#include <stdio.h>

char *gets(char *line) {
    char *next = line;
    int letter;
    while ((letter = getchar()) != EOF && letter != '\n') *next++ = letter;
    if (letter == EOF && next == line) return NULL;
    *next = 0;
    return line;
}
