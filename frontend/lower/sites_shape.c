/* Marks where the shape pass may act: each wide division, and each loop. */
#include "frontend/lower/lowering.h"

/* A power of two divides by a shift, which is as fast at any width. */
static bool is_wide_division(const MirFunction *function, const Inst *inst)
{
    if ((inst->op != OP_DIV && inst->op != OP_REM) || inst->type->bits != 64 || !inst->site)
        return false;
    const Inst *divisor = mir_operand(function, inst, 1);
    return divisor->op != OP_CONST || (divisor->integer & (divisor->integer - 1)) != 0;
}

static bool has_back_edge(const MirFunction *function, BlockId block)
{
    LIST_EACH (from, &mir_block(function, block)->predecessors)
        if (from->n >= block.n)
            return true;
    return false;
}

static Inst mark_for(Arena *arena, SiteKind kind, const Inst *inst)
{
    Site *site = ARENA_NEW(arena, Site);
    *site = inst->site ? *inst->site : (Site){.expression = span_excerpt(arena, inst->span)};
    site->kind = kind;
    return (Inst){.op = OP_MARK, .site = site, .span = inst->span};
}

void add_shape_sites(MirProgram *program, MirFunction *function)
{
    MirBuilder builder = {.program = program, .function = function};
    const uint32_t count = function->insts.count;
    EACH_BLOCK (block, function) {
        const Values insts = mir_block(function, block)->insts;
        builder.block = block;
        mir_edit_block(&builder, block)->insts = (Values){0};
        LIST_EACH (value, &insts) {
            const Inst inst = *mir_inst(function, *value);
            if (inst.op == OP_BRANCH && inst.span.file && has_back_edge(function, block))
                mir_emit(&builder, mark_for(program->arena, SITE_LOOP, &inst), NULL, 0);
            mir_place(&builder, *value);
            if (is_wide_division(function, &inst))
                MIR_EMIT(&builder, mark_for(program->arena, SITE_WIDTH, &inst), *value);
        }
    }
    if (function->insts.count > count)
        mir_compact(program, function);
}
