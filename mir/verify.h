/* Checks that MIR is well formed: compact, reducible, in SSA form and well typed. */
#pragma once

#include "mir/mir.h"

/* A fault is the compiler's own: it is printed, with its function and the `stage` that made it, and the
 * process aborts. */
void mir_verify(const MirProgram *program, const char *stage);
