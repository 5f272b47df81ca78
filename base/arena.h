/* Memory that belongs to one phase and is freed whole. Running out of it ends the process. */
#pragma once

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena Arena;

/* Says so, and ends the process. */
_Noreturn void out_of_memory(void);

Arena *arena_create(void);
void arena_destroy(Arena *arena);

/* An arena that can be cleared on its own, and is destroyed with all else in `parent`. */
Arena *arena_create_within(Arena *parent);

/* Frees everything in the arena, and keeps its newest chunk for the next round of scratch work. */
void arena_clear(Arena *arena);

/* `count` zeroed objects of `size` bytes, aligned for any type of that size. Never null. */
void *arena_allocate(Arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *objects, size_t count, size_t size)
    __attribute__((returns_nonnull));

/* Moves `bytes` to a place with room for `grown`, and releases the old one. The rest is not zeroed. */
void *arena_grow(Arena *arena, void *objects, size_t bytes, size_t grown) __attribute__((returns_nonnull));

/* Says that the objects, which take `bytes`, are not used again. If they are large, they are freed at once.
 */
void arena_release(Arena *arena, const void *objects, size_t bytes);

char *arena_string(Arena *arena, const char *bytes, size_t size);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#define ARENA_NEW(arena, Type) ((Type *)arena_allocate(arena, 1, sizeof(Type)))
#define ARENA_ARRAY(arena, Type, count) ((Type *)arena_allocate(arena, count, sizeof(Type)))
#define ARENA_COPY(arena, Type, objects, count) ((Type *)arena_copy(arena, objects, count, sizeof(Type)))
