/* `narrow`: the division is done in 32 bits, and keeps its check if it has one.
 * `clone`: the function is compiled once more for wider vectors. */
#include "backend-c/apply/editor.h"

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
    (void)application;
    if (order.decision == DECISION_NARROW)
        narrow(editor, mir_inst(editor->original->function, mark)->operands.items[0]);
    else
        editor->builder.function->has_wide_clone = true;
}

void apply_shape(Application *application)
{
    apply_to_sites(application, PASS_SHAPE, edit);
}
