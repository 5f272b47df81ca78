/* Blocks that the library manages itself, and boxes from `FailingAllocator`. Unlike the heap's own functions
 * these take any size. */
#pragma once

#include "heap.h"

#include <string.h>

NOVA_INLINE void *nova_raw_allocate(u64 size, u64 align, bool is_failing)
{
    if (size > NOVA_MAX_BYTES || (is_failing && !nova_countdown_allows()))
        return NULL;
    size = nova_round_up(size, align);
    return __builtin_constant_p(size) ? nova_allocate(size, align) : nova_allocate_any(size, align);
}

NOVA_INLINE void nova_raw_free(void *block, u64 size, u64 align)
{
    size = nova_round_up(size, align);
    if (__builtin_constant_p(size))
        nova_free(block, size);
    else
        nova_free_any(block, size);
}

/* One attempt. If it gives null, the block is as it was. */
NOVA_OUTLINE void *nova_raw_resize(void *block, u64 size, u64 new_size, u64 align, bool is_failing)
{
    if (new_size > NOVA_MAX_BYTES || (is_failing && !nova_countdown_allows()))
        return NULL;
    size = nova_round_up(size, align);
    new_size = nova_round_up(new_size, align);
    void *moved = new_size > size ? nova_extend(block, size, new_size, align) : NULL;
    if (moved)
        return moved;
    moved = nova_allocate_any(new_size, align);
    if (moved) {
        memcpy(moved, block, size < new_size ? size : new_size);
        nova_free_any(block, size);
    }
    return moved;
}
