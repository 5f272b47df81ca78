#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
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

bool child_start(Arena *arena, Child *child, const Interrupts *interrupts)
{
    Words command = child->command;
    LIST_PUSH(arena, &command, NULL);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &interrupts->before);
    posix_spawnattr_setflags(&attributes,
                             (short)(POSIX_SPAWN_SETSIGMASK | (child->log ? POSIX_SPAWN_SETPGROUP : 0)));
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (child->log)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, child->log, O_WRONLY | O_CREAT | O_TRUNC,
                                         0600);
    const int failure = posix_spawnp(&child->id, command.items[0], &actions, &attributes,
                                     (char *const *)command.items, child->environment);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    if (failure) {
        child->id = 0;
        errno = failure;
    }
    return !failure;
}

Child *child_await(Child *children, uint32_t count, Interrupts *interrupts)
{
    for (;;) {
        for (Child *child = children; child < children + count; child++)
            if (child->id && waitpid(child->id, &child->status, WNOHANG) != 0) {
                child->id = 0;
                return child;
            }
        const int received = sigwaitinfo(&interrupts->held, NULL);
        if (received <= 0 || received == SIGCHLD)
            continue;
        interrupts->received = received;
        for (const Child *child = children; child < children + count; child++)
            if (child->id)
                kill(child->log ? -child->id : child->id, received);
    }
}
