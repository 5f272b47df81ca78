/* The parts of the bounds and overflow passes. */
#pragma once

#include "passes/proposal.h"

/* boundaries.c: an `ascii` or `boundaries` witness, or else `any-text`. */
Step *prove_boundaries(Workshop *workshop, const Graph *graph, ValueId check);

/* guarded.c: a `hoisted` witness for the check's own loop, or null. */
Step *prove_hoisted(Workshop *workshop, const Graph *graph, ValueId check);

/* guarded.c: a `remedy` step whose asserts a programmer could write, or null. */
Step *find_remedy(Workshop *workshop, const Graph *graph, ValueId check);
