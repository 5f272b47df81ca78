/* What the backend needs to hoist or batch a check. */
#pragma once

#include "evidence/check/plan.h"

/* `times` the product of the two values; either may be none. */
typedef struct {
    Wide times;
    ValueId factors[2];
} GuardTerm;

/* Holds if its terms, as mathematical integers, add up to 0 or less. */
typedef LIST(GuardTerm) LoopGuard;

typedef struct CheckOrder {
    BlockId header;         /* of the loop that is copied, or run in blocks */
    LIST(LoopGuard) guards; /* hoisted: the check cannot fail if all hold on the way in */

} CheckOrder;
