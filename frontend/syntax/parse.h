/* From the bytes of a source file to its syntax tree. */
#pragma once

#include "base/diagnostics.h"
#include "base/map.h"
#include "frontend/syntax/ast.h"

/* Past either limit a file is refused (N0110), so later phases may recurse over a tree freely. Chains of
 * operators, postfixes and `else if` look flat but make a deep tree: they count towards the height only. */
enum { SYNTAX_MAX_NESTING = 1000, SYNTAX_MAX_HEIGHT = 20000 };

/* The tree is in `arena`. Names are interned in `names`, which all files of a program share. */
AstFile *parse_file(Arena *arena, Map *names, const SourceFile *source, Diagnostics *diagnostics);
