/* Reads a policy with the reader of rule tables, so that both tolerate the same. */
#include "evidence/audit/policy.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELL_ACTION,
    CELL_FIRST_FILTER,
    CELL_WHERE = CELL_FIRST_FILTER + FILTER_COUNT,
    CELL_LIMIT,
    CELL_REASON
};

const char *const filter_names[FILTER_COUNT] = {"file", "function", "pass", "kind", "decision"};

static const char *const action_names[] = {[ACTION_REQUIRE] = "require",
                                           [ACTION_FORBID] = "forbid",
                                           [ACTION_BUDGET] = "budget",
                                           [ACTION_WAIVE] = "waive"};

static const RuleFile schema = {"schema", "table\tcolumn\tpattern\n"
                                          "policy\taction\trequire|forbid|budget|waive\n"
                                          "policy\tfile\t.+\n"
                                          "policy\tfunction\t.+\n"
                                          "policy\tpass\t.+\n"
                                          "policy\tkind\t.+\n"
                                          "policy\tdecision\t.+\n"
                                          "policy\twhere\t-|loop\n"
                                          "policy\tlimit\t-|[0-9]{1,9}\n"
                                          "policy\treason\t.+\n"};

/* Null for `-`. */
static const char *cell_of(const Row *row, uint32_t column)
{
    return strcmp(row->cells.items[column], "-") == 0 ? NULL : row->cells.items[column];
}

static bool check_clause(TableReader *reader, const Row *row, const Clause *clause)
{
    const bool is_absolute = clause->action == ACTION_REQUIRE || clause->action == ACTION_FORBID;
    if (clause->action == ACTION_WAIVE && !clause->reason)
        return table_refuse(reader, row, CELL_REASON, "a waiver needs a reason");
    if (clause->action == ACTION_BUDGET && clause->limit == NO_LIMIT)
        return table_refuse(reader, row, CELL_LIMIT, "a budget needs a limit");
    if (is_absolute && clause->limit != NO_LIMIT)
        return table_refuse(reader, row, CELL_LIMIT, "only a budget or a waiver has a limit; write '-'");
    if (clause->action == ACTION_REQUIRE && !clause->filters[FILTER_DECISION])
        return table_refuse(reader, row, CELL_FIRST_FILTER + FILTER_DECISION,
                            "say which decision is required");
    return true;
}

static bool read_clause(TableReader *reader, const Row *row, Clause *clause)
{
    const char *limit = cell_of(row, CELL_LIMIT);
    *clause = (Clause){.line = row->line,
                       .is_for_loops = cell_of(row, CELL_WHERE),
                       .limit = limit ? (uint32_t)strtoul(limit, NULL, 10) : NO_LIMIT,
                       .reason = cell_of(row, CELL_REASON)};
    while (clause->action < ACTION_WAIVE &&
           strcmp(action_names[clause->action], row->cells.items[CELL_ACTION]) != 0)
        clause->action++;
    for (Filter filter = 0; filter < FILTER_COUNT; filter++) {
        const char *text = clause->texts[filter] = cell_of(row, CELL_FIRST_FILTER + filter);
        const char *error = NULL;
        clause->filters[filter] = text ? regex_compile(reader->arena, text, true, &error) : NULL;
        if (error)
            return table_refuse(reader, row, CELL_FIRST_FILTER + filter, "%s", error);
    }
    return check_clause(reader, row, clause);
}

bool policy_parse(Arena *arena, const char *path, const char *text, Policy *policy, const char **error)
{
    *policy = (Policy){.path = path};
    TableReader reader = {.arena = arena, .schema = table_split(arena, &schema)};
    Rows rows = {0};
    bool is_read = table_read(&reader, &(RuleFile){"", text}, "policy", &rows);
    for (uint32_t i = 0; is_read && i < rows.count; i++) {
        Clause clause;
        is_read = read_clause(&reader, &rows.items[i], &clause);
        LIST_PUSH(arena, &policy->clauses, clause);
    }
    /* The reader adds `.tsv` to a table's name, but a policy may be named anything. */
    if (!is_read)
        *error = arena_printf(arena, "%s%s", path, strchr(reader.error, ':'));
    return is_read;
}
