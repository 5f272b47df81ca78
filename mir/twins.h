/* Twins: one computation, written at the head of both arms of a branch. */
#pragma once

#include "mir/graph.h"

enum { MAX_TWIN_DISTANCE = 24 }; /* from the start of its arm */

/* Whether it is a load of a number, or arithmetic. */
bool mir_may_have_twin(const Inst *inst);

/* Whether the two apply the same operations to the same values from outside their blocks. Each load must be
 * of a field of what a parameter points to, which is an address that is valid throughout the call. */
bool mir_are_twins(const MirFunction *function, ValueId a, ValueId b);

/* If the block is the first arm of a branch, and both arms lie in the branch's loop: the second. Else none.
 */
BlockId graph_other_arm(const Graph *graph, BlockId block);

/* The first twin near the head of `arm`, or none. */
ValueId mir_find_twin(const MirFunction *function, ValueId value, BlockId arm);
