// Measuring from inside a program, as under DOS. It works in the sandbox and in native builds, in C and C++.
//
//     clock()              the time since the program started, CLK_TCK to the second; waiting counts too
//     coreleft()           the bytes of a notional 2 GiB heap that have never been handed out
//     fuelgauge_begin("name"), fuelgauge_end("name")
//                          a region, which the report lists with its calls, time and heap
//
// Regions may overlap and nest. In a native build they are for one thread.
#ifndef FUELGAUGE_H
#define FUELGAUGE_H

#include <time.h>

#undef CLK_TCK
#define CLK_TCK CLOCKS_PER_SEC
#define FUELGAUGE_CORE 0x7fffffffUL
#define FUELGAUGE_NAME_LENGTH 63

#ifdef __wasi__
// The sandbox's own clock() already has the old meaning.
#ifdef __cplusplus
extern "C" {
#endif
unsigned long coreleft(void);
void fuelgauge_begin(const char *name);
void fuelgauge_end(const char *name);
#ifdef __cplusplus
}
#endif
#else
#include "fuelgauge_native.h"
#endif

#endif
