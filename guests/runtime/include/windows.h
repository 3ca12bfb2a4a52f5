// The few parts of Windows that console programs use to pause, to time themselves and to set up their output.
#pragma once

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TRUE 1
#define FALSE 0
#define CP_UTF8 65001
#define STD_OUTPUT_HANDLE (-11)

typedef int BOOL;
typedef unsigned short WORD;
typedef unsigned DWORD, UINT;
typedef void *HANDLE;

static __inline BOOL SetConsoleCP(UINT __page) { return TRUE; }
static __inline BOOL SetConsoleOutputCP(UINT __page) { return TRUE; }
static __inline BOOL SetConsoleTextAttribute(HANDLE __console, WORD __colours) { return TRUE; }
static __inline HANDLE GetStdHandle(DWORD __which) { return NULL; }
static __inline DWORD GetTickCount(void) { return clock() / (CLOCKS_PER_SEC / 1000); }

static __inline void Sleep(DWORD __milliseconds) {
    struct timespec __time;
    __time.tv_sec = __milliseconds / 1000;
    __time.tv_nsec = __milliseconds % 1000 * 1000000;
    nanosleep(&__time, NULL);
}
