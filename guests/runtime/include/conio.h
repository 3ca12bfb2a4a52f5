// The console of DOS and Windows. Keys come from standard input, and there is no screen to change.
#pragma once

#include <stdio.h>

#define _getch getch
#define _getche getch
#define getche getch
#define _kbhit kbhit

static __inline int getch(void) { return getchar(); }
static __inline int kbhit(void) { return 1; }
static __inline void clrscr(void) {}
