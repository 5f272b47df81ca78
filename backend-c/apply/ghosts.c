/* Removes the operands and instructions that exist only so that lemmas can name them. */
#include "backend-c/apply/editor.h"

void strip_ghosts(Editor *editor)
{
    MirBuilder *builder = &editor->builder;
    MirFunction *function = builder->function;
    EACH_VALUE (id, function) {
        Inst *inst = mir_edit(builder, id);
        if (inst->op == OP_INPUT || inst->op == OP_OUTPUT)
            mir_forward(builder, id, inst->operands.items[0]);
        else if (inst->op == OP_MARK)
            mir_delete(builder, id);
        else if (inst->op == OP_CALL)
            inst->operands.count = mir_function(builder->program, inst->callee)->params.count;
        else if (inst->op == OP_RETURN)
            inst->operands.count -= function->ghost_outputs;
    }
    function->ghost_inputs = function->ghost_outputs = 0;
}
