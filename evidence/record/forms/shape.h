/* The witnesses of the shape pass. */
#pragma once

/* clang-format off */
#define SHAPE_STEPS(X) \
    X(NARROW,  "narrow",  "", ANY_PARTS) /* proofs that each operand of a division fits 32 bits: see `narrow_goals` */ \
    X(UNIFORM, "uniform", "", 0)         /* every trip of the loop does the same to its own elements */ \
    X(TRACED,  "traced",  "", 0)         /* the loop has a trace: see `mir/trace/trace.h` */ \
    X(PAIRED,  "paired",  "", 0)         /* the arms of the branch pair: see `mir/arms.h` */ \
    X(KNOWN,   "known",   "", 0)         /* the code of the closure or `dyn` is a constant */
/* clang-format on */
