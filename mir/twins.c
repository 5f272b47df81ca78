/* Compares two expressions. Trusted. */
#include "mir/twins.h"

enum { MAX_TWIN_SIZE = 32 };

/* Each is defined for all operands, or else checks them. */
static bool is_arithmetic(const Inst *inst)
{
    static const Op checked[] = {OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_REM, OP_SHL, OP_SHR};
    static const Op total[] = {OP_WRAP_ADD, OP_WRAP_SUB, OP_WRAP_MUL, OP_AND,   OP_OR,
                               OP_XOR,      OP_MIN,      OP_MAX,      OP_FADD,  OP_FSUB,
                               OP_FMUL,     OP_FDIV,     OP_FMIN,     OP_FMAX,  OP_FNEG,
                               OP_FABS,     OP_FSQRT,    OP_FFLOOR,   OP_FCEIL, OP_TO_FLOAT};
    for (size_t i = 0; i < COUNT_OF(checked); i++)
        if (inst->op == checked[i])
            return inst->site != NULL;
    for (size_t i = 0; i < COUNT_OF(total); i++)
        if (inst->op == total[i])
            return true;
    return false;
}

bool mir_may_have_twin(const Inst *inst)
{
    return is_arithmetic(inst) ||
           (inst->op == OP_LOAD && (mir_is_integral(inst->type) || inst->type->kind == MIR_FLOAT));
}

static bool is_behind_parameter(const MirFunction *function, const Inst *address)
{
    while (address->op == OP_FIELD)
        address = mir_operand(function, address, 0);
    return address->op == OP_PARAM;
}

static bool are_alike(const MirFunction *function, const Inst *a, const Inst *b)
{
    if (a->op != b->op || a->type != b->type)
        return false;
    if (a->op == OP_CONST)
        return a->integer == b->integer;
    if (a->op == OP_FLOAT)
        return a->real == b->real && !__builtin_signbit(a->real) == !__builtin_signbit(b->real);
    if (a->op == OP_FIELD)
        return a->field == b->field;
    return mir_may_have_twin(a) && mir_may_have_twin(b) &&
           (a->op != OP_LOAD || is_behind_parameter(function, mir_operand(function, a, 0)));
}

static bool are_twins(const MirFunction *function, const Inst *a, const Inst *b, unsigned *budget)
{
    if (!*budget || !are_alike(function, a, b))
        return false;
    --*budget;
    for (uint32_t i = 0; i < a->operands.count; i++) {
        const Inst *left = mir_operand(function, a, i);
        const Inst *right = mir_operand(function, b, i);
        if (left != right && (left->block.n != a->block.n || right->block.n != b->block.n ||
                              !are_twins(function, left, right, budget)))
            return false;
    }
    return true;
}

bool mir_are_twins(const MirFunction *function, ValueId a, ValueId b)
{
    unsigned budget = MAX_TWIN_SIZE;
    return are_twins(function, mir_inst(function, a), mir_inst(function, b), &budget);
}

BlockId graph_other_arm(const Graph *graph, BlockId block)
{
    const Blocks *from = &mir_block(graph->function, block)->predecessors;
    if (from->count != 1)
        return (BlockId){0};
    const Blocks *arms = &mir_block(graph->function, from->items[0])->successors;
    const BlockId loop = graph->blocks[from->items[0].n].loop;
    const bool is_first = arms->count == 2 && arms->items[0].n == block.n &&
                          graph->blocks[block.n].loop.n == loop.n &&
                          graph->blocks[arms->items[1].n].loop.n == loop.n;
    return is_first ? arms->items[1] : (BlockId){0};
}

ValueId mir_find_twin(const MirFunction *function, ValueId value, BlockId arm)
{
    const Values *insts = &mir_block(function, arm)->insts;
    for (uint32_t i = 0, seen = 0; i < insts->count && seen < MAX_TWIN_DISTANCE; i++) {
        if (mir_are_twins(function, value, insts->items[i]))
            return insts->items[i];
        seen += mir_inst(function, insts->items[i])->op != OP_MARK;
    }
    return (ValueId){0};
}
