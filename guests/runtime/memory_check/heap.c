// The checked allocator. It wraps each block of the plain one in forbidden bytes, and holds freed blocks back for a
// while, so that a later use of one is seen.

#define malloc plain_malloc
#define free plain_free
#define calloc plain_calloc
#define realloc plain_realloc
#define reallocarray plain_reallocarray
#define aligned_alloc plain_aligned_alloc
#define posix_memalign plain_posix_memalign
#define memalign plain_memalign
#define valloc plain_valloc
#define malloc_usable_size plain_malloc_usable_size
#include "../malloc.c"
#undef malloc
#undef free
#undef calloc
#undef realloc
#undef reallocarray
#undef aligned_alloc
#undef posix_memalign
#undef memalign
#undef valloc
#undef malloc_usable_size

#include "blocks.h"

enum : size_t {
    HELD_BACK = 32 << 20,
    LEAST_MARGIN = 16,
    MOST_MARGIN = 2048,
    // The start of a new block is filled, so that a pointer which was never set leads nowhere.
    FILLED = 4096,
    FILLING = 0xbe,
    SEAL = 0x5eab10c5,
};

uint32_t __fuelgauge_live_blocks;
static uint32_t oldest_freed, newest_freed;
static size_t freed_bytes;

static const char *const ALLOCATORS[] = {[MALLOC] = "malloc", [NEW] = "new", [NEW_ARRAY] = "new[]"};
static const char *const RELEASERS[] = {[MALLOC] = "free", [NEW] = "delete", [NEW_ARRAY] = "delete[]"};

static uint32_t link_to(const void *address) { return (uintptr_t)address; }

// All of the heap is forbidden until it is handed out.
static void *forbidden_memory(size_t alignment, size_t size) {
    static uintptr_t marked_end;
    void *memory = plain_aligned_alloc(alignment, size);
    if (!marked_end) marked_end = (uintptr_t)&__heap_base;
    if (end + HEADER > marked_end) mark(marked_end, end + HEADER - marked_end, AROUND_BLOCK);
    marked_end = end + HEADER;
    return memory;
}

void *__fuelgauge_own_memory(size_t size) {
    void *memory = forbidden_memory(PAGE / 16, size);
    if (!memory) __builtin_trap();
    return memory;
}

static void *new_block(size_t alignment, size_t size, enum Family family) {
    if (size > MAX_REQUEST || alignment > PAGE) return refuse(SIZE_MAX);
    size_t front = alignment > sizeof(Block) ? alignment : sizeof(Block);
    size_t margin = size / 4 < LEAST_MARGIN ? LEAST_MARGIN : size / 4 > MOST_MARGIN ? MOST_MARGIN : size / 4;
    char *memory = forbidden_memory(alignment, front + size + margin);
    if (!memory) return NULL;
    char *payload = memory + front;
    Block *block = (Block *)payload - 1;
    *block = (Block){.size = size,
                     .memory = link_to(memory),
                     .allocated_at = link_to(__fuelgauge_site),
                     .next = __fuelgauge_live_blocks,
                     .family = family,
                     .seal = link_to(block) ^ SEAL};
    if (block->next) block_at(block->next)->previous = link_to(block);
    __fuelgauge_live_blocks = link_to(block);
    allow((uintptr_t)payload, size);
    return __builtin_memset(payload, FILLING, size < FILLED ? size : FILLED);
}

Object __fuelgauge_block_near(uintptr_t address) {
    Object nearest = {};
    uint32_t lists[] = {__fuelgauge_live_blocks, oldest_freed};
    for (int list = 0; list < 2; list++)
        for (Block *block = block_at(lists[list]); block; block = block_at(block->next))
            keep_nearer(&nearest, object_of(block), address);
    return nearest;
}

// The header of a block that `family` may release.
static Block *releasable(void *payload, enum Family family) {
    uintptr_t address = (uintptr_t)payload;
    Block *block = (Block *)payload - 1;
    bool is_in_heap = address > (uintptr_t)&__heap_base && address < end;
    if (!is_in_heap || address % ALIGNMENT || block->seal != (link_to(block) ^ SEAL)) {
        Object around = is_in_heap ? __fuelgauge_block_near(address) : (Object){};
        // `new[]` puts a count before objects that have destructors, so `delete` gets a pointer into the block.
        if (around.start && (family != MALLOC) && ((Block *)around.start - 1)->family != family) {
            block = (Block *)around.start - 1;
        } else {
            __fuelgauge_fault("bad_free", RELEASERS[family], 0, address,
                              address - around.start < around.size ? around : (Object){});
        }
    }
    Object object = object_of(block);
    if (block->is_freed) __fuelgauge_fault("double_free", RELEASERS[family], 0, address, object);
    if (block->family == family) return block;
    object.name = ALLOCATORS[block->family];
    object.name_length = SIZE_MAX;
    __fuelgauge_fault("mismatched_free", RELEASERS[family], 0, address, object);
}

static void hold_back(Block *block) {
    *(block->previous ? &block_at(block->previous)->next : &__fuelgauge_live_blocks) = block->next;
    if (block->next) block_at(block->next)->previous = block->previous;
    block->is_freed = true;
    block->freed_at = link_to(__fuelgauge_site);
    block->next = 0;
    mark((uintptr_t)(block + 1), block->size, FREED_BLOCK);
    *(oldest_freed ? &block_at(newest_freed)->next : &oldest_freed) = link_to(block);
    newest_freed = link_to(block);
    freed_bytes += sizeof(Block) + block->size;
    while (freed_bytes > HELD_BACK && oldest_freed != newest_freed) {
        Block *oldest = block_at(oldest_freed);
        oldest_freed = oldest->next;
        freed_bytes -= sizeof(Block) + oldest->size;
        oldest->seal = 0;
        mark((uintptr_t)(oldest + 1), oldest->size, AROUND_BLOCK);
        plain_free((void *)(uintptr_t)oldest->memory);
    }
}

void *malloc(size_t size) { return new_block(ALIGNMENT, size, MALLOC); }

void free(void *payload) {
    if (payload) hold_back(releasable(payload, MALLOC));
}

static size_t product(size_t count, size_t each) {
    size_t size;
    return __builtin_mul_overflow(count, each, &size) ? SIZE_MAX : size;
}

void *calloc(size_t count, size_t each) {
    void *payload = malloc(product(count, each));
    return payload ? __builtin_memset(payload, 0, count * each) : NULL;
}

// A block always moves, so that a pointer to its old place is found out.
void *realloc(void *payload, size_t size) {
    if (!payload) return malloc(size);
    Block *block = releasable(payload, MALLOC);
    void *moved = size ? malloc(size) : NULL;
    if (moved) __builtin_memcpy(moved, payload, size < block->size ? size : block->size);
    if (moved || !size) hold_back(block);
    return moved;
}

void *reallocarray(void *payload, size_t count, size_t each) { return realloc(payload, product(count, each)); }

void *aligned_alloc(size_t alignment, size_t size) { return new_block(alignment, size, MALLOC); }
void *memalign(size_t alignment, size_t size) { return aligned_alloc(alignment, size); }
void *valloc(size_t size) { return aligned_alloc(PAGE, size); }
size_t malloc_usable_size(void *payload) { return payload ? ((Block *)payload - 1)->size : 0; }

int posix_memalign(void **out, size_t alignment, size_t size) {
    *out = aligned_alloc(alignment, size);
    return *out ? 0 : errno;
}

// C++'s operators, under their mangled names. They are weak, since a program may have its own.
#define OPERATOR __attribute__((weak))

[[noreturn]] void _ZSt17__throw_bad_allocv(void);

static void *new_or_throw(size_t size, enum Family family) {
    void *payload = new_block(ALIGNMENT, size, family);
    if (!payload) _ZSt17__throw_bad_allocv();
    return payload;
}

OPERATOR void *_Znwm(size_t size) { return new_or_throw(size, NEW); }
OPERATOR void *_Znam(size_t size) { return new_or_throw(size, NEW_ARRAY); }

static void delete_object(void *payload) {
    if (payload) hold_back(releasable(payload, NEW));
}

OPERATOR void _ZdlPv(void *payload) __attribute__((alias("delete_object")));

OPERATOR void _ZdaPv(void *payload) {
    if (payload) hold_back(releasable(payload, NEW_ARRAY));
}

OPERATOR void _ZdlPvm(void *payload, size_t size) {
    if (payload && _ZdlPv == delete_object && releasable(payload, NEW)->size != size)
        __fuelgauge_fault("mismatched_free", "delete", size, (uintptr_t)payload, object_of((Block *)payload - 1));
    _ZdlPv(payload);
}

OPERATOR void _ZdaPvm(void *payload, size_t) { _ZdaPv(payload); }

// clang calls these around the count that `new[]` keeps.
void __asan_poison_cxx_array_cookie(size_t *) {}

size_t __asan_load_cxx_array_cookie(size_t *count) {
    // With no objects to destroy again, `delete[]` goes on to find that the block was freed twice.
    return *shadow_of((uintptr_t)count) ? 0 : *count;
}
