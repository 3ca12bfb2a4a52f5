// The run-time half of `--check-memory`. LLVM's AddressSanitizer pass puts a check before each access, and these files
// keep the shadow memory that it reads.
//
// One byte of shadow describes eight of memory: 0 if all may be used, 1 to 7 if only that many may, and otherwise a
// mark that says why none may. The shadow lies between the stack and the static data.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// `clang/memory_check/mod.rs` gives the compiler and the linker the same layout.
enum : uintptr_t { STACK_TOP = 1ul << 30, SHADOW_START = STACK_TOP, GRANULE = 8 };

// LLVM's code writes those of the stack itself, so their values are fixed.
enum Mark : uint8_t {
    BEFORE_ALLOCA = 0xca,
    AFTER_ALLOCA = 0xcb,
    FRAME_START = 0xf1,
    BETWEEN_VARIABLES = 0xf2,
    FRAME_END = 0xf3,
    RETURNED_FRAME = 0xf5,
    ENDED_SCOPE = 0xf8,
    AFTER_GLOBAL = 0xf9,
    AROUND_BLOCK = 0xfa,
    FREED_BLOCK = 0xfd,
};

// `FILE:LINE` of the last call that the program's own code has made. The compiler stores it before each call.
extern const char *__fuelgauge_site;

// What an address belongs to. All but `start` and `size` may be missing.
typedef struct {
    uintptr_t start;
    size_t size;
    const char *name;
    size_t name_length;
    const char *allocated_at, *freed_at;
} Object;

static inline uint8_t *shadow_of(uintptr_t address) { return (uint8_t *)(SHADOW_START + (uint32_t)address / GRANULE); }

static inline void mark(uintptr_t start, size_t size, uint8_t value) {
    __builtin_memset(shadow_of(start), value, (size + GRANULE - 1) / GRANULE);
}

static inline void allow(uintptr_t start, size_t size) {
    __builtin_memset(shadow_of(start), 0, size / GRANULE);
    if (size % GRANULE) *shadow_of(start + size) = size % GRANULE;
}

// Makes `candidate` the `nearest` object if it lies closer to `address`.
static inline void keep_nearer(Object *nearest, Object candidate, uintptr_t address) {
    size_t distances[2];
    for (int index = 0; index < 2; index++) {
        const Object *object = index ? &candidate : nearest;
        uintptr_t end = object->start + object->size;
        distances[index] = address < object->start ? object->start - address : address < end ? 0 : address - end + 1;
    }
    if (!nearest->start || distances[1] < distances[0]) *nearest = candidate;
}

Object __fuelgauge_block_near(uintptr_t address);
Object __fuelgauge_variable_near(uintptr_t address);
Object __fuelgauge_global_near(uintptr_t address);
// Memory from the plain allocator, which is never a leak.
void *__fuelgauge_own_memory(size_t size);
void __fuelgauge_find_leaks(void);

void __fuelgauge_check_range(const void *start, size_t size, bool is_write);
// Adds a line to the file that the host reads. `action` is a word such as `read`, and `count` is its bytes or blocks.
void __fuelgauge_record(const char *kind, const char *action, size_t count, uintptr_t address, Object object);
[[noreturn]] void __fuelgauge_fault(const char *kind, const char *action, size_t count, uintptr_t address,
                                    Object object);
