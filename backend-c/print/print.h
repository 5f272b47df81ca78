/* Writes an applied plan as C. The printer chooses only how things are spelled: it adds, drops and moves no
 * check, allocation or other effect. */
#pragma once

#include "backend-c/apply/apply.h"
#include "backend-c/backend.h"
#include "base/text.h"

/* Adds `main.c` and any other C files. Each starts with `preamble`, which configures the runtime. */
void print_program(Arena *arena, CProgram *out, const char *preamble, const AppliedPlan *applied,
                   BackendOptions options);

/* `nova_panic.h`: what a freestanding program and its environment share. */
void print_panic_header(Text *out);

/* `nova_exports.h`: what the user's C may use. */
void print_exports_header(Text *out, const MirInterface *interface, BackendOptions options);
