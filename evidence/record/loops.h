/* The loops that may be copied. */
#pragma once

#include "evidence/record/witness.h"
#include "mir/graph.h"

enum { LOOP_MAX_COPIED = 200 };

/* The instructions of a loop that has one way in, no loop inside, and at most LOOP_MAX_COPIED of them. Empty
 * for any other block. */
Values loop_to_copy(Arena *arena, const Graph *graph, BlockId header);

/* Whether the polynomial names only integers that are computed before the loop is entered. */
bool loop_can_test(const Graph *graph, BlockId header, Poly guard);
