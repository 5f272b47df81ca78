/* `evaluate-early`: one computation before the branch serves both arms. */
#include "backend-c/apply/strictness.h"

static ValueId emit_copy(Editor *editor, ValueId value, BlockId arm)
{
    const MirFunction *function = editor->builder.function;
    const Inst inst = *mir_inst(function, value);
    if (inst.block.n != arm.n)
        return value;
    if (inst.op == OP_FORWARD)
        return emit_copy(editor, inst.operands.items[0], arm);
    ValueId operands[2];
    for (uint32_t i = 0; i < inst.operands.count; i++)
        operands[i] = emit_copy(editor, inst.operands.items[i], arm);
    return mir_emit(&editor->builder, inst, operands, inst.operands.count);
}

void evaluate_early(Editor *editor, ValueId value, ValueId twin)
{
    const MirFunction *function = editor->builder.function;
    const BlockId arm = mir_inst(function, value)->block;
    MirBuilder *builder =
        editor_before(editor, mir_block_end(function, mir_block(function, arm)->predecessors.items[0]));
    const ValueId early = emit_copy(editor, value, arm);
    mir_forward(builder, value, early);
    mir_forward(builder, twin, early);
}
