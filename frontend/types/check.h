/* The second phase: names, types and signatures. */
#pragma once

#include "frontend/syntax/ast.h"
#include "frontend/types/tree.h"

typedef struct {
    bool is_freestanding, forbids_floats;
} CheckOptions;

/* Checks the files of one package, which were parsed with `names`. The program means something only if no
 * error was reported. */
Program *check_package(Arena *arena, Map *names, const AstFile *const *files, uint32_t file_count,
                       CheckOptions options, Diagnostics *diagnostics);
