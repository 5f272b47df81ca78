/* The reasons of the strictness pass. */
#include "evidence/record/form.h"

static const char *use_text(const Renderer *r, const Inst *use)
{
    const char *at = reason_at(r, use->span);
    if (use->op == OP_CALL)
        return arena_printf(r->arena, "the call of %s%s",
                            mir_function(r->subject->program, use->callee)->name, at);
    if (use->op == OP_PHI || !use->span.file)
        return use->name ? use->name : "a variable";
    return arena_printf(r->arena, "`%s`%s", span_excerpt(r->arena, use->span), at);
}

static const Inst *foreign_inst(const Renderer *r, const Step *step)
{
    return mir_inst(mir_function(r->subject->program, step->function), step->value);
}

static Reason needed_reason(const Renderer *r, const char *name, const Step *witness)
{
    const MirFunction *user = mir_function(r->subject->program, witness->function);
    const Inst *use = foreign_inst(r, witness);
    if (r->inst->site->kind == SITE_DEMAND)
        return reason_of(r, "%s is needed by %s", name, use_text(r, use));
    return reason_of(r, "%s is needed in %s%s", name, user->name, reason_at(r, use->span));
}

static Reason observed_reason(const Renderer *r, const char *name, const Inst *cause)
{
    const GuardSet guards = mir_guards(cause);
    const GuardKind guard = guards & GUARD_BIT(GUARD_UNSAFE_POINTER) ? GUARD_UNSAFE_POINTER
                            : guards & GUARD_BIT(GUARD_UNKNOWN)      ? GUARD_UNKNOWN
                                                                     : GUARD_EFFECT;
    return reason_of(r, "the layout around %s can be seen through %s (%s)", name, use_text(r, cause),
                     reason_guard(r, guard));
}

static Reason render(const Renderer *r, const Record *record)
{
    const Step *witness = record->witness;
    const char *name = r->inst->site->expression;
    switch (witness->kind) {
    case STEP_UNUSED:
    case STEP_ALWAYS_READ:
    case STEP_TWIN: return reason_of(r, "%s %s", name, record->rule->text);
    case STEP_HANDED_OVER:
        return reason_of(r, "%s %s; calls that lend it where it is stored: %u", name, record->rule->text,
                         witness->parts.count);
    case STEP_NEEDED: return needed_reason(r, name, witness);
    case STEP_ADDRESSED:
        return reason_of(r, "%s needs the address of %s, or changes it",
                         use_text(r, mir_inst(r->function, witness->value)), name);
    case STEP_NOT_ALWAYS_READ: return reason_of(r, "%s is not read on every path", name);
    case STEP_PRECEDED:
        return reason_of(r, "%s must follow %s", name, use_text(r, mir_inst(r->function, witness->value)));
    case STEP_OBSERVABLE:
        return reason_of(r, "the layout around %s is shared with C, or with a cell (%s)", name,
                         reason_guard(r, GUARD_UNKNOWN));
    case STEP_OBSERVED: return observed_reason(r, name, foreign_inst(r, witness));
    default: return (Reason){0};
    }
}

static void add_touches(Arena *arena, const Subject *subject, const Record *record, Touches *touches)
{
    const MirFunction *function = mir_function(subject->program, record->function);
    const Step *witness = record->witness;
    if (mir_inst(function, record->value)->site->kind == SITE_RESULT)
        LIST_PUSH(arena, touches, touch_of_result(function));
    if (witness->kind == STEP_HANDED_OVER && witness->value.n)
        LIST_PUSH(arena, touches,
                  (Touch){function->id, mir_inst(function, witness->value)->operands.items[0]});
}

const RecordForm strictness_form = {.render = render, .add_touches = add_touches};
