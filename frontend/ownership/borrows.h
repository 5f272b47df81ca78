/* The borrow check. */
#pragma once

#include "frontend/flow/flow.h"
#include "frontend/ownership/conduits.h"

/* Reports N0240 to N0245 and N0272, for a function whose drops are elaborated. */
void borrows_check(Arena *scratch, FlowFunction *function, Conduits conduits, Diagnostics *diagnostics);
