// The count of bytes that are allocated and not yet freed. The host finds it by its exported name.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The host lowers `peak` to `now` whenever it has read it.
extern struct LiveBytes {
    int64_t now, peak;
} __fuelgauge_live_bytes;

static inline void count_allocated(int64_t size) {
    int64_t now = __fuelgauge_live_bytes.now += size;
    __fuelgauge_live_bytes.peak = now > __fuelgauge_live_bytes.peak ? now : __fuelgauge_live_bytes.peak;
}

static inline void count_freed(int64_t size) { __fuelgauge_live_bytes.now -= size; }

// For an interpreter's own allocator, which cuts small objects from these blocks and counts each of them instead.
void *__fuelgauge_allocate_uncounted(size_t request);
void __fuelgauge_free_uncounted(void *payload);
