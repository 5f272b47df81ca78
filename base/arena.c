#include "base/arena.h"

#include <assert.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 64 * 1024, ALIGNMENT = alignof(max_align_t) };

typedef struct Chunk {
    struct Chunk *older;
    size_t size;
    alignas(max_align_t) char bytes[];
} Chunk;

struct Arena {
    Chunk *newest; /* the one that is being filled */
    size_t used;
};

static _Noreturn void out_of_memory(void)
{
    fputs("nova: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static Chunk *chunk_create(size_t size, Chunk *older)
{
    Chunk *chunk = malloc(sizeof(Chunk) + size);
    if (!chunk)
        out_of_memory();
    *chunk = (Chunk){.older = older, .size = size};
    return chunk;
}

Arena *arena_create(void)
{
    Arena *arena = malloc(sizeof(Arena));
    if (!arena)
        out_of_memory();
    *arena = (Arena){.newest = chunk_create(CHUNK_BYTES, NULL)};
    return arena;
}

void arena_clear(Arena *arena)
{
    while (arena->newest->older) {
        Chunk *chunk = arena->newest->older;
        arena->newest->older = chunk->older;
        free(chunk);
    }
    arena->used = 0;
}

void arena_destroy(Arena *arena)
{
    arena_clear(arena);
    free(arena->newest);
    free(arena);
}

static void *take(Arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)1 << 48)
        out_of_memory();
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;

    /* A large block gets a chunk of its own, so that the rest of the current one is not wasted. */
    if (bytes > CHUNK_BYTES / 4) {
        arena->newest->older = chunk_create(bytes, arena->newest->older);
        return arena->newest->older->bytes;
    }
    if (bytes > arena->newest->size - arena->used) {
        arena->newest = chunk_create(CHUNK_BYTES, arena->newest);
        arena->used = 0;
    }
    arena->used += bytes;
    return arena->newest->bytes + arena->used - bytes;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    return memset(take(arena, count, size), 0, count * size);
}

void *arena_copy(Arena *arena, const void *objects, size_t count, size_t size)
{
    void *copy = take(arena, count, size);
    return count ? memcpy(copy, objects, count * size) : copy;
}

char *arena_string(Arena *arena, const char *bytes, size_t size)
{
    char *copy = arena_allocate(arena, size + 1, 1);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int size = vsnprintf(NULL, 0, format, again);
    va_end(again);
    assert(size >= 0);
    char *text = take(arena, (size_t)size + 1, 1);
    vsnprintf(text, (size_t)size + 1, format, arguments);
    return text;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}
