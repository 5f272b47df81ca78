/* What each statement does to places: the one view of a graph that both ownership checks take. */
#pragma once

#include "frontend/flow/graph.h"

typedef enum {
    ACCESS_MEASURE, /* reads only the length of a sequence, to check an index */
    ACCESS_READ,
    ACCESS_BORROW,
    ACCESS_BORROW_MUT,
    ACCESS_MOVE,
    ACCESS_WRITE,
    ACCESS_REPLACE, /* drops the old value before a write */
    ACCESS_DROP,    /* drops the value at the end of its scope */
    ACCESS_END,
} AccessKind;

typedef struct {
    AccessKind kind;
    const FlowPlace *place;
    Span span;       /* the whole operation */
    Span place_span; /* the same for all the accesses that one mention of the place leads to */
} Access;

typedef LIST(Access) Accesses;

/* A block has a step for each statement, and a last one for its exit. */
static inline uint32_t step_count(const FlowBlock *block)
{
    return block->statements.count + 1;
}

/* Lists a step's accesses in order, in place of what `accesses` held. */
void accesses_of_step(Arena *arena, Accesses *accesses, FlowFunction *function, const FlowBlock *block,
                      uint32_t step);

/* The place that a value borrows, or null. A slice of a slice borrows its elements, not the slice itself. */
const FlowPlace *borrowed_place(FlowFunction *function, const FlowValue *value);

/* For a message: the place in quotes, as a program would write it, or "a temporary". */
const char *place_text(Arena *arena, const FlowPlace *place);
