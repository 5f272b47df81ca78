/* `SystemHeap`. Defining NOVA_USE_MALLOC swaps the tuned heap for `malloc`.
 *
 * A size is a multiple of its alignment, and at most NOVA_MAX_BYTES. An alignment is a power of two, and at
 * most NOVA_MAX_ALIGN. */
#pragma once

#include "counting.h"

/* Null when memory is out. */
NOVA_INLINE void *nova_allocate(size_t size, size_t align);

/* `size` is the one that the block was asked for with. Any thread may free any block. */
NOVA_INLINE void nova_free(void *block, size_t size);

/* Grows the block, which may move, if the heap has a better way than a new block and a copy. Otherwise
 * gives null, and the block is as it was. */
NOVA_INLINE void *nova_extend(void *block, size_t size, size_t new_size, size_t align);

#ifdef NOVA_USE_MALLOC
#include "heap_malloc.h"
#else
#include "heap_tuned.h"
#endif

/* The same, for a size that is not a constant, where inline code would be long and save little. */
NOVA_OUTLINE __attribute__((malloc)) void *nova_allocate_any(size_t size, size_t align)
{
    return nova_allocate(size, align);
}

NOVA_OUTLINE void nova_free_any(void *block, size_t size)
{
    nova_free(block, size);
}
