/* Looks for a contradiction, by cases where one system has none.
 * It commits to one split at each level, so a goal that cannot be proved costs one path and not a tree. A
 * case whose refutation does not rest on the split refutes the whole, so a needless split costs little. */
#include "passes/prover/query.h"

enum { MAX_SPLITS = 8, MAX_CASES = 24, MAX_DOMINATORS_CLIMBED = 24 };

static const Fact *refute(Query *query);

static const Fact *solve(const Gathered *gathered)
{
    System system = system_copy(&gathered->system);
    system_eliminate(&system, NULL, NULL);
    if (system.contradiction)
        return system.contradiction;
    /* Products can swamp the system, and must leave steps for the cases. */
    const int64_t held_back = *system.budget > 0 ? *system.budget / 4 * 3 : 0;
    system = system_copy(&gathered->system);
    *system.budget -= held_back;
    if (add_products(&system))
        system_eliminate(&system, NULL, NULL);
    *system.budget += held_back;
    return system.contradiction;
}

/* Refutes the newest frame and closes it. Says whether the result rests on it. */
static const Fact *refute_case(Query *query, bool *is_needed)
{
    query->splits++;
    const Fact *contradiction = refute(query);
    query->splits--;
    query->frame_count--;
    *is_needed = contradiction && (contradiction->rests_on >> query->frame_count & 1);
    return contradiction;
}

static const Fact *by_cases(Query *query, Fact fact, const Part *cases, uint32_t count)
{
    fact.form = fact.raw = poly_constant(1);
    Fact *contradiction = fact_create(query->arena, fact, cases, count);
    contradiction->rests_on &= ~((FrameSet)1 << query->frame_count);
    return contradiction;
}

static const Fact *split_join(Query *query, BlockId join)
{
    const uint32_t count = mir_block(query->knowledge->function, join)->predecessors.count;
    Part cases[MAX_CASES];
    for (uint32_t i = 0; i < count; i++) {
        bool is_needed = false;
        query_enter_case(query, join, i);
        cases[i] = (Part){.fact = refute_case(query, &is_needed)};
        if (!is_needed)
            return cases[i].fact;
    }
    Fact fact = {.kind = FACT_JOIN,
                 .citation = step_create(query->arena, (Step){.kind = STEP_JOIN, .block = join})};
    query_sees(query, join, (ValueId){0}, &fact.rests_on);
    return by_cases(query, fact, cases, count);
}

static const Fact *split_premise(Query *query, const Cited *cited)
{
    uint32_t open = 0;
    while (cited->known->proofs[open].fact)
        open++;
    const Poly premise = cited->known->form.premises[open];
    const Poly sides[] = {poly_deny(query->arena, premise), premise};
    Part cases[COUNT_OF(sides)];
    for (uint32_t i = 0; i < COUNT_OF(sides); i++) {
        bool is_needed = false;
        Fact *assumption = knowledge_assume(query->arena, query->knowledge, sides[i]);
        query_assume(query, assumption);
        cases[i] = (Part){.fact = refute_case(query, &is_needed), .assumption = assumption};
        if (!is_needed)
            return cases[i].fact;
    }
    return by_cases(query, (Fact){.kind = FACT_SPLIT}, cases, COUNT_OF(cases));
}

static bool can_split(const Query *query, BlockId block)
{
    const uint32_t count = mir_block(query->knowledge->function, block)->predecessors.count;
    FrameSet rests_on = 0;
    return count > 1 && count <= MAX_CASES && !graph_is_header(query->knowledge->graph, block) &&
           !query_has_split(query, block) && query_sees(query, block, (ValueId){0}, &rests_on);
}

/* The join whose phi decided the branch into this block, or none. */
static BlockId flag_join(const Knowledge *knowledge, BlockId block)
{
    const Knowns *told = &knowledge->edges[block.n];
    LIST_EACH (known, told) {
        const Poly e = (*known)->form.conclusion;
        const Inst *flag = e.count == 1 ? knowledge_inst(knowledge, e.terms[0].of.first) : NULL;
        if (flag && flag->op == OP_PHI && flag->type->bits == 8)
            return flag->block;
    }
    return (BlockId){0};
}

/* A join above the point that may hide a useful fact, or sets a flag that was tested since. */
static BlockId join_above(const Query *query, ValueId point, BlockId hidden)
{
    const Knowledge *knowledge = query->knowledge;
    BlockId block = point.n ? mir_inst(knowledge->function, point)->block : (BlockId){0};
    for (uint32_t climbed = 0; block.n && climbed < MAX_DOMINATORS_CLIMBED; climbed++) {
        const BlockId dominator = knowledge->graph->blocks[block.n].dominator;
        const BlockId flag = flag_join(knowledge, block);
        if (flag.n && can_split(query, flag))
            return flag;
        if (dominator.n < hidden.n && hidden.n < block.n && can_split(query, block))
            return block;
        block = dominator;
    }
    return (BlockId){0};
}

static const Fact *refute(Query *query)
{
    const Gathered gathered = gather(query, 0);
    const Fact *contradiction = solve(&gathered);
    if (contradiction || query->prover->budget <= 0)
        return contradiction;

    if (query->splits < MAX_SPLITS) {
        LIST_EACH (join, &gathered.joins)
            if (can_split(query, *join))
                return split_join(query, *join);
        if (gathered.undecided.count)
            return split_premise(query, &gathered.undecided.items[0]);
        BlockId join = join_above(query, query->point, gathered.hidden);
        for (uint32_t i = 0; i < query->frame_count && !join.n; i++)
            join = join_above(query, query->frames[i].point, gathered.hidden);
        if (join.n)
            return split_join(query, join);
    }
    if (query->guard_place.n)
        guess_guard(query);
    if (!query->may_abduce || !abduce(query))
        return NULL;
    const Gathered with_lemma = gather(query, 0);
    return solve(&with_lemma);
}

Step *search_query(Query *query, const Statement *goal)
{
    query->premise_count = goal->premise_count;
    for (uint32_t i = 0; i <= goal->premise_count; i++) {
        const Poly assumed =
            i < goal->premise_count ? goal->premises[i] : poly_deny(query->arena, goal->conclusion);
        Fact *assumption = knowledge_assume(query->arena, query->knowledge, assumed);
        if (!assumption)
            return NULL;
        query_assume(query, assumption);
    }
    const Fact *contradiction = refute(query);
    return contradiction ? emit_refutation(query, contradiction) : NULL;
}
