/* Edits of a valid program that aim at moves, loans, lifetimes and regions. */
#pragma once

#include "base/arena.h"
#include "tests/fuzz/random.h"

/* The source after an edit or a few. The borrow check should refuse it, or it should be safe. */
const char *mutate(Arena *arena, Random *random, const char *source);
