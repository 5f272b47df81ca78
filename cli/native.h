/* From C to machine code: calls the C compiler in a temporary folder, which never outlives the call. */
#pragma once

#include "base/text.h"
#include "cli/options.h"
#include "cli/progress.h"

typedef struct {
    Text bytes;    /* of the executable, or with `--emit obj` of the object */
    Words headers; /* with `--depfile`: the files that the C compiler read, but for nova's own */
} Binary;

/* Whether the file is one that the user's C includes, as `nova_exports.h` is. */
bool is_public_header(const CFile *file);

Status native_compile(Arena *arena, const CProgram *program, const Options *options, Progress *progress,
                      Binary *binary);

/* Compiles and runs. Returns the program's status as a shell would give it, or the Status of a failure. */
int native_run(Arena *arena, const CProgram *program, const Options *options, Progress *progress);
