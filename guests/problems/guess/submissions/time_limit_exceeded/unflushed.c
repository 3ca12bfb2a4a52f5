#include <stdio.h>

int main(void) {
    int low = 1, high = 100;
    for (char reply = 0; reply != '=';) {
        int guess = (low + high) / 2;
        printf("%d ", guess);
        if (scanf(" %c", &reply) != 1) return 1;
        if (reply == '<') high = guess - 1;
        if (reply == '>') low = guess + 1;
    }
}
