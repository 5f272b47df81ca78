/* Compares computations by their shape. Trusted.
 * Where two values have both run, each was computed from the latest value of every operand. So the same
 * operation on equal operands gives equal results. Two loads also need that nothing between them can write
 * what they read. */
#include "evidence/record/same.h"

enum { MAX_PAIRS = 16, MAX_BETWEEN = 256 };

typedef struct {
    Arena *arena;
    const Graph *graph;
    uint32_t pairs;
} Comparison;

bool same_is_possible(const Inst *inst)
{
    static const Op operations[] = {OP_ADD,    OP_SUB,      OP_MUL,      OP_DIV,      OP_REM,      OP_SHL,
                                    OP_SHR,    OP_WRAP_ADD, OP_WRAP_SUB, OP_WRAP_MUL, OP_AND,      OP_OR,
                                    OP_XOR,    OP_MIN,      OP_MAX,      OP_CONVERT,  OP_TRUNCATE, OP_CONST,
                                    OP_STATIC, OP_FIELD,    OP_FIRST,    OP_ELEMENT,  OP_CONTENTS, OP_LOAD};
    for (size_t i = 0; i < COUNT_OF(operations); i++)
        if (inst->op == operations[i])
            return true;
    return false;
}

static bool may_write(const Inst *inst)
{
    const bool is_check = inst->op == OP_BOUNDS || inst->op == OP_RANGE || inst->op == OP_SAME_LENGTH ||
                          inst->op == OP_BOUNDARY;
    const bool only_prints = inst->op == OP_RUNTIME && inst->runtime == RUNTIME_WRITE_BYTES;
    return op_infos[inst->op].class == OP_IS_EFFECT && !is_check && !only_prints;
}

/* Walks back from the later load along every path, as far as the earlier one, which dominates it. */
static bool is_undisturbed(const Comparison *c, ValueId earlier, ValueId later)
{
    const MirFunction *function = c->graph->function;
    Values ends = {0};
    uint32_t steps = 0;
    LIST_PUSH(c->arena, &ends, later);
    for (uint32_t i = 0; i < ends.count; i++) {
        const Block *block = mir_block(function, mir_inst(function, ends.items[i])->block);
        ValueId value = ends.items[i];
        for (; value.n >= block->insts.items[0].n && value.n != earlier.n; value.n--)
            if (++steps > MAX_BETWEEN || may_write(mir_inst(function, value)))
                return false;
        if (value.n >= block->insts.items[0].n)
            continue;
        LIST_EACH (from, &block->predecessors) {
            const ValueId end = mir_block_end(function, *from);
            bool is_new = true;
            LIST_EACH (known, &ends)
                is_new &= known->n != end.n;
            if (is_new && ++steps <= MAX_BETWEEN)
                LIST_PUSH(c->arena, &ends, end);
        }
    }
    return steps <= MAX_BETWEEN;
}

/* A constant, or a slice that is lent for the whole call. */
static bool is_frozen(const MirFunction *function, const Inst *data)
{
    return data->op == OP_STATIC ||
           (data->op == OP_PARAM && function->params.items[data->index].access == ACCESS_SHARED);
}

bool same_elements(Arena *arena, const Graph *graph, ValueId data, ValueId earlier, ValueId later)
{
    return is_frozen(graph->function, mir_inst(graph->function, data)) ||
           is_undisturbed(&(Comparison){arena, graph, 0}, earlier, later);
}

static bool compare(Comparison *c, ValueId a, ValueId b)
{
    const MirFunction *function = c->graph->function;
    const Inst *x = mir_inst(function, a);
    const Inst *y = mir_inst(function, b);
    if (a.n == b.n)
        return true;
    if (++c->pairs > MAX_PAIRS || x->op != y->op || !same_is_possible(x) ||
        !mir_types_agree(x->type, y->type))
        return false;
    if ((x->op == OP_CONST && x->integer != y->integer) || (x->op == OP_STATIC && x->data != y->data) ||
        (x->op == OP_FIELD && x->field != y->field))
        return false;
    for (uint32_t i = 0; i < x->operands.count; i++)
        if (!compare(c, x->operands.items[i], y->operands.items[i]))
            return false;
    if (x->op != OP_LOAD)
        return true;
    const Inst *address = mir_operand(function, x, 0);
    if (address->op == OP_ELEMENT && is_frozen(function, mir_operand(function, address, 0)))
        return true;
    const ValueId earlier = a.n < b.n ? a : b;
    const ValueId later = a.n < b.n ? b : a;
    return graph_precedes(c->graph, earlier, later) && is_undisturbed(c, earlier, later);
}

bool same_value(Arena *arena, const Graph *graph, ValueId a, ValueId b)
{
    return compare(&(Comparison){arena, graph, 0}, a, b);
}
