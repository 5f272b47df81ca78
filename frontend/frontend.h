/* The front end up to lowering: parses and types a program's sources, and checks its ownership and effects.
 */
#pragma once

#include "frontend/flow/flow.h"
#include "frontend/types/check.h"

typedef struct {
    Program *program;
    const FlowFunction *const *bodies; /* by the id of a defined function, with drops elaborated */
} CheckedProgram;

/* Null if the program is refused. A phase runs only if those before it reported nothing. */
CheckedProgram *frontend_check_with(Arena *arena, const Sources *sources, CheckOptions options,
                                    Diagnostics *diagnostics);

/* Frees the typed trees and the graphs, which nothing needs once the program is lowered. */
static inline void frontend_free_bodies(const CheckedProgram *checked)
{
    arena_clear(checked->program->body_arena);
}

/* Checks a hosted program that may use floats. */
static inline CheckedProgram *frontend_check(Arena *arena, const Sources *sources, Diagnostics *diagnostics)
{
    return frontend_check_with(arena, sources, (CheckOptions){0}, diagnostics);
}
