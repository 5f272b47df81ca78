/* The buffers of vectors and strings. No function here sees a vector's address, so the C compiler is free
 * to keep the vector in registers. */
#pragma once

#include "frame.h"
#include "raw.h"

#include <string.h>

/* Small enough to pass in registers. */
typedef struct {
    void *data;
    u64 capacity;
} NovaBuffer;

/* One of the first two, with the third if the vector's allocator is `FailingAllocator`. */
enum { NOVA_GROW_BY_COPY = 0, NOVA_GROW_BY_REALLOC = 1, NOVA_GROW_FAILING = 2 };
typedef int NovaGrowth;

NOVA_INLINE void nova_buffer_free(void *data, u64 capacity, size_t element_size)
{
    if (capacity && !nova_is_in_frame(data))
        nova_free_any(data, capacity * element_size);
}

/* max(2 * capacity, 4, needed) */
NOVA_INLINE u64 nova_next_capacity(u64 capacity, u64 needed)
{
    const u64 doubled = capacity > 2 ? 2 * capacity : 4;
    return doubled < needed ? needed : doubled;
}

/* A buffer of the next capacity with the same elements. If its data is null, the old buffer is as it was. */
NOVA_OUTLINE NovaBuffer nova_grow(NovaBuffer old, u64 length, u64 extra, size_t element_size, size_t align,
                                  NovaGrowth growth)
{
    if (extra > NOVA_MAX_LENGTH)
        return (NovaBuffer){0};
    const u64 capacity = nova_next_capacity(old.capacity, length + extra);
    if (!nova_count_fits(capacity, element_size))
        return (NovaBuffer){0};

    const size_t size = capacity * element_size;
    const bool is_failing = growth & NOVA_GROW_FAILING;
    const bool is_in_frame = nova_is_in_frame(old.data);
    if (is_in_frame && size <= NOVA_SMALL_BUFFER_SIZE)
        return (NovaBuffer){old.data, capacity};
    if (old.capacity && !is_in_frame && growth & NOVA_GROW_BY_REALLOC)
        return (NovaBuffer){nova_raw_resize(old.data, old.capacity * element_size, size, align, is_failing),
                            capacity};
    void *data = nova_raw_allocate(size, align, is_failing);
    if (data) {
        memcpy(data, old.data, length * element_size);
        nova_buffer_free(old.data, old.capacity, element_size);
    }
    return (NovaBuffer){data, capacity};
}

/* Skips from one growth to the next, so it takes as many steps as the capacity doubles. It is not
 * `cold`, or a loop that starts with an empty vector would be too. */
NOVA_OUTLINE u64 nova_plan_room(u64 capacity, u64 length, u64 size, u64 count)
{
    u64 total;
    if (nova_counts.failing_attempt || __builtin_mul_overflow(size, count, &total) || total > NOVA_MAX_LENGTH)
        return 0;
    while (capacity - length < total)
        capacity = nova_next_capacity(capacity, capacity - (capacity - length) % size + size);
    return capacity - length;
}

/* The room that the growth rule will have left above `length` after `count` pushes of `size` each. It is 0 if
 * the first of them fits, or if an attempt is to be failed, which the program must then be told of. */
NOVA_INLINE u64 nova_room_ahead(u64 capacity, u64 length, u64 size, u64 count)
{
    return NOVA_UNLIKELY(size > capacity - length) ? nova_plan_room(capacity, length, size, count) : 0;
}

/* Makes room for `extra` more in what `vector` points to, and says whether it could. */
#define NOVA_RESERVE(vector, length, extra, growth)                                        \
    ({                                                                                     \
        __auto_type vector_ = (vector);                                                    \
        const u64 length_ = (length), extra_ = (extra);                                    \
        bool has_room_ = true;                                                             \
        if (NOVA_UNLIKELY(extra_ > vector_->capacity - length_)) {                         \
            const NovaBuffer grown_ =                                                      \
                nova_grow((NovaBuffer){vector_->data, vector_->capacity}, length_, extra_, \
                          sizeof *vector_->data, __alignof__(*vector_->data), growth);     \
            has_room_ = grown_.data != NULL;                                               \
            if (has_room_) {                                                               \
                vector_->data = grown_.data;                                               \
                vector_->capacity = grown_.capacity;                                       \
            }                                                                              \
        }                                                                                  \
        has_room_;                                                                         \
    })
