/* Says which loops may be copied. Trusted.
 *
 * A batched loop runs a block of trips with wrapping sums, and then tests that its totals and addends were
 * too small to overflow; if not, the checked loop runs from the start of that block. So the block must have
 * no effect and no other way to fail, and must end. It may run on past a trip that would have panicked, which
 * is safe if nothing but a total depends on a total: no instruction, and no proof that removed a check. */
#include "evidence/record/loops.h"

#include "mir/guards.h"

static bool holds(const Values *values, ValueId value)
{
    LIST_EACH (held, values)
        if (held->n == value.n)
            return true;
    return false;
}

static bool is_inside(const Graph *graph, BlockId header, ValueId value)
{
    return graph->blocks[mir_inst(graph->function, value)->block.n].loop.n == header.n;
}

Values loop_to_copy(Arena *arena, const Graph *graph, BlockId header)
{
    const MirFunction *function = graph->function;
    if (!header.n || header.n >= function->blocks.count || !graph_is_header(graph, header))
        return (Values){0};
    uint32_t entries = 0;
    LIST_EACH (from, &mir_block(function, header)->predecessors)
        entries += from->n < header.n;

    Values insts = {0};
    Blocks pending = {0};
    LIST_PUSH(arena, &pending, header);
    while (pending.count) {
        const BlockId id = LIST_POP(&pending);
        const Block *block = mir_block(function, id);
        if (!graph_loop_holds(graph, header, id) || holds(&insts, block->insts.items[0]))
            continue;
        if (entries != 1 || graph->blocks[id.n].loop.n != header.n ||
            insts.count + block->insts.count > LOOP_MAX_COPIED)
            return (Values){0};
        LIST_EACH (value, &block->insts)
            LIST_PUSH(arena, &insts, *value);
        LIST_EACH (next, &block->successors)
            LIST_PUSH(arena, &pending, *next);
    }
    return insts;
}

bool loop_can_test(const Graph *graph, BlockId header, Poly guard)
{
    POLY_EACH_ATOM (atom, guard) {
        const ValueId value = {atom_number(*atom)};
        if (atom_kind(*atom) != ATOM_VALUE || !value.n || value.n >= graph->function->insts.count)
            return false;
        const Inst *inst = mir_inst(graph->function, value);
        if (!mir_is_integral(inst->type) || inst->block.n == header.n ||
            !graph_dominates(graph, inst->block, header))
            return false;
    }
    return true;
}

/* Whether the header tests `i < n` for a fixed n, and each trip adds one to i. */
static bool is_counted(const Graph *graph, BlockId header)
{
    const MirFunction *function = graph->function;
    const Block *block = mir_block(function, header);
    const Inst *end = mir_inst(function, mir_block_end(function, header));
    const Inst *test = end->op == OP_BRANCH ? mir_operand(function, end, 0) : end;
    if (test->op != OP_LT || test->block.n != header.n ||
        graph->blocks[block->successors.items[0].n].loop.n != header.n ||
        graph->users[end->operands.items[0].n].count != 1)
        return false;
    const Inst *counter = mir_operand(function, test, 0);
    if (counter->op != OP_PHI || counter->block.n != header.n || counter->type->bits < 32 ||
        (is_inside(graph, header, test->operands.items[1]) && mir_operand(function, test, 1)->op != OP_CONST))
        return false;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const Inst *next = mir_operand(function, counter, i);
        const bool adds_one = next->op == OP_ADD && mir_operand(function, next, 0) == counter &&
                              mir_operand(function, next, 1)->op == OP_CONST &&
                              mir_operand(function, next, 1)->integer == 1;
        if (block->predecessors.items[i].n >= header.n && !adds_one)
            return false;
    }
    return true;
}

/* Whether the instruction does nothing but compute, and stays in the loop. */
static bool is_quiet(const Graph *graph, BlockId header, const Inst *inst)
{
    if (op_infos[inst->op].class != OP_IS_END)
        return op_infos[inst->op].class == OP_IS_PURE && !mir_guards(inst);
    LIST_EACH (next, &mir_block(graph->function, inst->block)->successors)
        if (graph->blocks[next->n].loop.n != header.n && inst->block.n != header.n)
            return false;
    return true;
}

/* Grows the sums into all that they feed in the loop, which must be phis and other sums, each with one total.
 */
static bool find_totals(Arena *arena, const Graph *graph, BlockId header, const Values *sums, Values *totals)
{
    const MirFunction *function = graph->function;
    LIST_EACH (sum, sums)
        LIST_PUSH(arena, totals, *sum);
    for (uint32_t i = 0; i < totals->count; i++)
        LIST_EACH (user, &graph->users[totals->items[i].n]) {
            if (!is_inside(graph, header, *user) || holds(totals, *user))
                continue;
            if (mir_inst(function, *user)->op != OP_PHI)
                return false;
            LIST_PUSH(arena, totals, *user);
        }
    LIST_EACH (total, totals) {
        const Inst *inst = mir_inst(function, *total);
        uint32_t others = 0;
        LIST_EACH (operand, &inst->operands)
            others += !holds(totals, *operand);
        if (others != (inst->op == OP_ADD || inst->block.n == header.n))
            return false;
    }
    return true;
}

typedef struct {
    Arena *arena;
    const LoopChecks *checks;
    BlockId header;
    const Values *totals;
    Steps proofs; /* the witnesses, and the invariants in the loop that they rest on */
} Citations;

static bool cites_total(Citations *c, const Step *step)
{
    if (step_has_immediate(step, 'v') && holds(c->totals, step->value))
        return true;
    const Step *lemma = step->kind == STEP_LEMMA ? c->checks->lemma(c->checks->context, step->index) : NULL;
    LIST_EACH (proof, &c->proofs)
        lemma = lemma == *proof ? NULL : lemma;
    if (lemma && lemma->kind == STEP_INVARIANT && lemma->block.n >= c->header.n)
        LIST_PUSH(c->arena, &c->proofs, (Step *)lemma);
    LIST_EACH (part, &step->parts)
        if (cites_total(c, *part))
            return true;
    return false;
}

Values loop_to_batch(Arena *arena, const Graph *graph, BlockId header, const LoopChecks *checks,
                     Values *totals)
{
    const Values insts = loop_to_copy(arena, graph, header);
    Citations citations = {arena, checks, header, totals, {0}};
    Values sums = {0};
    bool fits = insts.count && is_counted(graph, header);
    for (uint32_t i = 0; fits && i < insts.count; i++) {
        const Inst *inst = mir_inst(graph->function, insts.items[i]);
        const bool is_check = inst->site && mir_guards(inst) == GUARD_BIT(GUARD_TRAP);
        const Step *removal = is_check ? checks->removal(checks->context, insts.items[i]) : NULL;
        if (removal)
            LIST_PUSH(arena, &citations.proofs, (Step *)removal);
        else if (is_check && inst->op == OP_ADD && inst->type->bits >= 32 && inst->block.n != header.n)
            LIST_PUSH(arena, &sums, insts.items[i]);
        else
            fits = is_quiet(graph, header, inst);
    }
    fits = fits && sums.count <= BATCH_MAX_SUMS && find_totals(arena, graph, header, &sums, totals);
    for (uint32_t i = 0; fits && i < citations.proofs.count; i++)
        fits = !cites_total(&citations, citations.proofs.items[i]);
    return fits ? sums : (Values){0};
}
