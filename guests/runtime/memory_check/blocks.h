// The header that the checked allocator puts before each block.
#pragma once

#include "shadow.h"

enum Family : uint8_t { MALLOC, NEW, NEW_ARRAY };

// Addresses are kept in 32 bits, so that the header takes no more than the forbidden bytes that a block needs anyway.
typedef struct {
    uint32_t size;
    // What the plain allocator gave.
    uint32_t memory;
    uint32_t allocated_at, freed_at;
    // In the list of live blocks, or in the queue of freed ones.
    uint32_t next, previous;
    enum Family family;
    bool is_freed, is_reachable;
    // Tells a header from any other bytes.
    uint32_t seal;
} Block;

static_assert(sizeof(Block) == 32);

extern uint32_t __fuelgauge_live_blocks;

static inline Block *block_at(uint32_t link) { return (Block *)(uintptr_t)link; }

static inline Object object_of(const Block *block) {
    return (Object){.start = (uintptr_t)(block + 1),
                    .size = block->size,
                    .allocated_at = (const char *)(uintptr_t)block->allocated_at,
                    .freed_at = (const char *)(uintptr_t)block->freed_at};
}
