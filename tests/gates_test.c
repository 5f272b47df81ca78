/* The release gates notice damage. Each test runs them in a copy of what they read, which is first brought up
 * to date, so that stale decisions fail `make analysis-check` and not these tests. */
#include "cli/files.h"
#include "rules/table.h"
#include "tests/support.h"

#define DECISIONS "evidence/native-analysis-decisions.tsv"

static Outcome run_gate(Sandbox *box, const char *name)
{
    return RUN(box,
               arena_printf(box->arena, "%s/analysis-gate", path_folder(box->arena, nova_path(box->arena))),
               name);
}

static Sandbox copy_tree(void)
{
    Sandbox box = sandbox_open();
    EXPECT_STATUS(RUN_IN(&box, ".", "cp", "-r", "--parents", "rules", "evidence", "compat", "docs",
                         "tests/gates", "perf/native-analysis-benchmarks.tsv", box.folder),
                  0);
    EXPECT_STATUS(run_gate(&box, "update"), 0);
    EXPECT_STATUS(run_gate(&box, "bounds"), 0);
    return box;
}

static const char *without_line(Arena *arena, const char *text, uint32_t number)
{
    Text rest = {.arena = arena};
    const Strings lines = split(arena, text, '\n');
    for (uint32_t i = 0; i < lines.count; i++)
        if (i + 1 != number)
            text_printf(&rest, "%s\n", lines.items[i]);
    return text_string(&rest);
}

/* The fixtures name each rule of a pass, so an update cannot hide its loss. */
Test(gates, deleting_any_row_of_any_table_fails)
{
    Sandbox box = copy_tree();
    const char *decisions = sandbox_read(&box, DECISIONS);
    const RuleFiles files = rules_built_in_files(box.arena);
    LIST_EACH (file, &files) {
        const char *path = arena_printf(box.arena, "rules/%s.tsv", file->name);
        const Rows rows = table_split(box.arena, file);
        const bool is_of_pass =
            path_ends_with(file->name, "-rules") && strcmp(file->name, "guard-rules") != 0;
        for (const Row *row = rows.items + 1; row < rows.items + rows.count; row++) {
            sandbox_write(&box, path, without_line(box.arena, file->text, row->line));
            const Outcome outcome = run_gate(&box, "bounds");
            cr_expect_eq(outcome.status, 1, "%s:%u: %s", path, row->line, outcome.err);
            cr_expect_null(strstr(outcome.err, "own evidence"), "%s:%u: %s", path, row->line, outcome.err);
            if (is_of_pass)
                EXPECT_CONTAINS(outcome.err, arena_printf(box.arena, "no rule '%s'", row->cells.items[0]));
        }
        sandbox_write(&box, path, file->text);
    }
    EXPECT_TEXT(sandbox_read(&box, DECISIONS), decisions);
    EXPECT_STATUS(run_gate(&box, "bounds"), 0);
    sandbox_close(&box);
}

static void expect_difference(Sandbox *box, const char *bytes, size_t size)
{
    sandbox_write_bytes(box, DECISIONS, bytes, size);
    const Outcome outcome = EXPECT_STATUS(run_gate(box, "bounds"), 1);
    EXPECT_CONTAINS(outcome.err, "make update-decisions");
    EXPECT_CONTAINS(outcome.out, "+++ now");
}

/* A run for every byte would take minutes, so this takes the ends, and bytes spread over all the rest. */
Test(gates, changing_a_byte_of_the_decisions_fails)
{
    enum { SAMPLES = 60 };
    Sandbox box = copy_tree();
    char *bytes = arena_printf(box.arena, "%s", sandbox_read(&box, DECISIONS));
    const size_t size = strlen(bytes);
    for (size_t i = 0; i <= SAMPLES; i++) {
        char *byte = &bytes[(size - 1) * i / SAMPLES];
        *byte ^= 1;
        expect_difference(&box, bytes, size);
        *byte ^= 1;
    }
    expect_difference(&box, bytes, size - 1);
    expect_difference(&box, bytes, size + 1);
    sandbox_close(&box);
}

Test(gates, each_step_notices_its_own_fault)
{
    static const struct {
        const char *gate, *path, *old, *new, *error;
    } faults[] = {
        {"bounds", "rules/bounds-rules.tsv", "index-in-bounds", "Index", "column 1: the id 'Index'"},
        {"bounds", "evidence/fixtures/bounds.nova", "below < 4", "below < 5", "wanted rule index-in-bounds"},
        {"bounds", "evidence/fixtures/bounds.nova", "upto <= 4", "upto <= 3", "not rule index-in-bounds"},
        {"alias", "evidence/fixtures/valid-native-analysis.json",
         "\"may-alias\", \"reason\": \"NATIVE_ANALYSIS_DYN", "\"may-alias\", \"reason\": \"DYN",
         "has the code NATIVE_ANALYSIS_DYNAMIC_GUARD"},
        {"bounds", "rules/verification-cases.tsv", "_PROOF", "_LEMMA", "wanted NATIVE_ANALYSIS_LEMMA"},
        {"bounds", "rules/verification-cases.tsv", "_PROOF", "_STALE", "the refusal 'NATIVE_ANALYSIS_STALE'"},
        {"bounds", "rules/verification-cases.tsv", "\non-boundaries", "\n#", "on-boundaries has no forgery"},
        {"bounds", "perf/native-analysis-benchmarks.tsv", "checks-left\t", "checks-left\t1", "other bytes"},
        {"bounds", "perf/native-analysis-benchmarks.tsv", "checks-left", "allocations", "gains nothing"},
        {"bounds", "compat/native-analysis-contract.tsv", "--no-bce", "--no-b",
         "no longer has the flag --no-b"},
        {"bounds", "compat/native-analysis-contract.tsv", "_PROOF", "_PROOFS", "does not know"},
        {"bounds", "compat/native-analysis-contract.tsv", "1 site", "2 site",
         "column 1 site, which the contract"},
        {"bounds", "docs/passes/bounds.md", "`lengths-equal`", "`lengths-alike`",
         "`lengths-alike` is no rule"},
        {"bounds", "docs/passes/bounds.md", "`lengths-equal`", "it", "lengths-equal has no place"},
        {"trusted", "docs/trusted.md", "`rules/*` | ", "`rules/*` | 1", "lines, not 1"},
        {"trusted", "docs/trusted.md", "`rules/*`", "`rules/t*`", "whether rules/load.c is trusted"},
    };
    Sandbox box = copy_tree();
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *text = sandbox_read(&box, faults[i].path);
        const char *at = strstr(text, faults[i].old);
        cr_assert_not_null(at, "%s has no '%s'", faults[i].path, faults[i].old);
        sandbox_write(&box, faults[i].path,
                      arena_printf(box.arena, "%.*s%s%s", (int)(at - text), text, faults[i].new,
                                   at + strlen(faults[i].old)));
        EXPECT_CONTAINS(EXPECT_STATUS(run_gate(&box, faults[i].gate), 1).err, faults[i].error);
        sandbox_write(&box, faults[i].path, text);
    }
    sandbox_close(&box);
}
