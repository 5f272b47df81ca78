/* An arena fills one chunk at a time. Its first chunks are small and come from `malloc`. Later ones are
 * mapped in huge pages, since faulting in a large program's memory 4 KiB at a time takes longer than
 * compiling it. */
#include "base/arena.h"

#include "base/format.h"
#include "base/sanitizer.h"

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

/* Under AddressSanitizer each object has a block of its own, so that an overrun or a late use is seen. */
#if IS_SANITIZED
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
#endif

enum { SMALL_CHUNK_BYTES = 64 * 1024, HUGE_PAGE_BYTES = 2 * 1024 * 1024, ALIGNMENT = alignof(max_align_t) };

typedef struct Chunk {
    struct Chunk *older;
    size_t size; /* with this head */
    alignas(max_align_t) char bytes[];
} Chunk;

struct Arena {
    char *next, *end; /* what is left of the newest chunk */
    Chunk *newest;
    Chunk *blocks; /* each holds one large object */
    size_t filled; /* bytes in chunks */
    Arena *newest_child, *older_sibling;
};

_Noreturn void out_of_memory(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        fprintf(stderr, "nova: out of memory: this process may use %ju MiB (ulimit -v)\n",
                (uintmax_t)limit.rlim_cur >> 20);
    else
        fputs("nova: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

static size_t round_up(size_t size, size_t power_of_two)
{
    return (size + power_of_two - 1) & -power_of_two;
}

static bool is_mapped(size_t size)
{
    return size >= HUGE_PAGE_BYTES && !IS_SANITIZED;
}

/* Zeroed, and aligned so that the kernel can give it huge pages. */
static void *map_pages(size_t size)
{
    char *start =
        mmap(NULL, size + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    const size_t skipped = -(uintptr_t)start % HUGE_PAGE_BYTES;
    if (skipped)
        munmap(start, skipped);
    munmap(start + skipped + size, HUGE_PAGE_BYTES - skipped);
    madvise(start + skipped, size, MADV_HUGEPAGE);
    return start + skipped;
}

/* Chunks of one huge page that an arena has let go. Using one again spares the kernel from clearing it. */
static _Thread_local Chunk *spares;

/* A larger block takes the place of as many spares, so that they add nothing to the peak. */
static Chunk *take_pages(size_t size)
{
    for (size_t freed = 0; spares && freed < size; freed += HUGE_PAGE_BYTES) {
        Chunk *spare = spares;
        spares = spare->older;
        if (size == HUGE_PAGE_BYTES)
            return spare;
        munmap(spare, HUGE_PAGE_BYTES);
    }
    return map_pages(size);
}

static Chunk *chunk_create(size_t size, Chunk *older)
{
    size = is_mapped(size) ? round_up(size, SMALL_CHUNK_BYTES) : size;
    Chunk *chunk = is_mapped(size) ? take_pages(size) : malloc(size);
    if (!chunk)
        out_of_memory();
    *chunk = (Chunk){.older = older, .size = size};
    return chunk;
}

/* Frees the first chunk of the list. */
static void chunk_remove(Chunk **list)
{
    Chunk *chunk = *list;
    *list = chunk->older;
    ASAN_UNPOISON_MEMORY_REGION(&chunk->size, sizeof chunk->size);
    if (!is_mapped(chunk->size)) {
        free(chunk);
    } else if (chunk->size == HUGE_PAGE_BYTES) {
        chunk->older = spares;
        spares = chunk;
    } else {
        munmap(chunk, chunk->size);
    }
}

static void start_filling(Arena *arena)
{
    arena->next = arena->newest->bytes;
    arena->end = (char *)arena->newest + arena->newest->size;
}

static void add_chunk(Arena *arena)
{
    arena->newest =
        chunk_create(arena->filled < HUGE_PAGE_BYTES ? SMALL_CHUNK_BYTES : HUGE_PAGE_BYTES, arena->newest);
    arena->filled += arena->newest->size;
    start_filling(arena);
}

Arena *arena_create(void)
{
    Arena *arena = calloc(1, sizeof(Arena));
    if (!arena)
        out_of_memory();
    add_chunk(arena);
    return arena;
}

Arena *arena_create_within(Arena *parent)
{
    Arena *child = arena_create();
    child->older_sibling = parent->newest_child;
    return parent->newest_child = child;
}

void arena_clear(Arena *arena)
{
    while (arena->newest_child) {
        Arena *child = arena->newest_child;
        arena->newest_child = child->older_sibling;
        arena_destroy(child);
    }
    while (arena->blocks)
        chunk_remove(&arena->blocks);
    while (arena->newest->older)
        chunk_remove(&arena->newest->older);
    arena->filled = arena->newest->size;
    start_filling(arena);
}

void arena_destroy(Arena *arena)
{
    arena_clear(arena);
    chunk_remove(&arena->newest);
    free(arena);
}

/* A large object gets a block of its own, so that the rest of the current chunk is not wasted. */
static __attribute__((noinline)) void *take_elsewhere(Arena *arena, size_t bytes)
{
    if (bytes > arena->newest->size / 4 || IS_SANITIZED) {
        arena->blocks = chunk_create(sizeof(Chunk) + bytes, arena->blocks);
        ASAN_POISON_MEMORY_REGION(&arena->blocks->size, sizeof arena->blocks->size);
        return arena->blocks->bytes;
    }
    add_chunk(arena);
    arena->next += bytes;
    return arena->newest->bytes;
}

/* A type's alignment divides its size. */
static inline void *take(Arena *arena, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > (size_t)1 << 48)
        out_of_memory();
    const size_t alignment = (size | ALIGNMENT) & -(size | ALIGNMENT);
    char *start = arena->next + (-(uintptr_t)arena->next & (alignment - 1));
    if (bytes > (size_t)(arena->end - start) || IS_SANITIZED)
        return take_elsewhere(arena, bytes);
    arena->next = start + bytes;
    return start;
}

void *arena_allocate(Arena *arena, size_t count, size_t size)
{
    void *objects = take(arena, count, size);
    return is_mapped(count * size) ? objects : memset(objects, 0, count * size);
}

void *arena_copy(Arena *arena, const void *objects, size_t count, size_t size)
{
    void *copy = take(arena, count, size);
    return count ? memcpy(copy, objects, count * size) : copy;
}

/* The link to the mapped block that holds the objects; null if they lie elsewhere. */
static Chunk **find_mapped(Arena *arena, const void *objects, size_t bytes)
{
    for (Chunk **block = &arena->blocks; is_mapped(bytes) && *block; block = &(*block)->older)
        if ((*block)->bytes == objects)
            return block;
    return NULL;
}

void arena_release(Arena *arena, const void *objects, size_t bytes)
{
    Chunk **block = find_mapped(arena, objects, bytes);
    ASAN_POISON_MEMORY_REGION(objects, bytes);
    if (block)
        chunk_remove(block);
}

void *arena_grow(Arena *arena, void *objects, size_t bytes, size_t grown)
{
    Chunk **block = find_mapped(arena, objects, bytes);
    if (!block) {
        void *moved = take(arena, 1, IS_SANITIZED ? grown : round_up(grown, ALIGNMENT));
        if (bytes)
            memcpy(moved, objects, bytes);
        arena_release(arena, objects, bytes);
        return moved;
    }
    const size_t size = round_up(sizeof(Chunk) + grown, HUGE_PAGE_BYTES);
    Chunk *moved = mremap(*block, (*block)->size, size, MREMAP_MAYMOVE);
    if (moved == MAP_FAILED)
        out_of_memory();
    moved->size = size;
    *block = moved;
    return moved->bytes;
}

char *arena_string(Arena *arena, const char *bytes, size_t size)
{
    char *copy = take(arena, size + 1, 1);
    copy[size] = '\0';
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    /* Written where it will lie, it nearly always fits. */
    const size_t room = IS_SANITIZED ? 0 : (size_t)(arena->end - arena->next);
    const size_t size = format_into(arena->next, room, format, arguments);
    char *text = take(arena, size + 1, 1);
    if (size >= room)
        format_into(text, size + 1, format, arguments);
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
