/* Size classes, and the chunks that small blocks are cut from. All threads share the chunks, and the caller
 * holds the heap's lock.
 *
 * A chunk is aligned to its size, and its blocks lie end to end from its start. A class's size is a multiple
 * of each power of two that divides a size in the class, so every block is aligned for its type. */
#pragma once

#include "pages.h"

#define NOVA_CHUNK_SIZE (256 * NOVA_KIB)
#define NOVA_MAX_SMALL_SIZE (32 * NOVA_KIB)

/* How much of a new chunk is cut into blocks at a time. The rest stays untouched. */
#define NOVA_BATCH_SIZE (16 * NOVA_KIB)

/* Each multiple of 8 up to 128 is a class. From there each doubling has four. */
enum { NOVA_LINEAR_CLASSES = 16, NOVA_CLASS_COUNT = NOVA_LINEAR_CLASSES + 8 * 4 };

NOVA_INLINE size_t nova_size_class(size_t size)
{
    if (size <= 128)
        return size ? (size - 1) / 8 : 0;
    const size_t doubling = (size_t)(63 - __builtin_clzl(size - 1)) - 7;
    return NOVA_LINEAR_CLASSES + 4 * doubling + ((size - 1) >> (doubling + 5)) - 4;
}

NOVA_INLINE size_t nova_class_size(size_t size_class)
{
    if (size_class < NOVA_LINEAR_CLASSES)
        return 8 * (size_class + 1);
    const size_t step = size_class - NOVA_LINEAR_CLASSES;
    return (5 + step % 4) << (step / 4 + 5);
}

/* A block that is free. */
typedef struct NovaBlock {
    struct NovaBlock *next;
} NovaBlock;

/* The last bytes of a chunk. */
typedef struct NovaChunk {
    struct NovaChunk *next, **link; /* its place among the open chunks; `link` is null if it has none */
    NovaBlock *returned;
    size_t cut;  /* the bytes that have been made blocks */
    size_t lent; /* those of them that are in use, or on a thread's list */
} NovaChunk;

#define NOVA_CHUNK_ROOM (NOVA_CHUNK_SIZE - sizeof(NovaChunk))

/* By class: the chunks that have a block to lend. */
NOVA_STATE(nova_open_chunks, NovaChunk *[NOVA_CLASS_COUNT]);

NOVA_INLINE NovaChunk *nova_chunk_of(uintptr_t address)
{
    return (NovaChunk *)((address & ~(NOVA_CHUNK_SIZE - 1)) + NOVA_CHUNK_ROOM);
}

NOVA_INLINE uintptr_t nova_chunk_start(const NovaChunk *chunk)
{
    return (uintptr_t)chunk - NOVA_CHUNK_ROOM;
}

NOVA_INLINE void nova_chunk_open(NovaChunk *chunk, size_t size_class)
{
    chunk->link = &nova_open_chunks[size_class];
    chunk->next = *chunk->link;
    if (chunk->next)
        chunk->next->link = &chunk->next;
    *chunk->link = chunk;
}

NOVA_INLINE void nova_chunk_close(NovaChunk *chunk)
{
    *chunk->link = chunk->next;
    if (chunk->next)
        chunk->next->link = chunk->link;
    chunk->link = NULL;
}

NOVA_INLINE void nova_chunk_create(uintptr_t start, size_t size_class)
{
    NovaChunk *chunk = nova_chunk_of(start);
    *chunk = (NovaChunk){0};
    nova_chunk_open(chunk, size_class);
}

/* A list of one or more blocks from an open chunk: all that were returned to it, or else a new batch. */
NOVA_INLINE NovaBlock *nova_chunk_lend(NovaChunk *chunk, size_t size)
{
    NovaBlock *list = chunk->returned;
    if (!list) {
        const uintptr_t start = nova_chunk_start(chunk);
        const size_t batch_end = chunk->cut + NOVA_BATCH_SIZE;
        size_t last = chunk->cut;
        list = (NovaBlock *)(start + last);
        for (; last + size < batch_end && last + 2 * size <= NOVA_CHUNK_ROOM; last += size)
            ((NovaBlock *)(start + last))->next = (NovaBlock *)(start + last + size);
        ((NovaBlock *)(start + last))->next = NULL;
        chunk->cut = last + size;
    }
    chunk->returned = NULL;
    chunk->lent = chunk->cut;
    if (chunk->cut + size > NOVA_CHUNK_ROOM)
        nova_chunk_close(chunk);
    return list;
}

/* Returns each block of the list to its chunk, and each chunk that is then whole to the kept pages. Gives
 * the size of the list in bytes. */
NOVA_INLINE size_t nova_chunks_take_back(NovaBlock *list, size_t size_class)
{
    const size_t size = nova_class_size(size_class);
    size_t total = 0;
    while (list) {
        NovaChunk *chunk = nova_chunk_of((uintptr_t)list);
        NovaBlock *first = list;
        NovaBlock *last = list;
        size_t run = size;
        for (; nova_chunk_of((uintptr_t)last->next) == chunk; run += size)
            last = last->next;
        list = last->next;
        last->next = chunk->returned;
        chunk->returned = first;
        chunk->lent -= run;
        total += run;

        if (!chunk->link)
            nova_chunk_open(chunk, size_class);
        if (!chunk->lent) {
            nova_chunk_close(chunk);
            nova_pages_keep(nova_chunk_start(chunk), nova_chunk_start(chunk) + NOVA_CHUNK_SIZE);
        }
    }
    return total;
}
