/* Well-known algorithms, as text with holes and choices. */
#pragma once

#include "tests/fuzz/generator/generator.h"

/* In the text, `$` and a character stand for what the routine's writer gives for that character. Between two
 * backquotes stand choices: any of `a|b|c`, or the first of `a~b` unless there is a slip.
 *
 * The body's parameters are `a: SliceMut<$T>`, `b: Slice<$T>`, `key: $T` and `n: usize`, and it returns a
 * `usize`. `$(x $< y$)` compares two elements. If that takes a parameter, `$:` declares it and `$+` passes it
 * on. `$F` is the routine's name, and starts the name of each of its items. `$!` adds 1 after a slip. No
 * choice or order may make it run for ever. */
typedef struct {
    Odds odds;
    const char *body;
    const char *items; /* or null */
    const char *part;  /* what `$@` stands for, chosen anew each time; or null */
} Pattern;

const Pattern *ordering_pattern(Generator *g);
const Pattern *simulation_pattern(Generator *g);
const Pattern *byte_pattern(Generator *g);
