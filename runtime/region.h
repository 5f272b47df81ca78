/* Inferred regions. A region lies in the frame of the function that drops its structure, and starts with room
 * there. Boxes are bumped from that room, and then from chunks of the heap. One that is freed early waits on
 * its type's list for the next. Each type has a current region in each thread, or none, and then uses the
 * heap. */
#pragma once

#include "arena.h"

enum { NOVA_REGION_TYPES = 32, NOVA_REGION_WORDS = 165, NOVA_REGION_ROOM_WORDS = 128 };

#define NOVA_REGION_LAST_CHUNK (256 * NOVA_KIB)

typedef struct NovaRegionBox {
    struct NovaRegionBox *next;
} NovaRegionBox;

typedef struct {
    uintptr_t next, end;
    NovaArenaChunk *newest;
    size_t opened; /* the bytes that have been bumped, and those from `next` to `end` */
    size_t idle;   /* the bytes on the lists */
    NovaRegionBox *lists[NOVA_REGION_TYPES];
    u64 room[NOVA_REGION_ROOM_WORDS];
} NovaRegion;

_Static_assert(sizeof(NovaRegion) == NOVA_REGION_WORDS * sizeof(u64), "the compiler sets this much aside");

NOVA_THREAD_STATE(nova_current_regions, NovaRegion *[NOVA_REGION_TYPES]);

NOVA_INLINE void nova_region_open(void *slot)
{
    NovaRegion *region = slot;
    region->next = (uintptr_t)region->room;
    region->end = region->next + sizeof region->room;
    region->newest = NULL;
    region->opened = sizeof region->room;
    region->idle = 0;
}

/* Follows the opening, for each of the region's types. */
NOVA_INLINE void nova_region_serve(void *slot, u64 type)
{
    ((NovaRegion *)slot)->lists[type] = NULL;
}

/* The heap keeps the chunks for the next region, or for anything else. */
NOVA_INLINE void nova_region_close(void *slot)
{
    NovaRegion *region = slot;
    if (region->newest)
        nova_arena_free_chunks(region->newest);
}

NOVA_COLD void nova_region_restart(NovaRegion *region)
{
    nova_region_close(region);
    nova_region_open(region);
    for (u64 type = 0; type < NOVA_REGION_TYPES; type++)
        nova_region_serve(region, type);
}

/* Gives the region that was current. */
NOVA_INLINE void *nova_region_enter(void *slot, u64 type)
{
    NovaRegion *outer = nova_current_regions[type];
    nova_current_regions[type] = slot;
    return outer;
}

/* A structure that has been emptied gives its memory back at once. */
NOVA_INLINE void nova_region_leave(void *outer, u64 type)
{
    NovaRegion *region = nova_current_regions[type];
    nova_current_regions[type] = outer;
    if (NOVA_UNLIKELY(region->idle > NOVA_REGION_LAST_CHUNK) &&
        region->idle + (region->end - region->next) == region->opened)
        nova_region_restart(region);
}

/* Each chunk is four times the size of the last, up to a limit. */
NOVA_OUTLINE bool nova_region_add_chunk(NovaRegion *region, size_t size)
{
    const size_t last = region->newest ? region->newest->size : sizeof region->room;
    NovaArenaChunk *chunk = nova_arena_add_chunk(
        region->newest, last < NOVA_REGION_LAST_CHUNK ? 4 * last : last, size, sizeof(u64));
    if (!chunk)
        return false;
    region->opened += chunk->size - sizeof *chunk - (region->end - region->next);
    region->newest = chunk;
    region->next = (uintptr_t)(chunk + 1);
    region->end = (uintptr_t)chunk + chunk->size;
    return true;
}

NOVA_INLINE void *nova_region_take(void *slot, u64 type, size_t size)
{
    NovaRegion *region = slot;
    size = nova_round_up(size ? size : 1, sizeof(u64));
    NovaRegionBox *idle = region->lists[type];
    if (idle) {
        region->lists[type] = idle->next;
        region->idle -= size;
        return idle;
    }
    if (NOVA_UNLIKELY(region->next + size > region->end) && !nova_region_add_chunk(region, size))
        return NULL;
    const uintptr_t box = region->next;
    region->next = box + size;
    if (!box)
        __builtin_unreachable(); /* spares the caller its test for null */
    return (void *)box;
}

NOVA_INLINE void nova_region_give(void *slot, u64 type, size_t size, void *box)
{
    NovaRegion *region = slot;
    ((NovaRegionBox *)box)->next = region->lists[type];
    region->lists[type] = box;
    region->idle += nova_round_up(size ? size : 1, sizeof(u64));
}

NOVA_INLINE void *nova_region_allocate(u64 type, size_t size)
{
    NovaRegion *region = nova_current_regions[type];
    return region ? nova_region_take(region, type, size) : nova_allocate(size, sizeof(u64));
}

NOVA_INLINE void nova_region_free(u64 type, size_t size, void *box)
{
    NovaRegion *region = nova_current_regions[type];
    if (region)
        nova_region_give(region, type, size, box);
    else
        nova_free(box, size);
}
