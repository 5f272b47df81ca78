/* Gives a construction site to each large result: one in the function that returns it, and one at each call.
 */
#include "frontend/lower/lowering.h"
#include "frontend/lower/sites.h"

static bool is_large_call(const Inst *inst)
{
    return inst->op == OP_CALL && inst->type->size > LARGE_VALUE_SIZE && inst->span.file;
}

static void mark_sites(MirBuilder *builder, ValueId value, void *state)
{
    (void)state;
    const MirFunction *function = builder->function;
    const Inst *inst = mir_inst(function, value);
    Site site = {.kind = SITE_CONSTRUCTION, .expression = "result", .subject = function->result->name};
    if (!value.n) {
        if (function->result->size > LARGE_VALUE_SIZE)
            emit_site_mark(builder, site, function->span, value);
    } else if (is_large_call(inst)) {
        site.expression = span_excerpt(builder->program->arena, inst->span);
        site.subject = inst->type->name;
        emit_site_mark(builder, site, inst->span, value);
    } else if (inst->op == OP_STORE && is_large_call(mir_operand(function, inst, 1))) {
        /* The call's site speaks for it. */
        mir_edit(builder, value)->site = NULL;
    }
}

void add_construction_sites(MirProgram *program, MirFunction *function)
{
    if (function->span.file && !function->has_unknown_callers)
        add_site_marks(program, function, mark_sites, NULL);
}
