/* Which holders of loans may still be used, at each point. */
#pragma once

#include "frontend/ownership/loans.h"

typedef struct {
    const Loans *loans;
    SetMapping held;   /* from a local to its loans, less the stand-ins */
    const Set *at_end; /* the live holders at the end of each block */
    Accesses accesses; /* scratch */
} Liveness;

Liveness *liveness_find(const Loans *loans);

/* The live holders before a step, given those after it. */
Set liveness_before(Liveness *liveness, const FlowBlock *block, uint32_t step, Set after);

/* The nearest use, from this step on, of one of `holders` that has the loan. Nowhere, if none is near. */
Span liveness_next_use(Liveness *liveness, const FlowBlock *block, uint32_t step, Set holders, uint32_t loan,
                       bool *is_drop);
