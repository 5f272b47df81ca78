/* Where references of unknown origin can get to. */
#pragma once

#include "passes/proposal.h"

typedef struct {
    bool *is_untraced; /* by ValueId */
    ValueId source;    /* one in the function, or a call of a function that has one; or none */
    CallSite lender;   /* a call that passes it an untraced value, or none */
} Spread;

/* By FunctionId. */
const Spread *spread_find(Workshop *workshop);
