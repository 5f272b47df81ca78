/* Compares the `proves`, `keeps` and `decides` marks of the cases with the evidence that they get. */
#include "cli/files.h"
#include "tests/case.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>

#define LEDGER "tests/cases/unproved.txt"

enum { COLUMN_FILE = 1, COLUMN_LINE = 2, COLUMN_PASS = 5, COLUMN_KIND = 6, COLUMN_DECISION = 7 };
enum { LEAST_PERCENT_PROVED = 60 };

typedef LIST(Strings) Records;

static Records records_of(Sandbox *box, const Case *test)
{
    Arena *arena = box->arena;
    Records records = {0};
    Outcome outcome =
        case_compile(arena, test, WORDS("build", "--emit=mir", "--evidence", sandbox_path(box, "e.tsv")));
    cr_expect(outcome.status == 0, "%s: %.2000s", test->path, outcome.err);
    Strings lines = split(arena, outcome.status == 0 ? sandbox_read(box, "e.tsv") : "", '\n');
    LIST_EACH (line, &lines) {
        Strings cells = split(arena, *line, '\t');
        if (**line != '#' && cells.count > COLUMN_DECISION && strcmp(cells.items[COLUMN_KIND], "lemma") != 0)
            LIST_PUSH(arena, &records, cells);
    }
    return records;
}

/* Counts the records on the mark's line. A null pass or decision matches any. */
static uint32_t count_records(const Records *records, const Mark *mark, const char *pass,
                              const char *decision)
{
    uint32_t count = 0;
    LIST_EACH (record, records) {
        const char *const *cells = record->items;
        count += strcmp(cells[COLUMN_FILE], mark->file) == 0 &&
                 strtoul(cells[COLUMN_LINE], NULL, 10) == mark->line &&
                 (!pass || strcmp(cells[COLUMN_PASS], pass) == 0) &&
                 (!decision || strcmp(cells[COLUMN_DECISION], decision) == 0);
    }
    return count;
}

static bool is_proved(const Records *records, const Mark *mark)
{
    uint32_t checks = count_records(records, mark, mark->word, NULL);
    return checks > 0 && count_records(records, mark, mark->word, "removed") == checks;
}

Test(cases, keep_and_decide_as_marked)
{
    Sandbox box = sandbox_open();
    Strings paths = case_paths(box.arena);
    LIST_EACH (path, &paths) {
        Case test = case_load(box.arena, *path);
        if (!case_mark(&test, MARK_KEEPS) && !case_mark(&test, MARK_DECIDES))
            continue;
        Records records = records_of(&box, &test);
        LIST_EACH (mark, &test.marks) {
            if (mark->kind == MARK_KEEPS)
                cr_expect(count_records(&records, mark, mark->word, "kept"), "%s:%u: no %s check is kept",
                          mark->file, mark->line, mark->word);
            if (mark->kind == MARK_DECIDES)
                cr_expect(count_records(&records, mark, NULL, mark->word), "%s:%u: no record decides %s",
                          mark->file, mark->line, mark->word);
        }
    }
    sandbox_close(&box);
}

typedef struct {
    Text unproved;         /* in the form of the ledger */
    uint32_t marked, held; /* lines; one holds if it does for every pass that it names */
} Tally;

static Tally tally_proofs(Sandbox *box, const char *folder)
{
    Tally tally = {.unproved = {.arena = box->arena}};
    Strings paths = case_paths(box->arena);
    LIST_EACH (path, &paths) {
        Case test = case_load(box->arena, *path);
        if (!strstr(*path, folder) || !case_mark(&test, MARK_PROVES))
            continue;
        Records records = records_of(box, &test);
        const Mark *last = NULL;
        bool line_holds = false;
        LIST_EACH (mark, &test.marks) {
            if (mark->kind != MARK_PROVES)
                continue;
            if (!last || last->line != mark->line || last->file != mark->file) {
                tally.marked++;
                tally.held++;
                line_holds = true;
            }
            last = mark;
            if (is_proved(&records, mark))
                continue;
            text_printf(&tally.unproved, "%s:%u %s\n", mark->file, mark->line, mark->word);
            tally.held -= line_holds;
            line_holds = false;
        }
    }
    return tally;
}

/* Each line of `lines` that concerns a chosen case must be in `others`. */
static void expect_subset(Arena *arena, const char *lines, const char *others, const char *complaint)
{
    const char *only = getenv("NOVA_ONLY");
    Strings each = split(arena, lines, '\n');
    LIST_EACH (line, &each)
        if (!only || strstr(*line, only))
            cr_expect(strstr(others, arena_printf(arena, "%s\n", *line)), "%s: %s", *line, complaint);
}

Test(proofs, hold_but_for_the_listed_marks)
{
    Sandbox box = sandbox_open();
    Tally tally = tally_proofs(&box, "");
    const char *unproved = text_string(&tally.unproved);
    const char *only = getenv("NOVA_ONLY");
    if (getenv("UPDATE_UNPROVED") && !(only && only[0]))
        cr_assert(file_fill(open(LEDGER, O_WRONLY | O_TRUNC), unproved, tally.unproved.size));
    Text ledger = read_text(box.arena, LEDGER);
    expect_subset(box.arena, unproved, text_string(&ledger), "not proved, and not listed in " LEDGER);
    expect_subset(box.arena, text_string(&ledger), unproved, "no longer unproved; take it out of " LEDGER);
    sandbox_close(&box);
}

Test(proofs, mostly_hold)
{
    Sandbox box = sandbox_open();
    Tally tally = tally_proofs(&box, "tests/cases/proofs/");
    cr_assert(tally.marked > 0);
    fprintf(stderr, "%u of %u marked lines are proved\n", tally.held, tally.marked);
    cr_expect(100 * tally.held >= LEAST_PERCENT_PROVED * tally.marked, "fewer than %d%% hold",
              LEAST_PERCENT_PROVED);
    sandbox_close(&box);
}
