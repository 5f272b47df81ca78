/* The tables that the compiler carries. */
#include "base/embed.h"
#include "rules/rules.h"

#include <stdio.h>
#include <stdlib.h>

#define BUILT_IN_TABLES(X)            \
    X(schema, "schema")               \
    X(kinds, "kinds")                 \
    X(guards, "guard-rules")          \
    X(facts, "facts")                 \
    X(conflicts, "conflicts")         \
    X(alias, "alias-rules")           \
    X(strictness, "strictness-rules") \
    X(shape, "shape-rules")           \
    X(bounds, "bounds-rules")         \
    X(overflow, "overflow-rules")     \
    X(escape, "escape-rules")         \
    X(growth, "growth-rules")         \
    X(construction, "construction-rules")

#define X(symbol, name) EMBED(embedded_##symbol##_table, "rules/" name ".tsv");
BUILT_IN_TABLES(X)
#undef X

RuleFiles rules_built_in_files(Arena *arena)
{
#define X(symbol, name) {name, embedded_##symbol##_table},
    const RuleFile files[] = {BUILT_IN_TABLES(X)};
#undef X
    return (RuleFiles){ARENA_COPY(arena, RuleFile, files, COUNT_OF(files)), COUNT_OF(files), COUNT_OF(files)};
}

const Rules *rules_built_in(Arena *arena)
{
    const char *error = NULL;
    const Rules *rules = rules_load(arena, rules_built_in_files(arena), &error);
    if (!rules) {
        fprintf(stderr, "nova: internal error: %s\n", error);
        abort();
    }
    return rules;
}
