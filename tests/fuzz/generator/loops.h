/* The heads and ends of loops, for the files that write their bodies. */
#pragma once

#include "tests/fuzz/generator/generator.h"

typedef struct {
    Scope scope;
    const char *step; /* the statement that ends each trip, or null */
} Loop;

/* Counts from 0 up to `limit`, which is believed to be the length of the sequences, if there are any. */
typedef struct {
    Expr limit;
    uint32_t trips; /* roughly */
    Place sequences[2];
    uint32_t first_use;
} Extent;

Extent any_extent(Generator *g, uint32_t most);

/* Gives the loop a counter, and hints at the elements that it can reach. */
Loop begin_loop(Generator *g, Extent extent);

/* Follows a head that the caller has written. */
Loop enter_loop(Generator *g, uint32_t trips);
void leave_loop(Generator *g, Loop loop);
