/* `realloc`: the allocator may extend or remap the buffer. */
#include "backend-c/apply/decisions.h"

void apply_realloc(Editor *editor, ValueId reserve)
{
    Inst *inst = mir_edit(&editor->builder, reserve);
    inst->reallocates = true;
    inst->site = NULL;
}
