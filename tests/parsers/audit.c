/* Evidence, as `nova audit` reads it with no source at hand: summed up, compared and reported. */
#include "evidence/audit/diff.h"
#include "evidence/audit/html.h"
#include "evidence/audit/summary.h"
#include "tests/parsers/target.h"

const void *target_prepare(Arena *arena)
{
    return sample_evidence(arena);
}

static void write_reports(Arena *arena, const Evidence *evidence)
{
    Replay replay = {.verdict = "No source was found."};
    LIST_EACH (source, &evidence->sources)
        LIST_PUSH(arena, &replay.sources, (FoundSource){source, SOURCE_MISSING, NULL});
    const AuditReport report = report_create(arena, evidence, replay, "input.tsv");
    Text text = {.arena = arena};
    report_write_json(&text, &report);
    report_write_sarif(&text, &report);
    report_write_markdown(&text, &report);
    page_write(&text, page_create(arena, evidence), &report);
}

void target_read(Arena *arena, const void *baseline, Text input, FILE *out)
{
    const char *error = NULL;
    const Evidence *evidence = evidence_parse(arena, "input.tsv", input.bytes, input.size, &error);
    if (!evidence) {
        fputs(error, out);
        return;
    }
    summary_print(evidence, out);
    write_reports(arena, evidence);
    const Diff diff = diff_create(arena, baseline, evidence_with_implied(arena, evidence));
    for (DiffFormat format = DIFF_TEXT; format <= DIFF_JSON; format++)
        diff_print(&diff, format, out);
}
