/* The rule tables, loaded. */
#pragma once

#include "mir/mir.h"

typedef struct Rules Rules;

/* The tables that are embedded in the compiler. */
const Rules *rules_built_in(Arena *arena);
