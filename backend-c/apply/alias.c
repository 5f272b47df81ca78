/* `mark-noalias` and `mark-readonly`: the parameter says what was verified, and the printer spells it. */
#include "backend-c/apply/editor.h"

static void edit(Application *application, Editor *editor, ValueId mark, Order order)
{
    (void)application;
    const uint32_t index = mir_inst(editor->original->function, mark)->index;
    editor->builder.function->params.items[index].access =
        order.decision == DECISION_MARK_NOALIAS ? ACCESS_NO_ALIAS : ACCESS_READ_ONLY;
}

void apply_alias(Application *application)
{
    apply_to_sites(application, PASS_ALIAS, edit);
}
