/* `scalar-replace`: each read of the box becomes that part of the value that was stored in it. */
#include "backend-c/apply/escape.h"

/* What the pointer would have led to. */
static ValueId part_behind(Editor *editor, ValueId pointer, ValueId whole)
{
    const Inst *inst = mir_inst(editor->original->function, pointer);
    if (inst->op == OP_CONTENTS)
        return whole;
    const ValueId outer = part_behind(editor, inst->operands.items[0], whole);
    const Inst part = {.op = inst->op == OP_FIELD ? OP_EXTRACT : OP_PAYLOAD,
                       .type = inst->type->element,
                       .variant = inst->variant,
                       .field = inst->field};
    return MIR_EMIT(&editor->builder, part, outer);
}

static void replace_uses(Editor *editor, ValueId pointer, ValueId whole)
{
    LIST_EACH (user, &editor->original->users[pointer.n]) {
        const Inst *inst = mir_inst(editor->original->function, *user);
        if (inst->op == OP_LOAD || inst->op == OP_LOAD_TAG) {
            MirBuilder *builder = editor_before(editor, *user);
            const ValueId part = part_behind(editor, pointer, whole);
            mir_forward(builder, *user,
                        inst->op == OP_LOAD ? part : MIR_OP(builder, OP_TAG, inst->type, part));
        } else if (inst->op != OP_IS_NULL) {
            replace_uses(editor, *user, whole);
        }
    }
    mir_delete(&editor->builder, pointer);
}

void replace_by_scalars(Editor *editor, ValueId box, ValueId store)
{
    assume_allocated(editor, box);
    replace_uses(editor, box, mir_inst(editor->original->function, store)->operands.items[1]);
}
