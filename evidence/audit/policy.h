/* A policy: what a project demands of its builds, as a table. `docs/auditing.md` describes it. */
#pragma once

#include "evidence/audit/regex.h"
#include "rules/table.h"

typedef enum { ACTION_REQUIRE, ACTION_FORBID, ACTION_BUDGET, ACTION_WAIVE } Action;

/* The columns that hold patterns, in their order. */
typedef enum { FILTER_FILE, FILTER_FUNCTION, FILTER_PASS, FILTER_KIND, FILTER_DECISION, FILTER_COUNT } Filter;

#define NO_LIMIT UINT32_MAX

typedef struct {
    uint32_t line;
    Action action;
    const char *texts[FILTER_COUNT];
    Regex *filters[FILTER_COUNT]; /* null for `-`, which matches all */
    bool is_for_loops;
    uint32_t limit;     /* in sites */
    const char *reason; /* or null */
} Clause;

typedef struct {
    const char *path;
    LIST(Clause) clauses;
} Policy;

extern const char *const filter_names[FILTER_COUNT];

/* False, with a message that names the line and column, if the table is wrong. */
bool policy_parse(Arena *arena, const char *path, const char *text, Policy *policy, const char **error);
