/* `nova verify --c DIR`: shows that shipped C is what the evidence yields. */
#pragma once

#include "cli/options.h"

/* Refuses a file that is missing or differs by a byte, and a C file or header that the plan does not yield.
 */
Status verify_shipped_c(Arena *arena, const Options *options, const Plan *plan);
