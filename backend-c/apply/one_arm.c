/* `branch-free`, of a branch: one run of instructions stands for both arms, as `mir/arms.h` describes. It
 * comes after the other edits, and so pairs the arms again. Where one of those has made them differ, the
 * branch stays. */
#include "backend-c/apply/editor.h"
#include "mir/arms.h"

typedef struct {
    MirBuilder builder;
    ValueId is_taken;
    ValueId *copies; /* by ValueId */
} Merger;

static ValueId copy_of(const Merger *m, ValueId value)
{
    return m->copies[value.n].n ? m->copies[value.n] : value;
}

/* What an arm that is not taken computes need not be a length. */
static const MirType *plain(const Merger *m, const MirType *type)
{
    return type == m->builder.program->types->length ? m->builder.program->types->u64 : type;
}

static bool are_sibling_fields(const Merger *m, ValueId a, ValueId b)
{
    const Inst *first = mir_inst(m->builder.function, a), *second = mir_inst(m->builder.function, b);
    return first->op == OP_FIELD && second->op == OP_FIELD &&
           first->operands.items[0].n == second->operands.items[0].n;
}

static ValueId choose(Merger *m, ValueId taken, ValueId other)
{
    const MirType *type = plain(m, mir_inst(m->builder.function, taken)->type);
    const bool is_masked = type->kind == MIR_FLOAT || are_sibling_fields(m, taken, other);
    const Inst select = {
        .op = OP_SELECT, .type = type, .choosing = is_masked ? CHOOSE_BY_MASK : CHOOSE_BY_MOVE};
    return taken.n == other.n ? taken : MIR_EMIT(&m->builder, select, m->is_taken, taken, other);
}

static ValueId or_neutral(Merger *m, bool is_of_taken, ValueId value, Wide neutral)
{
    const ValueId constant = mir_const(&m->builder, mir_inst(m->builder.function, value)->type, neutral);
    return is_of_taken ? choose(m, value, constant) : choose(m, constant, value);
}

static void emit_unpaired(Merger *m, bool is_of_taken, ValueId value)
{
    Inst inst = *mir_inst(m->builder.function, value);
    ValueId operands[2] = {{0}, {0}};
    for (uint32_t i = 0; i < inst.operands.count; i++)
        operands[i] = copy_of(m, inst.operands.items[i]);
    if (inst.op == OP_BOUNDS)
        operands[0] = or_neutral(m, is_of_taken, operands[0], 0);
    if (inst.site)
        operands[1] = or_neutral(m, is_of_taken, operands[1], inst.op == OP_BOUNDS || inst.op == OP_MUL);
    else if (inst.op == OP_ADD || inst.op == OP_SUB || inst.op == OP_MUL)
        inst.op = inst.op == OP_ADD ? OP_WRAP_ADD : inst.op == OP_SUB ? OP_WRAP_SUB : OP_WRAP_MUL;
    inst.type = plain(m, inst.type);
    m->builder.span = inst.span;
    m->copies[value.n] = mir_emit(&m->builder, inst, operands, inst.operands.count);
}

/* Returns the next that has a partner, or none. */
static ValueId emit_until_pair(Merger *m, const Arm *arm, bool is_taken, uint32_t *next)
{
    while (*next < arm->insts.count) {
        const ValueId value = arm->insts.items[(*next)++];
        if (arm_needs_partner(mir_inst(m->builder.function, value)))
            return value;
        emit_unpaired(m, is_taken, value);
    }
    return (ValueId){0};
}

static Values choose_all(Merger *m, Values taken, Values other)
{
    Values chosen = {0};
    for (uint32_t i = 0; i < taken.count; i++)
        LIST_PUSH(m->builder.program->arena, &chosen,
                  choose(m, copy_of(m, taken.items[i]), copy_of(m, other.items[i])));
    return chosen;
}

static bool is_link(const MirType *type)
{
    return (type->null_niche ? type->variants.items[1].fields.items[0].type : type)->kind == MIR_BOX;
}

/* Two links of one node are both loaded, so that the next step down a tree waits for no load after the test.
 */
static ValueId emit_pair(Merger *m, ValueId first, ValueId second)
{
    MirBuilder *b = &m->builder;
    const Inst inst = *mir_inst(b->function, first);
    const Values others = mir_inst(b->function, second)->operands;
    if (inst.op == OP_LOAD && is_link(inst.type)) {
        const ValueId taken = copy_of(m, inst.operands.items[0]), other = copy_of(m, others.items[0]);
        if (are_sibling_fields(m, taken, other)) {
            const ValueId link = MIR_EMIT(b, inst, taken);
            return choose(m, link, MIR_EMIT(b, inst, other));
        }
    }
    const Values operands = choose_all(m, inst.operands, others);
    return mir_emit(b, inst, operands.items, operands.count);
}

/* Goes on in a block that is reached if either of the two arms would be. */
static void test_both(Merger *m, const Arms *arms)
{
    MirBuilder *b = &m->builder;
    const MirType *boolean = b->program->types->boolean;
    Block *test = mir_edit_block(b, arms->second_test);
    const BlockId rest = test->successors.items[1 - arms->second_arm];
    const ValueId end = LIST_POP(&test->insts);
    const Values insts = test->insts;
    test->insts = (Values){0};
    LIST_EACH (value, &insts)
        mir_place(b, *value);
    ValueId is_other = mir_inst(b->function, end)->operands.items[0];
    is_other = arms->second_arm ? MIR_OP(b, OP_NOT, boolean, is_other) : is_other;
    const BlockId both = mir_add_block(b);
    mir_branch(b, MIR_OP(b, OP_OR, boolean, m->is_taken, is_other), both, rest);
    b->block = both;
}

static void merge(Merger *m, const Arms *arms)
{
    MirBuilder *b = &m->builder;
    Block *block = mir_edit_block(b, b->block);
    const Inst branch = *mir_inst(b->function, LIST_POP(&block->insts));
    block->successors.count = 0;
    m->is_taken = branch.operands.items[0];
    b->span = branch.span;
    if (arms->second_test.n)
        test_both(m, arms);

    for (uint32_t i = 0, k = 0;;) {
        const ValueId first = emit_until_pair(m, &arms->taken, true, &i);
        const ValueId second = emit_until_pair(m, &arms->other, false, &k);
        if (!first.n)
            break;
        m->copies[first.n] = m->copies[second.n] = emit_pair(m, first, second);
    }
    if (!arms->join.n)
        return;
    const Values results = choose_all(m, arms->taken.results, arms->other.results);
    mir_jump(b, arms->join);
    for (uint32_t i = 0; i < results.count; i++)
        LIST_PUSH(b->function->arena,
                  &mir_edit(b, mir_block(b->function, arms->join)->insts.items[i])->operands,
                  results.items[i]);
}

void merge_arms(Application *application, MirFunction *function)
{
    typedef struct {
        BlockId block;
        const Arms *arms;
    } Branch;
    LIST(Branch) branches = {0};
    EACH_BLOCK (block, function) {
        const Arms *arms = mir_inst(function, mir_block_end(function, block))->is_reshaped
                               ? arms_pair(application->arena, function, block)
                               : NULL;
        if (arms)
            LIST_PUSH(application->arena, &branches, (Branch){block, arms});
    }
    if (!branches.count)
        return;
    Merger m = {.builder = {.program = application->program, .function = function},
                .copies = ARENA_ARRAY(application->arena, ValueId, function->insts.count)};
    LIST_EACH (branch, &branches) {
        /* The second test of an earlier branch is gone. */
        m.builder.block = branch->block;
        if (mir_block(function, branch->block)->insts.count)
            merge(&m, branch->arms);
    }
    mir_compact(application->program, function);
}
