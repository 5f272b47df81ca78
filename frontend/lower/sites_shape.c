/* Marks where the shape pass may act: each wide division, loop, branch on an order, and closure or `dyn`. */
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

/* An order between two things that vary, or one that a call reports, may be hard to predict. */
static bool is_open_order(const MirFunction *function, const Inst *test)
{
    if (test->op != OP_LT && test->op != OP_LE && test->op != OP_FLT && test->op != OP_FLE)
        return test->op == OP_CALL_INDIRECT;
    const Op a = mir_operand(function, test, 0)->op, b = mir_operand(function, test, 1)->op;
    return (a != OP_CONST && b != OP_CONST) || a == OP_CALL || b == OP_CALL || a == OP_CALL_INDIRECT ||
           b == OP_CALL_INDIRECT;
}

static bool holds_known_code(const MirFunction *function, const Inst *inst)
{
    const Op code =
        inst->op == OP_AGGREGATE && inst->operands.count == 2 && inst->type->origin == ORIGIN_GENERATED
            ? mir_operand(function, inst, 1)->op
            : inst->op;
    return code != inst->op && (code == OP_FUNCTION || code == OP_TABLE);
}

static void mark(MirBuilder *builder, SiteKind kind, Span span, ValueId operand)
{
    if (span.file)
        emit_site_mark(builder,
                       (Site){.kind = kind, .expression = span_excerpt(builder->program->arena, span)}, span,
                       operand);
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
    if (holds_known_code(function, &inst))
        mark(builder, SITE_CALL, inst.span, inst.operands.items[1]);
    if (next.op == OP_BRANCH && has_back_edge(function, next.block))
        mark(builder, SITE_LOOP, next.span, (ValueId){0});
    else if (next.op == OP_BRANCH && is_open_order(function, mir_operand(function, &next, 0)))
        mark(builder, SITE_BRANCH, mir_operand(function, &next, 0)->span, (ValueId){0});
}

void add_shape_sites(MirProgram *program, MirFunction *function)
{
    add_site_marks(program, function, mark_shape, NULL);
}
