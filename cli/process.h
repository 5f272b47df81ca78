/* Runs other programs, without a shell, and puts off interruptions while there are files to clean up. */
#pragma once

#include "cli/options.h"

#include <signal.h>

typedef struct {
    sigset_t held, before;
    int received; /* the signal that was passed on to a child, or 0 */
} Interrupts;

/* From here Ctrl-C and its kin wait, and reach only a child. */
Interrupts interrupts_hold(void);

/* If one came meanwhile, it ends the process now. */
void interrupts_release(const Interrupts *interrupts);

/* With a `log` the child is a tool: its standard error goes to that file, and it has a process group of its
 * own, so that an interruption reaches its children too. Otherwise it shares the terminal. */
typedef struct {
    Words command;
    const char *log;
    char *const *environment;
    pid_t id;   /* 0 unless it is running */
    int status; /* as `waitpid` gives it */
} Child;

/* False, with `errno` set, if it could not start. */
bool child_start(Arena *arena, Child *child, const Interrupts *interrupts);

/* Waits until one of those that are running ends. An interruption is passed on to them all. */
Child *child_await(Child *children, uint32_t count, Interrupts *interrupts);
