/* Guards: what an instruction does that an optimisation must not move past, drop, or assume away. */
#pragma once

#include "mir/mir.h"

/* clang-format off */
#define MIR_GUARDS(X) /* name, its id in guard-rules.tsv */ \
    /* These block moving or dropping an evaluation. */ \
    X(EFFECT,   "effect")   /* output, or anything else that the world or another thread can see */ \
    X(VOLATILE, "volatile") \
    X(TRAP,     "trap")     /* it may panic */ \
    /* These block whatever needs to see every use. */ \
    X(UNKNOWN,        "unknown")        /* a foreign call */ \
    X(DYNAMIC,        "dynamic")        /* a call through a function value or a `dyn` */ \
    X(UNSAFE_POINTER, "unsafe-pointer") /* a raw pointer is made or followed */ \
    /* No instruction raises these by itself. */ \
    X(ESCAPE, "escape") \
    X(ALIAS,  "alias")
/* clang-format on */

#define X(name, id) GUARD_##name,
typedef enum { MIR_GUARDS(X) GUARD_COUNT } GuardKind;
#undef X

/* A bit for each GuardKind. */
typedef uint32_t GuardSet;

#define GUARD_BIT(guard) ((GuardSet)1 << (guard))

extern const char *const guard_ids[GUARD_COUNT];

/* Those of the instruction itself: a direct call raises what its callee does, which is not included. */
GuardSet mir_guards(const Inst *inst);
