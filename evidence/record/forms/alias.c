/* The reasons of the alias pass. */
#include "evidence/record/form.h"

static const char *untraced_text(const Renderer *r, const Step *lemma)
{
    return arena_printf(r->arena, "%u of its values may hold a reference of unknown origin%s",
                        lemma->parts.count, lemma->index ? ", and it can come by one unaided" : "");
}

static Reason lent_by(const Renderer *r, const Step *witness)
{
    const MirFunction *caller = mir_function(r->subject->program, witness->function);
    if (caller->has_unknown_callers)
        return reason_of(r, "not every caller of %s is known (%s)", r->function->name,
                         reason_guard(r, GUARD_ALIAS));
    return reason_of(r, "`%s` may overlap a reference of unknown origin that %s passes%s (%s)",
                     r->inst->site->expression, caller->name,
                     reason_at(r, mir_inst(caller, witness->value)->span), reason_guard(r, GUARD_ALIAS));
}

static Reason render(const Renderer *r, const Record *record)
{
    const Step *witness = record->witness;
    if (witness->kind == STEP_UNTRACED)
        return reason_of(r, "%s", untraced_text(r, witness));
    const char *name = r->inst->site->expression;
    const char *guard = reason_guard(r, GUARD_ALIAS);
    switch (witness->kind) {
    case STEP_LENT_BY: return lent_by(r, witness);
    case STEP_FETCHED:
        return reason_of(r, "`%s` may overlap a reference of unknown origin that is read from memory%s (%s)",
                         name, reason_at(r, mir_inst(r->function, witness->value)->span), guard);
    case STEP_OPEN: return reason_of(r, "not every caller of %s is known (%s)", r->function->name, guard);
    case STEP_INTERIOR:
        return reason_of(r, "the target of `%s` can change behind a shared reference (%s)", name, guard);
    case STEP_SHARED: return reason_of(r, "`%s` is a shared reference (%s)", name, guard);
    default: return reason_of(r, "`%s`: %s", name, record->rule->text);
    }
}

const RecordForm alias_form = {.render = render};
