// The shadow of variables: those on the stack, and global ones.

#include "shadow.h"

enum : size_t { ALLOCA_MARGIN = 32, FRAME_CLASSES = 11, LEAST_FRAME = 64, RING_SIZE = 256 << 10, MOST_FILES = 1024 };

// A frame that LLVM has laid out starts with this. The description is a count, and then for each variable its offset,
// its size, the length of its name, and the name with `:LINE`.
typedef struct {
    uintptr_t magic;
    const char *description;
} Frame;

// LLVM's record of a global variable.
typedef struct {
    uintptr_t start;
    size_t size, size_with_margin;
    const char *name, *file;
    uintptr_t unused[3];
} Global;

// Frames with arrays are taken from a ring for each size. One that has returned then stays forbidden for a while.
static struct Ring {
    uintptr_t start;
    size_t next;
    bool is_taken[RING_SIZE / LEAST_FRAME];
} rings[FRAME_CLASSES];

static struct {
    const Global *globals;
    size_t count;
} files[MOST_FILES];
static size_t file_count;

int __asan_option_detect_stack_use_after_return = 1;

// The optimizer cannot see what this does, and so keeps a variable that it is given in memory.
void __fuelgauge_keep(void *) {}

// With 0, the function uses the real stack.
static inline uintptr_t take_frame(size_t class) {
    struct Ring *ring = &rings[class];
    size_t size = LEAST_FRAME << class, slot = ring->next++ % (RING_SIZE / size);
    if (ring->is_taken[slot]) return 0;
    if (!ring->start) ring->start = (uintptr_t)__fuelgauge_own_memory(RING_SIZE);
    ring->is_taken[slot] = true;
    uintptr_t frame = ring->start + slot * size;
    allow(frame, size);
    // LLVM's code gives a small frame back through its last word.
    ((bool **)(frame + size))[-1] = &ring->is_taken[slot];
    return frame;
}

#define FRAME_CLASS(class)                                                                                             \
    uintptr_t __asan_stack_malloc_##class(size_t) { return take_frame(class); }                                        \
    void __asan_stack_free_##class(uintptr_t frame, size_t) {                                                          \
        *((bool **)(frame + (LEAST_FRAME << class)))[-1] = false;                                                      \
        mark(frame, LEAST_FRAME << class, RETURNED_FRAME);                                                             \
    }

FRAME_CLASS(0)
FRAME_CLASS(1)
FRAME_CLASS(2)
FRAME_CLASS(3)
FRAME_CLASS(4)
FRAME_CLASS(5)
FRAME_CLASS(6)
FRAME_CLASS(7)
FRAME_CLASS(8)
FRAME_CLASS(9)
FRAME_CLASS(10)

#define SETTER(value)                                                                                                  \
    void __asan_set_shadow_##value(void *shadow, size_t size) { __builtin_memset(shadow, 0x##value, size); }

SETTER(00)
SETTER(f1)
SETTER(f2)
SETTER(f3)
SETTER(f5)
SETTER(f8)

void __asan_alloca_poison(uintptr_t start, size_t size) {
    mark(start - ALLOCA_MARGIN, ALLOCA_MARGIN, BEFORE_ALLOCA);
    mark(start, (size + ALLOCA_MARGIN - 1) / ALLOCA_MARGIN * ALLOCA_MARGIN + ALLOCA_MARGIN, AFTER_ALLOCA);
    allow(start, size);
}

void __asan_allocas_unpoison(uintptr_t lowest, uintptr_t highest) {
    if (lowest && lowest < highest) __builtin_memset(shadow_of(lowest), 0, (highest - lowest) / GRANULE);
}

void __asan_poison_stack_memory(uintptr_t start, size_t size) { mark(start, size, ENDED_SCOPE); }
void __asan_unpoison_stack_memory(uintptr_t start, size_t size) { allow(start, size); }

// An exception or a `longjmp` leaves frames without clearing their shadow.
void __asan_handle_no_return(void) {
    volatile char here;
    uintptr_t lowest = (uintptr_t)&here / GRANULE * GRANULE;
    if (lowest < STACK_TOP) mark(lowest, STACK_TOP - lowest, 0);
}

[[noreturn]] void __real___cxa_throw(void *exception, void *type, void *destructor);

// The C++ library is not checked, and so says nothing before it throws.
void __wrap___cxa_throw(void *exception, void *type, void *destructor) {
    __asan_handle_no_return();
    __real___cxa_throw(exception, type, destructor);
}

static uintptr_t frame_around(uintptr_t address) {
    for (size_t class = 0; class < FRAME_CLASSES; class++) {
        uintptr_t offset = address - rings[class].start;
        if (rings[class].start && offset < RING_SIZE) return address - offset % (LEAST_FRAME << class);
    }
    uintptr_t frame = address / GRANULE * GRANULE;
    while (frame && *shadow_of(frame) != FRAME_START) frame -= GRANULE;
    while (frame && *shadow_of(frame - GRANULE) == FRAME_START) frame -= GRANULE;
    return frame;
}

static size_t next_number(const char **text) {
    size_t number = 0;
    while (**text == ' ') ++*text;
    while (**text >= '0' && **text <= '9') number = number * 10 + *(*text)++ - '0';
    return number;
}

Object __fuelgauge_variable_near(uintptr_t address) {
    enum { LIVE_FRAME = 0x41b58ab3, RETIRED_FRAME = 0x45e0360e };
    Object nearest = {};
    const Frame *frame = (const Frame *)frame_around(address);
    if (!frame || (frame->magic != LIVE_FRAME && frame->magic != RETIRED_FRAME)) return nearest;
    const char *text = frame->description;
    for (size_t left = next_number(&text); left; left--) {
        Object variable = {.start = (uintptr_t)frame + next_number(&text)};
        variable.size = next_number(&text);
        variable.name_length = next_number(&text);
        variable.name = ++text;
        text += variable.name_length;
        keep_nearer(&nearest, variable, address);
    }
    return nearest;
}

void __asan_register_globals(const Global *globals, size_t count) {
    for (const Global *global = globals; global < globals + count; global++) {
        uintptr_t whole = global->size / GRANULE * GRANULE;
        mark(global->start + whole, global->size_with_margin - whole, AFTER_GLOBAL);
        allow(global->start + whole, global->size - whole);
    }
    if (file_count < MOST_FILES) files[file_count++] = (typeof(*files)){globals, count};
}

Object __fuelgauge_global_near(uintptr_t address) {
    Object nearest = {};
    for (size_t file = 0; file < file_count; file++)
        for (const Global *global = files[file].globals; global < files[file].globals + files[file].count; global++)
            keep_nearer(&nearest, (Object){global->start, global->size, global->name, SIZE_MAX, NULL, NULL}, address);
    return nearest;
}

void __asan_unregister_globals(const Global *, size_t) {}
void __asan_before_dynamic_init(const char *) {}
void __asan_after_dynamic_init(void) {}
