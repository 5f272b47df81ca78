/* Whether a loop would gain from running in blocks, which both the overflow and the shape pass ask. */
#pragma once

#include "mir/trace/trace.h"
#include "passes/proposal.h"

/* The loop's trace, if it has one that a C compiler is likely to vectorise. */
const Trace *vector_trace(Workshop *workshop, const Graph *graph, BlockId header, const Removals *removals);
