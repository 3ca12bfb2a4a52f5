#include <stdio.h>

int main(void) {
    int low = 1, high = 100;
    for (char reply = 0; reply != '=';) {
        int guess = low < high ? low : high;
        printf("%d\n", guess);
        fflush(stdout);
        if (scanf(" %c", &reply) != 1) return 1;
        if (reply == '<') high = guess - 1;
        if (reply == '>') low = guess + 1;
    }
}
