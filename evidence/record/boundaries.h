/* What it takes for an offset to lie between two characters. */
#pragma once

#include "evidence/record/claims.h"

enum { BOUNDARY_FIRST_OFFSET = 2, BOUNDARY_MAX_GOALS = 3 };

/* The goals that the step's parts must prove at the check, for its offset 0 or 1. Returns how many there are:
 * 0 if the step does not fit. */
uint32_t boundary_goals(Arena *arena, const Graph *graph, ValueId check, uint32_t offset, const Step *step,
                        Statement goals[BOUNDARY_MAX_GOALS]);
