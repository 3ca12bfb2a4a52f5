#include <stdio.h>

int main(void) {
    int days;
    int profit;
    int ending_here = 0;
    int best = -1000;
    if (scanf("%d", &days) != 1) return 1;
    while (days-- > 0 && scanf("%d", &profit) == 1) {
        ending_here = (ending_here > 0 ? ending_here : 0) + profit;
        if (ending_here > best) best = ending_here;
    }
    printf("%d\n", best);
}
