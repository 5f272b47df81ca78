/* Sites: the instructions about which a pass decides something, and what it can decide. */
#pragma once

#include "base/source.h"

/* clang-format off */
#define MIR_PASSES(X) /* name, text, the option that switches it off */ \
    X(BOUNDS,       "bounds",       "no-bce") \
    X(OVERFLOW,     "overflow",     "no-oce") \
    X(ESCAPE,       "escape",       "no-placement") \
    X(ALIAS,        "alias",        "no-alias") \
    X(STRICTNESS,   "strictness",   "no-strictness") \
    X(GROWTH,       "growth",       "no-growth") \
    X(CONSTRUCTION, "construction", "no-construction") \
    X(SHAPE,        "shape",        "no-shape")

#define MIR_SITE_KINDS(X) /* name, text, pass, what happens with no rule */ \
    X(BOUNDS,       "bounds",       BOUNDS,       KEPT)      /* bounds */ \
    X(RANGE,        "range",        BOUNDS,       KEPT)      /* range */ \
    X(LENGTH,       "length",       BOUNDS,       KEPT)      /* same-length */ \
    X(UTF8,         "utf8",         BOUNDS,       KEPT)      /* boundary */ \
    X(OVERFLOW,     "overflow",     OVERFLOW,     KEPT)      /* add, sub, mul */ \
    X(DIVIDE,       "divide",       OVERFLOW,     KEPT)      /* div, rem */ \
    X(SHIFT,        "shift",        OVERFLOW,     KEPT)      /* shl, shr */ \
    X(ALLOCATION,   "allocation",   ESCAPE,       HEAP)      /* box-new, arena-allocate, a new vector's dangling */ \
    X(GROWTH,       "growth",       GROWTH,       COPY)      /* reserve */ \
    X(CONSTRUCTION, "construction", CONSTRUCTION, TEMPORARY) /* store */ \
    X(REFERENCE,    "reference",    ALIAS,        MAY_ALIAS) /* mark: a pointer parameter */ \
    X(DEMAND,       "demand",       STRICTNESS,   KEPT)      /* mark: a parameter, load or computation */ \
    X(FIELD,        "field",        STRICTNESS,   KEPT)      /* mark: a field of a struct */ \
    X(RESULT,       "result",       STRICTNESS,   KEPT)      /* mark: a result, or a part of one */ \
    X(CAPTURE,      "capture",      STRICTNESS,   KEPT)      /* mark: a capture of a closure */ \
    X(WIDTH,        "width",        SHAPE,        KEPT)      /* mark: a 64-bit division */ \
    X(LOOP,         "loop",         SHAPE,        KEPT)      /* mark: in a loop's header */ \
    X(BRANCH,       "branch",       SHAPE,        KEPT)      /* mark: before a branch on an order */ \
    X(CALL,         "call",         SHAPE,        KEPT)      /* mark: the code of a closure or `dyn` */

#define MIR_DECISIONS(X) /* for each kind of site, the weakest first */ \
    X(KEPT,           "kept") \
    X(BATCHED,        "batched")        /* tested once for a block of trips */ \
    X(HOISTED,        "hoisted")        /* one test before the loop picks a copy without it */ \
    X(REMOVED,        "removed")        /* the check cannot fail */ \
    X(HEAP,           "heap") \
    X(ARENA_PLACE,    "arena-place")    /* bumped inline from a named arena */ \
    X(REGION_PLACE,   "region-place")   /* in an inferred region, which is freed at once */ \
    X(HEAPIFY,        "heapify")        /* starts in the frame, and moves when it must */ \
    X(STACK_PROMOTE,  "stack-promote")  /* a slot of the frame */ \
    X(SCALAR_REPLACE, "scalar-replace") /* no storage: its parts are values */ \
    X(COPY,           "copy")           /* a new buffer, a copy, and the old one freed */ \
    X(REALLOC,        "realloc")        /* the allocator may extend or remap the buffer */ \
    X(RESERVE_ONCE,   "reserve-once")   /* room for the whole loop is made before it */ \
    X(TEMPORARY,      "temporary")      /* the value is built, then copied */ \
    X(IN_PLACE,       "in-place")       /* it is built where it will live */ \
    X(MAY_ALIAS,      "may-alias") \
    X(MARK_READONLY,  "mark-readonly")  /* nothing writes its target during the call */ \
    X(MARK_NOALIAS,   "mark-noalias")   /* nothing else reaches its target during the call */ \
    X(EVALUATE_EARLY, "evaluate-early") /* computed once, before the paths part */ \
    X(PASS_BY_VALUE,  "pass-by-value")  /* the caller loads what it would lend */ \
    X(USED_ONCE,      "used-once")      /* handed over without a copy */ \
    X(ABSENT,         "absent")         /* it has no storage */ \
    X(NARROW,         "narrow")         /* computed in fewer bits */ \
    X(CLONE,          "clone")          /* its function has a second version, for wider vectors */ \
    X(BRANCH_FREE,    "branch-free")    /* both arms are computed, and one result is chosen */ \
    X(SPECIALISE,     "specialise")     /* the functions that it is passed to get copies that call it directly */
/* clang-format on */

#define X(name, text, option) PASS_##name,
typedef enum { MIR_PASSES(X) PASS_COUNT } Pass;
#undef X

#define X(name, text, pass, fallback) SITE_##name,
typedef enum { MIR_SITE_KINDS(X) SITE_KIND_COUNT } SiteKind;
#undef X

#define X(name, text) DECISION_##name,
typedef enum { MIR_DECISIONS(X) DECISION_COUNT } Decision;
#undef X

/* A bit for each Pass. */
typedef uint32_t PassSet;

#define PASS_BIT(pass) ((PassSet)1 << (pass))
#define ALL_PASSES (PASS_BIT(PASS_COUNT) - 1)

typedef struct {
    const char *text, *option;
} PassInfo;

typedef struct {
    const char *text;
    Pass pass;
    Decision fallback;
} SiteKindInfo;

extern const PassInfo pass_infos[PASS_COUNT];
extern const SiteKindInfo site_kind_infos[SITE_KIND_COUNT];
extern const char *const decision_texts[DECISION_COUNT];

enum { SITE_MAX_OPERANDS = 4 };

/* Its position is its instruction's. All text is on one line, and none depends on a path or a position. */
typedef struct {
    SiteKind kind;
    const char *expression;  /* as written, such as `xs[i + 1]` */
    const char *inline_path; /* the inlined functions that it came through, as `outer/inner`; or null */
    const char *origin;      /* the one of them in whose source its position lies; or null */
    const char *subject;     /* of an allocation or construction: the source's name for the type */

    /* A check's operands as the source has them, such as `i + 1` and `xs.length`; null where it has none. */
    const char *operands[SITE_MAX_OPERANDS];
} Site;
