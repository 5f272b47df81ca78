/* The bounds and overflow passes. Untrusted.
 * A check is removed if it can be, or else hoisted, or else batched with the others of a loop that suits
 * vectors. */
#include "passes/checks/checks.h"

#include "passes/vectors.h"

typedef struct {
    Step *attempt; /* null if its pass is off */
    Step *hoisted;
    BlockId batch; /* the loop in whose blocks it is tested, or none */
} Check;

typedef struct {
    Workshop *workshop;
    const Graph *graph;
    Check *checks; /* by ValueId */
} Checks;

static bool has_rule(const Checks *c, ValueId value, Decision decision)
{
    const MirFunction *function = c->graph->function;
    const SiteContext site = {.function = function,
                              .inst = mir_inst(function, value),
                              .is_recursive = c->workshop->calls->nodes[function->id.n].is_recursive};
    if (!site.inst->site || c->workshop->off & PASS_BIT(site_kind_infos[site.inst->site->kind].pass))
        return false;
    LIST_EACH (rule, &c->workshop->subject.rules->by_kind[site.inst->site->kind])
        if ((*rule)->decision == decision && !rule_unmet_precondition(*rule, &site))
            return true;
    return false;
}

static bool is_proof(const Step *attempt)
{
    return attempt->kind == STEP_PROVED || attempt->kind == STEP_ASCII || attempt->kind == STEP_BOUNDARIES;
}

static bool is_removed(const void *context, ValueId check)
{
    const Checks *c = context;
    const Step *attempt = c->checks[check.n].attempt;
    return attempt && is_proof(attempt) && has_rule(c, check, DECISION_REMOVED);
}

/* Outer loops come first, and keep the checks of the loops that they unroll. */
static void try_batching(Checks *c, BlockId header)
{
    const Trace *trace = vector_trace(c->workshop, c->graph, header, &(Removals){c, is_removed});
    for (uint32_t i = 0; trace && i < trace->checks.count; i++) {
        Check *check = &c->checks[trace->checks.items[i].n];
        if (!check->hoisted && !check->batch.n && has_rule(c, trace->checks.items[i], DECISION_BATCHED))
            check->batch = header;
    }
    arena_clear(c->workshop->scratch);
}

static void study_function(Checks *c)
{
    Workshop *w = c->workshop;
    const MirFunction *function = c->graph->function;
    EACH_VALUE (value, function) {
        const Site *site = mir_inst(function, value)->site;
        const Pass pass = site ? site_kind_infos[site->kind].pass : PASS_COUNT;
        Check *check = &c->checks[value.n];
        if ((pass != PASS_BOUNDS && pass != PASS_OVERFLOW) || w->off & PASS_BIT(pass))
            continue;
        check->attempt = site->kind == SITE_UTF8 ? prove_boundaries(w, c->graph, value)
                                                 : prover_attempt(workshop_prover(w), function->id, value);
        if (!is_proof(check->attempt) && has_rule(c, value, DECISION_HOISTED))
            check->hoisted = prove_hoisted(w, c->graph, value);
        arena_clear(w->scratch);
    }
    EACH_BLOCK (block, function)
        if (graph_is_header(c->graph, block))
            try_batching(c, block);
}

static void *start(Workshop *w)
{
    Checks *all = ARENA_ARRAY(w->arena, Checks, w->subject.program->functions.count);
    EACH_FUNCTION (id, w->subject.program) {
        all[id.n] = (Checks){w, w->graphs[id.n],
                             ARENA_ARRAY(w->arena, Check, mir_function(w->subject.program, id)->insts.count)};
        study_function(&all[id.n]);
    }
    return all;
}

static Proposal propose(const Question *question)
{
    Workshop *w = question->workshop;
    const Graph *graph = question->graph;
    const Check *check = &((const Checks *)question->state)[graph->function->id.n].checks[question->site.n];
    if (question->rule->decision == DECISION_HOISTED && check->hoisted)
        return (Proposal){true, check->hoisted};
    if (question->rule->decision == DECISION_BATCHED && check->batch.n)
        return (Proposal){true, step_create(w->arena, (Step){.kind = STEP_BATCHED, .block = check->batch})};
    if (is_proof(check->attempt))
        return question->rule->decision == DECISION_REMOVED ? (Proposal){true, check->attempt}
                                                            : (Proposal){0};

    const bool stays = check->attempt->kind != STEP_ANY_TEXT && !check->hoisted && !check->batch.n;
    Step *remedy =
        stays && question->rule->decision == DECISION_REMOVED ? find_remedy(w, graph, question->site) : NULL;
    if (remedy)
        LIST_PUSH(w->arena, &check->attempt->parts, remedy);
    return (Proposal){false, check->attempt};
}

const PassDefinition checks_pass = {.start = start, .propose = propose};
