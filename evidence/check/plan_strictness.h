/* What the backend needs to carry out a decision of the strictness pass. */
#pragma once

#include "evidence/check/plan.h"

typedef struct {
    FunctionId function;
    ValueId load;
} LentArgument;

typedef struct StrictnessOrder {
    ValueId twin;             /* evaluate-early */
    ValueId store;            /* used-once: it fills a slot that is only read afterwards; or none */
    LIST(LentArgument) lent;  /* used-once: the source of each stays as it is until its call returns */
    const bool *keeps_layout; /* absent, of a field or capture: by type number */
    uint32_t type_count;
} StrictnessOrder;
