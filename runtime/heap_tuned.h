/* The tuned heap: a free list for each thread and size class, over shared chunks and pages.
 *
 * Callers pass the size when they free, so a block has no header, and for a box the class is a constant.
 * A block has no owner either: it goes on the list of whichever thread frees it. A thread returns its lists
 * to the chunks before the heap grows, and whenever it has freed enough. That is how memory passes between
 * threads, between sizes, and back to the system.
 *
 * While allocations are counted, the lists are kept empty and each free ends a round, so that every call
 * reaches a slow path. Small blocks then come from `malloc`. */
#pragma once

#include "chunks.h"
#include "counting.h"

#include <pthread.h>

/* How much a thread may free before it returns its lists: usually; once another thread may want the memory;
 * and while they only get longer. */
#define NOVA_LONG_ROUND (64 * NOVA_MIB)
#define NOVA_SHARED_ROUND (4 * NOVA_MIB)
#define NOVA_SHORT_ROUND NOVA_MIB

/* Below this, a copy is cheaper than moving pages. */
#define NOVA_MIN_REMAP_SIZE NOVA_MIB

/* A kept range of this size is grown for a request that it cannot hold, and not traded for new pages. */
#define NOVA_MIN_STRETCH_SIZE (16 * NOVA_MIB)

NOVA_STATE(nova_heap_lock, pthread_mutex_t) = PTHREAD_MUTEX_INITIALIZER;

/* Under the lock. */
NOVA_STATE(nova_usual_round, size_t) = NOVA_LONG_ROUND;
NOVA_STATE(nova_exit_key, pthread_key_t);
NOVA_STATE(nova_has_exit_key, bool);

typedef struct {
    NovaBlock *lists[NOVA_CLASS_COUNT];
    ptrdiff_t credit; /* how much more it may free in this round */
    size_t round;     /* the credit that the round began with */
} NovaThreadHeap;

NOVA_THREAD_STATE(nova_thread, NovaThreadHeap);

/* Gives the size of the lists in bytes. The caller holds the lock. */
NOVA_COLD size_t nova_return_lists(void)
{
    size_t total = 0;
    for (size_t size_class = 0; size_class < NOVA_CLASS_COUNT; size_class++) {
        total += nova_chunks_take_back(nova_thread.lists[size_class], size_class);
        nova_thread.lists[size_class] = NULL;
    }
    return total;
}

NOVA_COLD void nova_leave_heap(NOVA_UNUSED void *thread)
{
    pthread_mutex_lock(&nova_heap_lock);
    nova_return_lists();
    pthread_mutex_unlock(&nova_heap_lock);
    nova_thread.credit = 0;
    nova_thread.round = 0;
}

/* Takes the lock. The first time, it also arranges for the thread's lists to go back when the thread ends. */
NOVA_COLD void nova_enter_heap(void)
{
    pthread_mutex_lock(&nova_heap_lock);
    if (nova_thread.round)
        return;
    nova_thread.round = nova_usual_round;
    nova_thread.credit = (ptrdiff_t)nova_usual_round;
    nova_has_exit_key = nova_has_exit_key || pthread_key_create(&nova_exit_key, nova_leave_heap) == 0;
    if (nova_has_exit_key)
        pthread_setspecific(nova_exit_key, &nova_exit_key);
}

/* Follows the free that used the credit up. If most of what was freed is still on the lists, a structure is
 * being torn down. Its last blocks may be spread over all its chunks, so a short round comes next, which
 * leaves few of them waiting. */
NOVA_COLD void nova_end_round(size_t size_class)
{
    if (nova_counts.is_on) {
        nova_count_free();
        free(nova_thread.lists[size_class]);
        nova_thread.lists[size_class] = NULL;
        return;
    }
    nova_enter_heap();
    const bool is_shrinking = nova_return_lists() > nova_thread.round / 2;
    nova_thread.round = is_shrinking ? NOVA_SHORT_ROUND : nova_usual_round;
    pthread_mutex_unlock(&nova_heap_lock);
    nova_thread.credit = (ptrdiff_t)nova_thread.round;
}

/* Comes before a thread is started, which cannot use what waits on this one's lists. */
NOVA_INLINE void nova_share_heap(void)
{
    pthread_mutex_lock(&nova_heap_lock);
    nova_usual_round = NOVA_SHARED_ROUND;
    pthread_mutex_unlock(&nova_heap_lock);
    if (nova_thread.round > NOVA_SHARED_ROUND && !nova_counts.is_on)
        nova_end_round(0);
}

/* Unmaps all that is kept, for when something else needs the addresses. */
NOVA_COLD void nova_trim_heap(void)
{
    pthread_mutex_lock(&nova_heap_lock);
    nova_return_lists();
    nova_pages_shed(SIZE_MAX);
    pthread_mutex_unlock(&nova_heap_lock);
}

/* The caller holds the lock. */
NOVA_COLD uintptr_t nova_take_pages(size_t size, size_t align)
{
    uintptr_t start = nova_pages_reuse(size, align);
    if (!start && nova_return_lists())
        start = nova_pages_reuse(size, align);
    if (!start && align <= NOVA_MAX_ALIGN)
        start = nova_pages_stretch(NOVA_MIN_STRETCH_SIZE, size);
    return start ? start : nova_pages_map(size, align);
}

NOVA_INLINE NovaBlock *nova_counted_block(size_t size)
{
    NovaBlock *block = nova_count_attempt() ? aligned_alloc(size & -size, size) : NULL;
    if (block)
        block->next = NULL;
    return nova_count_block(block);
}

/* A new list for the class, or null. */
NOVA_COLD NovaBlock *nova_refill(size_t size_class)
{
    if (nova_counts.is_on)
        return nova_counted_block(nova_class_size(size_class));
    nova_enter_heap();
    if (!nova_open_chunks[size_class]) {
        const uintptr_t start = nova_take_pages(NOVA_CHUNK_SIZE, NOVA_CHUNK_SIZE);
        if (start)
            nova_chunk_create(start, size_class);
    }
    NovaChunk *chunk = nova_open_chunks[size_class];
    NovaBlock *list = chunk ? nova_chunk_lend(chunk, nova_class_size(size_class)) : NULL;
    pthread_mutex_unlock(&nova_heap_lock);
    return list;
}

NOVA_OUTLINE __attribute__((malloc)) void *nova_allocate_large(size_t size)
{
    if (!nova_count_attempt())
        return NULL;
    pthread_mutex_lock(&nova_heap_lock);
    const uintptr_t start = nova_take_pages(nova_whole_pages(size), NOVA_MAX_ALIGN);
    pthread_mutex_unlock(&nova_heap_lock);
    return nova_count_block((void *)start);
}

NOVA_OUTLINE void nova_free_large(void *block, size_t size)
{
    nova_count_free();
    pthread_mutex_lock(&nova_heap_lock);
    nova_pages_keep((uintptr_t)block, (uintptr_t)block + nova_whole_pages(size));
    pthread_mutex_unlock(&nova_heap_lock);
}

NOVA_INLINE void *nova_allocate(size_t size, NOVA_UNUSED size_t align)
{
    if (size > NOVA_MAX_SMALL_SIZE)
        return nova_allocate_large(size);
    const size_t size_class = nova_size_class(size);
    NovaBlock *block = nova_thread.lists[size_class];
    if (NOVA_UNLIKELY(!block)) {
        block = nova_refill(size_class);
        if (!block)
            return NULL;
    }
    nova_thread.lists[size_class] = block->next;
    return block;
}

NOVA_INLINE void nova_free(void *block, size_t size)
{
    if (size > NOVA_MAX_SMALL_SIZE) {
        nova_free_large(block, size);
        return;
    }
    const size_t size_class = nova_size_class(size);
    ((NovaBlock *)block)->next = nova_thread.lists[size_class];
    nova_thread.lists[size_class] = block;
    nova_thread.credit -= (ptrdiff_t)nova_class_size(size_class);
    if (NOVA_UNLIKELY(nova_thread.credit < 0))
        nova_end_round(size_class);
}

/* Takes the pages that follow the block. Failing that, kept pages are worth a copy, since they need no
 * faults; only without them are the block's own pages moved. */
NOVA_INLINE void *nova_extend(void *block, size_t size, size_t new_size, NOVA_UNUSED size_t align)
{
    if (nova_counts.is_on)
        return NULL;
    if (size <= NOVA_MAX_SMALL_SIZE) {
        const bool fits = new_size <= nova_class_size(nova_size_class(size));
        return fits ? block : NULL;
    }

    const uintptr_t start = (uintptr_t)block;
    size = nova_whole_pages(size);
    new_size = nova_whole_pages(new_size);
    uintptr_t extended = 0;
    pthread_mutex_lock(&nova_heap_lock);
    if (new_size == size || nova_pages_claim(start + size, new_size - size))
        extended = start;
    else if (size >= NOVA_MIN_REMAP_SIZE && !nova_pages_can_reuse(new_size))
        extended = nova_pages_remap(start, size, new_size);
    pthread_mutex_unlock(&nova_heap_lock);
    return (void *)extended;
}
