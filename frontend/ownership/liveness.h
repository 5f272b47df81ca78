/* Which holders of loans may still be used, at each point. */
#pragma once

#include "frontend/ownership/loans.h"

typedef struct {
    const Loans *loans;
    SetMapping held;   /* from a local to its loans, less the stand-ins */
    Set **live;        /* by block: the live holders before each step, and after the last */
    Accesses accesses; /* scratch */
} Liveness;

Liveness *liveness_find(const Loans *loans);

/* The nearest use, from this step on, of a holder of the loan that is live there. Nowhere, if none is near.
 */
Span liveness_next_use(Liveness *liveness, const FlowBlock *block, uint32_t step, uint32_t loan,
                       bool *is_drop);
