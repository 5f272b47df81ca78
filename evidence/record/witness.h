/* Witnesses: what a record gives the checker to go on. Each is a tree of steps, written as
 * `(name immediates parts)`. `docs/evidence.md` explains them. */
#pragma once

#include "evidence/record/forms/alias.h"
#include "evidence/record/forms/checks.h"
#include "evidence/record/forms/construction.h"
#include "evidence/record/forms/escape.h"
#include "evidence/record/forms/growth.h"
#include "evidence/record/forms/shape.h"
#include "evidence/record/forms/strictness.h"
#include "mir/mir.h"
#include "rules/statement.h"

enum { WITNESS_MAX_DEPTH = 200, ANY_PARTS = -1 };

/* Immediates: v a value, b a block, f a function, k a variant, n an index, i an id from the tables, s a
 * statement. */
/* clang-format off */
#define WITNESS_STEPS(X) /* name, text, immediates, parts */ \
    /* Facts. The parts of a citation prove its premises. */ \
    X(ASSUMED,  "assumed",  "n",  0)         /* the nth open assumption */ \
    X(MIN,      "min",      "v",  0)         /* the range of the value's type */ \
    X(MAX,      "max",      "v",  0) \
    X(TRIPS,    "trips",    "b",  0)         /* a trip count is not negative */ \
    X(FACT,     "fact",     "iv", ANY_PARTS) /* a row of facts.tsv */ \
    X(EDGE,     "edge",     "b",  0)         /* the branch that leads to the block was taken */ \
    X(PASSED,   "passed",   "vn", ANY_PARTS) /* the nth demand of an earlier check */ \
    X(PHI,      "phi",      "v",  0)         /* in a case of its join, a phi equals that operand */ \
    X(LEMMA,    "lemma",    "n",  ANY_PARTS) /* this function's nth lemma: an invariant or entry lemma */ \
    X(RETURNED, "returned", "vn", ANY_PARTS) /* the callee's nth lemma: an exit lemma */ \
    X(SUM,      "sum",      "",   ANY_PARTS) /* of its parts, each with a multiplier; then rounded */ \
    X(PRODUCT,  "product",  "",   2) \
    X(SCALE,    "scale",    "v",  1)         /* an equation times a value */ \
    /* Refutations by cases. */ \
    X(SPLIT,    "split",    "s",  2)         /* the statement holds; it does not */ \
    X(JOIN,     "join",     "b",  ANY_PARTS) /* one for each predecessor */ \
    /* Lemmas. The parts prove what each owes. */ \
    X(INVARIANT, "invariant", "bs", ANY_PARTS) \
    X(ENTRY,     "entry",     "s",  ANY_PARTS) \
    X(EXIT,      "exit",      "s",  ANY_PARTS) \
    /* Why no rule applies, in any pass. */ \
    X(OFF,       "off",       "",    0) \
    X(NO_RULE,   "no-rule",   "",    0) \
    X(UNMET,     "unmet",     "in",  0) /* the rule's nth precondition */ \
    X(BLOCKED,   "blocked",   "inv", 0) /* the rule's guard, by GuardKind, and an instruction that raises it */ \
    X(CONFLICTS, "conflicts", "in",  0) /* the rule, and the Decision that it would meet */ \
    /* A part that only names an instruction. */ \
    X(USE, "use", "v", 0) \
    CHECK_STEPS(X) ESCAPE_STEPS(X) ALIAS_STEPS(X) STRICTNESS_STEPS(X) GROWTH_STEPS(X) CONSTRUCTION_STEPS(X) \
    SHAPE_STEPS(X)
/* clang-format on */

#define X(name, text, immediates, parts) STEP_##name,
typedef enum { WITNESS_STEPS(X) STEP_KIND_COUNT } StepKind;
#undef X

typedef struct Step Step;
typedef LIST(Step *) Steps;

struct Step {
    StepKind kind;
    ValueId value;
    BlockId block;
    FunctionId function;
    uint32_t index, variant;
    const char *id;
    const Statement *statement;
    Steps parts;
    Wide times; /* read only in a part of a sum */
};

const char *step_text(StepKind kind);

/* The pass that defines the step. The steps of proofs, and those that all passes share, count as the bounds
 * pass's. */
Pass step_pass(StepKind kind);
bool step_has_immediate(const Step *step, char shape);

/* A copy of `step` in the arena. */
Step *step_create(Arena *arena, Step step);

/* Null unless all of the text is one step. The ids in it may still be out of range. */
Step *witness_parse(Arena *arena, const char *text);

void witness_print(Text *out, const Step *step);
