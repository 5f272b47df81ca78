/* Immutable sets of small numbers that share their structure. */
#include "frontend/ownership/sets.h"

#include "base/list.h"

#include <assert.h>

enum { LEAF_BITS = 64, MAX_CACHE_LOG = 18 };

typedef enum { UNION, INTERSECTION, DIFFERENCE } Operation;

typedef struct {
    Set a, b, result;
    uint16_t operation, height;
} Computed;

struct Sets {
    Arena *arena;
    uint32_t height; /* of every tree; a leaf's is 0 */

    /* A node is one word: a leaf's bits, or the numbers of its two halves. Node 0 is the word 0. */
    LIST(uint64_t) nodes;
    uint32_t *table; /* finds a node by its word, with open addressing */
    uint32_t table_log;

    Computed *cache; /* recent results; a clash overwrites */
    uint32_t cache_log;
};

static uint32_t slot_of(uint64_t word, uint32_t log)
{
    word *= 0x9e3779b97f4a7c15;
    return (uint32_t)(((word ^ word >> 32) * 0x9e3779b97f4a7c15) >> (64 - log));
}

static uint32_t *find(const Sets *sets, uint64_t word)
{
    uint32_t slot = slot_of(word, sets->table_log);
    while (sets->table[slot] && sets->nodes.items[sets->table[slot]] != word)
        slot = (slot + 1) & ((1U << sets->table_log) - 1);
    return &sets->table[slot];
}

static void make_table(Sets *sets, uint32_t log)
{
    sets->table_log = log;
    sets->table = ARENA_ARRAY(sets->arena, uint32_t, (size_t)1 << log);
    for (uint32_t n = 1; n < sets->nodes.count; n++)
        *find(sets, sets->nodes.items[n]) = n;
}

static Set node_of(Sets *sets, uint64_t word)
{
    if (word == 0)
        return (Set){0};
    if (sets->nodes.count >> (sets->table_log - 1))
        make_table(sets, sets->table_log + 1);
    uint32_t *entry = find(sets, word);
    if (!*entry) {
        *entry = sets->nodes.count;
        LIST_PUSH(sets->arena, &sets->nodes, word);
    }
    return (Set){*entry};
}

static uint64_t pair(Set low, Set high)
{
    return (uint64_t)high.n << 32 | low.n;
}

static Set half(const Sets *sets, Set set, bool is_high)
{
    return (Set){(uint32_t)(sets->nodes.items[set.n] >> (is_high ? 32 : 0))};
}

/* How many numbers a tree of this height covers. */
static uint32_t width(uint32_t height)
{
    return (uint32_t)LEAF_BITS << height;
}

Sets *sets_create(Arena *arena, uint32_t limit)
{
    Sets *sets = ARENA_NEW(arena, Sets);
    sets->arena = arena;
    while (width(sets->height) < limit)
        sets->height++;
    LIST_PUSH(arena, &sets->nodes, 0);
    make_table(sets, 6);
    sets->cache_log = sets->height + 6 < MAX_CACHE_LOG ? sets->height + 6 : MAX_CACHE_LOG;
    sets->cache = ARENA_ARRAY(arena, Computed, (size_t)1 << sets->cache_log);
    return sets;
}

Set set_of(Sets *sets, uint32_t member)
{
    return set_with_group(sets, (Set){0}, member, 1, 1);
}

static uint64_t combine_bits(Operation operation, uint64_t a, uint64_t b)
{
    if (operation == UNION)
        return a | b;
    return operation == INTERSECTION ? a & b : a & ~b;
}

/* Most results are one of the operands, and a search of a large table misses the processor's cache. */
static Set node_near(Sets *sets, uint64_t word, Set a, Set b)
{
    if (word == sets->nodes.items[a.n])
        return a;
    return word == sets->nodes.items[b.n] ? b : node_of(sets, word);
}

static Set combine(Sets *sets, Operation operation, Set a, Set b, uint32_t height)
{
    /* With at most one number besides 0 among them, the numbers combine as the sets do. */
    if (a.n == b.n || a.n == 0 || b.n == 0)
        return (Set){(uint32_t)combine_bits(operation, a.n, b.n)};
    if (height == 0)
        return node_near(sets, combine_bits(operation, sets->nodes.items[a.n], sets->nodes.items[b.n]), a, b);

    Computed *cached = &sets->cache[slot_of(pair(a, b) * 3 + operation, sets->cache_log)];
    if (cached->a.n == a.n && cached->b.n == b.n && cached->operation == operation &&
        cached->height == height)
        return cached->result;
    const Set low = combine(sets, operation, half(sets, a, false), half(sets, b, false), height - 1);
    const Set high = combine(sets, operation, half(sets, a, true), half(sets, b, true), height - 1);
    *cached = (Computed){a, b, node_near(sets, pair(low, high), a, b), (uint16_t)operation, (uint16_t)height};
    return cached->result;
}

Set set_union(Sets *sets, Set a, Set b)
{
    return combine(sets, UNION, a, b, sets->height);
}

Set set_intersection(Sets *sets, Set a, Set b)
{
    return combine(sets, INTERSECTION, a, b, sets->height);
}

Set set_difference(Sets *sets, Set a, Set b)
{
    return combine(sets, DIFFERENCE, a, b, sets->height);
}

static Set replace_in(Sets *sets, Set set, uint32_t height, uint32_t first, uint64_t mask, uint64_t bits)
{
    if (height == 0)
        return node_near(sets, (sets->nodes.items[set.n] & ~mask) | bits, set, set);
    Set halves[] = {half(sets, set, false), half(sets, set, true)};
    Set *changed = &halves[(first & width(height - 1)) != 0];
    *changed = replace_in(sets, *changed, height - 1, first, mask, bits);
    return node_near(sets, pair(halves[0], halves[1]), set, set);
}

Set set_with_group(Sets *sets, Set set, uint32_t first, uint32_t count, uint64_t bits)
{
    const uint32_t shift = first % LEAF_BITS;
    assert(count < LEAF_BITS && shift + count <= LEAF_BITS);
    return replace_in(sets, set, sets->height, first, (((uint64_t)1 << count) - 1) << shift, bits << shift);
}

/* The tree covers the numbers from `first` on. */
static uint32_t next_in(const Sets *sets, Set set, uint32_t height, uint32_t first, uint32_t from)
{
    const uint32_t skipped = from > first ? from - first : 0;
    if (set_is_empty(set) || skipped >= width(height))
        return SET_END;
    if (height == 0) {
        const uint64_t bits = sets->nodes.items[set.n] >> skipped;
        return bits ? first + skipped + (uint32_t)__builtin_ctzll(bits) : SET_END;
    }
    const uint32_t found = next_in(sets, half(sets, set, false), height - 1, first, from);
    if (found != SET_END)
        return found;
    return next_in(sets, half(sets, set, true), height - 1, first + width(height - 1), from);
}

uint32_t set_next(const Sets *sets, Set set, uint32_t from)
{
    return next_in(sets, set, sets->height, 0, from);
}

static Set image_in(SetMapping *mapping, Set set, uint32_t height, uint32_t first)
{
    if (set_is_empty(set))
        return set;
    const uint32_t key[] = {set.n, height, first};
    const Set *known = map_get(&mapping->known, key, sizeof key);
    if (known)
        return *known;

    Sets *sets = mapping->sets;
    Set image;
    if (height == 0) {
        /* Newer locals have higher numbers and shorter lives, so the rest of the leaf is likely known. */
        const uint64_t bits = sets->nodes.items[set.n];
        const uint32_t top = LEAF_BITS - 1 - (uint32_t)__builtin_clzll(bits);
        image = image_in(mapping, node_of(sets, bits ^ (uint64_t)1 << top), 0, first);
        set_include(sets, &image, mapping->of_member[first + top]);
    } else {
        image = image_in(mapping, half(sets, set, false), height - 1, first);
        set_include(sets, &image,
                    image_in(mapping, half(sets, set, true), height - 1, first + width(height - 1)));
    }
    map_put(&mapping->known, key, sizeof key, ARENA_COPY(sets->arena, Set, &image, 1));
    return image;
}

Set set_image(SetMapping *mapping, Set set)
{
    return image_in(mapping, set, mapping->sets->height, 0);
}
