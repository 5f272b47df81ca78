/* The rule tables, loaded. Passes and the checker read the same rows. */
#pragma once

#include "mir/guards.h"
#include "rules/statement.h"

/* clang-format off */
#define RULE_PRECONDITIONS(X) /* name, text, whether it takes a number */ \
    X(SIZE_AT_MOST,      "size-at-most",      true) \
    X(SIZE_AT_LEAST,     "size-at-least",     true) \
    X(FRAME_AT_MOST,     "frame-at-most",     true) \
    X(OF_BOX,            "of-box",            false) \
    X(OF_VECTOR,         "of-vector",         false) \
    X(OUTSIDE_RECURSION, "outside-recursion", false)
/* clang-format on */

#define X(name, text, has_limit) PRECONDITION_##name,
typedef enum { RULE_PRECONDITIONS(X) PRECONDITION_COUNT } PreconditionKind;
#undef X

typedef struct {
    PreconditionKind kind;
    uint64_t limit;
} Precondition;

typedef struct {
    const char *code, *text;
} Guard;

typedef struct {
    const char *id, *text;
    SiteKind kind;
    Decision decision;
    LIST(Precondition) preconditions;
    GuardSet guards;       /* that block it: at least those that its decision needs */
    GuardSet added_guards; /* those of them that a team added: they block it throughout a function */
} Rule;

typedef enum { TYPES_ANY, TYPES_SIGNED, TYPES_UNSIGNED, TYPES_BOOL } TypeClass;

typedef struct {
    const char *id;
    Op op;
    TypeClass types;
    Statement statement; /* over roles */
} FactRow;

typedef LIST(const FactRow *) FactRows;

typedef struct {
    const char *name; /* without `.tsv` */
    const char *text;
} RuleFile;

typedef LIST(RuleFile) RuleFiles;

typedef struct {
    RuleFiles files;
    LIST(const Rule *) by_kind[SITE_KIND_COUNT]; /* strongest first */
    uint32_t
        ruleless[SITE_KIND_COUNT]; /* a bit for each Decision that `kinds.tsv` allows and no rule makes */
    FactRows *by_op;
    Guard guards[GUARD_COUNT];
    const char *conflicts[DECISION_COUNT][DECISION_COUNT]; /* why two decisions may not meet, or null */
    Map rules, facts;                                      /* by id */
} Rules;

/* Null, with a message that names the file, line and column, if a table is wrong. A pass may lack a table. */
const Rules *rules_load(Arena *arena, RuleFiles files, const char **error);

/* The tables that are embedded in the compiler. */
RuleFiles rules_built_in_files(Arena *arena);
const Rules *rules_built_in(Arena *arena);

/* Null if there is none. */
const Rule *rules_find(const Rules *rules, const char *id);
