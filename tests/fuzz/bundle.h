/* Several generated programs as one, since most of the time that a small program takes to build is the
 * runtime's and the linker's. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

enum { GENERATED_INPUTS = 3, BUNDLE_PROGRAMS = 10 };

/* The programs of BUNDLE_PROGRAMS seeds, which share no item. Each run is of one of them: the first takes
 * the first GENERATED_INPUTS numbers of arguments, the second the next, and so on. */
const char *generate_bundle(Arena *arena, uint64_t first_seed);
