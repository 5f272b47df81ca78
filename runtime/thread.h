/* Threads and mutexes, for the library to build on. */
#pragma once

#include "frame.h"

#include <pthread.h>

/* The library sets this many bytes aside for a mutex, aligned to 8. */
enum { NOVA_MUTEX_SIZE = 64 };

_Static_assert(sizeof(pthread_mutex_t) <= NOVA_MUTEX_SIZE && _Alignof(pthread_mutex_t) <= 8, "a mutex fits");

/* Lives as long as its thread. */
typedef struct {
    pthread_t id;
    void (*entry)(void *);
    void *argument;
} NovaThread;

NOVA_OUTLINE void *nova_thread_run(void *record)
{
    const NovaThread *thread = record;
    nova_frame_find_stack();
    thread->entry(thread->argument);
    return NULL;
}

/* Gives a handle, or 0 on failure. The thread counts as one allocation until it is joined. */
NOVA_OUTLINE u64 nova_thread_start(NovaCode entry, void *argument)
{
    NovaThread *thread = nova_count_attempt() ? malloc(sizeof *thread) : NULL;
    if (!thread)
        return 0;
    nova_share_heap();
    thread->entry = (void (*)(void *))entry;
    thread->argument = argument;
    if (pthread_create(&thread->id, NULL, nova_thread_run, thread) != 0) {
        free(thread);
        return 0;
    }
    return (uintptr_t)nova_count_block(thread);
}

NOVA_OUTLINE void nova_thread_join(u64 handle)
{
    NovaThread *thread = (NovaThread *)handle;
    pthread_join(thread->id, NULL);
    nova_count_free();
    free(thread);
}

NOVA_INLINE void nova_thread_mutex_init(void *mutex)
{
    pthread_mutex_init(mutex, NULL);
}

NOVA_INLINE void nova_thread_mutex_lock(void *mutex)
{
    pthread_mutex_lock(mutex);
}

NOVA_INLINE void nova_thread_mutex_unlock(void *mutex)
{
    pthread_mutex_unlock(mutex);
}

NOVA_INLINE void nova_thread_mutex_destroy(void *mutex)
{
    pthread_mutex_destroy(mutex);
}
