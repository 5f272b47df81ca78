/* Threads and mutexes, for the library to build on. */
#pragma once

#include "frame.h"

#include <pthread.h>
#include <semaphore.h>

/* The library sets this many bytes aside for a mutex, aligned to 8. */
enum { NOVA_MUTEX_SIZE = 64 };

_Static_assert(sizeof(pthread_mutex_t) <= NOVA_MUTEX_SIZE && _Alignof(pthread_mutex_t) <= 8, "a mutex fits");

/* Lives as long as its thread. */
typedef struct {
    pthread_t id;
    void (*entry)(void *);
    void *argument;
    NovaStack stack;
    sem_t has_stack;
} NovaThread;

/* Its starter asks, since the question calls `malloc`, which reserves 64 MiB of addresses for each new
 * thread. */
NOVA_INLINE NovaStack nova_thread_stack(pthread_t id)
{
    pthread_attr_t attributes;
    if (pthread_getattr_np(id, &attributes) != 0)
        return (NovaStack){0};
    void *start;
    size_t size;
    const bool is_known = pthread_attr_getstack(&attributes, &start, &size) == 0;
    pthread_attr_destroy(&attributes);
    return is_known ? (NovaStack){(uintptr_t)start, size} : (NovaStack){0};
}

NOVA_OUTLINE void *nova_thread_run(void *record)
{
    NovaThread *thread = record;
    while (sem_wait(&thread->has_stack) != 0)
        continue;
    nova_stack = thread->stack;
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
    sem_init(&thread->has_stack, 0, 0);
    if (pthread_create(&thread->id, NULL, nova_thread_run, thread) != 0) {
        nova_trim_heap();
        if (pthread_create(&thread->id, NULL, nova_thread_run, thread) != 0) {
            free(thread);
            return 0;
        }
    }
    thread->stack = nova_thread_stack(thread->id);
    sem_post(&thread->has_stack);
    return (uintptr_t)nova_count_block(thread);
}

NOVA_OUTLINE void nova_thread_join(u64 handle)
{
    NovaThread *thread = (NovaThread *)handle;
    pthread_join(thread->id, NULL);
    sem_destroy(&thread->has_stack);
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
