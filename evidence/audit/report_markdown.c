/* The Markdown report, for a pull request's comment. Its lists and their items are cut, so that it stays
 * below GitHub's 65,536 characters. All that comes from evidence stands in code spans, where nothing is
 * markup, a link or a mention. */
#include "base/diagnostics.h"
#include "evidence/audit/report.h"

#include <string.h>

enum { MAX_ITEMS = 20, MAX_SHARES = 60, MAX_WORD_BYTES = 24, MAX_NAME_BYTES = 100, MAX_REASON_BYTES = 300 };

/* A run of backticks inside needs a longer one around it. */
static void write_code(Text *out, const char *text, size_t limit)
{
    const size_t size = strnlen(text, limit);
    const char *shown = printable_text(out->arena, text, size);
    size_t fence = 1;
    for (const char *tick = strchr(shown, '`'); tick; tick = strchr(tick + strspn(tick, "`"), '`'))
        fence = strspn(tick, "`") < fence ? fence : strspn(tick, "`") + 1;
    char *ticks = memset(arena_allocate(out->arena, fence + 1, 1), '`', fence);
    const char *pad = fence > 1 || !size ? " " : "";
    text_printf(out, "%s%s%s%s%s%s", ticks, pad, shown, text[size] ? "…" : "", pad, ticks);
}

static void write_place(Text *out, const char *file, uint32_t line, uint32_t column)
{
    write_code(out, arena_printf(out->arena, "%.*s:%u:%u", MAX_NAME_BYTES, file, line, column),
               MAX_REASON_BYTES);
}

/* A bar would end a table's cell even in code, and no kind or decision has one. */
static void write_word(Text *out, const char *word)
{
    write_code(out, arena_string(out->arena, word, strcspn(word, "|")), MAX_WORD_BYTES);
}

static void write_table(Text *out, const AuditReport *report)
{
    text_add(out, "\n| Kind | Sites by decision |\n| --- | ---");
    const char *kind = NULL;
    for (uint32_t i = 0; i < report->shares.count && i < MAX_SHARES; i++) {
        const Share *share = &report->shares.items[i];
        if (!share->sites || share->example->is_lemma)
            continue;
        const bool starts_row = !kind || strcmp(kind, share->example->cells[COLUMN_KIND]) != 0;
        kind = share->example->cells[COLUMN_KIND];
        if (starts_row) {
            text_add(out, " |\n| ");
            write_word(out, kind);
        }
        text_printf(out, "%s%u ", starts_row ? " | " : ", ", share->sites);
        write_word(out, share->example->cells[COLUMN_DECISION]);
    }
    text_add(out, " |\n");
}

static void close_list(Text *out, uint32_t count)
{
    if (count > MAX_ITEMS)
        text_printf(out, "- and %u more\n", count - MAX_ITEMS);
    text_add(out, "\n</details>\n");
}

static void write_kept_checks(Text *out, const AuditReport *report)
{
    if (!report->totals.kept)
        return;
    text_printf(out, "\n<details%s><summary>Checks that are kept, those in loops first (%u)</summary>\n\n",
                report->totals.kept_in_loops ? " open" : "", report->totals.kept);
    uint32_t count = 0;
    LIST_EACH (site, &report->sites) {
        const StoredRecord *record = site->answer;
        if (!is_kept_check(record) || count++ >= MAX_ITEMS)
            continue;
        text_add(out, "- ");
        write_place(out, record->cells[COLUMN_FILE], record->line, record->column);
        text_add(out, " ");
        write_word(out, record->cells[COLUMN_KIND]);
        text_add(out, " in ");
        write_code(out, record->origin, MAX_NAME_BYTES);
        if (record->loop_depth)
            text_printf(out, ", at loop depth %u", record->loop_depth);
        text_add(out, ": ");
        write_code(out, record->cells[COLUMN_REASON], MAX_REASON_BYTES);
        text_add(out, "\n");
    }
    close_list(out, count);
}

static void write_assumptions(Text *out, const Evidence *evidence)
{
    if (!evidence->assumptions.count) {
        text_add(out, "\nThe program has no unsafe block and no foreign function.\n");
        return;
    }
    text_printf(out, "\n<details><summary>What is assumed (%u)</summary>\n\n", evidence->assumptions.count);
    for (uint32_t i = 0; i < evidence->assumptions.count && i < MAX_ITEMS; i++) {
        const Assumption *assumption = &evidence->assumptions.items[i];
        text_add(out, "- ");
        write_place(out, assumption->file, assumption->line, assumption->column);
        text_add(out, " ");
        write_word(out, assumption->kind);
        text_add(out, ": ");
        write_code(out, assumption->what, MAX_NAME_BYTES);
        text_add(out, "\n");
    }
    close_list(out, evidence->assumptions.count);
}

void report_write_markdown(Text *out, const AuditReport *report)
{
    const Replay *replay = &report->replay;
    const CheckTotals *totals = &report->totals;
    text_add(out, "### nova audit of ");
    write_code(out, report->title, MAX_NAME_BYTES);
    text_printf(out, "\n\n**%s.** ", replay_standing(replay));
    if (replay->plan)
        text_add(out, replay->verdict);
    else
        write_code(out, replay->verdict, MAX_REASON_BYTES);
    text_printf(out,
                "\n\n**%u of %u checks are removed**, %u hoisted or batched, and %u kept (%u in loops).\n",
                totals->removed, totals->checks, totals->checks - totals->removed - totals->kept,
                totals->kept, totals->kept_in_loops);
    if (report->sites.count)
        write_table(out, report);
    write_kept_checks(out, report);
    write_assumptions(out, report->evidence);
}
