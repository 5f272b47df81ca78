/* Finds where an instance may hold a value of a `@context(atomic)` struct, and so must not sleep. */
#pragma once

#include "frontend/flow/flow.h"

typedef struct {
    Arena *arena;
    Types *types;
    Map known; /* by a type's id: whether it contains such a struct */
} AtomicTypes;

/* By block and statement: a named local that may hold one while the statement runs, or null. What the
 * statement itself moves or destroys does not count. Null as a whole if the instance has no such local. */
const FlowLocal ***atomic_holders(Arena *arena, AtomicTypes *atomic, FlowFunction *body,
                                  TypeList type_arguments);
