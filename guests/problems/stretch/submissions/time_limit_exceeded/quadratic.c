#include <stdio.h>

static int profits[200000];

int main(void) {
    int days;
    int best = -1000;
    if (scanf("%d", &days) != 1) return 1;
    for (int last = 0; last < days && scanf("%d", &profits[last]) == 1; last++) {
        int total = 0;
        for (int first = last; first >= 0; first--) {
            total += profits[first];
            if (total > best) best = total;
        }
    }
    printf("%d\n", best);
}
