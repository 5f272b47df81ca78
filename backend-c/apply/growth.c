/* `realloc`: the allocator may extend or remap the buffer. A push that reserves once does so too, and waits
 * for `reserve_once.c`. */
#include "backend-c/apply/loops.h"

static void edit(Application *application, Editor *editor, ValueId reserve, Order order)
{
    Inst *inst = mir_edit(&editor->builder, reserve);
    inst->reallocates = true;
    inst->site = order.decision == DECISION_RESERVE_ONCE ? loop_tag(application, inst->site, order) : NULL;
}

void apply_growth(Application *application)
{
    apply_to_sites(application, PASS_GROWTH, edit);
}
