/* From C to machine code: calls the C compiler in a scratch folder, which never outlives the call. */
#pragma once

#include "base/text.h"
#include "cli/options.h"

/* Whether the file is one that the user's C includes, as `nova_exports.h` is. */
bool is_public_header(const CFile *file);

/* Appends the bytes of the executable, or with `--emit obj` of the object, to `binary`. */
Status native_compile(Arena *arena, const CProgram *program, const Options *options, Text *binary);

/* Compiles and runs. Returns the program's status as a shell would give it, or the Status of a failure. */
int native_run(Arena *arena, const CProgram *program, const Options *options);
