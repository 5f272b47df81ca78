/* `nova explain`: prints a section of `docs/diagnostics.md`, which is embedded. */
#pragma once

#include "base/arena.h"
#include "cli/options.h"

/* The code may be in either case. `205` stands for N0205, and `STALE` for NATIVE_ANALYSIS_STALE. */
Status explanation_print(Arena *arena, const char *code);

Words explanation_codes(Arena *arena);
