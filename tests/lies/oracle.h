/* Says whether a plan changes what its program does. */
#pragma once

#include "evidence/check/plan.h"
#include "tests/lies/child.h"

typedef struct {
    Arena *arena;
    ChildEnd reference; /* of the program with no plan */
    Map harmless;       /* the digests of the applied programs that have been run */
} Oracle;

Oracle oracle_create(Arena *arena, const MirProgram *program);

/* Null, or the fault that the program has without any plan. */
const char *oracle_fault(const Oracle *oracle);

/* Null if the plan is harmless. */
const char *oracle_judge(Arena *scratch, Oracle *oracle, const Plan *plan);
