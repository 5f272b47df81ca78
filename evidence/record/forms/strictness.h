/* The witnesses of the strictness pass. */
#pragma once

/* clang-format off */
#define STRICTNESS_STEPS(X) \
    X(UNUSED,      "unused",      "",   0) \
    X(ALWAYS_READ, "always-read", "v",  0)         /* a load through it that comes before every return */ \
    X(HANDED_OVER, "handed-over", "v",  ANY_PARTS) /* its store in a slot, or v0; and the lent arguments */ \
    X(ARGUMENT,    "argument",    "fv", 0)         /* the call's argument is read where it lies */ \
    X(TWIN,        "twin",        "v",  0)         /* the same computation, in the other arm */ \
    X(NEEDED,      "needed",      "fv", 0)         /* an instruction that uses it */ \
    X(ADDRESSED,   "addressed",   "v",  0)         /* it needs the address, or writes through it */ \
    X(NOT_ALWAYS_READ, "not-always-read", "", 0) \
    X(PRECEDED,    "preceded",    "v",  0)         /* what the computation cannot move past */ \
    X(OBSERVABLE,  "observable",  "",   0)         /* its struct's layout, by its declaration */ \
    X(OBSERVED,    "observed",    "fv", 0)         /* the same, by this instruction */
/* clang-format on */
