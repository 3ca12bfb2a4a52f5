// The native half of fuelgauge.h, for GCC and clang. Regions are added up here and written out at exit.
#ifndef FUELGAUGE_NATIVE_H
#define FUELGAUGE_NATIVE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#if defined(__APPLE__)
#include <malloc/malloc.h>
#else
#include <malloc.h>
#endif

#define FUELGAUGE_REGIONS 256

typedef unsigned long long fuelgauge_count;

struct fuelgauge_region {
    char name[FUELGAUGE_NAME_LENGTH + 1];
    fuelgauge_count calls, depth, time, heap;
};

struct fuelgauge_state {
    fuelgauge_count started, most_heap;
    int count, overflowed;
    struct fuelgauge_region regions[FUELGAUGE_REGIONS];
};

// Weak, so that all of a program's files share it.
__attribute__((weak)) struct fuelgauge_state fuelgauge_shared;

static __inline__ fuelgauge_count fuelgauge_now(void) {
#ifdef CLOCK_MONOTONIC
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000ULL + now.tv_nsec;
#else
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec * 1000000000ULL + now.tv_usec * 1000ULL;
#endif
}

// Native allocators keep no high-water mark this fine, so it is the most that any reading has seen.
static __inline__ fuelgauge_count fuelgauge_heap(void) {
    fuelgauge_count handed_out = 0;
#if defined(__GLIBC__)
#if __GLIBC_PREREQ(2, 33)
    struct mallinfo2 heap = mallinfo2();
#else
    struct mallinfo heap = mallinfo();
#endif
    handed_out = heap.arena - heap.keepcost + heap.hblkhd;
#elif defined(__APPLE__)
    handed_out = mstats().bytes_used;
#elif defined(_WIN32)
    _HEAPINFO block = {0};
    while (_heapwalk(&block) == _HEAPOK) handed_out += block._useflag == _USEDENTRY ? block._size : 0;
#else
#error "coreleft() knows the allocators of glibc, macOS and Windows"
#endif
    if (handed_out > fuelgauge_shared.most_heap) fuelgauge_shared.most_heap = handed_out;
    return fuelgauge_shared.most_heap;
}

static __inline__ unsigned long coreleft(void) {
    fuelgauge_count used = fuelgauge_heap();
    return used < FUELGAUGE_CORE ? FUELGAUGE_CORE - used : 0;
}

static __inline__ clock_t fuelgauge_clock(void) {
    return (clock_t)((fuelgauge_now() - fuelgauge_shared.started) / (1000000000 / CLOCKS_PER_SEC));
}

static __inline__ struct fuelgauge_region *fuelgauge_find(const char *name, int may_add) {
    struct fuelgauge_state *state = &fuelgauge_shared;
    int index;
    for (index = 0; index < state->count; index++)
        if (!strncmp(state->regions[index].name, name, FUELGAUGE_NAME_LENGTH)) return &state->regions[index];
    if (!may_add || (state->overflowed = state->count == FUELGAUGE_REGIONS)) return NULL;
    strncpy(state->regions[index].name, name, FUELGAUGE_NAME_LENGTH);
    return &state->regions[state->count++];
}

static __inline__ void fuelgauge_begin(const char *name) {
    struct fuelgauge_region *region = fuelgauge_find(name, 1);
    if (!region || (region->calls++, region->depth++)) return;
    region->heap -= fuelgauge_heap();
    region->time -= fuelgauge_now();
}

static __inline__ void fuelgauge_end(const char *name) {
    fuelgauge_count now = fuelgauge_now();
    struct fuelgauge_region *region = fuelgauge_find(name, 0);
    if (!region || !region->depth || --region->depth) return;
    region->time += now;
    region->heap += fuelgauge_heap();
}

static void fuelgauge_write_regions(void) {
    struct fuelgauge_region *first = fuelgauge_shared.regions, *end = first + fuelgauge_shared.count, *region;
    const char *path = getenv("FUELGAUGE_REGIONS");
    FILE *file;
    for (region = first; region < end; region++)
        while (region->depth) fuelgauge_end(region->name);
    if (!path || !(file = fopen(path, "ab"))) return;
    for (region = first; region < end; region++)
        fprintf(file, "%llu %llu %llu %s%c", region->calls, region->time, region->heap, region->name, 0);
    if (fuelgauge_shared.overflowed) fprintf(file, "overflow%c", 0);
    fclose(file);
}

__attribute__((constructor(101))) static void fuelgauge_start(void) {
    // The allocator's first call sets up its own tables, which no reading should include.
    void *volatile first;
    if (fuelgauge_shared.started) return;
    first = malloc(1);
    (void)first;
    atexit(fuelgauge_write_regions);
    fuelgauge_shared.started = fuelgauge_now();
}

#ifdef __cplusplus
#include <ctime>
namespace std {
using ::fuelgauge_clock;
}
#endif
#define clock() fuelgauge_clock()

#endif
