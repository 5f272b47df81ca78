/* The last step of the front end: from a checked program to MIR. */
#pragma once

#include "frontend/frontend.h"
#include "mir/mir.h"

/* Everything that the exports and `main`, if there is one, can reach; compact and verified. */
const MirProgram *lower_program(Arena *arena, const Sources *sources, const CheckedProgram *checked);

/* The same for a debugger: nothing is inlined, and each of the source's locals has a slot with its name. */
const MirProgram *lower_program_for_debugging(Arena *arena, const Sources *sources,
                                              const CheckedProgram *checked);
