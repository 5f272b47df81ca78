/* What the shape of a compact function tells: dominators, loops, and the users of each value. */
#pragma once

#include "mir/mir.h"

typedef struct {
    BlockId dominator;    /* the immediate one */
    uint32_t first, last; /* it dominates the blocks whose `first` lies in this range */
    BlockId loop;         /* the header of the innermost loop that holds it; a header's is itself */
    BlockId outer_loop;   /* of a header: the header of the next loop out */
} BlockShape;

typedef struct {
    const MirFunction *function;
    BlockShape *blocks; /* by BlockId */
    Values *users;      /* by ValueId, in order, once for each use; a mark is no use */
} Graph;

const Graph *graph_create(Arena *arena, const MirFunction *function);

/* A block dominates itself. */
static inline bool graph_dominates(const Graph *graph, BlockId a, BlockId b)
{
    const uint32_t place = graph->blocks[b.n].first;
    return graph->blocks[a.n].first <= place && place <= graph->blocks[a.n].last;
}

/* Whether every path to `later` has been through `earlier` before. */
static inline bool graph_precedes(const Graph *graph, ValueId earlier, ValueId later)
{
    return earlier.n < later.n && graph_dominates(graph, mir_inst(graph->function, earlier)->block,
                                                  mir_inst(graph->function, later)->block);
}

static inline bool graph_is_header(const Graph *graph, BlockId block)
{
    return graph->blocks[block.n].loop.n == block.n;
}

bool graph_loop_holds(const Graph *graph, BlockId header, BlockId block);
