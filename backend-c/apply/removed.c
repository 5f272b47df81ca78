/* `removed`: the check cannot fail. */
#include "backend-c/apply/decisions.h"

void apply_removed(Editor *editor, ValueId check)
{
    Inst *inst = mir_edit(&editor->builder, check);
    if (inst->type->kind == MIR_VOID)
        mir_delete(&editor->builder, check);
    else
        inst->site = NULL;
}
