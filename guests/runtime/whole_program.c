// Linked into native builds for comparison: reads the clock and the heap before and after the whole program.

#include <fuelgauge.h>

__attribute__((constructor(102))) static void begin(void) { fuelgauge_begin("(whole program)"); }
