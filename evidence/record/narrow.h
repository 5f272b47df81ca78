/* What it takes to divide in 32 bits. */
#pragma once

#include "evidence/record/claims.h"

enum { NARROW_MAX_GOALS = 4 };

/* For each operand: at most 2^32 - 1, and, if it is signed, not negative. Returns how many goals that is. */
uint32_t narrow_goals(Arena *arena, const MirFunction *function, ValueId division,
                      Statement goals[NARROW_MAX_GOALS]);
