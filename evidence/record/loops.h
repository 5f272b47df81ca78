/* The loops that may be copied, for hoisting and for batching. */
#pragma once

#include "evidence/record/witness.h"
#include "mir/graph.h"

enum { LOOP_MAX_COPIED = 200, BATCH_MAX_SUMS = 8 };

/* The instructions of a loop that has one way in, no loop inside, and at most LOOP_MAX_COPIED of them. Empty
 * for any other block. */
Values loop_to_copy(Arena *arena, const Graph *graph, BlockId header);

/* Whether the polynomial names only integers that are computed before the loop is entered. */
bool loop_can_test(const Graph *graph, BlockId header, Poly guard);

/* How the checks of a loop have been decided. */
typedef struct {
    const void *context;
    const Step *(*removal)(const void *context,
                           ValueId check);                     /* its witness, or null if it is not removed */
    const Step *(*lemma)(const void *context, uint32_t index); /* that a `lemma` step cites */
} LoopChecks;

/* The checks of the loop that are not removed, if all can be batched; else empty. `totals` is given the
 * values that hold a running total. */
Values loop_to_batch(Arena *arena, const Graph *graph, BlockId header, const LoopChecks *checks,
                     Values *totals);
