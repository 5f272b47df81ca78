/* Turns the rows of the tables into rules, and checks that each name in them means something. */
#include "rules/preconditions.h"
#include "rules/table.h"

#include <stdlib.h>
#include <string.h>

enum { KIND_PASS, KIND_KIND, KIND_DECISION, KIND_NEEDS, KIND_WIDTH };
enum { GUARD_ID, GUARD_CODE, GUARD_TEXT, GUARD_WIDTH };
enum { CONFLICT_FIRST, CONFLICT_SECOND, CONFLICT_TEXT, CONFLICT_WIDTH };
enum { FACT_ID, FACT_OP, FACT_TYPES, FACT_STATEMENT, FACT_WIDTH };
enum { RULE_ID, RULE_KIND, RULE_DECISION, RULE_PRECONDITIONS, RULE_GUARDS, RULE_TEXT, RULE_WIDTH };

typedef struct {
    TableReader reader;
    Arena *arena;
    Rules *rules;
    Pass pass; /* whose table is being read */
    bool by_rule[SITE_KIND_COUNT][DECISION_COUNT];
} Loader;

/* Sets `index` to the place of the word in an array of `count` items that each start with their text. */
#define LOOK_UP(word, texts, count, index) look_up(word, (const void *)(texts), sizeof *(texts), count, index)

static bool look_up(const char *word, const void *texts, size_t stride, unsigned count, unsigned *index)
{
    for (*index = 0; *index < count; ++*index)
        if (strcmp(word, *(const char *const *)((const char *)texts + *index * stride)) == 0)
            return true;
    return false;
}

static bool unknown(Loader *l, const Row *row, uint32_t column, const char *what, const char *word)
{
    return table_refuse(&l->reader, row, column, "'%s' is no %s", word, what);
}

static bool add_id(Loader *l, Map *ids, const Row *row, const void *item)
{
    const char *id = row->cells.items[0];
    if (map_get(ids, id, strlen(id)))
        return table_refuse(&l->reader, row, 0, "the id '%s' is taken", id);
    map_put(ids, id, strlen(id), item);
    return true;
}

/* Both tables that name a kind and a decision have them in the same two columns. */
static bool read_choice(Loader *l, const Row *row, Pass pass, unsigned *kind, unsigned *decision)
{
    const char *const *cells = row->cells.items;
    if (!LOOK_UP(cells[RULE_KIND], site_kind_infos, SITE_KIND_COUNT, kind) ||
        site_kind_infos[*kind].pass != pass)
        return unknown(l, row, RULE_KIND, "kind of site of this pass", cells[RULE_KIND]);
    return LOOK_UP(cells[RULE_DECISION], decision_texts, DECISION_COUNT, decision) ||
           unknown(l, row, RULE_DECISION, "decision", cells[RULE_DECISION]);
}

static bool load_kind(Loader *l, const Row *row)
{
    unsigned pass = 0;
    unsigned kind = 0;
    unsigned decision = 0;
    if (!LOOK_UP(row->cells.items[KIND_PASS], pass_infos, PASS_COUNT, &pass))
        return unknown(l, row, KIND_PASS, "pass", row->cells.items[KIND_PASS]);
    if (!read_choice(l, row, pass, &kind, &decision))
        return false;
    const Decision fallback = site_kind_infos[kind].fallback;
    l->by_rule[kind][decision] = strcmp(row->cells.items[KIND_NEEDS], "rule") == 0;
    l->rules->ruleless[kind] |= (uint32_t)l->by_rule[kind][decision] << decision;
    return l->by_rule[kind][decision] != (decision == fallback) ||
           table_refuse(&l->reader, row, KIND_NEEDS, "only '%s' needs no rule", decision_texts[fallback]);
}

static bool load_guard(Loader *l, const Row *row)
{
    const char *const *cells = row->cells.items;
    unsigned guard = 0;
    if (!LOOK_UP(cells[GUARD_ID], guard_ids, GUARD_COUNT, &guard))
        return unknown(l, row, GUARD_ID, "guard", cells[GUARD_ID]);
    if (l->rules->guards[guard].code)
        return table_refuse(&l->reader, row, GUARD_ID, "the id '%s' is taken", cells[GUARD_ID]);
    l->rules->guards[guard] = (Guard){cells[GUARD_CODE], cells[GUARD_TEXT]};
    return true;
}

static bool has_every_guard(Loader *l)
{
    for (GuardKind guard = 0; guard < GUARD_COUNT; guard++)
        if (!l->rules->guards[guard].code)
            return table_refuse(&l->reader, &(Row){.file = "guard-rules", .line = 1}, GUARD_ID,
                                "the guard '%s' has no row", guard_ids[guard]);
    return true;
}

static bool load_conflict(Loader *l, const Row *row)
{
    unsigned pair[CONFLICT_TEXT];
    for (uint32_t column = CONFLICT_FIRST; column <= CONFLICT_SECOND; column++)
        if (!LOOK_UP(row->cells.items[column], decision_texts, DECISION_COUNT, &pair[column]))
            return unknown(l, row, column, "decision", row->cells.items[column]);
    l->rules->conflicts[pair[0]][pair[1]] = l->rules->conflicts[pair[1]][pair[0]] =
        row->cells.items[CONFLICT_TEXT];
    return true;
}

static bool load_fact(Loader *l, const Row *row)
{
    static const char *const classes[] = {
        [TYPES_ANY] = "any", [TYPES_SIGNED] = "signed", [TYPES_UNSIGNED] = "unsigned", [TYPES_BOOL] = "bool"};

    const char *const *cells = row->cells.items;
    unsigned op = 0;
    unsigned types = 0;
    if (!LOOK_UP(cells[FACT_OP], op_infos, op_count, &op))
        return unknown(l, row, FACT_OP, "instruction", cells[FACT_OP]);
    if (!LOOK_UP(cells[FACT_TYPES], classes, COUNT_OF(classes), &types))
        return unknown(l, row, FACT_TYPES, "class of types", cells[FACT_TYPES]);

    FactRow *fact = ARENA_NEW(l->arena, FactRow);
    *fact = (FactRow){.id = cells[FACT_ID], .op = op, .types = types};
    const char *text = cells[FACT_STATEMENT];
    if (!statement_parse(l->arena, &text, &fact->statement) || *text)
        return unknown(l, row, FACT_STATEMENT, "statement", cells[FACT_STATEMENT]);
    LIST_PUSH(l->arena, &l->rules->by_op[op], fact);
    return add_id(l, &l->rules->facts, row, fact);
}

/* The checker tests the guards that a rule lists, so no table may list fewer than these. */
static GuardSet least_guards(Decision decision)
{
    const GuardSet moving = GUARD_BIT(GUARD_EFFECT) | GUARD_BIT(GUARD_VOLATILE) | GUARD_BIT(GUARD_TRAP);
    const GuardSet hidden_uses =
        GUARD_BIT(GUARD_UNKNOWN) | GUARD_BIT(GUARD_DYNAMIC) | GUARD_BIT(GUARD_UNSAFE_POINTER);
    switch (decision) {
    case DECISION_HEAPIFY:
    case DECISION_ABSENT:
    case DECISION_PASS_BY_VALUE:
    case DECISION_USED_ONCE: return hidden_uses;
    case DECISION_ARENA_PLACE:
    case DECISION_REGION_PLACE:
    case DECISION_STACK_PROMOTE:
    case DECISION_SCALAR_REPLACE: return hidden_uses | GUARD_BIT(GUARD_ESCAPE);
    case DECISION_MARK_READONLY:
    case DECISION_MARK_NOALIAS: return hidden_uses | GUARD_BIT(GUARD_ALIAS);
    case DECISION_EVALUATE_EARLY: return moving;
    default: return 0;
    }
}

/* A copy for `strsep`; null for `-`, which is the empty list. */
static char *word_list(Loader *l, const char *cell)
{
    return strcmp(cell, "-") == 0 ? NULL : arena_string(l->arena, cell, strlen(cell));
}

static bool load_preconditions(Loader *l, const Row *row, Rule *rule)
{
    for (char *words = word_list(l, row->cells.items[RULE_PRECONDITIONS]); words;) {
        char *limit = strsep(&words, " ");
        const char *name = strsep(&limit, "(");
        unsigned kind = 0;
        if (!LOOK_UP(name, precondition_infos, PRECONDITION_COUNT, &kind))
            return unknown(l, row, RULE_PRECONDITIONS, "precondition", name);
        if (precondition_infos[kind].has_limit != (limit != NULL))
            return table_refuse(&l->reader, row, RULE_PRECONDITIONS, "'%s' takes %s number", name,
                                limit ? "no" : "a");
        LIST_PUSH(l->arena, &rule->preconditions,
                  (Precondition){kind, limit ? strtoull(limit, NULL, 10) : 0});
    }
    return true;
}

static bool load_guards(Loader *l, const Row *row, Rule *rule)
{
    for (char *words = word_list(l, row->cells.items[RULE_GUARDS]); words;) {
        const char *id = strsep(&words, " ");
        unsigned guard = 0;
        if (!LOOK_UP(id, guard_ids, GUARD_COUNT, &guard))
            return unknown(l, row, RULE_GUARDS, "guard", id);
        rule->guards |= GUARD_BIT(guard);
    }
    const GuardSet missing = least_guards(rule->decision) & ~rule->guards;
    return !missing || table_refuse(&l->reader, row, RULE_GUARDS, "'%s' needs the guard '%s'",
                                    decision_texts[rule->decision], guard_ids[__builtin_ctz(missing)]);
}

static bool load_rule(Loader *l, const Row *row)
{
    const char *const *cells = row->cells.items;
    unsigned kind = 0;
    unsigned decision = 0;
    if (!read_choice(l, row, l->pass, &kind, &decision))
        return false;
    if (!l->by_rule[kind][decision])
        return unknown(l, row, RULE_DECISION, "decision that kinds.tsv lets a rule make",
                       cells[RULE_DECISION]);

    Rule *rule = ARENA_NEW(l->arena, Rule);
    *rule = (Rule){.id = cells[RULE_ID], .text = cells[RULE_TEXT], .kind = kind, .decision = decision};
    LIST_PUSH(l->arena, &l->rules->by_kind[kind], rule);
    l->rules->ruleless[kind] &= ~(1U << decision);
    return load_guards(l, row, rule) && load_preconditions(l, row, rule) &&
           add_id(l, &l->rules->rules, row, rule);
}

static const RuleFile *find_file(const RuleFiles *files, const char *name)
{
    LIST_EACH (file, files)
        if (strcmp(file->name, name) == 0)
            return file;
    return NULL;
}

/* A table that is absent reads as empty text, and so is refused for its lack of headings. */
static RuleFile required_file(const RuleFiles *files, const char *name)
{
    const RuleFile *file = find_file(files, name);
    return file ? *file : (RuleFile){name, ""};
}

static bool load_table(Loader *l, const char *name, const char *shape, uint32_t width,
                       bool (*load_row)(Loader *, const Row *))
{
    const RuleFile file = required_file(&l->rules->files, name);
    Rows rows = {0};
    if (!table_read(&l->reader, &file, shape, &rows))
        return false;
    LIST_EACH (row, &rows) {
        if (row->cells.count != width)
            return table_refuse(&l->reader, row, 0, "the schema must give this table %u columns", width);
        if (!load_row(l, row))
            return false;
    }
    return true;
}

const Rules *rules_load(Arena *arena, RuleFiles files, const char **error)
{
    Loader l = {.arena = arena, .rules = ARENA_NEW(arena, Rules)};
    *l.rules = (Rules){.files = files,
                       .by_op = ARENA_ARRAY(arena, FactRows, op_count),
                       .rules = {.arena = arena},
                       .facts = {.arena = arena}};

    const RuleFile schema = required_file(&files, "schema");
    bool loaded = table_reader_init(&l.reader, arena, &schema) &&
                  load_table(&l, "kinds", "kinds", KIND_WIDTH, load_kind) &&
                  load_table(&l, "guard-rules", "guard-rules", GUARD_WIDTH, load_guard) &&
                  has_every_guard(&l) &&
                  load_table(&l, "conflicts", "conflicts", CONFLICT_WIDTH, load_conflict) &&
                  load_table(&l, "facts", "facts", FACT_WIDTH, load_fact);
    for (l.pass = 0; loaded && l.pass < PASS_COUNT; l.pass++) {
        const char *name = arena_printf(arena, "%s-rules", pass_infos[l.pass].text);
        loaded = !find_file(&files, name) || load_table(&l, name, "pass-rules", RULE_WIDTH, load_rule);
    }
    *error = l.reader.error;
    return loaded ? l.rules : NULL;
}

const Rule *rules_find(const Rules *rules, const char *id)
{
    return map_get(&rules->rules, id, strlen(id));
}
