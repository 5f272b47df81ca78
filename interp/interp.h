/* The reference interpreter. It says what a program means, and shares no code with the backend or the
 * runtime, so that each tests the other. See docs/interpreter.md. */
#pragma once

#include "evidence/check/plan.h"

enum {
    INTERP_REFUSAL_STATUS = 69, /* the program needs what only compiled code can do */
    INTERP_FAULT_STATUS = 70,
};

/* The process becomes the program: it writes the program's output, and exits or aborts as that does.
 * `plan_or_null` is about `program`; a check that it calls removed faults where it would panic. `arguments`
 * follow the program's name, which is the path of its first source. */
_Noreturn void interp_run(const MirProgram *program, const Plan *plan_or_null, const char *const *arguments,
                          uint32_t argument_count);
