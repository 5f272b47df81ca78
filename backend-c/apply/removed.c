/* `removed`: the check cannot fail. */
#include "backend-c/apply/editor.h"

static void edit(Application *application, Editor *editor, ValueId check, Order order)
{
    (void)application, (void)order;
    Inst *inst = mir_edit(&editor->builder, check);
    if (inst->type->kind == MIR_VOID)
        mir_delete(&editor->builder, check);
    else
        inst->site = NULL;
}

void apply_checks(Application *application)
{
    apply_to_sites(application, PASS_BOUNDS, edit);
    apply_to_sites(application, PASS_OVERFLOW, edit);
}
