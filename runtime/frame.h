/* Boxes and buffers that are placed in a frame, and that code which also frees heap blocks may meet. Such
 * code tells them by their address. So on a stack whose bounds are not known, such as one that C made, they
 * are taken from the heap after all. */
#pragma once

#include "heap.h"

enum { NOVA_SMALL_BUFFER_SIZE = 256, NOVA_MAX_OFFERS = 4 };

/* No mapping comes this near to the top of the first thread's stack. */
#define NOVA_FIRST_STACK_SIZE (4 * NOVA_MIB)

typedef struct {
    uintptr_t start;
    size_t size;
} NovaStack;

NOVA_THREAD_STATE(nova_stack, NovaStack);

NOVA_INLINE bool nova_is_in_frame(const void *block)
{
    return (uintptr_t)block - nova_stack.start < nova_stack.size;
}

NOVA_INLINE void *nova_frame_box(void *slot, size_t size, size_t align)
{
    return NOVA_UNLIKELY(!nova_is_in_frame(slot)) ? nova_allocate_any(size, align) : slot;
}

NOVA_INLINE void nova_frame_free(void *box, size_t size)
{
    if (!nova_is_in_frame(box))
        nova_free(box, size);
}

/* A caller's room for the boxes that the function it is about to call returns. */
NOVA_THREAD_STATE(nova_offers, void *[NOVA_MAX_OFFERS]);

NOVA_INLINE void nova_frame_offer(u64 number, void *slot)
{
    nova_offers[number] = slot;
}

NOVA_INLINE void *nova_frame_offered(u64 number)
{
    return nova_offers[number];
}

/* The data of a new vector. Its capacity is 0 all the same, and grows by the usual rule. */
NOVA_INLINE void *nova_frame_buffer(void *slot)
{
    return nova_is_in_frame(slot) ? slot : (void *)NOVA_DANGLING;
}

/* The next two serve a vector whose elements are proved to fit in `slot`, so that only its capacity grows. */
#define nova_frame_reserve(vector, length, extra, slot)                                 \
    ({                                                                                  \
        __auto_type placed_ = (vector);                                                 \
        const u64 before_ = (length), more_ = (extra);                                  \
        const bool is_placed_ = placed_->data == (slot);                                \
        if (is_placed_ && before_ + more_ > placed_->capacity)                          \
            placed_->capacity = nova_next_capacity(placed_->capacity, before_ + more_); \
        is_placed_ || NOVA_RESERVE(placed_, before_, more_, NOVA_GROW_BY_COPY);         \
    })

#define nova_frame_release(data, capacity, slot)                              \
    ({                                                                        \
        __auto_type released_ = (data);                                       \
        if (released_ != (slot))                                              \
            nova_buffer_free((void *)released_, capacity, sizeof *released_); \
    })
