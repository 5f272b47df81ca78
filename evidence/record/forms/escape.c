/* The reasons of the escape pass. */
#include "evidence/record/form.h"

static const char *use_text(const Renderer *r, const Inst *use)
{
    if (use->op == OP_RETURN)
        return "returned";
    if (use->op == OP_CALL)
        return arena_printf(r->arena, "passed to %s", mir_function(r->subject->program, use->callee)->name);
    if (use->op == OP_STORE) {
        const char *target = mir_operand(r->function, use, 0)->name;
        return arena_printf(r->arena, "stored in %s", target ? target : "memory");
    }
    if (use->op == OP_PHI || use->op == OP_SELECT)
        return arena_printf(r->arena, "one of several values of %s", use->name ? use->name : "a variable");
    return arena_printf(r->arena, "moved into a %s", use->type->name);
}

static Reason escape_route(const Renderer *r, const Step *witness)
{
    Reason route = {0};
    LIST_EACH (part, &witness->parts) {
        const Inst *use = mir_inst(r->function, (*part)->value);
        const bool only_wraps = use->op == OP_VARIANT && use->type->null_niche;
        if (!only_wraps || part == &LIST_LAST(&witness->parts))
            LIST_PUSH(r->arena, &route,
                      arena_printf(r->arena, "%s%s", use_text(r, use), reason_at(r, use->span)));
    }
    LIST_PUSH(r->arena, &route, reason_guard(r, GUARD_ESCAPE));
    return route;
}

static Reason render(const Renderer *r, const Record *record)
{
    return record->witness->kind == STEP_ESCAPES ? escape_route(r, record->witness) : (Reason){0};
}

const RecordForm escape_form = {.render = render};
