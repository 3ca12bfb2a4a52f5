// The search of price.cpp, repeated until it takes a second or two natively.
#include <fuelgauge.h>

int main(void) {
    // Volatile, or the compiler would do the rounds only once.
    volatile int bound = 200;
    int hits = 0;
    fuelgauge_begin("search");
    for (int round = 0; round < 1500; round++)
        for (long long a = 100; a < bound; a++)
            for (long long b = 100; b < bound; b++)
                for (long long c = 100; c < bound; c++) hits += a * b * c * (711 - a - b - c) == 711000000;
    fuelgauge_end("search");
    return hits != 6 * 1500;
}
