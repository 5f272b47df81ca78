/* Finds what may hold on some path through a graph: the least sets that a transfer function allows. */
#pragma once

#include "frontend/flow/flow.h"
#include "frontend/ownership/sets.h"

typedef struct {
    Arena *arena;
    Sets *sets;
    const FlowFunction *function;

    /* From the set at one end of a block to the set at the other. It must be monotone. */
    Set (*transfer)(void *context, const FlowBlock *block, Set set);
    void *context;
} Dataflow;

/* The set at the start of each block, by its id. */
Set *dataflow_forward(Dataflow problem, Set at_entry);

/* The transfer function keeps what it needs: its last call for a block has the final set at the end. */
void dataflow_backward(Dataflow problem);
