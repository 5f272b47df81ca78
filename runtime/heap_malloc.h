/* The heap as plain calls of `malloc`, so that ASan and Valgrind see every block. */
#pragma once

#include "counting.h"

#include <stdlib.h>

NOVA_INLINE void *nova_allocate(size_t size, size_t align)
{
    if (!nova_count_attempt())
        return NULL;
    if (!size)
        size = align;

    /* Without the detour, a compiler may remove the call and so turn a failure into success. */
    void *volatile block = align <= _Alignof(max_align_t) ? malloc(size) : aligned_alloc(align, size);
    return nova_count_block(block);
}

NOVA_INLINE void nova_free(void *block, NOVA_UNUSED size_t size)
{
    nova_count_free();
    free(block);
}

NOVA_INLINE void *nova_extend(void *block, NOVA_UNUSED size_t size, size_t new_size, size_t align)
{
    const bool can_extend = new_size && align <= _Alignof(max_align_t) && !nova_counts.is_on;
    return can_extend ? realloc(block, new_size) : NULL;
}

NOVA_INLINE void nova_share_heap(void)
{
}

NOVA_INLINE void nova_trim_heap(void)
{
}
