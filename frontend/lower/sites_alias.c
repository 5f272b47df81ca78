/* Gives each reference or slice parameter of a written function its `reference` site. */
#include "frontend/lower/sites.h"

void add_reference_sites(MirProgram *program, MirFunction *function)
{
    if (!function->span.file)
        return;
    MirBuilder builder = {program, function, ENTRY_BLOCK, function->span};
    const uint32_t count = function->insts.count;
    const ValueId end = LIST_POP(&mir_edit_block(&builder, ENTRY_BLOCK)->insts);
    for (ValueId value = {1}; value.n < end.n; value.n++) {
        const Inst *inst = mir_inst(function, value);
        if (inst->op != OP_PARAM || function->params.items[inst->index].access == ACCESS_OWNED)
            continue;
        const Site site = {.kind = SITE_REFERENCE, .expression = function->params.items[inst->index].name};
        const Inst mark = {
            .op = OP_MARK, .site = ARENA_COPY(program->arena, Site, &site, 1), .index = inst->index};
        MIR_EMIT(&builder, mark, value);
    }
    mir_place(&builder, end);
    if (function->insts.count != count)
        mir_compact(program, function);
}
