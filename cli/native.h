/* From C to machine code: calls the C compiler in a scratch folder, which never outlives the call. */
#pragma once

#include "base/text.h"
#include "cli/options.h"

/* Appends the bytes of the executable to `executable`. */
Status native_compile(Arena *arena, const CProgram *program, const Options *options, Text *executable);

/* Compiles and runs. Returns the program's status as a shell would give it, or the Status of a failure. */
int native_run(Arena *arena, const CProgram *program, const Options *options);
