/* Infers which instances of functions may sleep or allocate, and holds them to their bounds. */
#pragma once

#include "frontend/flow/flow.h"

/* Reports N0295. `bodies` are by a function's id, with drops elaborated. */
void effects_check(const Program *program, FlowFunction *const *bodies, Diagnostics *diagnostics);
