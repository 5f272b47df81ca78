/* Orders and counts the sites of a report, and joins verified records to their expressions. */
#include "evidence/audit/report.h"

#include <stdlib.h>
#include <string.h>

const char *const source_state_texts[] = {
    [SOURCE_MISSING] = "missing", [SOURCE_DIFFERS] = "differs", [SOURCE_MATCHES] = "matches"};

Tone record_tone(const StoredRecord *record)
{
    if (record->is_lemma)
        return TONE_LEMMA;
    if (!record->strength)
        return record->is_check ? TONE_KEPT : TONE_PLAIN;
    return record->is_check && strcmp(record->cells[COLUMN_DECISION], decision_texts[DECISION_REMOVED]) != 0
               ? TONE_EASED
               : TONE_WON;
}

enum { DEEPEST_LOOP = 15, URGENCIES = 2 * (DEEPEST_LOOP + 4) };

/* From 0, the most urgent. Nobody can act on the library's sites, so they follow all others. */
static uint32_t urgency(const StoredRecord *record)
{
    const uint32_t depth = record->loop_depth < DEEPEST_LOOP ? record->loop_depth : DEEPEST_LOOP;
    const Tone tone = record_tone(record);
    const uint32_t rank = tone == TONE_KEPT    ? DEEPEST_LOOP - depth
                          : tone == TONE_EASED ? DEEPEST_LOOP + 1
                          : record->is_check   ? DEEPEST_LOOP + 2
                                               : DEEPEST_LOOP + 3;
    return rank + (record->is_library ? URGENCIES / 2 : 0);
}

/* A counting sort, which keeps the source order among equals. */
static SourceSites by_urgency(Arena *arena, SourceSites sites)
{
    uint32_t starts[URGENCIES + 1] = {0};
    LIST_EACH (site, &sites)
        starts[urgency(site->answer) + 1]++;
    for (uint32_t i = 0; i < URGENCIES; i++)
        starts[i + 1] += starts[i];
    SourceSites sorted = {ARENA_ARRAY(arena, SourceSite, sites.count), sites.count, sites.count};
    LIST_EACH (site, &sites)
        sorted.items[starts[urgency(site->answer)]++] = *site;
    return sorted;
}

static int compare_shares(const void *left, const void *right)
{
    const StoredRecord *a = ((const Share *)left)->example;
    const StoredRecord *b = ((const Share *)right)->example;
    int order = a->is_lemma - b->is_lemma;
    order = order ? order
                  : (int)site_kind_named(a->cells[COLUMN_KIND]) - (int)site_kind_named(b->cells[COLUMN_KIND]);
    order = order ? order : strcmp(a->cells[COLUMN_KIND], b->cells[COLUMN_KIND]);
    order = order ? order : (int)b->strength - (int)a->strength;
    return order ? order : strcmp(a->cells[COLUMN_DECISION], b->cells[COLUMN_DECISION]);
}

static void count_shares(Arena *arena, AuditReport *report)
{
    const Evidence *evidence = report->evidence;
    bool *is_answer = ARENA_ARRAY(arena, bool, evidence->records.count);
    LIST_EACH (site, &report->sites)
        is_answer[report_index(report, site->answer)] = true;

    uint32_t *tallies = ARENA_ARRAY(arena, uint32_t, evidence->records.count);
    Map places = {.arena = arena};
    Text key = {.arena = arena};
    LIST_EACH (record, &evidence->records) {
        key.size = 0;
        text_append(&key, record->cells[COLUMN_KIND], strlen(record->cells[COLUMN_KIND]) + 1);
        text_add(&key, record->cells[COLUMN_DECISION]);
        const uint32_t *place = map_get(&places, key.bytes, key.size);
        if (!place) {
            place = ARENA_COPY(arena, uint32_t, &report->shares.count, 1);
            map_put(&places, key.bytes, key.size, place);
            LIST_PUSH(arena, &report->shares, (Share){.example = record});
        }
        report->share_of[report_index(report, record)] = *place;
        tallies[*place] += record->is_lemma || is_answer[report_index(report, record)];
    }
    LIST_EACH (share, &report->shares)
        share->sites = tallies[share - report->shares.items];
}

static void sort_shares(Arena *arena, AuditReport *report)
{
    if (!report->shares.count)
        return;
    qsort(report->shares.items, report->shares.count, sizeof(Share), compare_shares);
    uint32_t *moved_to = ARENA_ARRAY(arena, uint32_t, report->shares.count);
    for (uint32_t i = 0; i < report->shares.count; i++)
        moved_to[report->share_of[report_index(report, report->shares.items[i].example)]] = i;
    for (uint32_t i = 0; i < report->evidence->records.count; i++)
        report->share_of[i] = moved_to[report->share_of[i]];
}

static CheckTotals count_checks(const SourceSites *sites)
{
    CheckTotals totals = {0};
    LIST_EACH (site, sites) {
        const StoredRecord *answer = site->answer;
        totals.checks += answer->is_check;
        totals.removed += answer->is_check && record_tone(answer) == TONE_WON;
        totals.kept += is_kept_check(answer);
        totals.kept_in_loops += is_kept_check(answer) && answer->loop_depth;
    }
    return totals;
}

/* The gate has shown that the records are in the order of the program's sites, of which some have none. */
static void find_insts(AuditReport *report)
{
    const MirProgram *program = plan_program(report->replay.plan);
    uint32_t next = 0;
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        next += plan_subject(report->replay.plan)->lemmas[id.n].count;
        EACH_VALUE (value, function)
            if (plan_has_record(report->replay.plan, id, value))
                report->insts[next++] = mir_inst(function, value);
    }
}

AuditReport report_create(Arena *arena, const Evidence *evidence, Replay replay, const char *title)
{
    AuditReport report = {.title = title,
                          .evidence = evidence,
                          .replay = replay,
                          .sites = by_urgency(arena, evidence_sites(arena, evidence)),
                          .share_of = ARENA_ARRAY(arena, uint32_t, evidence->records.count),
                          .insts = ARENA_ARRAY(arena, const Inst *, evidence->records.count)};
    count_shares(arena, &report);
    sort_shares(arena, &report);
    report.totals = count_checks(&report.sites);
    if (replay.plan)
        find_insts(&report);
    return report;
}

Position report_end(const AuditReport *report, const StoredRecord *record)
{
    const Inst *inst = report->insts[report_index(report, record)];
    const Span span = inst ? inst->span : (Span){0};
    return span.file ? span_position((Span){span.file, span.end, span.end}) : (Position){0};
}
