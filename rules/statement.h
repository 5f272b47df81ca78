/* Statements: `premise, premise => conclusion`. Rows of `facts.tsv`, lemmas and what a check demands are all
 * of this form, and this is their one syntax. */
#pragma once

#include "base/text.h"
#include "rules/poly.h"

enum { STATEMENT_MAX_PREMISES = 3 };

/* clang-format off */
#define FACT_ROLES(X) \
    X(R, "r")               /* the instruction's result */ \
    X(A, "a") X(B, "b") X(C, "c") /* its operands */ \
    X(MIN, "min") X(MAX, "max")   /* the range of the result's type */ \
    X(QUOTIENT, "quotient") /* some integer, the same in all rows */ \
    X(CONST_B, "const_b")   /* b, if it is a constant */ \
    X(POW_B, "pow_b")       /* 2 to the power b, if b is a constant from 0 to 63 */
/* clang-format on */

#define X(name, text) ROLE_##name,
typedef enum { FACT_ROLES(X) ROLE_COUNT } Role;
#undef X

typedef struct {
    Poly premises[STATEMENT_MAX_PREMISES];
    uint32_t premise_count;
    bool is_equation; /* the conclusion reads `e = 0` */
    Poly conclusion;
} Statement;

bool statement_is_valid(const Statement *statement);

/* Shares no memory with the original. */
Statement statement_copy(Arena *arena, const Statement *statement);

Statement statement_substitute(Arena *arena, const Statement *statement, Binding binding,
                               const void *context);

/* Reads a statement such as `r >= 1, a <= b => 2*a < b + v3*v4`, and moves `*text` past it. */
bool statement_parse(Arena *arena, const char **text, Statement *statement);

/* Writes an atom for people. As a `factor` it must bind tighter than `*`. */
typedef void (*AtomNamer)(Text *out, const void *context, Atom atom, bool factor);

/* With no namer, the text is what `statement_parse` reads. */
void statement_print(Text *out, const Statement *statement, AtomNamer namer, const void *context);
