#include "base/list.h"

#include <string.h>

void *list_reserve(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return items;
    size_t grown = *capacity ? 2 * (size_t)*capacity : 4;
    if (grown < wanted || grown > UINT32_MAX)
        grown = wanted;
    if (grown > UINT32_MAX)
        out_of_memory();

    void *moved = arena_allocate(arena, grown, item_size);
    if (*capacity)
        memcpy(moved, items, *capacity * item_size);
    *capacity = (uint32_t)grown;
    return moved;
}
