/* The program's own command line, and running another program. */
#pragma once

#include "file.h"
#include "process.h"

#include <spawn.h>
#include <sys/wait.h>

#define NOVA_SIGNAL_STATUS 128

NOVA_INLINE u64 nova_command_argument_count(void)
{
    return (u64)nova_argc;
}

NOVA_INLINE const u8 *nova_command_argument(u64 index)
{
    return (const u8 *)nova_argv[index];
}

NOVA_INLINE u64 nova_command_argument_size(u64 index)
{
    return strlen(nova_argv[index]);
}

/* `words` holds the addresses of C strings, and ends with a null one. */
NOVA_OUTLINE i64 nova_command_run(const void *words)
{
    char *const *arguments = words;
    pid_t child = 0;
    int status = 0;
    nova_flush();

    /* A parent may leave this signal ignored, and then the system discards each child's status. */
    struct sigaction action;
    if (sigaction(SIGCHLD, NULL, &action) == 0 && action.sa_handler == SIG_IGN)
        signal(SIGCHLD, SIG_DFL);
    int error = posix_spawnp(&child, arguments[0], NULL, NULL, arguments, environ);
    i64 outcome = error ? -error : NOVA_RETRY(waitpid(child, &status, 0));
    if (outcome < 0)
        return outcome;
    return WIFSIGNALED(status) ? NOVA_SIGNAL_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}
