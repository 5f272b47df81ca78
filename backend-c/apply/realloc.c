/* `realloc`: the allocator may extend or remap the buffer. */
#include "backend-c/apply/editor.h"

static void edit(Application *application, Editor *editor, ValueId reserve, Order order)
{
    (void)application, (void)order;
    Inst *inst = mir_edit(&editor->builder, reserve);
    inst->reallocates = true;
    inst->site = NULL;
}

void apply_growth(Application *application)
{
    apply_to_sites(application, PASS_GROWTH, edit);
}
