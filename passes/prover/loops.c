/* Finds how fast each loop's variables move, as invariants over the loop's trip count.
 * If a trip adds at most 255 to `total`, then `total <= start + 255 * trips`. With `i = trips`, such lemmas
 * relate any two variables of a loop, give strides their congruence, and say that a variable never falls. */
#include "passes/prover/query.h"

enum { STEPS_PER_RATE = 3000, MAX_JOINS_OPENED = 6 };

typedef struct {
    Query query; /* at the end of a trip */
    BlockId header;
    bool has_bound, is_unbounded;
    Wide bound;
} Rate;

static void raise_bound(Rate *rate, Wide bound)
{
    if (!rate->has_bound || bound > rate->bound)
        rate->bound = bound;
    rate->has_bound = true;
}

static uint32_t keep_probe(const void *context, Monomial monomial)
{
    (void)context;
    return atom_kind(monomial.first) != ATOM_OUT;
}

/* Asks how large a fresh atom can be that is at most `step`. */
static void measure(Rate *rate, Poly step)
{
    Query *query = &rate->query;
    const Atom probe = atom_make(ATOM_OUT, 0);
    Fact *below = knowledge_assume(query->arena, query->knowledge,
                                   poly_subtract(query->arena, poly_atom(query->arena, probe), step));
    if (!below) {
        rate->is_unbounded = true;
        return;
    }
    query_assume(query, below);
    Gathered gathered = gather(query, 0);
    query->frame_count--;
    add_products(&gathered.system);
    system_eliminate(&gathered.system, keep_probe, NULL);
    if (gathered.system.contradiction)
        return;
    const Range *range = system_range(&gathered.system, (Monomial){.first = probe});
    if (range && range->upper)
        raise_bound(rate, -range->upper->form.constant);
    else
        rate->is_unbounded = true;
}

static Poly bind_case(Arena *arena, const void *context, Atom atom)
{
    const Query *query = context;
    const Frame *frame = &query->frames[query->frame_count - 1];
    const Inst *inst = knowledge_inst(query->knowledge, atom);
    if (inst && inst->op == OP_PHI && inst->block.n == frame->join.n)
        return knowledge_form(arena, query->knowledge, inst->operands.items[frame->predecessor]);
    return poly_atom(arena, atom);
}

/* The last join inside the loop that the step depends on, or none. */
static BlockId join_in(const Rate *rate, Poly step)
{
    const Knowledge *knowledge = rate->query.knowledge;
    BlockId last = {0};
    POLY_EACH_ATOM (atom, step) {
        const Inst *inst = knowledge_inst(knowledge, *atom);
        if (inst && inst->op == OP_PHI && inst->block.n > rate->header.n && inst->block.n > last.n &&
            !graph_is_header(knowledge->graph, inst->block))
            last = inst->block;
    }
    return last;
}

static void bound_step(Rate *rate, Poly step)
{
    Query *query = &rate->query;
    const BlockId join = join_in(rate, step);
    rate->is_unbounded |= step.is_invalid || --query->prover->budget <= 0;
    if (rate->is_unbounded)
        return;
    if (!step.count) {
        raise_bound(rate, step.constant);
    } else if (!join.n || query->frame_count == MAX_JOINS_OPENED) {
        measure(rate, step);
    } else {
        for (uint32_t i = 0; i < mir_block(query->knowledge->function, join)->predecessors.count; i++) {
            query_enter_case(query, join, i);
            bound_step(rate, poly_substitute(query->arena, step, bind_case, query));
            query->frame_count--;
        }
    }
}

/* Tries `sign * (phi - start) <= rate * trips`. */
static void find_rate(Prover *prover, const Knowledge *knowledge, ValueId value, int sign)
{
    Arena *arena = prover->scratch;
    const MirFunction *function = knowledge->function;
    const Inst *phi = mir_inst(function, value);
    const Blocks *predecessors = &mir_block(function, phi->block)->predecessors;
    const Poly current = knowledge_form(arena, knowledge, value);
    Rate rate = {.header = phi->block};
    ValueId start = {0};
    for (uint32_t i = 0; i < predecessors->count && !rate.is_unbounded; i++) {
        const ValueId operand = phi->operands.items[i];
        if (predecessors->items[i].n < phi->block.n) {
            rate.is_unbounded = start.n && start.n != operand.n;
            start = operand;
            continue;
        }
        rate.query = query_at(prover, function->id, mir_block_end(function, predecessors->items[i]));
        bound_step(&rate,
                   poly_combine(arena, sign, knowledge_form(arena, knowledge, operand), -sign, current));
    }
    /* A rate near the width of the type tells no more than the type does. */
    if (rate.is_unbounded || !rate.has_bound || rate.bound >= (phi->type->max - phi->type->min) / 4)
        return;

    const Poly moved = poly_combine(arena, sign, current, -sign, knowledge_form(arena, knowledge, start));
    const Poly trips = poly_atom(arena, atom_make(ATOM_TRIPS, phi->block.n));
    const Statement invariant = {.conclusion = poly_combine(arena, 1, moved, -rate.bound, trips)};
    prover->budget = STEPS_PER_RATE;
    if (statement_is_valid(&invariant))
        lemma_try(prover, function->id,
                  (Step){.kind = STEP_INVARIANT, .block = phi->block, .statement = &invariant}, false);
}

void loops_find_rates(Prover *prover, FunctionId id)
{
    const Knowledge *knowledge = prover->knowledge[id.n];
    const MirFunction *function = knowledge->function;
    /* Last first: an outer loop's step depends on what its inner loops do. */
    for (ValueId value = {function->insts.count - 1}; value.n; value.n--) {
        const Inst *inst = mir_inst(function, value);
        if (inst->op != OP_PHI || inst->type->kind != MIR_INT ||
            !graph_is_header(knowledge->graph, inst->block))
            continue;
        for (int sign = -1; sign <= 1; sign += 2) {
            prover->budget = STEPS_PER_RATE;
            find_rate(prover, knowledge, value, sign);
            arena_clear(prover->scratch);
        }
    }
}
