#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACCEPTED = 42, REJECTED = 43 };

int main(int argc, char **argv) {
    char task[16], answer[16], given[16], path[256];
    if (argc < 4 || fscanf(fopen(argv[1], "r"), "%15s", task) != 1) return 1;
    if (fscanf(fopen(argv[2], "r"), "%15s", answer) != 1) return 1;
    if (scanf("%15s", given) != 1) return REJECTED;
    if (strcmp(task, "decode") == 0) return strcmp(given, answer) == 0 ? ACCEPTED : REJECTED;
    if ((int)strlen(given) > atoi("{{longest}}")) return REJECTED;
    snprintf(path, sizeof path, "%snextpass.in", argv[3]);
    fprintf(fopen(path, "w"), "decode %s\n", given);
    return ACCEPTED;
}
