/* `--rules DIR` and `nova rules`: a team's tables may be stricter, never weaker, however they were saved. */
#include "cli/files.h"
#include "rules/table.h"
#include "tests/support.h"

#include <glob.h>

static const char program[] = "fn main() {\n"
                              "    var cells = Box.create([1u64, 2, 3])!;\n"
                              "    for (i in 0..3usize) { cells[i] ^= 1; }\n"
                              "    Console.writeLine(cells[2]);\n"
                              "}\n";

typedef struct {
    const char *table, *old, *new;
    const char *wanted; /* in the refusal, or in the evidence */
} Edit;

static Sandbox open_with_program(void)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", program);
    return box;
}

/* Leaves `team/` with just this table. Returns the line of the edit. */
static uint32_t write_edited(Sandbox *box, const Edit *edit)
{
    const Text table = read_text(box->arena, arena_printf(box->arena, "rules/%s.tsv", edit->table));
    const char *text = text_string(&table);
    const char *at = strstr(text, edit->old);
    cr_assert_not_null(at, "%s.tsv has no '%s'", edit->table, edit->old);
    scratch_remove(sandbox_path(box, "team"));
    sandbox_write(
        box, arena_printf(box->arena, "team/%s.tsv", edit->table),
        arena_printf(box->arena, "%.*s%s%s", (int)(at - text), text, edit->new, at + strlen(edit->old)));
    uint32_t line = 1;
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

static const char *evidence_under(Sandbox *box, const char *folder)
{
    EXPECT_STATUS(NOVA(box, "build", "a.nova", "--emit", "mir", "--evidence", "a.tsv", "--rules", folder), 0);
    return sandbox_read(box, "a.tsv");
}

Test(own_rules, stricter_tables_change_decisions)
{
    static const Edit edits[] = {
        {"escape-rules", "size-at-most(4096)", "size-at-most(23)", "above the limit of 23"},
        {"escape-rules", "size-at-most(4096)", "size-at-most(4096) size-at-least(25)",
         "below the limit of 25"},
        {"escape-rules", "\nbox-in-frame", "\n#", "\tallocation\theap\t"},
        {"bounds-rules", "removed\t-\t-", "removed\t-\teffect", "NATIVE_ANALYSIS_EFFECT_GUARD"},
        {"facts", "\nlt-true", "\n#", "\tbounds\tkept\t"},
        {"conflicts", "\nhoisted\tabsent", "\nkept\theap\tour own\nabsent\thoisted", "\tstack-promote\t"},
    };
    Sandbox box = open_with_program();
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit", "mir", "--evidence", "built-in.tsv"), 0);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        write_edited(&box, &edits[i]);
        EXPECT_CONTAINS(evidence_under(&box, "team"), edits[i].wanted);
        EXPECT_TEXT(EXPECT_STATUS(NOVA(&box, "run", "a.nova", "--interp=applied", "--rules", "team"), 0).out,
                    "2\n");
        EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence", "a.tsv", "--rules", "team", "--reproduce"),
                      0);
        EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence", "a.tsv"), 1).err,
                        "_STALE");
        EXPECT_STATUS(NOVA(&box, "verify", "a.nova", "--evidence", "built-in.tsv", "--rules", "team"), 1);
    }
    sandbox_close(&box);
}

Test(own_rules, each_way_of_being_weaker_is_refused_at_its_cell)
{
    static const Edit edits[] = {
        {"escape-rules", "size-at-most(4096)", "size-at-most(4097)", "4: weaker than the built-in rule"},
        {"escape-rules", "size-at-most(4096)", "size-at-least(4096)", "4: weaker than the built-in rule"},
        {"escape-rules", "outside-recursion ", "",
         "4: weaker than the built-in rule, which needs outside-rec"},
        {"escape-rules", " dynamic ", " ", "5: 'scalar-replace' needs the guard 'dynamic'"},
        {"escape-rules", "\tscalar-replace", "\tstack-promote", "3: 'stack-promote' may not replace"},
        {"bounds-rules", "index-in-bounds", "ours", "1: the built-in table has no row 'ours'"},
        {"bounds-rules", "\trange\t", "\tbounds\t", "2: 'bounds' may not replace"},
        {"facts", "r < b\n", "r < b - 1\n", "4: 'r < b - 1' may not replace the built-in 'r < b'"},
        {"facts", "rem\tunsigned", "rem\tany", "3: 'any' may not replace"},
        {"facts", "lt-true\tlt", "lt-true\tle", "2: 'le' may not replace"},
        {"facts", "add\tadd", "ours\tadd", "1: the built-in table has no row 'ours'"},
        {"guard-rules", "_TRAP_GUARD", "_PANIC_GUARD", "2: 'NATIVE_ANALYSIS_PANIC_GUARD' may not replace"},
        {"kinds", "removed\trule", "removed\tnothing", "4: 'nothing' may not replace"},
        {"kinds", "utf8\tremoved", "utf8\thoisted", "1: the built-in table has no row 'bounds utf8 hoisted'"},
        {"schema", "rule|nothing", ".*", "3: '.*' may not replace"},
        {"schema", "kinds\tpass", "kinds\tkind\t[a-z0-9]+\nkinds\tpass",
         "1: the built-in table has another row"},
    };
    static const Edit removals[] = {{"guard-rules", "\ntrap", "\n#", "'trap' is missing"},
                                    {"conflicts", "\nhoisted", "\n#", "'hoisted absent' is missing"},
                                    {"kinds", "\nbounds", "\n#", "'bounds bounds removed' is missing"}};
    Sandbox box = open_with_program();
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const uint32_t line = write_edited(&box, &edits[i]);
        EXPECT_CONTAINS(
            EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--rules", "team/"), 1).err,
            arena_printf(box.arena, "team/%s.tsv:%u: column %s", edits[i].table, line, edits[i].wanted));
    }
    for (size_t i = 0; i < COUNT_OF(removals); i++) {
        write_edited(&box, &removals[i]);
        EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "rules", "--rules", "team"), 1).err, removals[i].wanted);
    }
    EXPECT_TEXT(sandbox_list(&box, "."), "a.nova team");
    sandbox_close(&box);
}

typedef enum { EVERY_GUARD, EVERY_CONFLICT, ROWS_REVERSED, NO_FACTS, EXTREME_COUNT } Extreme;

static void write_extreme(Sandbox *box, const RuleFile *file, Extreme extreme)
{
    enum { RULE_GUARDS = 4, RULE_WIDTH = 6 };
    const Rows rows = table_split(box->arena, file);
    const bool is_of_pass = rows.items->cells.count == RULE_WIDTH;
    Text text = {.arena = box->arena};
    table_write_row(&text, rows.items);
    for (uint32_t i = 1; i < rows.count && (extreme != NO_FACTS || strcmp(file->name, "facts") != 0); i++) {
        const Row *row = &rows.items[is_of_pass && extreme == ROWS_REVERSED ? rows.count - i : i];
        if (is_of_pass && extreme == EVERY_GUARD)
            row->cells.items[RULE_GUARDS] =
                "effect volatile trap unknown dynamic unsafe-pointer escape alias";
        table_write_row(&text, row);
    }
    if (extreme == EVERY_CONFLICT && strcmp(file->name, "conflicts") == 0)
        for (Decision first = 0; first < DECISION_COUNT; first++)
            for (Decision second = first; second < DECISION_COUNT; second++)
                text_printf(&text, "%s\t%s\tours\n", decision_texts[first], decision_texts[second]);
    sandbox_write(box, arena_printf(box->arena, "%s.tsv", file->name), text_string(&text));
}

/* The passes must give way to any stricter tables, or the gate would refuse their evidence. */
Test(own_rules, programs_do_the_same_under_the_strictest_tables)
{
    Sandbox box = sandbox_open();
    glob_t programs;
    cr_assert_eq(glob("evidence/fixtures/*.nova", 0, NULL, &programs), 0);
    for (Extreme extreme = 0; extreme < EXTREME_COUNT; extreme++) {
        const RuleFiles files = rules_built_in_files(box.arena);
        LIST_EACH (file, &files)
            write_extreme(&box, file, extreme);
        for (char **path = programs.gl_pathv; *path; path++) {
            const Outcome strict =
                NOVA_IN(&box, ".", "run", *path, "--interp=applied", "--rules", box.folder);
            cr_expect_eq(strict.status, 0, "%s, tables %d: %s", *path, extreme, strict.err);
            EXPECT_TEXT(strict.out, NOVA_IN(&box, ".", "run", *path, "--interp", "--no-opt").out);
        }
    }
    globfree(&programs);
    sandbox_close(&box);
}

static const char *as_a_spreadsheet_saves(Arena *arena, const char *text, const char *line_end)
{
    Text saved = {.arena = arena};
    text_printf(&saved, "\xEF\xBB\xBF\"# ours, \"\"reviewed\"\"\"\t\t%s", line_end);
    const Strings lines = split(arena, text, '\n');
    LIST_EACH (line, &lines) {
        const Strings cells = split(arena, *line, '\t');
        LIST_EACH (cell, &cells)
            text_printf(&saved, strpbrk(*cell, ", ") ? "\"%s\"\t" : "%s \t", *cell);
        text_printf(&saved, "\"\"\t%s\t\t%s", line_end, line_end);
    }
    return text_string(&saved);
}

Test(own_rules, how_a_table_is_saved_changes_no_byte_of_the_evidence)
{
    Sandbox box = open_with_program();
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit", "mir", "--evidence", "built-in.tsv"), 0);
    const char *built_in = sandbox_read(&box, "built-in.tsv");
    const char *printed = EXPECT_STATUS(NOVA(&box, "rules"), 0).out;
    EXPECT_CONTAINS(printed, "# facts.tsv\nid\top\ttypes\tstatement\nadd\tadd\tany\tr = a + b\n");
    EXPECT_STATUS(NOVA(&box, "rules", "--export", "team/"), 0);
    EXPECT_TEXT(evidence_under(&box, "team"), built_in);

    static const char *const line_ends[] = {"\r\n", "\r"};
    for (size_t i = 0; i < COUNT_OF(line_ends); i++) {
        const RuleFiles files = rules_built_in_files(box.arena);
        LIST_EACH (file, &files)
            sandbox_write(&box, arena_printf(box.arena, "team/%s.tsv", file->name),
                          as_a_spreadsheet_saves(box.arena, file->text, line_ends[i]));
        EXPECT_TEXT(evidence_under(&box, "team"), built_in);
        EXPECT_TEXT(NOVA(&box, "rules", "--rules", "team").out, printed);
    }
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "rules", "--export", "team"), 2).err, "holds other rules");
    sandbox_close(&box);
}

Test(own_rules, a_table_that_cannot_be_read_is_never_passed_over)
{
    static const struct {
        const char *name, *bytes;
        size_t size;
        const char *error;
    } files[] = {
        {"facts.tsv", "\xFF\xFEi\0d\0", 6, "UTF-16"},
        {"facts.tsv", "id,op,types,statement", 21, "with tabs between them"},
        {"facts.tsv", "op\tid", 5, "column 1: the headings must be exactly 'id op types statement'"},
        {"facts.tsv", "", 0, "the headings are missing"},
        {"facts.txt", "id", 2, "save it as tab-separated text in 'team/facts.tsv'"},
        {"fact.tsv", "id", 2, "is no rule table"},
    };
    Sandbox box = sandbox_open();
    EXPECT_STATUS(NOVA(&box, "rules", "--rules", "team"), 2);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        scratch_remove(sandbox_path(&box, "team"));
        sandbox_write_bytes(&box, arena_printf(box.arena, "team/%s", files[i].name), files[i].bytes,
                            files[i].size);
        EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "rules", "--rules", "team"), 1).err, files[i].error);
    }
    sandbox_close(&box);
}
