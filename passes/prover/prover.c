/* Sets the prover up, gives each check its budget, and says what is known where one cannot be proved. */
#include "passes/prover/query.h"

/* A few hard goals get many steps each, but a function full of them takes time in proportion to its size. */
enum { MOST_STEPS = 40000, LEAST_STEPS = 300, STEPS_PER_FUNCTION = 150000, STEPS_PER_INSTRUCTION = 20 };

enum { MEMBERS_PER_INSTRUCTION = 16, MAX_KNOWN_SHOWN = 3, MAX_KNOWN_SCANNED = 64 };

Prover *prover_create(Arena *arena, const MirProgram *program, const Rules *rules, const CallGraph *calls,
                      const Graph **graphs)
{
    Arena *own = arena_create();
    Prover *prover = ARENA_NEW(own, Prover);
    *prover = (Prover){.arena = arena,
                       .own = own,
                       .scratch = arena_create(),
                       .program = program,
                       .calls = calls,
                       .knowledge = ARENA_ARRAY(own, Knowledge *, program->functions.count),
                       .allowances = ARENA_ARRAY(own, int64_t, program->functions.count),
                       .families = family_index_create(own, program, calls, graphs),
                       .family_allowance = FAMILY_MAX_MEMBERS,
                       .hopeless = {.arena = own}};
    EACH_FUNCTION (id, program) {
        prover->knowledge[id.n] = knowledge_create(own, rules, graphs[id.n]);
        prover->allowances[id.n] =
            STEPS_PER_FUNCTION + (int64_t)STEPS_PER_INSTRUCTION * mir_function(program, id)->insts.count;
        prover->family_allowance += (int64_t)MEMBERS_PER_INSTRUCTION * mir_function(program, id)->insts.count;
    }
    LIST_EACH (id, &calls->callees_first) {
        bound_elements(prover, *id);
        bound_joins(prover, *id);
        loops_find_rates(prover, *id);
        relate_outputs_to_inputs(prover, *id);
    }
    return prover;
}

Step *search_within_allowance(Query *query, const Statement *goal, int64_t most_steps)
{
    Prover *prover = query->prover;
    int64_t *allowance = &prover->allowances[query->knowledge->function->id.n];
    const int64_t share = *allowance / 4 < most_steps ? *allowance / 4 : most_steps;
    const int64_t granted = prover->budget = share > LEAST_STEPS ? share : LEAST_STEPS;
    Step *proof = search_query(query, goal);
    *allowance -= granted - prover->budget;
    return proof;
}

static Step *prove(Prover *prover, FunctionId function, ValueId point, const Statement *goal)
{
    Query query = query_at(prover, function, point);
    query.may_abduce = true;
    return search_within_allowance(&query, goal, MOST_STEPS);
}

static bool is_worth_showing(const Query *query, const Known *known, const Facts *shown)
{
    const Step *citation = known->citation;

    const Inst *cited = mir_inst(query->knowledge->function, citation->value);
    const bool is_telling =
        (citation->kind == STEP_FACT && cited->type->kind == MIR_BOOL) ||
        (citation->kind == STEP_PASSED && site_kind_infos[cited->site->kind].pass == PASS_BOUNDS);
    FrameSet rests_on = 0;
    if (!is_telling || !known->fact || !query_sees(query, known->block, known->from, &rests_on))
        return false;
    LIST_EACH (fact, shown)
        if (same_terms((*fact)->form, known->fact->form, 1))
            return false;
    return true;
}

/* The nearest conditions and index checks that speak of the goal's values. */
static void add_known_facts(const Query *query, Poly goal, Step *witness)
{
    Facts shown = {0};
    POLY_EACH_ATOM (atom, goal) {
        const Knowns *mentions = &knowledge_of_atom(query->knowledge, *atom)->mentions;
        const uint32_t end = knowns_before(mentions, query->point);
        for (uint32_t i = end; i-- > 0 && end - i < MAX_KNOWN_SCANNED && shown.count < MAX_KNOWN_SHOWN;)
            if (is_worth_showing(query, mentions->items[i], &shown))
                LIST_PUSH(query->arena, &shown, mentions->items[i]->fact);
    }
    LIST_EACH (fact, &shown) {
        Step *citation = emit_citation(query, *fact);
        if (citation)
            LIST_PUSH(query->prover->arena, &witness->parts, citation);
    }
}

Step *prover_prove(Prover *prover, FunctionId function, ValueId point, const Statement *goal)
{
    arena_clear(prover->scratch);
    return prove(prover, function, point, goal);
}

Step *prover_attempt(Prover *prover, FunctionId function, ValueId check)
{
    arena_clear(prover->scratch);
    const Query query = query_at(prover, function, check);
    const MirFunction *code = query.knowledge->function;
    const Demands demands = claim_demands(query.arena, code, mir_inst(code, check));
    Step *witness = step_create(prover->arena, (Step){.kind = STEP_PROVED});
    for (uint32_t i = 0; i < demands.count; i++) {
        const Statement goal = claim_of(query.arena, code, check, &demands.items[i]);
        Step *proof = prove(prover, function, check, &goal);
        if (!proof) {
            *witness = (Step){.kind = prover->budget > 0 ? STEP_UNPROVED : STEP_EXHAUSTED, .index = i};
            add_known_facts(&query, knowledge_expand(query.arena, query.knowledge, goal.conclusion), witness);
            break;
        }
        LIST_PUSH(prover->arena, &witness->parts, proof);
    }
    return witness;
}

void prover_finish(Prover *prover, const Steps *witnesses, Steps *lemmas)
{
    lemmas_collect(prover, witnesses, lemmas);
    arena_destroy(prover->scratch);
    arena_destroy(prover->own);
}
