/* Starts the compiler on a thread whose stack holds the deepest tree that the parser lets through. */
#include "cli/audit.h"
#include "cli/commands.h"
#include "cli/completion.h"

#include <errno.h>
#include <jansson.h>
#include <malloc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { STACK_BYTES = 1 << 30, LEAST_STACK_BYTES = 1 << 26, STACKS_IN_A_CAP = 8 };

typedef struct {
    int argc;
    char **argv;
    sigset_t signal_mask; /* as the process began */
    int status;
} Invocation;

static int execute(int argc, char **argv)
{
    /* These two read their own options. */
    if (argc > 1 && strcmp(argv[1], "audit") == 0)
        return audit_main(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "complete") == 0) {
        completion_print(argc - 2, argv + 2);
        return STATUS_DONE;
    }
    Arena *arena = arena_create();
    Options options;
    Status usage = options_parse(arena, argc, argv, &options);
    int status = usage ? (int)usage : command_execute(arena, &options);
    arena_destroy(arena);
    return status;
}

/* Jansson would leave out a value for which there is no memory. */
static void *allocate_for_json(size_t size)
{
    void *block = malloc(size);
    if (!block)
        out_of_memory();
    return block;
}

static void *compiler_thread(void *argument)
{
    Invocation *invocation = argument;
    pthread_sigmask(SIG_SETMASK, &invocation->signal_mask, NULL);
    invocation->status = execute(invocation->argc, invocation->argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        invocation->status = (int)complain(STATUS_USAGE, "cannot write to standard output");
    return NULL;
}

/* Only the pages that are touched cost memory, but a cap on addresses or on data counts them all. */
static size_t stack_bytes(void)
{
    struct rlimit caps[] = {{.rlim_cur = RLIM_INFINITY}, {.rlim_cur = RLIM_INFINITY}};
    getrlimit(RLIMIT_AS, &caps[0]);
    getrlimit(RLIMIT_DATA, &caps[1]);
    size_t size = STACK_BYTES;
    for (size_t i = 0; i < COUNT_OF(caps); i++)
        if (caps[i].rlim_cur / STACKS_IN_A_CAP < size)
            size = caps[i].rlim_cur / STACKS_IN_A_CAP;
    return size < LEAST_STACK_BYTES ? LEAST_STACK_BYTES : size;
}

int main(int argc, char **argv)
{
    Invocation invocation = {.argc = argc, .argv = argv};
    setvbuf(stderr, NULL, _IOLBF, BUFSIZ);
    json_set_alloc_funcs(allocate_for_json, free);

    /* This thread only waits, so every signal goes to the other, which knows when to hold it. */
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &invocation.signal_mask);

    /* A heap of the thread's own would reserve 64 MiB more. */
    mallopt(M_ARENA_MAX, 1);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_t thread;
    int failure = EAGAIN;
    for (size_t size = stack_bytes(); failure && size >= LEAST_STACK_BYTES; size /= 4) {
        pthread_attr_setstacksize(&attributes, size);
        failure = pthread_create(&thread, &attributes, compiler_thread, &invocation);
    }
    pthread_attr_destroy(&attributes);
    if (failure)
        return (int)complain(STATUS_REFUSED, "cannot start a thread: %s", strerror(failure));
    pthread_join(thread, NULL);
    return invocation.status;
}
