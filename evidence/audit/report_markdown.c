/* The Markdown report, for a pull request's comment. Its lists and their items are cut, so that it stays
 * below GitHub's 65,536 characters. All that comes from evidence stands in code spans, where nothing is
 * markup, a link or a mention. */
#include "evidence/audit/quote.h"
#include "evidence/audit/report.h"

#include <string.h>

enum { MAX_ITEMS = 20, MAX_SHARES = 60, MAX_WORD_BYTES = 24, MAX_NAME_BYTES = 100, MAX_REASON_BYTES = 300 };

static const char *code(Arena *arena, const char *text, int limit)
{
    const bool is_cut = strnlen(text, (size_t)limit + 1) > (size_t)limit;
    return quote_markdown(arena, arena_printf(arena, "%.*s%s", limit, text, is_cut ? "…" : ""));
}

static const char *place(Arena *arena, const char *file, uint32_t line, uint32_t column)
{
    return quote_markdown(arena, arena_printf(arena, "%.*s:%u:%u", MAX_NAME_BYTES, file, line, column));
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
        if (starts_row)
            text_printf(out, " |\n| %s", code(out->arena, kind, MAX_WORD_BYTES));
        text_printf(out, "%s%u %s", starts_row ? " | " : ", ", share->sites,
                    code(out->arena, share->example->cells[COLUMN_DECISION], MAX_WORD_BYTES));
    }
    text_add(out, " |\n");
}

static void close_list(Text *out, uint32_t count)
{
    if (count > MAX_ITEMS)
        text_printf(out, "\nand %u more\n", count - MAX_ITEMS);
    text_add(out, "\n</details>\n");
}

static void write_kept_checks(Text *out, const AuditReport *report)
{
    if (!report->totals.kept)
        return;
    text_printf(out,
                "\n<details%s><summary>Checks that are kept, those in loops first (%u)</summary>\n\n"
                "| Place | Kind | Function | Loop depth | Reason |\n| --- | --- | --- | --: | --- |\n",
                report->totals.kept_in_loops ? " open" : "", report->totals.kept);
    uint32_t count = 0;
    LIST_EACH (site, &report->sites) {
        const StoredRecord *record = site->answer;
        if (!is_kept_check(record) || count++ >= MAX_ITEMS)
            continue;
        text_printf(out, "| %s | %s | %s | %u | %s |\n",
                    place(out->arena, record->cells[COLUMN_FILE], record->line, record->column),
                    code(out->arena, record->cells[COLUMN_KIND], MAX_WORD_BYTES),
                    code(out->arena, record->origin, MAX_NAME_BYTES), record->loop_depth,
                    code(out->arena, record->cells[COLUMN_REASON], MAX_REASON_BYTES));
    }
    close_list(out, count);
}

static void write_assumptions(Text *out, const Evidence *evidence)
{
    if (!evidence->assumptions.count) {
        text_add(out, "\nThe program has no unsafe block and no foreign function.\n");
        return;
    }
    text_printf(out,
                "\n<details><summary>What is assumed (%u)</summary>\n\n| Place | Kind | What |\n| --- | --- "
                "| --- |\n",
                evidence->assumptions.count);
    for (uint32_t i = 0; i < evidence->assumptions.count && i < MAX_ITEMS; i++) {
        const Assumption *assumption = &evidence->assumptions.items[i];
        text_printf(out, "| %s | %s | %s |\n",
                    place(out->arena, assumption->file, assumption->line, assumption->column),
                    code(out->arena, assumption->kind, MAX_WORD_BYTES),
                    code(out->arena, assumption->what, MAX_NAME_BYTES));
    }
    close_list(out, evidence->assumptions.count);
}

void report_write_markdown(Text *out, const AuditReport *report)
{
    const Replay *replay = &report->replay;
    const CheckTotals *totals = &report->totals;
    text_printf(out, "### nova audit of %s\n\n**%s.** %s", code(out->arena, report->title, MAX_NAME_BYTES),
                replay_standing(replay),
                replay->plan ? replay->verdict : code(out->arena, replay->verdict, MAX_REASON_BYTES));
    text_printf(out,
                "\n\n**%u of %u checks are removed**, %u hoisted or batched, and %u kept (%u in loops).\n",
                totals->removed, totals->checks, totals->checks - totals->removed - totals->kept,
                totals->kept, totals->kept_in_loops);
    if (report->sites.count)
        write_table(out, report);
    write_kept_checks(out, report);
    write_assumptions(out, report->evidence);
}
