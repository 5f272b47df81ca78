/* From the typed tree of a function to its control-flow graph. */
#pragma once

#include "frontend/flow/flow.h"

/* Drops are not yet elaborated: one stands wherever a value could need it. The graph is in `arena`, but see
 * `flow_keep_blocks`. */
FlowFunction *flow_build(Arena *arena, Arena *scratch, Types *types, const Function *function);
