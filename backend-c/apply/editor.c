/* Inserts instructions in time that is linear in the function: they wait in blocks that nothing reaches. */
#include "backend-c/apply/editor.h"

MirBuilder *editor_before(Editor *editor, ValueId value)
{
    MirBuilder *builder = &editor->builder;
    while (editor->insertions.count <= value.n)
        LIST_PUSH(builder->program->arena, &editor->insertions, (Blocks){0});
    builder->block = mir_add_block(builder);
    builder->span = mir_edit(builder, value)->span;
    LIST_PUSH(builder->program->arena, &editor->insertions.items[value.n], builder->block);
    return builder;
}

/* An instruction that is inserted may have insertions of its own. */
static void place_block(Editor *editor, BlockId source)
{
    Block *block = mir_edit_block(&editor->builder, source);
    const Values insts = block->insts;
    block->insts = (Values){0};
    LIST_EACH (value, &insts) {
        if (value->n < editor->insertions.count)
            LIST_EACH (waiting, &editor->insertions.items[value->n])
                place_block(editor, *waiting);
        mir_place(&editor->builder, *value);
    }
}

void editor_flush(Editor *editor)
{
    const MirFunction *function = editor->builder.function;
    if (!editor->insertions.count)
        return;
    EACH_BLOCK (block, function) {
        const Values *insts = &mir_block(function, block)->insts;
        editor->builder.block = block;
        if (insts->count && op_infos[mir_inst(function, LIST_LAST(insts))->op].class == OP_IS_END)
            place_block(editor, block);
    }
    editor->insertions.count = 0;
}
