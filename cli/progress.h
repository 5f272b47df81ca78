/* Tells how far a command has come: on a terminal while it is slow, and afterwards for `--timings`. */
#pragma once

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define PHASES(X) /* name, text, what it is doing */ \
    X(READ, "read", "reading")                       \
    X(CHECK, "check", "checking the sources")        \
    X(LOWER, "lower", "lowering")                    \
    X(PASSES, "passes", "running the passes")        \
    X(GATE, "gate", "checking the evidence")         \
    X(BACKEND, "backend", "writing C")               \
    X(CC, "cc", "compiling C")                       \
    X(LINK, "link", "linking")                       \
    X(WRITE, "write", "writing the outputs")

#define X(name, text, activity) PHASE_##name,
typedef enum { PHASES(X) PHASE_COUNT } Phase;
#undef X

typedef struct Progress Progress;

/* Starts in the first phase. */
Progress *progress_start(Arena *arena, bool prints_timings);

void progress_enter(Progress *progress, Phase phase);
void progress_count(Progress *progress, uint32_t done, uint32_t total);

/* Takes the line off the terminal until the next phase or count. It must come before anything is printed. */
void progress_hide(Progress *progress);

/* Hides the line for good, and prints the timings. Only the first call does anything. */
void progress_finish(Progress *progress);
