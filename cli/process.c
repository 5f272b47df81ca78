#include "cli/process.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

Interrupts interrupts_hold(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};
    Interrupts interrupts = {0};
    sigemptyset(&interrupts.held);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action;
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&interrupts.held, fatal[i]);
    }
    /* A child's end is awaited with the rest. If its signal were ignored, its status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    sigaddset(&interrupts.held, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &interrupts.held, &interrupts.before);
    return interrupts;
}

void interrupts_release(const Interrupts *interrupts)
{
    pthread_sigmask(SIG_SETMASK, &interrupts->before, NULL);
    if (interrupts->received)
        raise(interrupts->received);
}

int process_run(Arena *arena, Words command, ChildKind kind, Interrupts *interrupts)
{
    LIST_PUSH(arena, &command, NULL);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &interrupts->before);
    posix_spawnattr_setflags(
        &attributes, (short)(POSIX_SPAWN_SETSIGMASK | (kind == CHILD_TOOL ? POSIX_SPAWN_SETPGROUP : 0)));
    pid_t child;
    int failure =
        posix_spawnp(&child, command.items[0], NULL, &attributes, (char *const *)command.items, environ);
    posix_spawnattr_destroy(&attributes);
    if (failure) {
        errno = failure;
        return -1;
    }

    int status = -1;
    while (waitpid(child, &status, WNOHANG) == 0) {
        int received = sigwaitinfo(&interrupts->held, NULL);
        if (received > 0 && received != SIGCHLD) {
            interrupts->received = received;
            kill(kind == CHILD_TOOL ? -child : child, received);
        }
    }
    return status;
}
