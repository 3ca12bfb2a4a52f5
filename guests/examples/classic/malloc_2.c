// Two blocks of 1024 bytes from the heap.
#include <stdlib.h>

int main(void) {
    for (int i = 0; i < 2; i++) *(volatile char *)malloc(1024) = 1;
}
