/* `removed`: the check cannot fail. One that is hoisted waits for `loops.c`. */
#include "backend-c/apply/loops.h"

void remove_check(MirBuilder *builder, ValueId check)
{
    Inst *inst = mir_edit(builder, check);
    if (inst->type->kind == MIR_VOID)
        mir_delete(builder, check);
    else
        inst->site = NULL;
}

static void edit(Application *application, Editor *editor, ValueId check, Order order)
{
    if (order.decision == DECISION_REMOVED)
        remove_check(&editor->builder, check);
    else if (order.decision == DECISION_HOISTED)
        tag_loop_check(application, editor, check, order);
}

void apply_checks(Application *application)
{
    application->loop_tags = (Map){.arena = application->arena};
    apply_to_sites(application, PASS_BOUNDS, edit);
    apply_to_sites(application, PASS_OVERFLOW, edit);
}
