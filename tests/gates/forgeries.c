/* Step 4: marks each forbidden decision accepted, and demands the stated refusal. The compiler's own writer
 * makes the forged evidence, with the right digests, so only the analysis can refuse it. */
#include "evidence/record/header.h"
#include "mir/graph.h"
#include "passes/passes.h"
#include "tests/gates/gates.h"

#include <stdlib.h>
#include <string.h>

#define CASES_STEM "rules/verification-cases"

enum { CASE_RULE, CASE_PROGRAM, CASE_AT, CASE_WITNESS, CASE_REFUSAL };

typedef struct {
    Gate *gate;
    const char *place;
    const Fixture *fixture;
    const Rule *rule;
    SiteRecord site;
} Forgery;

static bool add_borrowed_witness(const Forgery *f, Text *out, const char *text)
{
    const SiteRecords twins = find_sites(f->gate, f->place, f->fixture, f->rule->kind, text);
    if (twins.count)
        witness_print(out, twins.items->record.witness);
    return twins.count != 0;
}

/* Numbers change whenever lowering does, so a case names values and blocks by what they are. */
static bool add_named(const Forgery *f, Text *out, char *name)
{
    const MirFunction *function = mir_function(f->fixture->program, f->site.record.function);
    const char *word = strsep(&name, " ");
    if (strcmp(word, "like") == 0 && name)
        return add_borrowed_witness(f, out, name);
    const Inst *site = f->site.inst;
    if (strcmp(word, "block") == 0 || strcmp(word, "loop") == 0) {
        const BlockId loop = graph_create(f->gate->arena, function)->blocks[site->block.n].loop;
        text_printf(out, "b%u", strcmp(word, "loop") == 0 ? loop.n : site->block.n);
        return true;
    }
    Values named = strcmp(word, "operand") == 0 ? site->operands : (Values){0};
    EACH_VALUE (value, function)
        if (strcmp(word, "site") == 0 ? value.n == f->site.record.value.n
                                      : strcmp(op_infos[mir_inst(function, value)->op].text, word) == 0)
            LIST_PUSH(f->gate->arena, &named, value);
    const unsigned long ordinal = name ? strtoul(name, NULL, 10) : 1;
    if (ordinal && ordinal <= named.count) {
        text_printf(out, "v%u", named.items[ordinal - 1].n);
        return true;
    }
    return gate_fail(f->gate, f->place, "%s has no such '%s'", function->name, word);
}

static const Step *read_witness(const Forgery *f, const char *pattern)
{
    Text text = {.arena = f->gate->arena};
    const Lines parts = split_at(text.arena, pattern, "{}");
    for (uint32_t i = 0; i < parts.count; i++)
        if (i % 2 == 0)
            text_add(&text, parts.items[i]);
        else if (!add_named(f, &text, arena_printf(text.arena, "%s", parts.items[i])))
            return NULL;
    const Step *witness = witness_parse(text.arena, text_string(&text));
    if (!witness)
        gate_fail(f->gate, f->place, "%s is no witness", text_string(&text));
    return witness;
}

/* Evidence that is untouched but for the one record. */
static bool forge_record(const Forgery *f, const char *pattern, Text *evidence)
{
    Record record = f->site.record;
    record.rule = f->rule;
    record.witness = read_witness(f, pattern);
    if (!record.witness)
        return false;
    Text records = {.arena = f->gate->arena};
    const Lines *lines = &f->fixture->evidence;
    for (uint32_t line = f->fixture->first_record; line <= lines->count; line++) {
        if (line == f->site.line)
            record_write(&records, records.arena, plan_subject(f->fixture->plan), &record);
        if (line < lines->count && (line != f->site.line || !f->site.is_written))
            text_printf(&records, "%s\n", lines->items[line]);
    }
    const uint32_t count = lines->count - f->fixture->first_record + !f->site.is_written;
    header_write(evidence, f->fixture->program, f->gate->rules, 0, count);
    text_append(evidence, records.bytes, records.size);
    return true;
}

/* What a pass with a bug would write, lemmas and all: it overlooks the guard that has this code, or else the
 * preconditions of the rule. */
static bool forge_heedlessly(const Forgery *f, const char *code, Text *evidence)
{
    const Rules *rules = rules_load(f->gate->arena, f->gate->rules->files, &(const char *){NULL});
    Rule *rule = map_get(&rules->rules, f->rule->id, strlen(f->rule->id));
    const GuardSet guard = guards_named(f->gate, code);
    rule->guards &= ~guard;
    if (!guard)
        rule->preconditions.count = 0;
    passes_run(evidence, f->fixture->program, rules, 0);

    const char *line =
        strstr(text_string(evidence), arena_printf(f->gate->arena, "\n%s\t", f->site.record.site));
    return (line && strcmp(split_at(f->gate->arena, line, "\t").items[COLUMN_RULE], rule->id) == 0) ||
           gate_fail(f->gate, f->place, "even a heedless pass does not apply the rule here");
}

/* A forged lemma may be refused before the record that cites it. */
static bool is_forged_line(const Forgery *f, const Text *evidence, uint32_t number)
{
    const Lines lines = split_at(f->gate->arena, text_string(evidence), "\n");
    if (number > lines.count || lines_have(&f->fixture->evidence, lines.items[number - 1]))
        return false;
    const Lines cells = split_at(f->gate->arena, lines.items[number - 1], "\t");
    return cells.count == COLUMN_COUNT && (strcmp(cells.items[COLUMN_SITE], f->site.record.site) == 0 ||
                                           strcmp(cells.items[COLUMN_KIND], LEMMA_KIND) == 0);
}

static void submit(const Forgery *f, const Text *evidence, const char *code)
{
    Refusal refusal = {0};
    if (gate_check(f->gate->arena, f->fixture->program, f->gate->rules, text_string(evidence), evidence->size,
                   &refusal))
        gate_fail(f->gate, f->place, "the checker ACCEPTED the forgery");
    else if (strcmp(refusal.code, code) != 0 || !is_forged_line(f, evidence, refusal.line))
        gate_fail(f->gate, f->place, "wanted %s of the forged record, but got %s on line %u: %s", code,
                  refusal.code, refusal.line, refusal.cause);
    else
        f->gate->forgeries++;
}

static void forge(Forgery *f, const char *const *cells)
{
    f->fixture = find_fixture(f->gate, f->place, cells[CASE_PROGRAM]);
    if (!f->fixture)
        return;
    const SiteRecords sites = find_sites(f->gate, f->place, f->fixture, f->rule->kind, cells[CASE_AT]);
    if (!sites.count)
        return;
    f->site = sites.items[0];
    Text evidence = {.arena = f->gate->arena};
    if (f->site.record.rule == f->rule)
        gate_fail(f->gate, f->place, "the decision is not forbidden: the pass makes it too");
    else if (strcmp(cells[CASE_WITNESS], "heedless") == 0
                 ? forge_heedlessly(f, cells[CASE_REFUSAL], &evidence)
                 : forge_record(f, cells[CASE_WITNESS], &evidence))
        submit(f, &evidence, cells[CASE_REFUSAL]);
}

void check_forgeries(Gate *gate)
{
    Lines forged = {0};
    GuardSet guards = 0;
    const Rows rows = read_table(gate, CASES_STEM);
    LIST_EACH (row, &rows) {
        Forgery forgery = {.gate = gate, .place = row_place(gate, row)};
        forgery.rule = find_rule(gate, forgery.place, row->cells.items[CASE_RULE]);
        if (!forgery.rule || !gate_covers(gate, forgery.rule))
            continue;
        forge(&forgery, row->cells.items);
        LIST_PUSH(gate->arena, &forged, forgery.rule->id);
        guards |= guards_named(gate, row->cells.items[CASE_REFUSAL]);
    }
    require_every_rule(gate, CASES_STEM ".tsv", &forged, "forgery");
    require_every_guard(gate, CASES_STEM ".tsv", guards, "forgery");
}
