// Two static arrays of 4096 bytes, written in full.
_Alignas(4096) volatile int x[1024], y[1024];

int main(void) {
    for (int i = 0; i < 1024; i++) x[i] = y[i] = i;
}
