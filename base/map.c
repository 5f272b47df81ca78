/* Open addressing. A key lies behind its value in one node, and a slot holds part of the key's hash, so a
 * search reads few cache lines and growing reads no node. */
#include "base/map.h"

#include <stdint.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef struct {
    const void *value;
    char key[]; /* and a zero */
} Node;

typedef struct MapEntry {
    Node *node; /* null in a free entry */
    uint32_t size, hash;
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
        if (!entry->node ||
            (entry->hash == hash && entry->size == size && !memcmp(entry->node->key, key, size)))
            return entry;
    }
}

static void grow(Map *map)
{
    const Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = ARENA_ARRAY(map->arena, MapEntry, map->capacity);
    for (size_t i = 0; i < old.capacity; i++) {
        const MapEntry *entry = &old.entries[i];
        if (entry->node)
            *probe(map, entry->node->key, entry->size, entry->hash) = *entry;
    }
    arena_release(map->arena, old.entries, old.capacity * sizeof(MapEntry));
}

static Node *find_or_add(Map *map, const void *key, size_t size)
{
    if (4 * map->count >= 3 * map->capacity)
        grow(map);
    const uint32_t hash = hash_of(key, size);
    MapEntry *entry = probe(map, key, size, hash);
    if (!entry->node) {
        *entry = (MapEntry){ARENA_ARRAY(map->arena, Node, 2 + size / sizeof(Node)), (uint32_t)size, hash};
        if (size)
            memcpy(entry->node->key, key, size);
        map->count++;
    }
    return entry->node;
}

void *map_get(const Map *map, const void *key, size_t size)
{
    const Node *node = map->count ? probe(map, key, size, hash_of(key, size))->node : NULL;
    return node ? (void *)node->value : NULL;
}

bool map_has(const Map *map, const void *key, size_t size)
{
    return map->count && probe(map, key, size, hash_of(key, size))->node;
}

void map_put(Map *map, const void *key, size_t size, const void *value)
{
    find_or_add(map, key, size)->value = value;
}

void *map_record(Map *map, const void *key, size_t size, size_t record_size)
{
    Node *node = find_or_add(map, key, size);
    if (!node->value)
        node->value = arena_allocate(map->arena, 1, record_size);
    return (void *)node->value;
}

const char *map_intern(Map *map, const char *bytes, size_t size)
{
    return find_or_add(map, bytes, size)->key;
}
