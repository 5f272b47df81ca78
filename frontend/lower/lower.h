/* The last step of the front end: from a checked program to MIR. */
#pragma once

#include "frontend/frontend.h"
#include "mir/mir.h"

/* Everything that `main` can reach, compact and verified. The program must have a `main`. */
const MirProgram *lower_program(Arena *arena, const Sources *sources, const CheckedProgram *checked);

/* The same for a debugger: nothing is inlined, and each of the source's locals has a slot with its name. */
const MirProgram *lower_program_for_debugging(Arena *arena, const Sources *sources,
                                              const CheckedProgram *checked);
