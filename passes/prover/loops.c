/* Finds how fast each loop's variables move, as invariants over the loop's trip count.
 * If a trip adds at most 255 to `total`, then `total <= start + 255 * trips`. With `i = trips`, such lemmas
 * relate any two variables of a loop, give strides their congruence, and say that a variable never falls. */
#include "passes/prover/query.h"

enum { STEPS_PER_RATE = 3000, MAX_JOINS_OPENED = 6, MAX_WANDERERS = 4, MAX_JOINT_SPREAD = 16 };

typedef struct {
    Query query; /* at the end of a trip */
    BlockId header;
    bool only_constants; /* give up on any step that is not one */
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

bool upper_bound_at(Prover *prover, FunctionId function, ValueId point, Poly e, Wide *bound)
{
    Rate rate = {.query = query_at(prover, function, point)};
    prover->budget = STEPS_PER_RATE;
    if (e.count)
        measure(&rate, e);
    else
        raise_bound(&rate, e.constant);
    *bound = rate.bound;
    return rate.has_bound && !rate.is_unbounded && !e.is_invalid;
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
        rate->is_unbounded = rate->only_constants;
        if (!rate->only_constants)
            measure(rate, step);
    } else {
        for (uint32_t i = 0; i < mir_block(query->knowledge->function, join)->predecessors.count; i++) {
            query_enter_case(query, join, i);
            bound_step(rate, poly_substitute(query->arena, step, bind_case, query));
            query->frame_count--;
        }
    }
}

typedef struct {
    Prover *prover;
    const Knowledge *knowledge;
    BlockId header;
    uint32_t predecessor; /* the edge in hand */
} Loop;

static Poly bind_edge(Arena *arena, const void *context, Atom atom)
{
    const Loop *loop = context;
    return knowledge_form(arena, loop->knowledge,
                          knowledge_inst(loop->knowledge, atom)->operands.items[loop->predecessor]);
}

static void try_invariant(const Loop *loop, Poly e)
{
    const Statement invariant = {.conclusion = e};
    loop->prover->budget = STEPS_PER_RATE;
    if (!e.is_invalid && e.count)
        lemma_try(loop->prover, loop->knowledge->function->id,
                  (Step){.kind = STEP_INVARIANT, .block = loop->header, .statement = &invariant}, false);
}

/* For a sum of the loop's phis, finds its rate, and tries `sum - start <= rate * trips` if that is below the
 * limit. Returns the rate, or else the limit. */
static Wide find_rate(Loop *loop, Poly sum, Wide limit)
{
    Prover *prover = loop->prover;
    Arena *arena = prover->scratch;
    const MirFunction *function = loop->knowledge->function;
    const Blocks *predecessors = &mir_block(function, loop->header)->predecessors;
    Rate rate = {.header = loop->header, .only_constants = sum.count > 1};
    Poly start = POLY_INVALID;
    prover->budget = STEPS_PER_RATE;
    for (loop->predecessor = 0; loop->predecessor < predecessors->count && !rate.is_unbounded;
         loop->predecessor++) {
        const BlockId from = predecessors->items[loop->predecessor];
        const Poly arriving = poly_substitute(arena, sum, bind_edge, loop);
        if (from.n < loop->header.n) {
            start = arriving;
            continue;
        }
        rate.query = query_at(prover, function->id, mir_block_end(function, from));
        bound_step(&rate, poly_subtract(arena, arriving, sum));
    }
    if (rate.is_unbounded || !rate.has_bound || rate.bound >= limit)
        return limit;
    const Poly trips = poly_atom(arena, atom_make(ATOM_TRIPS, loop->header.n));
    try_invariant(loop, poly_combine(arena, 1, poly_subtract(arena, sum, start), -rate.bound, trips));
    return rate.bound;
}

/* A variable that moves by different constants on different paths. */
typedef struct {
    Atom atom;
    Wide rates[2]; /* downward and upward */
} Wanderer;

/* Two may move together more steadily than apart, as the two read positions of a merge do. */
static void find_joint_rates(Loop *loop, const Wanderer *a, const Wanderer *b)
{
    Arena *arena = loop->prover->scratch;
    for (unsigned ways = 0; ways < 4; ways++) {
        const bool a_up = ways & 1;
        const bool b_up = ways & 2;
        find_rate(loop,
                  poly_combine(arena, a_up ? 1 : -1, poly_atom(arena, a->atom), b_up ? 1 : -1,
                               poly_atom(arena, b->atom)),
                  a->rates[a_up] + b->rates[b_up]);
    }
}

/* A counter that is tested against a limit at the header stops there. */
static void try_stopping_point(const Loop *loop)
{
    const Knowledge *knowledge = loop->knowledge;
    LIST_EACH (next, &mir_block(knowledge->function, loop->header)->successors)
        LIST_EACH (known, &knowledge->edges[next->n])
            if ((*known)->fact && !(*known)->form.is_equation &&
                graph_loop_holds(knowledge->graph, loop->header, *next) &&
                is_visible_at(knowledge, loop->header, (*known)->form.conclusion))
                try_invariant(loop, poly_offset((*known)->form.conclusion, -1));
}

static void study_loop(Loop *loop)
{
    Arena *arena = loop->prover->scratch;
    const MirFunction *function = loop->knowledge->function;
    LIST(Wanderer) wanderers = {0};
    for (ValueId phi = mir_block(function, loop->header)->insts.items[0];
         mir_inst(function, phi)->op == OP_PHI; phi.n++) {
        const MirType *type = mir_inst(function, phi)->type;
        if (type->kind != MIR_INT)
            continue;
        /* A rate near the width of the type tells no more than the type does. */
        Wanderer w = {.atom = atom_make(ATOM_VALUE, phi.n)};
        for (int up = 0; up < 2; up++)
            w.rates[up] = find_rate(
                loop, poly_combine(arena, up ? 1 : -1, poly_atom(arena, w.atom), 0, poly_constant(0)),
                (type->max - type->min) / 4);
        const Wide spread = w.rates[0] + w.rates[1];
        if (spread > 0 && spread <= MAX_JOINT_SPREAD && wanderers.count < MAX_WANDERERS)
            LIST_PUSH(arena, &wanderers, w);
    }
    LIST_EACH (a, &wanderers)
        for (const Wanderer *b = wanderers.items; b < a; b++)
            find_joint_rates(loop, a, b);
    try_stopping_point(loop);
}

void loops_find_rates(Prover *prover, FunctionId id)
{
    const Knowledge *knowledge = prover->knowledge[id.n];
    /* Last first: an outer loop's step depends on what its inner loops do. */
    for (BlockId header = {knowledge->function->blocks.count - 1}; header.n; header.n--)
        if (graph_is_header(knowledge->graph, header)) {
            study_loop(&(Loop){.prover = prover, .knowledge = knowledge, .header = header});
            arena_clear(prover->scratch);
        }
}
