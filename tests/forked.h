/* For a forked child that may end with `exit`, as the interpreter does. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static inline void leave_at_once(int status, void *unused)
{
    (void)unused;
    _exit(fflush(stdout) && !status ? EXIT_FAILURE : status);
}

/* The handlers that count coverage or look for leaks are the parent's business. */
static inline void skip_parents_exit_handlers(void)
{
    on_exit(leave_at_once, NULL);
}
