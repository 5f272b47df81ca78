/* Two instructions that compute the same integer. */
#pragma once

#include "mir/graph.h"

/* Whether the instruction's result depends on nothing but its operands, or on memory that it reads. */
bool same_is_possible(const Inst *inst);

/* Whether the two are equal at any point where both have run. */
bool same_value(Arena *arena, const Graph *graph, ValueId a, ValueId b);

/* Whether the elements at `data` are at `later` as they were at `earlier`, which precedes it. */
bool same_elements(Arena *arena, const Graph *graph, ValueId data, ValueId earlier, ValueId later);
