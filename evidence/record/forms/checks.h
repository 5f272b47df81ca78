/* The witnesses of the bounds and overflow passes. */
#pragma once

/* clang-format off */
#define CHECK_STEPS(X) \
    X(PROVED,    "proved",    "",  ANY_PARTS) /* a proof of each demand of the check */ \
    X(ASCII,     "ascii",     "",  0) \
    X(UNPROVED,  "unproved",  "n", ANY_PARTS) /* the nth demand, and facts that do hold */ \
    X(EXHAUSTED, "exhausted", "n", ANY_PARTS) /* the same, when the prover ran out of steps */ \
    X(ANY_TEXT,  "any-text",  "",  0)         /* nothing is known of the bytes at a boundary */
/* clang-format on */
