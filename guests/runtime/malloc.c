// The guest's allocator. Linear memory never shrinks and its peak is the memory figure, so this grows it only
// when nothing that is free will do, and then by the least whole number of pages.
//
// A chunk is an 8-byte header and a 16-byte-aligned payload, as in glibc. Free neighbours merge, and free chunks
// wait in bins by size. Small chunks are first parked unmerged, since most are wanted again at once.

#include "live_bytes.h"
#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum : size_t {
    PAGE = 1 << 16,
    ADDRESS_SPACE_PAGES = 1 << 16,
    ALIGNMENT = 16,
    HEADER = sizeof(size_t),
    // A free chunk needs room for its header, two links and its last word.
    MIN_CHUNK = 32,
    MAX_REQUEST = (ADDRESS_SPACE_PAGES - 2) * PAGE,
    MAX_PARKED = 256,
    EXACT_BINS = 32,
    BINS = 224,
    // How far a bin of mixed sizes is searched before a larger bin is taken.
    BIN_SEARCH = 16,
    USED = 1,
    PREVIOUS_FREE = 2,
};

// A free chunk also repeats its size in its last word, for the chunk after it to find.
typedef struct __attribute__((may_alias)) Chunk {
    size_t header;
    struct Chunk *next, *previous;
} Chunk;

extern char __heap_base;

struct LiveBytes __fuelgauge_live_bytes;

static Chunk *parked[MAX_PARKED / ALIGNMENT + 1];
static Chunk *bins[BINS];
static uint32_t occupied[BINS / 32];
// Nothing from `top` to `end` is in a chunk, and nothing from `fresh` on has ever been in one.
static uintptr_t top, fresh, end;
static bool was_refused;

static size_t size_of(const Chunk *chunk) { return chunk->header & -ALIGNMENT; }
static Chunk *at(const Chunk *chunk, size_t offset) { return (Chunk *)((uintptr_t)chunk + offset); }
static Chunk *chunk_of(const void *payload) { return at(payload, -HEADER); }
static size_t *word_before(const Chunk *chunk) { return &at(chunk, -HEADER)->header; }
static size_t with_header(size_t size) { return (size + HEADER + ALIGNMENT - 1) & -ALIGNMENT; }
static size_t size_for(size_t request) { return request < MIN_CHUNK - HEADER ? MIN_CHUNK : with_header(request); }

// Past the exact bins, each doubling of size has eight.
static unsigned bin_of(size_t size) {
    if (size < EXACT_BINS * ALIGNMENT) return size / ALIGNMENT;
    unsigned log = 31 - __builtin_clz(size);
    return EXACT_BINS + (log - 9) * 8 + (size >> (log - 3) & 7);
}

static void add_to_bin(Chunk *chunk, size_t size) {
    unsigned bin = bin_of(size);
    *chunk = (Chunk){size, bins[bin], NULL};
    if (chunk->next) chunk->next->previous = chunk;
    bins[bin] = chunk;
    occupied[bin / 32] |= 1u << bin % 32;
    *word_before(at(chunk, size)) = size;
    at(chunk, size)->header |= PREVIOUS_FREE;
}

static void remove_from_bin(Chunk *chunk) {
    unsigned bin = bin_of(size_of(chunk));
    if (chunk->next) chunk->next->previous = chunk->previous;
    *(chunk->previous ? &chunk->previous->next : &bins[bin]) = chunk->next;
    if (!bins[bin]) occupied[bin / 32] &= ~(1u << bin % 32);
}

static void release(Chunk *chunk) {
    size_t size = size_of(chunk);
    Chunk *after = at(chunk, size);
    chunk->header &= ~USED;
    if (chunk->header & PREVIOUS_FREE) {
        size += *word_before(chunk);
        chunk = at(after, -size);
        remove_from_bin(chunk);
    }
    if ((uintptr_t)after == top) {
        top = (uintptr_t)chunk;
        return;
    }
    if (!(after->header & USED)) {
        remove_from_bin(after);
        size += size_of(after);
    }
    add_to_bin(chunk, size);
}

// Gives back what a used chunk has beyond `size`.
static void trim(Chunk *chunk, size_t size) {
    size_t excess = size_of(chunk) - size;
    if (excess < MIN_CHUNK) return;
    chunk->header -= excess;
    at(chunk, size)->header = excess | USED;
    release(at(chunk, size));
}

static void claim(Chunk *chunk) {
    remove_from_bin(chunk);
    chunk->header |= USED;
    at(chunk, size_of(chunk))->header &= ~PREVIOUS_FREE;
}

static Chunk *find_free(size_t size) {
    unsigned bin = bin_of(size), tries = BIN_SEARCH;
    for (Chunk *chunk = bins[bin]; chunk && tries--; chunk = chunk->next)
        if (size_of(chunk) >= size) return chunk;
    for (bin++; bin < BINS; bin = (bin | 31) + 1) {
        uint32_t larger = occupied[bin / 32] >> bin % 32;
        if (larger) return bins[bin + __builtin_ctz(larger)];
    }
    return NULL;
}

static bool release_parked(void) {
    bool any = false;
    for (size_t list = 1; list <= MAX_PARKED / ALIGNMENT; list++)
        for (Chunk *chunk; (chunk = parked[list]); any = true) {
            parked[list] = chunk->next;
            release(chunk);
        }
    return any;
}

// The last word of memory stays out of every chunk, as room for a header that closes the heap off.
static void start_region(uintptr_t start) {
    top = fresh = with_header(start) - HEADER;
    end = __builtin_wasm_memory_size(0) * PAGE - HEADER;
    if (top > end) top = fresh = end;
}

static bool make_room(size_t size) {
    if (!end) start_region((uintptr_t)&__heap_base);
    while (end - top < size) {
        size_t pages = (size - (end - top) + PAGE - 1) / PAGE;
        size_t before = __builtin_wasm_memory_grow(0, pages);
        if (before == SIZE_MAX) return false;
        if (before * PAGE == end + HEADER) {
            end += pages * PAGE;
        } else {
            // The program grew memory itself, as with sbrk.
            ((Chunk *)top)->header = USED;
            start_region(before * PAGE);
        }
    }
    return true;
}

static void raise_top(size_t size) {
    top += size;
    if (top > fresh) fresh = top;
}

// Asking for what cannot be had lets the host see that the program wanted too much.
void __fuelgauge_wanted_too_much(void) {
    if (!was_refused) (void)__builtin_wasm_memory_grow(0, ADDRESS_SPACE_PAGES);
}

__attribute__((weak)) void __fuelgauge_refused(size_t) {}

static void *refuse(size_t request) {
    if (request > MAX_REQUEST) __fuelgauge_wanted_too_much();
    was_refused = true;
    __fuelgauge_refused(request);
    errno = ENOMEM;
    return NULL;
}

__attribute__((noinline)) static void *allocate(size_t request) {
    if (request > MAX_REQUEST) return refuse(request);
    size_t size = size_for(request);
    Chunk *chunk = find_free(size);
    if (!chunk && end - top < size && release_parked()) chunk = find_free(size);
    if (chunk) {
        claim(chunk);
        trim(chunk, size);
    } else {
        if (!make_room(size)) return refuse(request);
        chunk = (Chunk *)top;
        chunk->header = size | USED;
        raise_top(size);
    }
    return at(chunk, HEADER);
}

static void *counted(void *payload) {
    if (payload) count_allocated(size_of(chunk_of(payload)));
    return payload;
}

void *__fuelgauge_allocate_uncounted(size_t request) { return allocate(request); }
void __fuelgauge_free_uncounted(void *payload) { release(chunk_of(payload)); }

void *malloc(size_t request) {
    if (request > MAX_PARKED - HEADER) return counted(allocate(request));
    size_t size = size_for(request);
    Chunk **list = &parked[size / ALIGNMENT], *chunk = *list;
    if (!chunk) return counted(allocate(request));
    *list = chunk->next;
    count_allocated(size);
    return at(chunk, HEADER);
}

void free(void *payload) {
    if (!payload) return;
    Chunk *chunk = chunk_of(payload);
    size_t size = size_of(chunk);
    // Like glibc, this catches the commonest double and wild frees, not all.
    if ((uintptr_t)payload % ALIGNMENT || !(chunk->header & USED)) __builtin_trap();
    count_freed(size);
    if (size > MAX_PARKED) {
        release(chunk);
        return;
    }
    Chunk **list = &parked[size / ALIGNMENT];
    if (*list == chunk) __builtin_trap();
    chunk->next = *list;
    *list = chunk;
}

void *calloc(size_t count, size_t each) {
    size_t request;
    if (__builtin_mul_overflow(count, each, &request)) return refuse(SIZE_MAX);
    uintptr_t zeroed_from = fresh;
    char *payload = malloc(request);
    if (payload && (uintptr_t)payload < zeroed_from) {
        size_t dirty = zeroed_from - (uintptr_t)payload;
        __builtin_memset(payload, 0, dirty < request ? dirty : request);
    }
    return payload;
}

static bool extend(Chunk *chunk, size_t size) {
    Chunk *after = at(chunk, size_of(chunk));
    size_t missing = size - size_of(chunk);
    if ((uintptr_t)after == top) {
        // Room in a new region is of no use here.
        if (!make_room(missing) || (uintptr_t)after != top) return false;
        raise_top(missing);
        chunk->header += missing;
        return true;
    }
    if (after->header & USED || size_of(after) < missing) return false;
    claim(after);
    chunk->header += size_of(after);
    return true;
}

void *realloc(void *payload, size_t request) {
    if (!payload) return malloc(request);
    if (request > MAX_REQUEST) return refuse(request);
    Chunk *chunk = chunk_of(payload);
    size_t size = size_for(request);
    size_t old_size = size_of(chunk);
    if (size <= old_size || extend(chunk, size)) {
        trim(chunk, size);
        count_freed(old_size);
        return counted(payload);
    }
    // A block that grows counts once towards the peak of live bytes, whether or not it has to move.
    count_freed(old_size);
    void *moved = malloc(request);
    __fuelgauge_live_bytes.now += old_size;
    if (!moved) return NULL;
    __builtin_memcpy(moved, payload, size_of(chunk) - HEADER);
    free(payload);
    return moved;
}

void *reallocarray(void *payload, size_t count, size_t each) {
    size_t request;
    return realloc(payload, __builtin_mul_overflow(count, each, &request) ? SIZE_MAX : request);
}

void *aligned_alloc(size_t alignment, size_t request) {
    if (alignment & (alignment - 1)) return errno = EINVAL, NULL;
    if (alignment <= ALIGNMENT) return malloc(request);
    size_t padded;
    char *payload = allocate(__builtin_add_overflow(request, alignment + 2 * MIN_CHUNK, &padded) ? SIZE_MAX : padded);
    if (!payload) return NULL;
    Chunk *front = chunk_of(payload);
    size_t gap = -(uintptr_t)payload & (alignment - 1);
    if (gap) {
        if (gap < MIN_CHUNK) gap += alignment;
        at(front, gap)->header = (size_of(front) - gap) | USED;
        front->header = gap | (front->header & (ALIGNMENT - 1));
        release(front);
    }
    trim(at(front, gap), size_for(request));
    return counted(payload + gap);
}

int posix_memalign(void **out, size_t alignment, size_t request) {
    if (alignment < sizeof(void *)) return EINVAL;
    void *payload = aligned_alloc(alignment, request);
    if (!payload) return errno;
    *out = payload;
    return 0;
}

void *memalign(size_t alignment, size_t request) { return aligned_alloc(alignment, request); }
void *valloc(size_t request) { return aligned_alloc(PAGE, request); }
size_t malloc_usable_size(void *payload) { return payload ? size_of(chunk_of(payload)) - HEADER : 0; }

size_t __fuelgauge_heap_handed_out(void) { return fresh ? fresh - (with_header((uintptr_t)&__heap_base) - HEADER) : 0; }
