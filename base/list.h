/* Growable arrays in an arena. A zeroed list is empty. Growing moves the items. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

#define LIST(Type)                \
    struct {                      \
        Type *items;              \
        uint32_t count, capacity; \
    }

/* Returns `items`, moved if that is what it takes to hold `wanted` of them. */
void *list_reserve(Arena *arena, void *items, uint32_t *capacity, size_t wanted, size_t item_size);

/* The item is evaluated first, so it may read the list or push to it. */
#define LIST_PUSH(arena, list, ...)                                                             \
    do {                                                                                        \
        __typeof__(*(list)->items) pushed_ = (__VA_ARGS__);                                     \
        __auto_type list_ = (list);                                                             \
        if (list_->count == list_->capacity)                                                    \
            list_->items = list_reserve(arena, (void *)list_->items, &list_->capacity,          \
                                        (size_t)list_->count + 1, sizeof(__typeof__(pushed_))); \
        list_->items[list_->count++] = pushed_;                                                 \
    } while (0)

/* Gives the list a copy of its items, with no room to spare. */
#define LIST_CLONE(arena, list)                                                                             \
    ((list)->items =                                                                                        \
         arena_copy(arena, (const void *)(list)->items, (list)->count, sizeof(__typeof__(*(list)->items))), \
     (list)->capacity = (list)->count)

#define LIST_LAST(list) ((list)->items[(list)->count - 1])
#define LIST_POP(list) ((list)->items[--(list)->count])

/* Points `item` at each item in turn. The body must not grow the list. */
#define LIST_EACH(item, list)                                                                            \
    for (__typeof__(*(list)->items) *item = (list)->items; item && item < (list)->items + (list)->count; \
         item++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
