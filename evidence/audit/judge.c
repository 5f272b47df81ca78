/* Applies a policy's rows to the records. A row's patterns are tried once for each distinct word. Rows look
 * at every instance of a site, and count the site once. */
#include "evidence/audit/judge.h"

#include "evidence/audit/diff.h"
#include "evidence/audit/quote.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LISTED_FOR_BUDGET = 20 };

typedef struct {
    const char *text;
    const Regex *tried_with; /* the last pattern */
    bool matches;            /* that pattern */
} Word;

/* A record of a site. */
typedef struct {
    const StoredRecord *record;
    const SourceSite *site;
    Word *words[FILTER_COUNT], *origin;
    bool is_at_fault; /* so far as no waiver is counted */
    bool is_waived;
} Entry;

typedef LIST(Entry *) Entries;

/* What one row finds. */
typedef struct {
    const Clause *clause;
    Entries faults;       /* in the order of the sites */
    const char *idleness; /* why the row does nothing, or null */
} Finding;

typedef struct {
    Arena *arena;
    const Trial *trial;
    Map words[FILTER_COUNT];
    Entries entries; /* in the order of the sites */
    Entry *by_record;
    Judgement result;
} Judge;

static const Column filter_columns[FILTER_COUNT] = {COLUMN_FILE, COLUMN_FUNCTION, COLUMN_PASS, COLUMN_KIND,
                                                    COLUMN_DECISION};

static Word *word_of(Judge *j, Filter filter, const char *text)
{
    Word *word = map_get(&j->words[filter], text, strlen(text));
    if (!word) {
        word = ARENA_NEW(j->arena, Word);
        word->text = text;
        map_put(&j->words[filter], text, strlen(text), word);
    }
    return word;
}

static Entry *entry_of(const Judge *j, const StoredRecord *record)
{
    return &j->by_record[record - j->trial->evidence->records.items];
}

static void collect_entries(Judge *j)
{
    for (Filter filter = 0; filter < FILTER_COUNT; filter++)
        j->words[filter].arena = j->arena;
    j->by_record = ARENA_ARRAY(j->arena, Entry, j->trial->evidence->records.count);
    if (!j->trial->policy.clauses.count)
        return;
    const SourceSites sites = evidence_sites(j->arena, j->trial->evidence);
    LIST_EACH (site, &sites)
        LIST_EACH (record, &site->instances) {
            Entry *entry = entry_of(j, *record);
            *entry = (Entry){*record, site, .origin = word_of(j, FILTER_FUNCTION, (*record)->origin)};
            for (Filter filter = 0; filter < FILTER_COUNT; filter++)
                entry->words[filter] = word_of(j, filter, (*record)->cells[filter_columns[filter]]);
            LIST_PUSH(j->arena, &j->entries, entry);
        }
}

static bool word_matches(Judge *j, const Clause *clause, Filter filter, Word *word)
{
    Regex *regex = clause->filters[filter];
    if (regex && word->tried_with != regex && !j->result.error) {
        const RegexAnswer answer = regex_match(regex, word->text);
        if (answer == REGEX_TOO_SLOW)
            j->result.error =
                arena_printf(j->arena, "%s:%u: the %s pattern takes too many steps on '%s'",
                             j->trial->policy.path, clause->line, filter_names[filter], word->text);
        word->tried_with = regex;
        word->matches = answer == REGEX_HIT;
    }
    return !regex || word->matches;
}

static bool entry_matches(Judge *j, const Clause *clause, Filter filter, const Entry *entry)
{
    return word_matches(j, clause, filter, entry->words[filter]) ||
           (filter == FILTER_FUNCTION && word_matches(j, clause, filter, entry->origin));
}

static bool is_in_place(Judge *j, const Clause *clause, const Entry *entry)
{
    return entry_matches(j, clause, FILTER_FILE, entry) && entry_matches(j, clause, FILTER_FUNCTION, entry);
}

static bool is_of_sort(Judge *j, const Clause *clause, const Entry *entry)
{
    return entry_matches(j, clause, FILTER_PASS, entry) && entry_matches(j, clause, FILTER_KIND, entry) &&
           (!clause->is_for_loops || entry->record->loop_depth);
}

/* Whether the row's pass, kind and decision patterns each match a word that this compiler knows. */
static bool names_known_words(Judge *j, const Clause *clause)
{
    bool has_kind = false;
    bool has_decision = false;
    for (SiteKind kind = 0; kind < SITE_KIND_COUNT; kind++) {
        const SiteKindInfo *info = &site_kind_infos[kind];
        has_kind |=
            word_matches(j, clause, FILTER_KIND, word_of(j, FILTER_KIND, info->text)) &&
            word_matches(j, clause, FILTER_PASS, word_of(j, FILTER_PASS, pass_infos[info->pass].text));
    }
    for (Decision decision = 0; decision < DECISION_COUNT; decision++)
        has_decision |=
            word_matches(j, clause, FILTER_DECISION, word_of(j, FILTER_DECISION, decision_texts[decision]));
    return has_kind && has_decision;
}

static uint32_t count_sites(const Entries *entries, bool with_waived)
{
    uint32_t count = 0;
    const SourceSite *last = NULL;
    LIST_EACH (entry, entries)
        if ((*entry)->site != last && (with_waived || !(*entry)->is_waived)) {
            last = (*entry)->site;
            count++;
        }
    return count;
}

/* A row that forbids what is nowhere to be found is doing its job, so long as its place exists. */
static Finding examine(Judge *j, const Clause *clause)
{
    Finding finding = {.clause = clause};
    const bool is_demand = clause->action == ACTION_REQUIRE;
    bool has_place = false;
    bool has_sort = false;
    bool has_decision = false;
    LIST_EACH (entry, &j->entries) {
        if (!is_in_place(j, clause, *entry))
            continue;
        has_place = true;
        if (!is_of_sort(j, clause, *entry))
            continue;
        has_sort = true;
        const bool matches = entry_matches(j, clause, FILTER_DECISION, *entry);
        has_decision |= matches;
        if (matches != is_demand)
            LIST_PUSH(j->arena, &finding.faults, *entry);
    }
    if (!has_place)
        finding.idleness = "the row matches nothing: no site is in such a file and function";
    else if (!has_decision && !names_known_words(j, clause))
        finding.idleness = "the row matches nothing: there is no such pass, kind or decision";
    else if (!has_sort && is_demand)
        finding.idleness = "the row matches nothing: no site there is of that kind";
    if (clause->action == ACTION_BUDGET && count_sites(&finding.faults, true) <= clause->limit)
        finding.faults.count = 0;
    return finding;
}

/* Excuses the first sites that need it, up to its limit. */
static void apply_waiver(Judge *j, Finding *waiver)
{
    uint32_t sites = 0;
    const SourceSite *last = NULL;
    LIST_EACH (entry, &waiver->faults) {
        if (!(*entry)->is_at_fault || (*entry)->is_waived)
            continue;
        if ((*entry)->site != last && sites == waiver->clause->limit)
            break;
        sites += (*entry)->site != last;
        last = (*entry)->site;
        (*entry)->is_waived = true;
    }
    waiver->faults.count = 0;
    j->result.waived += sites;
    if (!sites && !waiver->idleness)
        waiver->idleness = "the waiver is no longer needed";
}

static bool is_on_trial(const Judge *j, const StoredRecord *record)
{
    return !j->trial->pass || strcmp(record->cells[COLUMN_PASS], j->trial->pass) == 0;
}

static int compare_faults(const void *a, const void *b)
{
    return compare_by_urgency((*(Entry *const *)a)->record, (*(Entry *const *)b)->record);
}

/* One entry for each site that is not waived, with those in loops first. */
static Entries standing_faults(const Judge *j, const Finding *finding)
{
    Entries faults = {0};
    LIST_EACH (entry, &finding->faults)
        if (!(*entry)->is_waived && is_on_trial(j, (*entry)->record) &&
            (!faults.count || LIST_LAST(&faults)->site != (*entry)->site))
            LIST_PUSH(j->arena, &faults, *entry);
    if (faults.count)
        qsort((void *)faults.items, faults.count, sizeof(Entry *), compare_faults);
    return faults;
}

static const char *row_text(const Judge *j, const Clause *clause, const char *text)
{
    return quote_plain(j->arena,
                       arena_printf(j->arena, "%s:%u: %s", j->trial->policy.path, clause->line, text));
}

static const char *demand_text(Arena *arena, const Clause *clause, uint32_t sites)
{
    const char *decision = clause->texts[FILTER_DECISION] ? clause->texts[FILTER_DECISION] : "such a site";
    const char *demand =
        clause->action == ACTION_BUDGET
            ? arena_printf(arena, "allows at most %u, and there are %u", clause->limit, sites)
            : arena_printf(arena, "%s %s", clause->action == ACTION_REQUIRE ? "requires" : "forbids",
                           decision);
    return clause->reason ? arena_printf(arena, "%s (%s)", demand, clause->reason) : demand;
}

static void print_finding(Judge *j, Arena *scratch, const Finding *finding, FILE *out)
{
    const Clause *clause = finding->clause;
    const bool is_budget = clause->action == ACTION_BUDGET;
    const uint32_t sites = count_sites(&finding->faults, false);
    const Entries faults = standing_faults(j, finding);
    if (!faults.count || (is_budget && sites <= clause->limit))
        return;
    j->result.breaches += is_budget ? 1 : faults.count;
    fprintf(out, "%s\n", row_text(j, clause, demand_text(scratch, clause, sites)));
    const uint32_t listed =
        is_budget && faults.count > MAX_LISTED_FOR_BUDGET ? MAX_LISTED_FOR_BUDGET : faults.count;
    for (uint32_t i = 0; i < listed; i++) {
        const StoredRecord *record = faults.items[i]->record;
        fprintf(out, "%s: %s\n    %s\n",
                record_headline(scratch, record, is_budget ? "over budget" : "breach"),
                quote_plain(scratch, record->cells[COLUMN_DECISION]),
                quote_plain(scratch, record->cells[COLUMN_REASON]));
        arena_clear(scratch);
    }
    if (listed < faults.count)
        fprintf(out, "and %u more\n", faults.count - listed);
}

static void print_losses(Judge *j, Arena *scratch, const Diff *diff, FILE *out)
{
    LIST_EACH (change, &diff->changes) {
        if (!is_on_trial(j, change_record(change)))
            continue;
        j->result.added_checks += change->kind == CHANGE_ADDED && is_kept_check(change->after);
        bool stands = false;
        LIST_EACH (record, &change->instances)
            stands |= change->kind == CHANGE_LOST && !entry_of(j, *record)->is_waived;
        if (stands) {
            j->result.breaches++;
            change_print(scratch, change, out);
            arena_clear(scratch);
        }
    }
}

Judgement judge(Arena *arena, const Trial *trial, FILE *out)
{
    Judge j = {.arena = arena, .trial = trial};
    collect_entries(&j);
    LIST(Finding) findings = {0};
    LIST_EACH (clause, &trial->policy.clauses)
        LIST_PUSH(arena, &findings, examine(&j, clause));
    if (j.result.error)
        return j.result;

    const Diff diff = trial->baseline ? diff_create(arena, trial->baseline, trial->evidence) : (Diff){0};
    LIST_EACH (change, &diff.changes)
        LIST_EACH (record, &change->instances)
            entry_of(&j, *record)->is_at_fault |= change->kind == CHANGE_LOST;
    LIST_EACH (finding, &findings)
        LIST_EACH (entry, &finding->faults)
            (*entry)->is_at_fault |= finding->clause->action != ACTION_WAIVE;
    LIST_EACH (finding, &findings)
        if (finding->clause->action == ACTION_WAIVE)
            apply_waiver(&j, finding);

    Arena *scratch = arena_create();
    print_losses(&j, scratch, &diff, out);
    LIST_EACH (finding, &findings)
        print_finding(&j, scratch, finding, out);
    arena_destroy(scratch);
    LIST_EACH (finding, &findings)
        if (finding->idleness) {
            j.result.idle_rows++;
            fprintf(out, "%s\n",
                    row_text(&j, finding->clause, arena_printf(arena, "warning: %s", finding->idleness)));
        }
    if (trial->policy.path && !findings.count) {
        j.result.idle_rows++;
        fprintf(out, "%s: warning: the policy has no rows\n", quote_plain(arena, trial->policy.path));
    }
    return j.result;
}
