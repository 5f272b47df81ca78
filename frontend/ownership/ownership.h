/* The third phase: moves and borrows. */
#pragma once

#include "frontend/flow/flow.h"

/* Gives the graph of each function, by its id, with drops elaborated. */
FlowFunction *const *ownership_check(Arena *arena, const Program *program, Diagnostics *diagnostics);
