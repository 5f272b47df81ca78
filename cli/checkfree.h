/* `@checkfree`: the one way in which a program's acceptance depends on the prover. */
#pragma once

#include "evidence/check/gate.h"
#include "frontend/frontend.h"

bool checkfree_is_used(const Program *program);

/* Reports each check that is left in such a function, in any instance or inlined copy. Returns whether there
 * is none. */
bool checkfree_judge(const Program *program, const Plan *plan, Diagnostics *diagnostics);
