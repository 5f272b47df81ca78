/* The bounds and overflow passes. Untrusted.
 * Every check is first put to the prover, since what to do with one that is left depends on the others in its
 * loop. A loop is batched if that frees it of all its checks and hoisting does not. */
#include "passes/checks/checks.h"

#include "evidence/record/loops.h"

typedef struct {
    Step *attempt; /* null if its pass is off */
    Step *hoisted;
    bool is_batched;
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

static const Step *removal(const void *context, ValueId check)
{
    const Checks *c = context;
    const Step *attempt = c->checks[check.n].attempt;
    return attempt && is_proof(attempt) && has_rule(c, check, DECISION_REMOVED) ? attempt : NULL;
}

static const Step *lemma(const void *context, uint32_t index)
{
    return prover_lemma(((const Checks *)context)->workshop->prover, index);
}

static void try_batching(Checks *c, BlockId header)
{
    Values totals = {0};
    const Values sums =
        loop_to_batch(c->workshop->scratch, c->graph, header, &(LoopChecks){c, removal, lemma}, &totals);
    bool may_batch = true;
    bool all_hoisted = true;
    LIST_EACH (sum, &sums) {
        may_batch &= has_rule(c, *sum, DECISION_BATCHED);
        all_hoisted &= c->checks[sum->n].hoisted != NULL;
    }
    if (may_batch && !all_hoisted)
        LIST_EACH (sum, &sums)
            c->checks[sum->n] = (Check){.attempt = c->checks[sum->n].attempt, .is_batched = true};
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
    if (question->rule->decision == DECISION_BATCHED && check->is_batched)
        return (Proposal){
            true,
            step_create(w->arena, (Step){.kind = STEP_BATCHED,
                                         .block = graph->blocks[question->context->inst->block.n].loop})};
    if (is_proof(check->attempt))
        return question->rule->decision == DECISION_REMOVED ? (Proposal){true, check->attempt}
                                                            : (Proposal){0};

    const bool stays = check->attempt->kind != STEP_ANY_TEXT && !check->hoisted && !check->is_batched;
    Step *remedy =
        stays && question->rule->decision == DECISION_REMOVED ? find_remedy(w, graph, question->site) : NULL;
    if (remedy)
        LIST_PUSH(w->arena, &check->attempt->parts, remedy);
    return (Proposal){false, check->attempt};
}

const PassDefinition checks_pass = {.start = start, .propose = propose};
