/* Writes what a build makes: all of it or none of it, and never over a source. */
#pragma once

#include "cli/options.h"

typedef struct {
    const char *path;
    const char *bytes;
    size_t size;
    bool is_executable;
} OutputFile;

typedef struct {
    const char *folder; /* made first if it is missing; may be null */
    LIST(OutputFile) files;
} Outputs;

/* Whether the path is a device or a pipe, such as /dev/null. Those are written to, not replaced. */
bool output_is_stream(const char *path);

/* Refuses paths that cannot or must not be written. It does not need the bytes, so it can run early. */
Status outputs_check(Arena *arena, const Outputs *outputs, const Options *options);

/* Writes each file beside its path, and only when all are whole renames them into place. */
Status outputs_write(Arena *arena, const Outputs *outputs);
