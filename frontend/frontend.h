/* The front end up to lowering: parses, types and checks the ownership of a program's sources. */
#pragma once

#include "frontend/flow/flow.h"

typedef struct {
    Program *program;
    const FlowFunction *const *bodies; /* by the id of a defined function, with drops elaborated */
} CheckedProgram;

/* Null if the program is refused. A phase runs only if those before it reported nothing. */
CheckedProgram *frontend_check(Arena *arena, const Sources *sources, Diagnostics *diagnostics);
