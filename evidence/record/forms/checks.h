/* The witnesses of the bounds and overflow passes. */
#pragma once

/* clang-format off */
#define CHECK_STEPS(X) \
    X(PROVED,    "proved",    "",  ANY_PARTS) /* a proof of each demand of the check */ \
    X(HOISTED,   "hoisted",   "b", ANY_PARTS) /* the same, in a loop whose copy runs if what is given holds */ \
    X(GIVEN,     "given",     "s", 1)         /* a proof under one more premise */ \
    X(BATCHED,   "batched",   "b", 0) \
    X(ASCII,     "ascii",     "",  0) \
    X(BOUNDARIES, "boundaries", "", 2)        /* why each offset is one: */ \
    X(AT_EDGE,   "at-edge",   "n",  1)        /* it is 0, or else the length */ \
    X(AS_TESTED, "as-tested", "vn", 2)        /* it equals the nth offset of an earlier check */ \
    X(BY_ASCII,  "by-ascii",  "vn", 3)        /* it is n past a byte that was loaded, and is ASCII */ \
    X(REMEDY,    "remedy",    "b", ANY_PARTS) /* among known facts: asserts there would give these proofs */ \
    X(UNPROVED,  "unproved",  "n", ANY_PARTS) /* the nth demand, and facts that do hold */ \
    X(EXHAUSTED, "exhausted", "n", ANY_PARTS) /* the same, when the prover ran out of steps */ \
    X(ELEMENT,   "element",   "vs", ANY_PARTS) /* a lemma: see `elements.h` */ \
    X(EXIT_WITH, "exit-with", "ks", ANY_PARTS) /* an exit lemma for one variant, whose field is `out0` */ \
    X(SAME,      "same",      "vn", 0)        /* cites that the value equals the one numbered n */ \
    X(HOLDS,     "holds",     "vn", 0)        /* cites the function's nth lemma, an element lemma, of a read */ \
    X(ANY_TEXT,  "any-text",  "",  0)         /* nothing is known of the bytes at a boundary */
/* clang-format on */
