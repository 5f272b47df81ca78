/* Says which loops may be copied. Trusted. */
#include "evidence/record/loops.h"

static bool holds(const Values *values, ValueId value)
{
    LIST_EACH (held, values)
        if (held->n == value.n)
            return true;
    return false;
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
