/* The goals and reasons of the shape pass. */
#include "evidence/record/form.h"
#include "evidence/record/narrow.h"

uint32_t narrow_goals(Arena *arena, const MirFunction *function, ValueId division,
                      Statement goals[NARROW_MAX_GOALS])
{
    const Inst *inst = mir_inst(function, division);
    uint32_t count = 0;
    LIST_EACH (operand, &inst->operands) {
        const Poly value = claim_value(arena, function, *operand);
        goals[count++] = (Statement){.conclusion = poly_offset(value, -(Wide)UINT32_MAX)};
        if (mir_is_signed(inst->type))
            goals[count++] = (Statement){.conclusion = poly_subtract(arena, poly_constant(0), value)};
    }
    return count;
}

static Reason render(const Renderer *r, const Record *record)
{
    if (record->witness->kind != STEP_NARROW)
        return (Reason){0};
    const char *claim = arena_printf(r->arena, "the operands of %s fit 32 bits", r->inst->site->expression);
    return reason_of(r, "%s", reason_with_grounds(r, claim, record->witness));
}

const RecordForm shape_form = {.render = render};
