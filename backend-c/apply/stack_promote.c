/* `stack-promote`: the box is a slot of the frame, so making it cannot fail and freeing it does nothing. */
#include "backend-c/apply/editor.h"

#include <assert.h>

static void edit(Application *application, Editor *editor, ValueId box, Order order)
{
    (void)order;
    application->has_promoted_box[editor->builder.function->id.n] = true;
    MirBuilder *builder = &editor->builder;
    const MirTypes *types = builder->program->types;
    Inst *slot = mir_edit(builder, box);
    slot->op = OP_SLOT;
    slot->type = mir_pointer_type(builder->program->types, slot->type->element);
    slot->site = NULL;

    LIST_EACH (user, &editor->original->users[box.n]) {
        Inst *inst = mir_edit(builder, *user);
        if (inst->op == OP_CONTENTS) {
            mir_forward(builder, *user, box);
        } else if (inst->op == OP_IS_NULL) {
            *inst = (Inst){.op = OP_CONST, .block = inst->block, .type = types->boolean, .integer = false};
        } else {
            assert(inst->op == OP_BOX_FREE && "the gate allows a promoted box no other use");
            mir_delete(builder, *user);
        }
    }
}

void apply_escape(Application *application)
{
    apply_to_sites(application, PASS_ESCAPE, edit);
}
