/* Reads a policy with the reader of rule tables, so that both tolerate the same. */
#include "evidence/audit/policy.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    CELL_ACTION,
    CELL_FIRST_FILTER,
    CELL_WHERE = CELL_FIRST_FILTER + FILTER_COUNT,
    CELL_LIMIT,
    CELL_REASON,
    CELL_COUNT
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

typedef struct {
    TableReader table;
    uint32_t columns[CELL_COUNT]; /* where the file has each cell */
} Reader;

/* Headings may come in any order and case. Unless all are there, the schema stays as it is, and so names the
 * first that is wrong. */
static void adopt_headings(Reader *reader, const RuleFile *file)
{
    Arena *arena = reader->table.arena;
    const Rows rows = table_split(arena, file);
    if (!rows.count || rows.items->cells.count < CELL_COUNT)
        return;
    const char **headings = rows.items->cells.items;
    Rows adopted = table_split(arena, &schema);
    const Rows usual = table_split(arena, &schema);
    for (uint32_t cell = 0; cell < CELL_COUNT; cell++) {
        Row definition = usual.items[1 + cell];
        uint32_t column = 0;
        while (column < CELL_COUNT &&
               strcasecmp(headings[column], definition.cells.items[SCHEMA_COLUMN]) != 0)
            column++;
        if (column == CELL_COUNT)
            return;
        definition.cells.items[SCHEMA_COLUMN] = headings[column];
        adopted.items[1 + column] = definition;
        reader->columns[cell] = column;
    }
    reader->table.schema = adopted;
}

/* Null for `-`. */
static const char *cell_of(const Reader *reader, const Row *row, uint32_t cell)
{
    const char *text = row->cells.items[reader->columns[cell]];
    return strcmp(text, "-") == 0 ? NULL : text;
}

static bool refuse(Reader *reader, const Row *row, uint32_t cell, const char *cause)
{
    return table_refuse(&reader->table, row, reader->columns[cell], "%s", cause);
}

static bool check_clause(Reader *reader, const Row *row, const Clause *clause)
{
    const bool is_absolute = clause->action == ACTION_REQUIRE || clause->action == ACTION_FORBID;
    if (clause->action == ACTION_WAIVE && !clause->reason)
        return refuse(reader, row, CELL_REASON, "a waiver needs a reason");
    if (clause->action == ACTION_BUDGET && clause->limit == NO_LIMIT)
        return refuse(reader, row, CELL_LIMIT, "a budget needs a limit");
    if (is_absolute && clause->limit != NO_LIMIT)
        return refuse(reader, row, CELL_LIMIT, "only a budget or a waiver has a limit; write '-'");
    if (clause->action == ACTION_REQUIRE && !clause->filters[FILTER_DECISION])
        return refuse(reader, row, CELL_FIRST_FILTER + FILTER_DECISION, "say which decision is required");
    return true;
}

static bool read_clause(Reader *reader, const Row *row, Clause *clause)
{
    const char *limit = cell_of(reader, row, CELL_LIMIT);
    *clause = (Clause){.line = row->line,
                       .is_for_loops = cell_of(reader, row, CELL_WHERE),
                       .limit = limit ? (uint32_t)strtoul(limit, NULL, 10) : NO_LIMIT,
                       .reason = cell_of(reader, row, CELL_REASON)};
    while (clause->action < ACTION_WAIVE &&
           strcmp(action_names[clause->action], row->cells.items[reader->columns[CELL_ACTION]]) != 0)
        clause->action++;
    for (Filter filter = 0; filter < FILTER_COUNT; filter++) {
        const char *text = clause->texts[filter] = cell_of(reader, row, CELL_FIRST_FILTER + filter);
        const char *error = NULL;
        clause->filters[filter] = text ? regex_compile(reader->table.arena, text, true, &error) : NULL;
        if (error)
            return refuse(reader, row, CELL_FIRST_FILTER + filter, error);
    }
    return check_clause(reader, row, clause);
}

bool policy_parse(Arena *arena, const char *path, const char *text, Policy *policy, const char **error)
{
    *policy = (Policy){.path = path};
    const RuleFile file = {"", text};
    Reader reader = {.table = {.arena = arena, .schema = table_split(arena, &schema)}};
    adopt_headings(&reader, &file);
    Rows rows = {0};
    bool is_read = table_read(&reader.table, &file, "policy", &rows);
    for (uint32_t i = 0; is_read && i < rows.count; i++) {
        Clause clause;
        is_read = read_clause(&reader, &rows.items[i], &clause);
        LIST_PUSH(arena, &policy->clauses, clause);
    }
    /* The reader adds `.tsv` to a table's name, but a policy may be named anything. */
    if (!is_read)
        *error = arena_printf(arena, "%s%s", path, strchr(reader.table.error, ':'));
    return is_read;
}
