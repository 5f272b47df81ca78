/* The witnesses of the escape pass. A circle is a run of `holder` and `lent` parts, in order of value; the
 * value before it is its anchor. */
#pragma once

#include "mir/mir.h"
#include "rules/statement.h"

/* clang-format off */
#define ESCAPE_STEPS(X) \
    X(READ_ONLY,  "read-only",  "v",  0)         /* the one store that fills the box */ \
    X(CONFINED,   "confined",   "",   ANY_PARTS) /* where its pointers go, if the function has a guard */ \
    X(CIRCLE,     "circle",     "v",  ANY_PARTS) \
    X(BOUNDED,    "bounded",    "n",  ANY_PARTS) /* the most elements; a `circle`, then a proof for each growth */ \
    X(HANDED_UP,  "handed-up",  "",   ANY_PARTS) /* a `circle` that may return; then one for each call */ \
    X(IN_REGIONS, "in-regions", "",   ANY_PARTS) /* `region-of` parts */ \
    X(BUMPED,     "bumped",     "",   0) \
    X(REGION,     "region",     "",   ANY_PARTS) /* a lemma: a `circle`, then `serves` parts */ \
    /* Parts. */ \
    X(HOLDER,     "holder",     "v",  0) \
    X(LENT,       "lent",       "v",  0) \
    X(SERVES,     "serves",     "fv", 0)         /* the type of this box-new */ \
    X(REGION_OF,  "region-of",  "fn", 0)         /* the function's nth lemma */ \
    /* Why it stays on the heap. */ \
    X(ESCAPES,    "escapes",    "",   ANY_PARTS) /* a chain of uses; then, as holders, a vector's growths */ \
    X(OUTLIVES,   "outlives",   "b",  0)         /* a trip of this loop */ \
    X(COUNTED,    "counted",    "",   0)         /* by FailingAllocator */ \
    X(REENTERED,  "reentered",  "",   0)         /* its function may be */ \
    X(UNFIT,      "unfit",      "",   ANY_PARTS) /* a vector, for a small buffer; as holders, its growths */ \
    X(TANGLED,    "tangled",    "",   0)         /* with more than the pass follows */
/* clang-format on */

/* What a `bounded` witness proves at a growth: `length + extra <= most`. */
Statement bounded_goal(Arena *arena, const MirFunction *function, const Inst *growth, uint32_t most);
