/* The witnesses of the growth pass. */
#pragma once

/* clang-format off */
#define GROWTH_STEPS(X) \
    X(RESIZABLE, "resizable", "",  0) \
    X(HINDERED,  "hindered",  "v", 0)         /* the same, in a loop where this keeps the pushes from being counted */ \
    X(PER_TRIP,  "per-trip",  "",  ANY_PARTS) /* a proof of each debt of the loop's pushes: see `pushes.h` */ \
    X(FOLLOWS,   "follows",   "v", 0)         /* the trip's first push to the vector, which is counted */ \
    X(UNCOUNTED, "uncounted", "",  0)
/* clang-format on */
