/* The tables really decide, and wrong tables are refused by name. */
#include "tests/forge.h"

/* Each rule decides something in this program. */
static const char program[] = "struct Wide { a: u64; b: u64; c: u64; }\n"
                              "fn main() {\n"
                              "    let wide = Box.create(Wide { a: 1, b: 2, c: 3 })!;\n"
                              "    var bytes = Vector<u8>.withCapacity(5000)!;\n"
                              "    bytes.push(truncate<u8>(wide.a))!;\n"
                              "    var row = [0u8; 4];\n"
                              "    row[..1].copyFrom(bytes[..1]);\n"
                              "    for (i in 0..4usize) {\n"
                              "        let text = \"abcd\"; Console.write(text[i..i + 1]);\n"
                              "        Console.write((row[i] >> 1) / 3);\n"
                              "    }\n"
                              "    var cells = Box.create([0u64; 3])!; cells[1] = 2;\n"
                              "    var all = Vector<u8>.create(); for (i in 0..5000) { all.push(0)!; }\n"
                              "}\n";

/* The built-in tables, with one text replaced in one of them. */
static RuleFiles edited(Arena *arena, const char *table, const char *old, const char *new)
{
    const RuleFiles files = rules_built_in_files(arena);
    LIST_EACH (file, &files) {
        if (strcmp(file->name, table) != 0)
            continue;
        const char *at = strstr(file->text, old);
        cr_assert_not_null(at, "%s.tsv has no '%s'", table, old);
        file->text =
            arena_printf(arena, "%.*s%s%s", (int)(at - file->text), file->text, new, at + strlen(old));
    }
    return files;
}

static Forge forge_under(Arena *arena, RuleFiles files)
{
    const char *error = NULL;
    const Rules *rules = rules_load(arena, files, &error);
    cr_assert_not_null(rules, "%s", error);
    return forge_open_with(arena, program, rules);
}

static uint32_t count_decisions(const Forge *forge, const Rule *rule)
{
    uint32_t count = 0;
    for (uint32_t record = 0; record < forge->lines.count; record++)
        count += strcmp(forge_cell(forge, record, COLUMN_KIND), site_kind_infos[rule->kind].text) == 0 &&
                 strcmp(forge_cell(forge, record, COLUMN_DECISION), decision_texts[rule->decision]) == 0;
    return count;
}

Test(rules, deleting_a_row_stops_its_optimisation)
{
    Forge whole = forge_open(program);
    Arena *arena = whole.arena;
    for (SiteKind kind = 0; kind <= SITE_CONSTRUCTION; kind++) {
        const Rule *rule = whole.rules->by_kind[kind].items[0];
        const char *table = arena_printf(arena, "%s-rules", pass_infos[site_kind_infos[kind].pass].text);
        const Forge without = forge_under(arena, edited(arena, table, rule->id, "#"));
        cr_expect_gt(count_decisions(&whole, rule), 0, "%s decides nothing", rule->id);
        cr_expect_eq(count_decisions(&without, rule), 0, "%s still decides", rule->id);
    }
    forge_close(&whole);
}

Test(rules, lowering_a_limit_changes_the_decision)
{
    Arena *arena = arena_create();
    Forge fits = forge_under(arena, edited(arena, "escape-rules", "size-at-most(4096)", "size-at-most(24)"));
    EXPECT_TEXT(forge_cell(&fits, forge_find(&fits, 12, "allocation"), COLUMN_DECISION), "stack-promote");
    Forge over = forge_under(arena, edited(arena, "escape-rules", "size-at-most(4096)", "size-at-most(23)"));
    EXPECT_TEXT(forge_cell(&over, forge_find(&over, 12, "allocation"), COLUMN_REASON),
                "its 24 bytes are above the limit of 23 in rule box-in-frame");
    Forge small =
        forge_under(arena, edited(arena, "growth-rules", "realloc\t-", "realloc\tsize-at-least(2)"));
    EXPECT_TEXT(forge_cell(&small, forge_find(&small, 5, "growth"), COLUMN_DECISION), "copy");
    arena_destroy(arena);
}

Test(rules, deleting_a_fact_keeps_the_checks_that_rest_on_it)
{
    Arena *arena = arena_create();
    Forge forge = forge_under(arena, edited(arena, "facts", "lt-true", "#"));
    EXPECT_TEXT(forge_cell(&forge, forge_find(&forge, 9, "range"), COLUMN_DECISION), "kept");
    arena_destroy(arena);
}

Test(rules, a_wrong_cell_is_named)
{
    static const struct {
        const char *table, *old, *new, *error;
    } faults[] = {
        {"bounds-rules", "index-in-bounds", "Index",
         "bounds-rules.tsv:3: column 1: the id 'Index' does not match"},
        {"bounds-rules", "range-in-bounds", "index-in-bounds",
         "4: column 1: the id 'index-in-bounds' is taken"},
        {"bounds-rules", "\trange\t", "\tshift\t", "4: column 2: 'shift' is no kind of site of this pass"},
        {"bounds-rules", "\tremoved", "\trealloc",
         "3: column 3: 'realloc' is no decision that kinds.tsv lets"},
        {"bounds-rules", "\tguards", "\tguard", "2: column 5: the heading must be 'guards'"},
        {"growth-rules", "where it can", "where it can\tmore", "4: column 7: the table has only 6 columns"},
        {"escape-rules", "size-at-most(4096)", "size-at-most", "column 4: 'size-at-most' takes a number"},
        {"escape-rules", "outside-recursion", "on-sundays", "column 4: 'on-sundays' is no precondition"},
        {"escape-rules", "\tescape ", "\t", "column 5: 'scalar-replace' needs the guard 'escape'"},
        {"facts", "r = a + b", "r = a + + b", "column 4: 'r = a + + b' is no statement"},
        {"facts", "add\tadd", "add\tplus", "column 2: 'plus' is no instruction"},
        {"kinds", "kept\tnothing", "kept\trule", "column 4: only 'kept' needs no rule"},
        {"schema", "[a-z0-9]+", "[a-z", "schema.tsv:8: column 3: not a pattern"},
    };
    Arena *arena = arena_create();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *error = NULL;
        cr_assert_null(
            rules_load(arena, edited(arena, faults[i].table, faults[i].old, faults[i].new), &error));
        EXPECT_CONTAINS(error, faults[i].error);
    }
    arena_destroy(arena);
}

Test(rules, tables_load_as_spreadsheets_save_them)
{
    Arena *arena = arena_create();
    const RuleFiles files = rules_built_in_files(arena);
    LIST_EACH (file, &files) {
        Text saved = {.arena = arena};
        text_add(&saved, "\xEF\xBB\xBF");
        const Strings lines = split(arena, file->text, '\n');
        LIST_EACH (line, &lines)
            text_printf(&saved, "%s\t\t\r\n\r\n", *line);
        file->text = text_string(&saved);
    }
    const Forge clean = forge_open_with(arena, program, rules_built_in(arena));
    const Forge saved = forge_under(arena, files);
    cr_assert_eq(clean.lines.count, saved.lines.count);
    for (uint32_t i = 0; i < clean.lines.count; i++)
        if (strncmp(clean.lines.items[i], "# rules", strlen("# rules")) != 0)
            EXPECT_TEXT(saved.lines.items[i], clean.lines.items[i]);
    arena_destroy(arena);
}
