/* Puts marks into a compact function. */
#include "frontend/lower/sites.h"

ValueId emit_site_mark(MirBuilder *builder, Site site, Span span, ValueId operand)
{
    const Inst mark = {
        .op = OP_MARK, .site = ARENA_COPY(builder->program->arena, Site, &site, 1), .span = span};
    return mir_emit(builder, mark, &operand, operand.n != 0);
}

void add_site_marks(MirProgram *program, MirFunction *function, MarkSites after, void *state)
{
    MirBuilder builder = {.program = program, .function = function};
    const uint32_t count = function->insts.count;
    EACH_BLOCK (block, function) {
        const Values insts = mir_block(function, block)->insts;
        builder.block = block;
        mir_edit_block(&builder, block)->insts = (Values){0};
        if (block.n == ENTRY_BLOCK.n)
            after(&builder, (ValueId){0}, state);
        LIST_EACH (value, &insts) {
            mir_place(&builder, *value);
            after(&builder, *value, state);
        }
    }
    if (function->insts.count != count)
        mir_compact(program, function);
}
