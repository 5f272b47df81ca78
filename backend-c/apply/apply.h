/* Carries a plan out on a copy of its program. */
#pragma once

#include "evidence/check/plan.h"

/* The program has no ghosts, and its arithmetic is checked exactly where it still has a site. */
typedef struct {
    const MirProgram *program;
} AppliedPlan;

AppliedPlan plan_apply(Arena *arena, const Plan *plan);
