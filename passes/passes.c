/* Puts each site to its pass, rule by rule, and writes the records. Untrusted. It never changes the MIR. */
#include "passes/passes.h"

#include "evidence/record/header.h"
#include "passes/proposal.h"
#include "rules/preconditions.h"

#define PROVING_PASSES (PASS_BIT(PASS_BOUNDS) | PASS_BIT(PASS_OVERFLOW))

static Proposal (*const proposers[PASS_COUNT])(const Question *) = {
    [PASS_BOUNDS] = propose_check_removal,
    [PASS_OVERFLOW] = propose_check_removal,
    [PASS_ESCAPE] = propose_placement,
    [PASS_GROWTH] = propose_growth,
    [PASS_CONSTRUCTION] = propose_construction};

typedef struct {
    Arena *arena, *scratch;
    Subject subject;
    PassSet off;
    const CallGraph *calls;
    Prover *prover;
    LIST(Record) records; /* of the sites, in order */
    Steps witnesses;
} Driver;

/* The first rule that fits wins. If none does, the witness says why the last did not. */
static const Rule *choose_rule(const Driver *d, Question question, const SiteContext *site, Step **witness)
{
    const SiteKind kind = site->inst->site->kind;
    const Pass pass = site_kind_infos[kind].pass;
    const bool is_off = d->off & PASS_BIT(pass);
    if (is_off || !d->subject.rules->by_kind[kind].count) {
        *witness = step_create(d->arena, (Step){.kind = is_off ? STEP_OFF : STEP_NO_RULE});
        return NULL;
    }
    LIST_EACH (rule, &d->subject.rules->by_kind[kind]) {
        question.rule = *rule;
        const Proposal proposal = proposers[pass](&question);
        const Precondition *unmet = proposal.applies ? rule_unmet_precondition(*rule, site) : NULL;
        *witness = proposal.witness;
        if (unmet)
            **witness = (Step){.kind = STEP_UNMET,
                               .id = (*rule)->id,
                               .index = (uint32_t)(unmet - (*rule)->preconditions.items)};
        else if (proposal.applies)
            return *rule;
    }
    return NULL;
}

static void decide_function(Driver *d, const MirFunction *function)
{
    Question question = {.arena = d->arena, .graph = graph_create(d->scratch, function), .prover = d->prover};
    SiteContext site = {.function = function, .is_recursive = d->calls->nodes[function->id.n].is_recursive};
    EACH_VALUE (value, function) {
        site.inst = mir_inst(function, value);
        if (!site.inst->site)
            continue;
        question.site = value;
        Step *witness = NULL;
        const Rule *rule = choose_rule(d, question, &site, &witness);
        site_context_advance(&site, rule);
        LIST_PUSH(d->arena, &d->witnesses, witness);
        LIST_PUSH(d->arena, &d->records,
                  (Record){.function = function->id, .value = value, .rule = rule, .witness = witness});
    }
    arena_clear(d->scratch);
}

static void write_record(const Driver *d, Text *evidence, Map *ordinals, Record record)
{
    record.site = record_site_id(ordinals, d->subject.program, &record);
    record_write(evidence, d->scratch, &d->subject, &record);
    arena_clear(d->scratch);
}

static void write_records(const Driver *d, Text *evidence)
{
    Map ordinals = {.arena = d->arena};
    uint32_t next = 0;
    EACH_FUNCTION (id, d->subject.program) {
        LIST_EACH (lemma, &d->subject.lemmas[id.n])
            write_record(d, evidence, &ordinals, (Record){.function = id, .witness = *lemma});
        for (; next < d->records.count && d->records.items[next].function.n == id.n; next++)
            write_record(d, evidence, &ordinals, d->records.items[next]);
    }
}

void passes_run(Text *evidence, const MirProgram *program, const Rules *rules, PassSet off)
{
    Arena *arena = arena_create();
    Driver d = {.arena = arena,
                .scratch = arena_create(),
                .subject = {program, rules, ARENA_ARRAY(arena, Steps, program->functions.count)},
                .off = off,
                .calls = call_graph_create(arena, program)};
    if (~off & PROVING_PASSES)
        d.prover = prover_create(arena, program, rules, d.calls);
    EACH_FUNCTION (id, program)
        decide_function(&d, mir_function(program, id));
    if (d.prover)
        prover_finish(d.prover, &d.witnesses, d.subject.lemmas);

    header_write(evidence, program, rules, off);
    write_records(&d, evidence);
    arena_destroy(d.scratch);
    arena_destroy(arena);
}
