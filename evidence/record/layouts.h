/* What it means that a type's layout is *observable*: something other than its fields' names depends on it.
 */
#pragma once

#include "mir/calls.h"

typedef struct {
    FunctionId function;
    ValueId value;
} ProgramPoint;

typedef struct {
    bool is_observable;
    ProgramPoint cause; /* an instruction that sees it, or a type that reaches it; none if C or a cell does */
} Exposure;

/* By type number. All that an observable type holds or points to is observable too. */
const Exposure *find_observable_layouts(Arena *arena, const MirProgram *program);
