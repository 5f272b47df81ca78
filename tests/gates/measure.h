/* Counts what a plan leaves a program to do. No figure depends on the machine or on a C compiler. */
#pragma once

#include "evidence/check/plan.h"

/* clang-format off */
#define FIGURES(X) /* name, text, whether more is better */ \
    /* Of the applied MIR, and of the C that is printed from it. */ \
    X(CHECKS_LEFT,    "checks-left",    false) \
    X(INSTRUCTIONS,   "instructions",   false) \
    X(POINTERS,       "pointers",       false) /* among the parameters */ \
    X(RESTRICTS,      "restricts",      true) \
    X(CONSTS,         "consts",         true) \
    X(CLONES,         "clones",         true)  /* functions that are also compiled for wider vectors */ \
    /* Of a run of that MIR in the interpreter. */ \
    X(CHECKS_RUN,     "checks-run",     false) \
    X(LOADS,          "loads",          false) \
    X(BRANCHES,       "branches",       false) \
    X(INDIRECT_CALLS, "indirect-calls", false) \
    X(WIDE_DIVISIONS, "wide-divisions", false) /* of 64 bits */ \
    X(ALLOCATIONS,    "allocations",    false) /* attempts on the heap */ \
    X(ARENA_CALLS,    "arena-calls",    false) /* allocations from an arena that are not bumped inline */ \
    X(BOX_BYTES,      "box-bytes",      false) /* of all boxes made on the heap */ \
    X(BYTES_COPIED,   "bytes-copied",   false) /* by whole aggregates, by `copy`, and by growth */ \
    X(BYTES_PASSED,   "bytes-passed",   false) /* as arguments and results */ \
    X(STACK_BYTES,    "stack-bytes",    false) /* the most that slots and aggregate values take at once */
/* clang-format on */

#define X(name, text, more_is_better) FIGURE_##name,
typedef enum { FIGURES(X) FIGURE_COUNT } Figure;
#undef X

typedef struct {
    uint64_t figures[FIGURE_COUNT];
    const char *output; /* null unless the program ran to its end */
} Measurement;

Measurement measure(Arena *arena, const Plan *plan);
