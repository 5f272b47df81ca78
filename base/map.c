#include "base/map.h"

#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct MapEntry {
    const char *key; /* null in a free entry */
    uint32_t size, hash;
    const void *value;
} MapEntry;

static uint32_t hash_of(const void *key, size_t size)
{
    return (uint32_t)XXH3_64bits(key, size);
}

/* The key's entry, or the free one where it belongs. */
static MapEntry *probe(const Map *map, const void *key, size_t size, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->size == size && !memcmp(entry->key, key, size)))
            return entry;
    }
}

static void grow(Map *map)
{
    const Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 16;
    map->entries = ARENA_ARRAY(map->arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const MapEntry *entry = &old.entries[i];
        if (entry->key)
            *probe(map, entry->key, entry->size, entry->hash) = *entry;
    }
}

static MapEntry *find_or_add(Map *map, const void *key, size_t size)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    uint32_t hash = hash_of(key, size);
    MapEntry *entry = probe(map, key, size, hash);
    if (!entry->key) {
        *entry = (MapEntry){.key = arena_string(map->arena, key, size), .size = (uint32_t)size, .hash = hash};
        map->count++;
    }
    return entry;
}

void *map_get(const Map *map, const void *key, size_t size)
{
    return map->count ? (void *)probe(map, key, size, hash_of(key, size))->value : NULL;
}

void map_put(Map *map, const void *key, size_t size, const void *value)
{
    find_or_add(map, key, size)->value = value;
}

const char *map_intern(Map *map, const char *bytes, size_t size)
{
    return find_or_add(map, bytes, size)->key;
}
