#include <stdio.h>

int main(void) {
    char task[16];
    unsigned number;
    if (scanf("%15s", task) != 1) return 1;
    int encodes = task[0] == 'e';
    if (scanf(encodes ? "%u" : "%o", &number) != 1) return 1;
    printf(encodes ? "%o\n" : "%u\n", number);
}
