/* What the backend needs to reserve once. */
#pragma once

#include "evidence/check/plan.h"

/* The reserve's loop has one way in and no loop inside. Its header has no effect, and stays if `a < b`; then
 * `b - a` trips are left, this one included. */
typedef struct GrowthOrder {
    uint32_t pushes; /* that each trip makes to the vector, all of one fixed size */
    uint32_t place;  /* of this one among them, from 0. The length of the first is a phi of the header */
} GrowthOrder;
