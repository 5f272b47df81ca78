/* Random Nova programs. */
#pragma once

#include "base/arena.h"

#include <stdint.h>

/* The source of a well-typed, safe program that ends, maybe in a panic. The seed alone decides it. Its only
 * input is the number of its arguments. */
const char *generate_program(Arena *arena, uint64_t seed);
