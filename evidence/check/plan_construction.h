/* What the backend needs to build a result in place. The store of a constructor needs nothing. */
#pragma once

#include "evidence/check/plan.h"

typedef struct ConstructionOrder {
    /* Of a function: the slot that lives at the destination, or none, and the returns that find it there. */
    ValueId home;
    Values returns;

    /* Of a call: the constructors that hold its result, innermost first, and last the store or return. */
    Values route;
    BlockId failure; /* if the call waits for an allocation: where control goes when that fails */
} ConstructionOrder;
