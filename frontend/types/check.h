/* The second phase: names, types and signatures. */
#pragma once

#include "frontend/syntax/ast.h"
#include "frontend/types/tree.h"

/* Checks the files of one package. The program means something only if no error was reported. */
Program *check_program(Arena *arena, const AstFile *const *files, uint32_t file_count,
                       Diagnostics *diagnostics);
