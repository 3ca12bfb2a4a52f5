// Prints an input. The arguments are a seed, the number of days, and the least and the greatest profit.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count != 5) return 1;
    unsigned long long state = strtoull(arguments[1], NULL, 10);
    int days = atoi(arguments[2]);
    int least = atoi(arguments[3]);
    int greatest = atoi(arguments[4]);
    printf("%d\n", days);
    for (int day = 1; day <= days; day++) {
        // The numbers of `rand` differ from one C library to the next.
        state = state * 6364136223846793005u + 1442695040888963407u;
        printf("%d%c", least + (int)((state >> 33) % (greatest - least + 1)), day < days ? ' ' : '\n');
    }
}
