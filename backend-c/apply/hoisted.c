/* `hoisted`: a test before the loop picks a copy of it that lacks the check. The test cannot panic: if its
 * own arithmetic would overflow, it picks the checked loop. */
#include "backend-c/apply/loops.h"

typedef struct {
    MirBuilder *builder;
    const MirType *type; /* of its arithmetic */
    ValueId fails;       /* none until something can */
} Test;

static void fail_if(Test *test, ValueId condition)
{
    const MirType *boolean = test->builder->program->types->boolean;
    if (test->fails.n)
        condition = MIR_OP(test->builder, OP_SELECT, boolean, test->fails,
                           mir_const(test->builder, boolean, true), condition);
    test->fails = condition;
}

static ValueId compute(Test *test, Op wrapping, Op overflows, ValueId a, ValueId b)
{
    if (!a.n)
        return b;
    fail_if(test, MIR_OP(test->builder, overflows, test->builder->program->types->boolean, a, b));
    return MIR_OP(test->builder, wrapping, test->type, a, b);
}

static ValueId widen(Test *test, ValueId value)
{
    MirBuilder *builder = test->builder;
    const MirType *type = mir_inst(builder->function, value)->type;
    if (type->max <= test->type->max)
        return mir_types_agree(type, test->type) ? value : MIR_OP(builder, OP_CONVERT, test->type, value);
    fail_if(test, MIR_OP(builder, OP_LT, builder->program->types->boolean,
                         mir_const(builder, type, test->type->max), value));
    return MIR_OP(builder, OP_TRUNCATE, test->type, value);
}

/* The sum of the terms that have this sign, without it. */
static ValueId emit_side(Test *test, const LoopGuard *guard, int sign)
{
    MirBuilder *builder = test->builder;
    ValueId sum = {0};
    LIST_EACH (term, guard) {
        Wide times = sign * term->times;
        if (times <= 0)
            continue;
        /* A smaller constant on the right only makes the test stricter. */
        if (times > test->type->max && (sign > 0 || term->factors[0].n))
            fail_if(test, mir_const(builder, builder->program->types->boolean, true));
        times = times > test->type->max ? test->type->max : times;

        ValueId product =
            times == 1 && term->factors[0].n ? (ValueId){0} : mir_const(builder, test->type, times);
        for (size_t i = 0; i < COUNT_OF(term->factors) && term->factors[i].n; i++)
            product = compute(test, OP_WRAP_MUL, OP_MUL_OVERFLOWS, product, widen(test, term->factors[i]));
        sum = compute(test, OP_WRAP_ADD, OP_ADD_OVERFLOWS, sum, product);
    }
    return sum.n ? sum : mir_const(builder, test->type, 0);
}

ValueId emit_guard(MirBuilder *builder, const LoopGuard *guard)
{
    const MirTypes *types = builder->program->types;
    Test test = {builder, types->u64, {0}};
    LIST_EACH (term, guard)
        for (size_t i = 0; i < COUNT_OF(term->factors) && term->factors[i].n; i++)
            if (mir_is_signed(mir_inst(builder->function, term->factors[i])->type))
                test.type = types->i64;
    const ValueId left = emit_side(&test, guard, 1);
    const ValueId right = emit_side(&test, guard, -1);
    fail_if(&test, MIR_OP(builder, OP_LT, types->boolean, right, left));
    return MIR_OP(builder, OP_NOT, types->boolean, test.fails);
}

/* Where an operand is read: for a phi, at the end of the predecessor. */
static ValueId point_of_use(const MirFunction *function, ValueId user, uint32_t operand)
{
    const Inst *inst = mir_inst(function, user);
    return inst->op == OP_PHI
               ? mir_block_end(function, mir_block(function, inst->block)->predecessors.items[operand])
               : user;
}

static ValueId spill(Editor *editor, ValueId value)
{
    const MirFunction *function = editor->builder.function;
    ValueId next = {value.n + 1};
    while (mir_inst(function, next)->op == OP_PHI)
        next.n++;
    MirBuilder *builder = editor_before(editor, next);
    const Inst slot = {.op = OP_SLOT,
                       .type = mir_pointer_type(builder->program->types, mir_inst(function, value)->type),
                       .name = mir_inst(function, value)->name};
    const ValueId address = mir_emit(builder, slot, NULL, 0);
    MIR_OP(builder, OP_STORE, NULL, address, value);
    return address;
}

/* What comes after the loop may come from either version. A slot spares the phis, and the C compiler removes
 * it. */
void demote_values_used_outside(Editor *editor, const LoopCopy *loop)
{
    const Graph *graph = editor->original;
    const MirFunction *function = editor->builder.function;
    LIST_EACH (block, &loop->blocks)
        for (uint32_t i = 0; i < mir_block(function, *block)->insts.count; i++) {
            const ValueId value = mir_block(function, *block)->insts.items[i];
            ValueId slot = {0};
            LIST_EACH (user, &graph->users[value.n]) {
                if (graph_loop_holds(graph, loop->header, mir_inst(function, *user)->block))
                    continue;
                slot = slot.n ? slot : spill(editor, value);
                const Values operands = mir_inst(function, *user)->operands;
                for (uint32_t k = 0; k < operands.count; k++)
                    if (operands.items[k].n == value.n)
                        operands.items[k] = MIR_OP(editor_before(editor, point_of_use(function, *user, k)),
                                                   OP_LOAD, mir_inst(function, value)->type, slot);
            }
        }
}

void loop_choose_copy(const LoopCopy *loop, ValueId guard)
{
    MirBuilder *builder = loop->builder;
    Arena *arena = builder->program->arena;
    const MirFunction *function = builder->function;
    loop_join_exits(loop);

    const BlockId entry = mir_block(function, loop->header)->predecessors.items[loop->entry];
    Inst *jump = mir_edit(builder, mir_block_end(function, entry));
    jump->op = OP_BRANCH;
    LIST_PUSH(arena, &jump->operands, guard);
    Blocks *successors = &mir_edit_block(builder, entry)->successors;
    successors->items[0] = loop_copy_of_block(loop, loop->header);
    LIST_PUSH(arena, successors, loop->header);
}

void link_hoisted(LoopCopy *loop, ValueId guard)
{
    LIST_EACH (check, &loop->checks)
        remove_check(loop->builder, loop_copy_of(loop, *check));
    loop_choose_copy(loop, guard);
}
