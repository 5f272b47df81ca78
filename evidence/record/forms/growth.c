/* The reasons of the growth pass. */
#include "evidence/record/form.h"

static Reason hindrance(const Renderer *r, const Record *record)
{
    const Inst *cause = mir_inst(r->function, record->witness->value);
    const GuardSet hidden = mir_guards(cause) & ~(GUARD_BIT(GUARD_EFFECT) | GUARD_BIT(GUARD_TRAP));
    const char *guard =
        hidden ? arena_printf(r->arena, " (%s)", reason_guard(r, (GuardKind)__builtin_ctz(hidden))) : "";
    Reason reason = reason_of(r, "%s", record->rule->text);
    LIST_PUSH(r->arena, &reason,
              arena_printf(r->arena, "the %s%s keeps the loop's pushes from being counted%s",
                           op_infos[cause->op].text, reason_at(r, cause->span), guard));
    return reason;
}

static Reason render(const Renderer *r, const Record *record)
{
    if (record->witness->kind == STEP_HINDERED)
        return hindrance(r, record);
    if (record->witness->kind == STEP_UNCOUNTED)
        return reason_of(r, "it is not one of the counted pushes of a loop");
    if (record->witness->kind != STEP_FOLLOWS)
        return (Reason){0};
    return reason_of(r, "it is counted with the push%s",
                     reason_at(r, mir_inst(r->function, record->witness->value)->span));
}

const RecordForm growth_form = {.render = render};
