/* The borrow check. */
#pragma once

#include "frontend/ownership/loans.h"

/* Reports N0240 to N0245 and N0272, for a function whose drops are elaborated. */
void borrows_check(Arena *scratch, FlowFunction *function, const Surroundings *surroundings,
                   Diagnostics *diagnostics);
