/* `Arena`: a bump pointer over chunks from the heap. As with vectors, the slow paths work on values, so the
 * pointer can stay in a register. */
#pragma once

#include "raw.h"

typedef struct NovaArenaChunk {
    struct NovaArenaChunk *older;
    size_t size; /* with this header */
} NovaArenaChunk;

typedef struct {
    uintptr_t next, end;
    NovaArenaChunk *newest;
    u64 policy; /* the size of a chunk, and NOVA_ARENA_FAILING */
} NovaArena;

#define NOVA_ARENA_FAILING ((u64)1 << 63)

NOVA_INLINE NovaArena nova_arena_create(u64 chunk_size, bool is_failing)
{
    const u64 size = chunk_size > NOVA_MAX_BYTES ? NOVA_MAX_BYTES : chunk_size;
    return (NovaArena){NOVA_DANGLING, NOVA_DANGLING, NULL, is_failing ? size | NOVA_ARENA_FAILING : size};
}

/* A chunk in which `size` bytes fit, however it is aligned; or null. */
NOVA_OUTLINE NovaArenaChunk *nova_arena_add_chunk(NovaArenaChunk *older, u64 policy, size_t size,
                                                  size_t align)
{
    const size_t chunk_align = _Alignof(NovaArenaChunk);
    const size_t needed = sizeof(NovaArenaChunk) + size + (align > chunk_align ? align - chunk_align : 0);
    const u64 usual = policy & ~NOVA_ARENA_FAILING;
    const u64 chunk_size = usual < needed ? needed : usual;
    NovaArenaChunk *chunk = nova_raw_allocate(chunk_size, chunk_align, policy & NOVA_ARENA_FAILING);
    if (chunk)
        *chunk = (NovaArenaChunk){older, chunk_size};
    return chunk;
}

NOVA_OUTLINE void nova_arena_free_chunks(NovaArenaChunk *chunk)
{
    while (chunk) {
        NovaArenaChunk *older = chunk->older;
        nova_raw_free(chunk, chunk->size, _Alignof(NovaArenaChunk));
        chunk = older;
    }
}

/* Null when memory is out, and then the arena is as it was. */
NOVA_INLINE void *nova_arena_allocate(NovaArena *arena, u64 count, size_t element_size, size_t align)
{
    if (!nova_count_fits(count, element_size))
        return NULL;
    const size_t size = count * element_size;
    uintptr_t start = nova_round_up(arena->next, align);
    if (NOVA_UNLIKELY(start + size > arena->end)) {
        NovaArenaChunk *chunk = nova_arena_add_chunk(arena->newest, arena->policy, size, align);
        if (!chunk)
            return NULL;
        arena->newest = chunk;
        arena->end = (uintptr_t)chunk + chunk->size;
        start = nova_round_up((uintptr_t)(chunk + 1), align);
    }
    arena->next = start + size;
    if (!start)
        __builtin_unreachable(); /* spares the caller its test for null */
    return (void *)start;
}

/* The same as a call, for a site that has no `arena-place` decision. */
NOVA_OUTLINE void *nova_arena_allocate_any(NovaArena *arena, u64 count, size_t element_size, size_t align)
{
    return nova_arena_allocate(arena, count, element_size, align);
}

NOVA_INLINE void nova_arena_reset(NovaArena *arena)
{
    nova_arena_free_chunks(arena->newest);
    *arena = (NovaArena){NOVA_DANGLING, NOVA_DANGLING, NULL, arena->policy};
}
