/* Puts each site to its pass, rule by rule, and writes the records. Untrusted. It never changes the MIR. */
#include "passes/passes.h"

#include "evidence/record/conflicts.h"
#include "evidence/record/header.h"
#include "evidence/record/site_ids.h"
#include "passes/proposal.h"

/* In a conflict, the pass that comes later gives way. */
static const struct {
    const PassDefinition *definition;
    PassSet passes;
} schedule[] = {
    {&checks_pass, PASS_BIT(PASS_BOUNDS) | PASS_BIT(PASS_OVERFLOW)},
    {&escape_pass, PASS_BIT(PASS_ESCAPE)},
    {&construction_pass, PASS_BIT(PASS_CONSTRUCTION)},
    {&growth_pass, PASS_BIT(PASS_GROWTH)},
    {&strictness_pass, PASS_BIT(PASS_STRICTNESS)},
    {&alias_pass, PASS_BIT(PASS_ALIAS)},
    {&shape_pass, PASS_BIT(PASS_SHAPE)},
};

Prover *workshop_prover(Workshop *w)
{
    if (!w->prover)
        w->prover = prover_create(w->arena, w->subject.program, w->subject.rules, w->calls, w->graphs);
    return w->prover;
}

Proposal proposal_with(const Question *question, bool applies, Step witness)
{
    return (Proposal){applies, step_create(question->workshop->arena, witness)};
}

Proposal proposal_of(const Question *question, bool applies, StepKind witness)
{
    return proposal_with(question, applies, (Step){.kind = witness});
}

Step *proposal_blocked_among(const Question *question, ValueId value, GuardSet guards)
{
    const Workshop *w = question->workshop;
    const GuardSet raised = call_graph_guards(w->calls, mir_inst(question->graph->function, value)) & guards;
    if (!raised)
        return NULL;
    return step_create(w->arena, (Step){.kind = STEP_BLOCKED,
                                        .id = question->rule->id,
                                        .index = (uint32_t)__builtin_ctz(raised),
                                        .value = value});
}

Step *proposal_blocked_by(const Question *question, ValueId value)
{
    return proposal_blocked_among(question, value, question->rule->guards);
}

/* Why a rule that the pass would apply is held back, or null. */
static const Step *objection(const Question *question, Map *conflicts, const Record *record)
{
    Workshop *w = question->workshop;
    const Rule *rule = record->rule;
    const Precondition *unmet = rule_unmet_precondition(rule, question->context);
    if (unmet)
        return step_create(w->arena, (Step){.kind = STEP_UNMET,
                                            .id = rule->id,
                                            .index = (uint32_t)(unmet - rule->preconditions.items)});
    const Decision other = conflicts_enter(conflicts, w->scratch, &w->subject, record);
    return other == DECISION_COUNT
               ? NULL
               : step_create(w->arena, (Step){.kind = STEP_CONFLICTS, .id = rule->id, .index = other});
}

/* A guard that a team has added blocks its rule wherever the function raises it. */
static Proposal propose(const PassDefinition *pass, const Question *question)
{
    const MirFunction *function = question->graph->function;
    Step *blocked = NULL;
    if (question->rule->added_guards & question->workshop->calls->nodes[function->id.n].guards)
        for (ValueId value = {1}; !blocked && value.n < function->insts.count; value.n++)
            blocked = proposal_blocked_among(question, value, question->rule->added_guards);
    return blocked ? (Proposal){false, blocked} : pass->propose(question);
}

/* The first rule that fits wins. If none does, the last witness given says why. */
static Record decide(const PassDefinition *pass, Question question, Map *conflicts)
{
    Workshop *w = question.workshop;
    const SiteKind kind = question.context->inst->site->kind;
    const bool is_off = w->off & PASS_BIT(site_kind_infos[kind].pass);
    Record record = {.function = question.graph->function->id, .value = question.site};
    for (uint32_t i = 0; !is_off && i < w->subject.rules->by_kind[kind].count; i++) {
        question.rule = w->subject.rules->by_kind[kind].items[i];
        const Proposal proposal = propose(pass, &question);
        const Record proposed = {record.function, record.value, question.rule, proposal.witness, NULL};
        const Step *refusal =
            proposal.applies ? objection(&question, conflicts, &proposed) : proposal.witness;
        if (proposal.applies && !refusal)
            return proposed;
        record.witness = refusal ? refusal : record.witness;
    }
    if (!record.witness)
        record.witness = step_create(w->arena, (Step){.kind = is_off ? STEP_OFF : STEP_NO_RULE});
    return record;
}

static void *run_pass(Workshop *w, const PassDefinition *pass, PassSet passes, Map *conflicts)
{
    void *state = pass->start && passes & ~w->off ? pass->start(w) : NULL;
    EACH_FUNCTION (id, w->subject.program) {
        const MirFunction *function = mir_function(w->subject.program, id);
        SiteContext context = {.function = function, .is_recursive = w->calls->nodes[id.n].is_recursive};
        EACH_VALUE (value, function) {
            context.inst = mir_inst(function, value);
            if (!context.inst->site || !(passes & PASS_BIT(site_kind_infos[context.inst->site->kind].pass)))
                continue;
            const Question question = {w, state, w->graphs[id.n], value, &context, NULL};
            w->records[id.n][value.n] = decide(pass, question, conflicts);
            site_context_advance(&context, w->records[id.n][value.n].rule);
        }
        arena_clear(w->scratch);
    }
    return state;
}

static void finish_prover(Workshop *w)
{
    Steps witnesses = {0};
    EACH_FUNCTION (id, w->subject.program) {
        LIST_EACH (lemma, &w->subject.lemmas[id.n])
            LIST_PUSH(w->arena, &witnesses, *lemma);
        EACH_VALUE (value, mir_function(w->subject.program, id))
            if (w->records[id.n][value.n].witness)
                LIST_PUSH(w->arena, &witnesses, (Step *)w->records[id.n][value.n].witness);
    }
    prover_finish(w->prover, &witnesses, w->subject.lemmas);
}

/* The shape pass has a record only where it does something. */
static bool is_written(const Workshop *w, const Record *record)
{
    return record->witness && (record->rule || record_pass(w->subject.program, record) != PASS_SHAPE);
}

static void write_record(const Workshop *w, Text *evidence, SiteIds *ids, Record record)
{
    record.site = site_ids_next(ids, &record);
    if (is_written(w, &record))
        record_write(evidence, w->scratch, &w->subject, &record);
    arena_clear(w->scratch);
}

static uint32_t count_records(const Workshop *w)
{
    uint32_t count = 0;
    EACH_FUNCTION (id, w->subject.program) {
        count += w->subject.lemmas[id.n].count;
        EACH_VALUE (value, mir_function(w->subject.program, id))
            count += is_written(w, &w->records[id.n][value.n]);
    }
    return count;
}

static void write_records(const Workshop *w, Text *evidence)
{
    SiteIds *ids = site_ids_create(w->arena, w->subject.program);
    EACH_FUNCTION (id, w->subject.program) {
        LIST_EACH (lemma, &w->subject.lemmas[id.n])
            write_record(w, evidence, ids, (Record){.function = id, .witness = *lemma});
        EACH_VALUE (value, mir_function(w->subject.program, id))
            if (w->records[id.n][value.n].witness)
                write_record(w, evidence, ids, w->records[id.n][value.n]);
    }
}

void passes_run(Text *evidence, const MirProgram *program, const Rules *rules, PassSet off)
{
    Arena *arena = arena_create();
    const uint32_t count = program->functions.count;
    Workshop w = {.arena = arena,
                  .scratch = arena_create(),
                  .subject = {program, rules, ARENA_ARRAY(arena, Steps, count)},
                  .off = off,
                  .calls = call_graph_create(arena, program),
                  .graphs = ARENA_ARRAY(arena, const Graph *, count),
                  .records = ARENA_ARRAY(arena, Record *, count)};
    EACH_FUNCTION (id, program) {
        w.graphs[id.n] = graph_create(arena, mir_function(program, id));
        w.records[id.n] = ARENA_ARRAY(arena, Record, mir_function(program, id)->insts.count);
    }

    Map conflicts = {.arena = arena};
    void *states[COUNT_OF(schedule)];
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        states[i] = run_pass(&w, schedule[i].definition, schedule[i].passes, &conflicts);
    for (size_t i = 0; i < COUNT_OF(schedule); i++)
        if (schedule[i].definition->finish && schedule[i].passes & ~off)
            schedule[i].definition->finish(&w, states[i]);
    if (w.prover)
        finish_prover(&w);

    header_write(evidence, program, rules, off, count_records(&w));
    write_records(&w, evidence);
    arena_destroy(w.scratch);
    arena_destroy(arena);
}
