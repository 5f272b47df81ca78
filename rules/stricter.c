/* Holds a team's tables to the built-in ones. Trusted.
 *
 * The checker believes the facts, so each must be a built-in row, cell for cell. Each rule must be a built-in
 * one that fits no more sites than it did. No guard or conflict may go, and the tables that give the others
 * their meaning may not change. So the gate accepts no decision that the built-in tables would refuse. Only
 * the texts for people, and the order of rows, are free. */
#include "rules/stricter.h"

#include "rules/preconditions.h"
#include "rules/table.h"

#include <inttypes.h>
#include <string.h>

#define LATER_ROWS_MARK "\n# Later rows"

enum { WHOLE_ROW = 16, COLUMN_PRECONDITIONS = 3, COLUMN_GUARDS = 4 };

/* How a table may differ from the built-in one. */
typedef struct {
    const char *name;
    uint32_t key_width;   /* the first cells, which say which row it is */
    uint32_t fixed_width; /* the first cells, which may not change */
    bool may_add, may_remove;
    bool is_ordered;
} Freedom;

static const Freedom rule_freedom = {NULL, 1, COLUMN_PRECONDITIONS, .may_remove = true};

static const Freedom *freedom_of(const RuleFile *file)
{
    static const Freedom freedoms[] = {{"schema", 2, WHOLE_ROW, .is_ordered = true},
                                       {"kinds", 3, WHOLE_ROW, .may_add = false},
                                       {"guard-rules", 1, 2, .may_add = false},
                                       {"facts", 1, WHOLE_ROW, .may_remove = true},
                                       {"conflicts", 2, 0, .may_add = true}};
    for (size_t i = 0; i < COUNT_OF(freedoms); i++)
        if (strcmp(file->name, freedoms[i].name) == 0)
            return &freedoms[i];
    return &rule_freedom;
}

static const char *cell_at(const Row *row, uint32_t column)
{
    return column < row->cells.count ? row->cells.items[column] : "";
}

static uint32_t first_difference(const Row *a, const Row *b, uint32_t width)
{
    uint32_t column = 0;
    while (column < width && strcmp(cell_at(a, column), cell_at(b, column)) == 0)
        column++;
    return column;
}

static const Row *find_row(const Rows *rows, const Row *like, const Freedom *freedom)
{
    const bool is_pair = strcmp(like->file, "conflicts") == 0;
    LIST_EACH (row, rows)
        if (first_difference(row, like, freedom->key_width) == freedom->key_width ||
            (is_pair && strcmp(cell_at(row, 0), cell_at(like, 1)) == 0 &&
             strcmp(cell_at(row, 1), cell_at(like, 0)) == 0))
            return row;
    return NULL;
}

static const char *first_cells(Arena *arena, const Row *row, uint32_t count)
{
    Text key = {.arena = arena};
    for (uint32_t column = 0; column < count; column++)
        text_printf(&key, "%s%s", column ? " " : "", cell_at(row, column));
    return text_string(&key);
}

static bool keeps_cells(TableReader *reader, const Row *row, const Row *original, uint32_t width)
{
    const uint32_t column = first_difference(row, original, width);
    return column == width || table_refuse(reader, row, column, "'%s' may not replace the built-in '%s'",
                                           cell_at(row, column), cell_at(original, column));
}

static bool keeps_headings(TableReader *reader, const Row *row, const Row *original)
{
    const uint32_t column = first_difference(row, original, WHOLE_ROW);
    return column == WHOLE_ROW || table_refuse(reader, row, column, "the headings must be exactly '%s'",
                                               first_cells(reader->arena, original, original->cells.count));
}

/* Wherever the text has a rule's former id. */
static const char *with_present_ids(Arena *arena, const char *text)
{
    static const struct {
        const char *former, *present;
    } renamed[] = {{"sum-in-batches", "result-in-blocks"}};
    for (size_t i = 0; i < COUNT_OF(renamed); i++) {
        Text changed = {.arena = arena};
        for (const char *at; (at = strstr(text, renamed[i].former)); text = at + strlen(renamed[i].former))
            text_printf(&changed, "%.*s%s", (int)(at - text), text, renamed[i].present);
        text_add(&changed, text);
        text = text_string(&changed);
    }
    return text;
}

/* A copy that an earlier version exported lacks the rows that have come since. If the table may lose no row,
 * it is given them. A rule or a fact that it lacks stays off. */
static const char *with_later_rows(Arena *arena, const RuleFile *file, const RuleFile *built_in)
{
    const Freedom *freedom = freedom_of(file);
    const char *later = strstr(built_in->text, LATER_ROWS_MARK);
    const Rows rows = table_split(arena, file);
    if (!later || freedom->may_remove || !rows.count)
        return file->text;
    const Rows later_rows = table_split(arena, &(RuleFile){file->name, later});
    Text lacking = {.arena = arena};
    LIST_EACH (row, &later_rows)
        if (!find_row(&rows, row, freedom))
            table_write_row(&lacking, row);
    return lacking.size ? arena_printf(arena, "%s\n%s", file->text, text_string(&lacking)) : file->text;
}

static bool keeps_rows(TableReader *reader, const RuleFile *file, const RuleFile *built_in)
{
    const Freedom *freedom = freedom_of(file);
    const Rows rows = table_split(reader->arena, file);
    const Rows originals = table_split(reader->arena, built_in);
    if (!table_has_headings(reader, file, &rows) || !keeps_headings(reader, rows.items, originals.items))
        return false;

    for (uint32_t i = 1; i < rows.count; i++) {
        const Row *row = &rows.items[i];
        const Row *original = find_row(&originals, row, freedom);
        if (!original && !freedom->may_add)
            return table_refuse(reader, row, 0, "the built-in table has no row '%s', and none may be added",
                                first_cells(reader->arena, row, freedom->key_width));
        if (original && !keeps_cells(reader, row, original, freedom->fixed_width))
            return false;
        if (freedom->is_ordered && original - originals.items != i)
            return table_refuse(reader, row, 0, "the built-in table has another row here");
    }
    const Row end = {.file = file->name, .line = LIST_LAST(&rows).line + 1};
    LIST_EACH (original, &originals)
        if (!freedom->may_remove && !find_row(&rows, original, freedom))
            return table_refuse(reader, &end, 0, "the built-in row '%s' is missing, and may not be removed",
                                first_cells(reader->arena, original, freedom->key_width));
    return true;
}

/* A precondition's name says which way its limit binds. Any other number must stay as it is. */
static bool implies(const Precondition *given, const Precondition *wanted)
{
    const char *name = precondition_infos[wanted->kind].text;
    return given->kind == wanted->kind &&
           (given->limit == wanted->limit ||
            strstr(name, given->limit < wanted->limit ? "-at-most" : "-at-least"));
}

static bool keeps_precondition(TableReader *reader, const Row *row, const Rule *rule,
                               const Precondition *wanted)
{
    LIST_EACH (given, &rule->preconditions)
        if (implies(given, wanted))
            return true;
    const PreconditionInfo *info = &precondition_infos[wanted->kind];
    const char *limit =
        info->has_limit ? arena_printf(reader->arena, "(%" PRIu64 ") or a tighter limit", wanted->limit) : "";
    return table_refuse(reader, row, COLUMN_PRECONDITIONS, "weaker than the built-in rule, which needs %s%s",
                        info->text, limit);
}

static bool keeps_rules(TableReader *reader, const RuleFile *file, const Rules *rules, const Rules *built_in)
{
    const Rows rows = table_split(reader->arena, file);
    for (const Row *row = rows.items + 1; row < rows.items + rows.count; row++) {
        Rule *rule = map_get(&rules->rules, cell_at(row, 0), strlen(cell_at(row, 0)));
        const Rule *original = rules_find(built_in, rule->id);
        LIST_EACH (wanted, &original->preconditions)
            if (!keeps_precondition(reader, row, rule, wanted))
                return false;
        rule->added_guards = rule->guards & ~original->guards;
        const GuardSet missing = original->guards & ~rule->guards;
        if (missing)
            return table_refuse(reader, row, COLUMN_GUARDS,
                                "weaker than the built-in rule, which has the guard '%s'",
                                guard_ids[__builtin_ctz(missing)]);
    }
    return true;
}

const Rules *rules_load_stricter(Arena *arena, RuleFiles files, const char **error)
{
    const Rules *built_in = rules_built_in(arena);
    TableReader reader = {.arena = arena};
    files.items = ARENA_COPY(arena, RuleFile, files.items, files.count);
    bool holds = true;
    for (uint32_t i = 0; holds && i < files.count; i++) {
        files.items[i].text = with_present_ids(arena, files.items[i].text);
        files.items[i].text = with_later_rows(arena, &files.items[i], &built_in->files.items[i]);
        holds = keeps_rows(&reader, &files.items[i], &built_in->files.items[i]);
    }

    const Rules *rules = holds ? rules_load(arena, files, &reader.error) : NULL;
    LIST_EACH (file, &files)
        if (rules && freedom_of(file) == &rule_freedom && !keeps_rules(&reader, file, rules, built_in))
            rules = NULL;
    *error = reader.error;
    return rules;
}
