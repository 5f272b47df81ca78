/* The reasons of the construction pass. */
#include "evidence/record/form.h"

static Reason destination_reason(const Renderer *r, const Step *witness)
{
    const char *home = mir_inst(r->function, witness->value)->name;
    return home ? reason_of(r, "%s lives where the caller wants the result", home)
                : reason_of(r, "the result is written where the caller wants it");
}

static Reason built_reason(const Renderer *r, const Step *witness)
{
    const Inst *end = mir_inst(r->function, LIST_LAST(&witness->parts)->value);
    if (end->op == OP_RETURN)
        return reason_of(r, "built in the result of %s", r->function->name);
    const char *target = mir_operand(r->function, end, 0)->name;
    return reason_of(r, "built in %s, which the call cannot reach", target ? target : "its destination");
}

static Reason disturbed_reason(const Renderer *r, const Inst *cause)
{
    if (cause == mir_operand(r->function, r->inst, 0))
        return reason_of(r, "its arguments may reach the destination (%s)", reason_guard(r, GUARD_ALIAS));
    if (cause->op == OP_RETURN)
        return reason_of(r, "the return%s leaves without storing it", reason_at(r, cause->span));
    return reason_of(r, "the %s%s may use or change the destination (%s)", op_infos[cause->op].text,
                     reason_at(r, cause->span), reason_guard(r, GUARD_ALIAS));
}

static Reason render(const Renderer *r, const Record *record)
{
    const Step *witness = record->witness;
    const Inst *named = mir_inst(r->function, witness->value);
    switch (witness->kind) {
    case STEP_DESTINATION: return destination_reason(r, witness);
    case STEP_BUILT: return built_reason(r, witness);
    case STEP_BUILT_AFTER:
        return reason_of(r, "built in the %s, which is allocated first",
                         named->op == OP_BOX_NEW ? "box" : "vector's buffer");
    case STEP_OPAQUE:
        return reason_of(r, "the value of %s is not built from parts here", r->inst->site->expression);
    case STEP_BY_VALUE:
        return reason_of(r, "%s must return it by value (%s)",
                         mir_function(r->subject->program, witness->function)->name,
                         reason_guard(r, GUARD_DYNAMIC));
    case STEP_UNSTORED: return reason_of(r, "it is used where it is built, or goes to more than one place");
    case STEP_DISTURBED: return disturbed_reason(r, named);
    case STEP_PLACED_LATER:
        return reason_of(r, "its destination is not known until after the %s%s", op_infos[named->op].text,
                         reason_at(r, named->span));
    default: return (Reason){0};
    }
}

static void add_touches(Arena *arena, const Subject *subject, const Record *record, Touches *touches)
{
    if (record->witness->kind != STEP_DESTINATION)
        return;
    LIST_PUSH(arena, touches, touch_of_result(mir_function(subject->program, record->function)));
    if (record->witness->value.n)
        LIST_PUSH(arena, touches, (Touch){record->function, record->witness->value});
}

const RecordForm construction_form = {.render = render, .add_touches = add_touches};
