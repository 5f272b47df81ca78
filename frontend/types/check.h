/* The second phase: names, types and signatures. */
#pragma once

#include "frontend/syntax/ast.h"
#include "frontend/types/tree.h"

/* Checks the files of one package, which were parsed with `names`. The program means something only if no
 * error was reported. */
Program *check_program(Arena *arena, Map *names, const AstFile *const *files, uint32_t file_count,
                       Diagnostics *diagnostics);
