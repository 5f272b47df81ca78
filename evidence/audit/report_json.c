/* The JSON report: what is known of the build, and then every record on a line of its own. The records are
 * written one by one, since a tree of them all would take many times the memory of the text. */
#include "evidence/audit/json_text.h"
#include "evidence/audit/report.h"

#include <string.h>

enum { REPORT_FORMAT = 1 };

static json_t *sources_of(Arena *arena, const Replay *replay)
{
    json_t *sources = json_array();
    LIST_EACH (source, &replay->sources)
        json_array_append_new(sources,
                              json_pack("{so so ss}", "name", json_of_text(arena, source->stored->name),
                                        "sha256", json_of_text(arena, source->stored->digest), "state",
                                        source_state_texts[source->state]));
    return sources;
}

static json_t *assumptions_of(Arena *arena, const Evidence *evidence)
{
    json_t *assumptions = json_array();
    LIST_EACH (one, &evidence->assumptions)
        json_array_append_new(assumptions,
                              json_pack("{so so si si so}", "kind", json_of_text(arena, one->kind), "file",
                                        json_of_text(arena, one->file), "line", (int)one->line, "column",
                                        (int)one->column, "what", json_of_text(arena, one->what)));
    return assumptions;
}

static json_t *counts_of(Arena *arena, const AuditReport *report)
{
    json_t *counts = json_array();
    LIST_EACH (share, &report->shares) {
        json_t *count = json_object();
        for (Column column = COLUMN_PASS; column <= COLUMN_DECISION; column++)
            json_object_set_new(count, column_names[column],
                                json_of_text(arena, share->example->cells[column]));
        json_object_set_new(count, "sites", json_integer(share->sites));
        json_array_append_new(counts, count);
    }
    return counts;
}

static json_t *heading_of(Arena *arena, const AuditReport *report)
{
    const Evidence *evidence = report->evidence;
    const CheckTotals *totals = &report->totals;
    json_t *trusted = json_array();
    for (const char *const *part = trusted_parts; *part; part++)
        json_array_append_new(trusted, json_string(*part));
    /* clang-format off */
    return json_pack("{si so sb so so so so so so so so s{si si si si} so}",
        "format", REPORT_FORMAT,
        "evidence", json_of_text(arena, report->title),
        "verified", report->replay.plan != NULL,
        "verdict", json_of_text(arena, report->replay.verdict),
        "compiler", json_of_text(arena, evidence->compiler),
        "options", json_of_text(arena, evidence->options),
        "rules_sha256", json_of_text(arena, evidence->rules_digest),
        "mir_sha256", json_of_text(arena, evidence->mir_digest),
        "sources", sources_of(arena, &report->replay),
        "assumptions", assumptions_of(arena, evidence),
        "trusted", trusted,
        "checks", "all", (int)totals->checks, "removed", (int)totals->removed, "kept", (int)totals->kept,
                  "kept_in_loops", (int)totals->kept_in_loops,
        "counts", counts_of(arena, report));
    /* clang-format on */
}

/* Nearly all text needs no escape, and is then far faster to write without Jansson. */
static void write_string(Text *out, const char *text)
{
    const char *end = text;
    while (*end >= ' ' && *end <= '~' && *end != '"' && *end != '\\')
        end++;
    if (*end)
        json_append(out, json_of_text(out->arena, text), 0);
    else
        text_printf(out, "\"%s\"", text);
}

static void write_record(Text *out, const AuditReport *report, const StoredRecord *record)
{
    for (Column column = 0; column < COLUMN_COUNT; column++) {
        text_add(out, column ? ",\"" : "{\"");
        text_add(out, column_names[column]);
        text_add(out, "\":");
        if (column == COLUMN_LINE || column == COLUMN_COLUMN)
            text_add(out, wide_text(column == COLUMN_LINE ? record->line : record->column).digits);
        else
            write_string(out, record->cells[column]);
    }
    const Inst *inst = report->insts[report_index(report, record)];
    if (inst) {
        text_add(out, ",\"expression\":");
        write_string(out, inst->site->expression);
    }
    const Position end = report_end(report, record);
    if (end.line)
        text_printf(out, ",\"end_line\":%u,\"end_column\":%u", end.line, end.column);
    text_printf(out, ",\"loop_depth\":%u}", record->loop_depth);
}

void report_write_json(Text *out, const AuditReport *report)
{
    json_append(out, heading_of(out->arena, report), JSON_INDENT(2));
    out->size -= (uint32_t)strlen("\n}"); /* the object goes on */
    text_add(out, ",\n  \"records\": [");
    LIST_EACH (record, &report->evidence->records) {
        text_add(out, report_index(report, record) ? ",\n    " : "\n    ");
        write_record(out, report, record);
    }
    text_add(out, "\n  ]\n}\n");
}
