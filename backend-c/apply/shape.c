/* `narrow`: the division is done in 32 bits, and keeps its check if it has one.
 * `clone`: the function is compiled once more for wider vectors.
 * `branch-free` of a loop, and any `batched` check: the loop runs in blocks.
 * `branch-free` of a branch, and `specialise`: the instruction is flagged for an edit that comes last. */
#include "backend-c/apply/blocks.h"
#include "evidence/check/plan_checks.h"

#include <string.h>

static void narrow(Editor *editor, ValueId division)
{
    MirBuilder *builder = editor_before(editor, division);
    Inst narrowed = *mir_edit(builder, division);
    narrowed.type = mir_int_type(builder->program->types, 32, false);
    const ValueId a = MIR_OP(builder, OP_TRUNCATE, narrowed.type, narrowed.operands.items[0]);
    const ValueId b = MIR_OP(builder, OP_TRUNCATE, narrowed.type, narrowed.operands.items[1]);
    const ValueId result = MIR_EMIT(builder, narrowed, a, b);

    Inst *wide = mir_edit(builder, division);
    wide->op = OP_CONVERT;
    wide->site = NULL;
    wide->operands.count = 1;
    wide->operands.items[0] = result;
}

static void edit(Application *application, Editor *editor, ValueId mark, Order order)
{
    const Inst *inst = mir_inst(editor->original->function, mark);
    if (inst->site->kind == SITE_BRANCH)
        mir_edit(&editor->builder, mir_block_end(editor->original->function, inst->block))->is_reshaped =
            true;
    else if (order.decision == DECISION_SPECIALISE)
        mir_edit(&editor->builder, inst->operands.items[0])->is_reshaped = true;
    else if (order.decision == DECISION_NARROW)
        narrow(editor, inst->operands.items[0]);
    else if (order.decision == DECISION_CLONE)
        editor->builder.function->has_wide_clone = true;
    else
        run_in_blocks(application, editor, inst->block, true);
}

/* A loop that has another way in by now runs in blocks already. */
static void batch(Application *application, Editor *editor, ValueId check, Order order)
{
    (void)check;
    if (order.decision != DECISION_BATCHED)
        return;
    const Blocks *before = &mir_block(editor->original->function, order.check->header)->predecessors;
    const Blocks *now = &mir_block(editor->builder.function, order.check->header)->predecessors;
    if (memcmp(before->items, now->items, before->count * sizeof *before->items) == 0)
        run_in_blocks(application, editor, order.check->header, false);
}

void apply_shape(Application *application)
{
    apply_to_sites(application, PASS_SHAPE, edit);
    apply_to_sites(application, PASS_OVERFLOW, batch);
}
