/* Finds the values that are written inside the expression that uses them, with no variable of their own.
 * That is for the reader, and it spares an aggregate the copy through a temporary.
 *
 * Folding delays a value until the statement that it ends up in. So the value must have no effect, and that
 * statement must be in the same block, where no phi changes. If it reads memory, nothing that could write
 * may lie between. */
#include "backend-c/print/printer.h"

enum { MAX_NESTING = 6 };

typedef struct {
    ValueId statement; /* where it is evaluated */
    uint32_t nesting;
    uint32_t writes_before;
} Placement;

static bool is_atom(const Inst *inst)
{
    return inst->op == OP_CONST || inst->op == OP_FLOAT || inst->op == OP_STATIC || inst->op == OP_DANGLING ||
           inst->op == OP_SLOT || inst->op == OP_PARAM || inst->op == OP_FUNCTION || inst->op == OP_TABLE;
}

static bool reads_memory(const Inst *inst)
{
    return inst->op == OP_LOAD || inst->op == OP_LOAD_TAG || inst->op == OP_EQUAL_BYTES;
}

static bool may_write(const Inst *inst)
{
    const bool only_checks = inst->op == OP_BOUNDS || inst->op == OP_RANGE || inst->op == OP_SAME_LENGTH ||
                             inst->op == OP_BOUNDARY;
    return op_infos[inst->op].class != OP_IS_PURE && !only_checks;
}

/* Its C mentions an operand twice, or is not one statement. */
static bool needs_plain_operands(const Inst *inst)
{
    const bool guards_operand =
        inst->site && (inst->site->kind == SITE_DIVIDE || inst->site->kind == SITE_SHIFT);
    return guards_operand || inst->op == OP_RANGE;
}

/* One packed enum goes into another, and comes out of it, a word at a time. */
static bool may_be_repeated(const Inst *inst, const Inst *user)
{
    const bool is_small_enum = inst->type->kind == MIR_ENUM && inst->type->size <= MAX_PACKED_SIZE;
    return is_small_enum &&
           (user->op == OP_VARIANT || (user->op == OP_PAYLOAD && user->type->kind == MIR_ENUM));
}

static bool is_foldable(const Inst *inst)
{
    /* A scalar that the source names reads better under that name. */
    const bool keeps_name = inst->name && inst->type->size <= sizeof(uint64_t);

    /* A symbol is declared with no signature, and gcc objects if it sees one called under its true type. */
    return op_infos[inst->op].class == OP_IS_PURE && !inst->site && !keeps_name && inst->op != OP_SYMBOL &&
           inst->op != OP_PHI && inst->op != OP_REPEAT;
}

/* As in `i = i + 1` at the end of a loop. Phis are assigned in order, so the value must read no earlier one.
 */
static bool can_fold_into_phi(const MirFunction *function, const Inst *inst, ValueId phi)
{
    const BlockId header = mir_inst(function, phi)->block;
    const Blocks *successors = &mir_block(function, inst->block)->successors;
    if (header.n > inst->block.n || successors->count != 1 || successors->items[0].n != header.n ||
        reads_memory(inst))
        return false;
    LIST_EACH (operand, &inst->operands)
        if (operand->n < phi.n && mir_inst(function, *operand)->block.n == header.n)
            return false;
    return true;
}

static bool try_to_fold(const Graph *graph, Placement *placements, ValueId id)
{
    const Inst *inst = mir_inst(graph->function, id);
    const Values *users = &graph->users[id.n];
    if (!is_foldable(inst) || users->count != 1)
        return false;
    const Inst *user = mir_inst(graph->function, users->items[0]);
    if (user->op == OP_PHI) {
        const bool folds = can_fold_into_phi(graph->function, inst, users->items[0]);
        placements[id.n].nesting = folds ? MAX_NESTING : 0;
        return folds;
    }
    const Placement *outer = &placements[users->items[0].n];
    if (user->block.n != inst->block.n || needs_plain_operands(user) || may_be_repeated(inst, user) ||
        outer->nesting == MAX_NESTING)
        return false;
    if (reads_memory(inst) && placements[outer->statement.n].writes_before != placements[id.n].writes_before)
        return false;
    placements[id.n].statement = outer->statement;
    placements[id.n].nesting = outer->nesting + 1;
    return true;
}

const bool *find_folded_values(Arena *arena, const Graph *graph)
{
    const MirFunction *function = graph->function;
    Placement *placements = ARENA_ARRAY(arena, Placement, function->insts.count);
    uint32_t writes = 0;
    EACH_VALUE (id, function) {
        placements[id.n] = (Placement){.statement = id, .writes_before = writes};
        writes += may_write(mir_inst(function, id));
    }

    bool *folded = ARENA_ARRAY(arena, bool, function->insts.count);
    for (ValueId id = {function->insts.count - 1}; id.n > 0; id.n--)
        folded[id.n] = is_atom(mir_inst(function, id)) || try_to_fold(graph, placements, id);
    return folded;
}
