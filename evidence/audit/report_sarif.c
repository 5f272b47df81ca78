/* The SARIF 2.1.0 report, for code scanning. It lists only what the program's author can act on. */
#include "evidence/audit/json_text.h"
#include "evidence/audit/report.h"

#include <ctype.h>
#include <string.h>

enum { MAX_RESULTS = 25000 }; /* GitHub refuses a run with more */

#define SOURCE_ROOT "%SRCROOT%"

typedef enum { FINDING_CHECK_IN_LOOP, FINDING_HEAP_IN_LOOP, FINDING_BOUNDS_CHECK, FINDING_NONE } Finding;

/* The most urgent first. */
static const struct {
    const char *id, *level, *title, *help;
} findings[FINDING_NONE] = {
    [FINDING_CHECK_IN_LOOP] =
        {"check-in-loop", "warning", "A check runs on every trip of a loop",
         "The compiler could not prove that the check never fails. The message gives the "
         "missing fact. An assert before the loop, or a narrower type, often supplies it."},
    [FINDING_HEAP_IN_LOOP] =
        {"allocation-in-loop", "note", "A loop allocates on the heap",
         "The message tells how the value escapes. Allocate it before the loop, or from an "
         "arena, or keep it from escaping."},
    [FINDING_BOUNDS_CHECK] = {"bounds-check-kept", "note", "An access may be out of bounds",
                              "The compiler could not prove the access safe, so it is checked and can panic. "
                              "Test or assert the missing fact where it is known."},
};

/* Nothing can be done about the library's code, or about a pass that was switched off on purpose. */
static Finding finding_of(const StoredRecord *record)
{
    if (record->strength || record->is_library || !record->line || !record->column ||
        strcmp(record->cells[COLUMN_WITNESS], "(off)") == 0)
        return FINDING_NONE;
    if (!record->loop_depth)
        return strcmp(record->cells[COLUMN_PASS], pass_infos[PASS_BOUNDS].text) == 0 ? FINDING_BOUNDS_CHECK
                                                                                     : FINDING_NONE;
    if (record->is_check)
        return FINDING_CHECK_IN_LOOP;
    return site_kind_named(record->cells[COLUMN_KIND]) == SITE_ALLOCATION ? FINDING_HEAP_IN_LOOP
                                                                          : FINDING_NONE;
}

/* Braces would be placeholders, and `[a](b)` a link. */
static json_t *message_of(Arena *arena, const char *text)
{
    Text escaped = {.arena = arena};
    const bool looks_linked = strstr(text, "](");
    for (; *text; text++) {
        if (*text == '{' || *text == '}')
            text_append(&escaped, text, 1);
        if (looks_linked && strchr("[]\\", *text))
            text_add(&escaped, "\\");
        text_append(&escaped, text, 1);
    }
    return json_pack("{so}", "text", json_of_text(arena, text_string(&escaped)));
}

static json_t *artifact_location(Arena *arena, const char *name)
{
    while (name[0] == '/' || strncmp(name, "./", 2) == 0)
        name++;
    Text uri = {.arena = arena};
    for (; *name; name++)
        text_printf(&uri, isalnum((unsigned char)*name) || strchr("/-._~", *name) ? "%c" : "%%%02X",
                    (unsigned char)*name);
    return json_pack("{ss ss}", "uri", text_string(&uri), "uriBaseId", SOURCE_ROOT);
}

static json_t *location_of(Arena *arena, const AuditReport *report, const StoredRecord *record)
{
    json_t *region = json_pack("{si si}", "startLine", (int)record->line, "startColumn", (int)record->column);
    const Position end = report_end(report, record);
    if (end.line)
        json_object_update_new(region,
                               json_pack("{si si}", "endLine", (int)end.line, "endColumn", (int)end.column));
    return json_pack("{s{so so} s[{so ss}]}", "physicalLocation", "artifactLocation",
                     artifact_location(arena, record->cells[COLUMN_FILE]), "region", region,
                     "logicalLocations", "fullyQualifiedName", json_of_text(arena, record->origin), "kind",
                     "function");
}

/* GitHub tracks an alert by `primaryLocationLineHash` alone. */
static json_t *result_of(Arena *arena, const AuditReport *report, const SourceSite *site, Finding finding)
{
    const StoredRecord *record = site->answer;
    const char *message =
        record->is_check
            ? arena_printf(arena, "The %s check is kept: %s", record->cells[COLUMN_KIND],
                           record->cells[COLUMN_REASON])
            : arena_printf(arena, "The value stays on the heap: %s", record->cells[COLUMN_REASON]);
    /* clang-format off */
    return json_pack("{ss si ss so s[o] s{so so} s{si}}",
        "ruleId", findings[finding].id,
        "ruleIndex", (int)finding,
        "level", findings[finding].level,
        "message", message_of(arena, message),
        "locations", location_of(arena, report, record),
        "partialFingerprints", "primaryLocationLineHash", json_of_text(arena, site->id),
                               "novaSite/v1", json_of_text(arena, site->id),
        "properties", "loopDepth", (int)record->loop_depth);
    /* clang-format on */
}

static json_t *tool_of(Arena *arena, const Evidence *evidence)
{
    json_t *rules = json_array();
    for (Finding finding = 0; finding < FINDING_NONE; finding++)
        json_array_append_new(rules,
                              json_pack("{ss s{ss} s{ss} s{ss} s{ss} s{s[s]}}", "id", findings[finding].id,
                                        "shortDescription", "text", findings[finding].title,
                                        "fullDescription", "text", findings[finding].help, "help", "text",
                                        findings[finding].help, "defaultConfiguration", "level",
                                        findings[finding].level, "properties", "tags", "performance"));
    return json_pack("{s{ss so so}}", "driver", "name", "nova", "version",
                     json_of_text(arena, evidence->compiler), "rules", rules);
}

static json_t *notification(Arena *arena, const char *level, const char *text)
{
    return json_pack("{ss so}", "level", level, "message", message_of(arena, text));
}

static json_t *invocation_of(Arena *arena, const Replay *replay, uint32_t left_out)
{
    const char *level = replay->plan ? "note" : replay->was_refused ? "error" : "warning";
    const char *verdict = arena_printf(arena, "%s. %s", replay_standing(replay), replay->verdict);
    json_t *notifications = json_pack("[o]", notification(arena, level, verdict));
    if (left_out)
        json_array_append_new(
            notifications,
            notification(arena, "warning",
                         arena_printf(arena, "The %u least urgent results are left out.", left_out)));
    return json_pack("{sb so}", "executionSuccessful", !replay->was_refused, "toolExecutionNotifications",
                     notifications);
}

void report_write_sarif(Text *out, const AuditReport *report)
{
    Arena *arena = arena_create();
    json_t *results = json_array();
    uint32_t left_out = 0;
    for (Finding finding = 0; finding < FINDING_NONE; finding++)
        LIST_EACH (site, &report->sites) {
            if (finding_of(site->answer) != finding)
                continue;
            if (json_array_size(results) < MAX_RESULTS)
                json_array_append_new(results, result_of(arena, report, site, finding));
            else
                left_out++;
        }
    /* clang-format off */
    json_t *log = json_pack("{ss ss s[{so s[o] ss s{sb} so}]}",
        "$schema", "https://json.schemastore.org/sarif-2.1.0.json",
        "version", "2.1.0",
        "runs", "tool", tool_of(arena, report->evidence),
                "invocations", invocation_of(arena, &report->replay, left_out),
                "columnKind", "utf16CodeUnits",
                "properties", "verified", report->replay.plan != NULL,
                "results", results);
    /* clang-format on */
    json_append(out, log, JSON_INDENT(1));
    text_add(out, "\n");
    arena_destroy(arena);
}
