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

typedef enum {
    CHILD_TOOL,    /* it has a process group of its own, so that an interruption reaches its children too */
    CHILD_PROGRAM, /* it shares the terminal */
} ChildKind;

/* Returns the status that `waitpid` gives, or -1, with `errno` set, if the child could not start. */
int process_run(Arena *arena, Words command, ChildKind kind, Interrupts *interrupts);
