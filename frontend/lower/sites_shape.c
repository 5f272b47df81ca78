/* Marks where the shape pass may act: each wide division, and each loop. */
#include "frontend/lower/sites.h"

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

static void mark_shape(MirBuilder *builder, ValueId value, void *state)
{
    (void)state;
    const MirFunction *function = builder->function;
    if (!value.n || op_infos[mir_inst(function, value)->op].class == OP_IS_END)
        return;
    const Inst inst = *mir_inst(function, value);
    const Inst next = *mir_inst(function, (ValueId){value.n + 1});
    if (is_wide_division(function, &inst)) {
        Site site = *inst.site;
        site.kind = SITE_WIDTH;
        emit_site_mark(builder, site, inst.span, value);
    }
    if (next.op == OP_BRANCH && next.span.file && has_back_edge(function, next.block)) {
        const Site site = {.kind = SITE_LOOP, .expression = span_excerpt(builder->program->arena, next.span)};
        emit_site_mark(builder, site, next.span, (ValueId){0});
    }
}

void add_shape_sites(MirProgram *program, MirFunction *function)
{
    add_site_marks(program, function, mark_shape, NULL);
}
