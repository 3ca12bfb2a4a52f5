// Finds the blocks that nothing points to once `main` has returned and the destructors have run.

#include "blocks.h"
#include <stdlib.h>

enum { MOST_SITES = 20 };

extern char __global_base, __heap_base;
int __real___main_void(void);

static bool has_main_returned;
// The live blocks in the order of their addresses, and those that were reached but not yet searched.
static uint32_t *sorted, *waiting;
static size_t count, waiting_count;

int __wrap___main_void(void) {
    __fuelgauge_site = NULL;
    int status = __real___main_void();
    has_main_returned = true;
    return status;
}

// A radix sort, since the C library's would allocate.
static void sort_blocks(void) {
    for (int shift = 0; shift < 32; shift += 8) {
        size_t starts[257] = {};
        for (size_t index = 0; index < count; index++) starts[(sorted[index] >> shift & 255) + 1]++;
        for (int digit = 1; digit < 256; digit++) starts[digit] += starts[digit - 1];
        for (size_t index = 0; index < count; index++) waiting[starts[sorted[index] >> shift & 255]++] = sorted[index];
        uint32_t *spare = sorted;
        sorted = waiting;
        waiting = spare;
    }
}

// Any word that points into a block is taken for a pointer.
static void search(uintptr_t start, size_t size) {
    const uintptr_t *words = (const uintptr_t *)start;
    for (size_t index = 0; index < size / sizeof *words; index++) {
        uintptr_t word = words[index];
        if (word <= sorted[0] || word >> 32) continue;
        size_t low = 0, high = count;
        while (high - low > 1) *(sorted[(low + high) / 2] < word ? &low : &high) = (low + high) / 2;
        Block *block = block_at(sorted[low]);
        uintptr_t offset = word - (uintptr_t)(block + 1);
        if (block->is_reachable || (offset >= block->size && offset)) continue;
        block->is_reachable = true;
        waiting[waiting_count++] = sorted[low];
    }
}

static void record_by_site(void) {
    struct {
        Object total;
        size_t blocks;
    } sites[MOST_SITES] = {};
    for (size_t index = 0; index < count; index++) {
        Block *block = block_at(sorted[index]);
        if (block->is_reachable) continue;
        Object object = object_of(block);
        size_t site = 0;
        while (site < MOST_SITES && sites[site].blocks && sites[site].total.allocated_at != object.allocated_at) site++;
        if (site == MOST_SITES) continue;
        sites[site].total.allocated_at = object.allocated_at;
        sites[site].total.size += object.size;
        sites[site].blocks++;
    }
    for (size_t site = 0; site < MOST_SITES && sites[site].blocks; site++) {
        __fuelgauge_site = sites[site].total.allocated_at;
        __fuelgauge_record("leak", "", sites[site].blocks, 0, sites[site].total);
    }
}

void __fuelgauge_find_leaks(void) {
    // After a call of `exit`, running functions may still hold pointers in their locals, which no code can read.
    if (!has_main_returned || !__fuelgauge_live_blocks) return;
    for (uint32_t link = __fuelgauge_live_blocks; link; link = block_at(link)->next) count++;
    sorted = __fuelgauge_own_memory(count * sizeof *sorted);
    waiting = __fuelgauge_own_memory(count * sizeof *waiting);
    size_t index = 0;
    for (uint32_t link = __fuelgauge_live_blocks; link; link = block_at(link)->next) sorted[index++] = link;
    sort_blocks();
    search((uintptr_t)&__global_base, &__heap_base - &__global_base);
    // What was allocated before any of the program's own calls, such as its arguments, is not its to free.
    for (index = 0; index < count; index++) {
        uintptr_t start = object_of(block_at(sorted[index])).start;
        if (!block_at(sorted[index])->allocated_at) search((uintptr_t)&start, sizeof start);
    }
    while (waiting_count) {
        Object object = object_of(block_at(waiting[--waiting_count]));
        search(object.start, object.size);
    }
    record_by_site();
}

// Each checked file calls this before any constructor, so the search comes after every other exit handler.
void __asan_init(void) {
    static bool has_run;
    if (!has_run) atexit(__fuelgauge_find_leaks);
    has_run = true;
}

void __asan_version_mismatch_check_v8(void) {}
