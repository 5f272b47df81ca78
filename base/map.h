/* A table from byte strings to pointers. It cannot be iterated, so no output depends on a hash. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* `(Map){.arena = arena}` is empty. */
typedef struct {
    Arena *arena;
    struct MapEntry *entries;
    size_t count, capacity;
} Map;

/* Null if the key is absent. A struct used as a key must have no padding. */
void *map_get(const Map *map, const void *key, size_t size);

bool map_has(const Map *map, const void *key, size_t size);

/* Adds or replaces. The key is copied. */
void map_put(Map *map, const void *key, size_t size, const void *value);

/* The key's value. If it has none, it is given a zeroed one of that size. */
void *map_record(Map *map, const void *key, size_t size, size_t record_size) __attribute__((returns_nonnull));

#define MAP_RECORD(map, Type, key, size) ((Type *)map_record(map, key, size, sizeof(Type)))

/* The map's one terminated copy of these bytes: equal strings give the same pointer. */
const char *map_intern(Map *map, const char *bytes, size_t size);
