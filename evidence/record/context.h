/* The header lines that let a reader audit the records without the program. */
#pragma once

#include "base/text.h"
#include "mir/mir.h"

/* What the program assumes, the shape pass's candidates, which sites lie in loops, and which were inlined. */
void context_write(Text *out, Arena *scratch, const MirProgram *program);
