/* Immutable sets of small numbers that share their structure.
 *
 * A function of 100,000 lines has as many blocks and as many locals, too many for a bit vector in each block.
 * But neighbouring blocks differ in few members. So a set is a binary tree over 64-bit leaves, equal trees
 * are one node, and an operation skips what its operands share and what it has met before. */
#pragma once

#include "base/map.h"

#include <stdbool.h>
#include <stdint.h>

/* Equal sets have equal numbers, and a zeroed set is empty. */
typedef struct {
    uint32_t n;
} Set;

typedef struct Sets Sets;

#define SET_END UINT32_MAX

/* For sets whose members are below `limit`. */
Sets *sets_create(Arena *arena, uint32_t limit);

Set set_of(Sets *sets, uint32_t member);
Set set_union(Sets *sets, Set a, Set b);
Set set_intersection(Sets *sets, Set a, Set b);
Set set_difference(Sets *sets, Set a, Set b);

/* The set, but `bits` says which of `count` numbers from `first` on are members. `count` is a power of two
 * below 64 that divides `first`. */
Set set_with_group(Sets *sets, Set set, uint32_t first, uint32_t count, uint64_t bits);

/* The least member that is `from` or more, or SET_END. */
uint32_t set_next(const Sets *sets, Set set, uint32_t from);

/* A set for each number. Its results are remembered, so the sets must not change. */
typedef struct {
    Sets *sets;
    const Set *of_member;
    Map known;
} SetMapping;

/* The union of the sets of the members. */
Set set_image(SetMapping *mapping, Set set);

static inline bool set_is_empty(Set set)
{
    return set.n == 0;
}

static inline bool set_has(const Sets *sets, Set set, uint32_t member)
{
    return set_next(sets, set, member) == member;
}

static inline bool set_meets(Sets *sets, Set a, Set b)
{
    return !set_is_empty(set_intersection(sets, a, b));
}

static inline void set_include(Sets *sets, Set *set, Set more)
{
    *set = set_union(sets, *set, more);
}

#define EACH_MEMBER(member, sets, set)                                  \
    for (uint32_t member = set_next(sets, set, 0); (member) != SET_END; \
         (member) = set_next(sets, set, (member) + 1))
