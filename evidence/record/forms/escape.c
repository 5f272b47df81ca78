/* The reasons of the escape pass, and what its decisions touch. */
#include "evidence/record/claims.h"
#include "evidence/record/form.h"

Statement bounded_goal(Arena *arena, const MirFunction *function, const Inst *growth, uint32_t most)
{
    const Poly needed = poly_combine(arena, 1, claim_value(arena, function, growth->operands.items[1]), 1,
                                     claim_value(arena, function, growth->operands.items[2]));
    return (Statement){.conclusion = poly_offset(needed, -(Wide)most)};
}

/* Null for a step that would tell people nothing. */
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
    if (use->op == OP_AGGREGATE && use->type->kind == MIR_STRUCT)
        return arena_printf(r->arena, "moved into a %s", use->type->name);
    return NULL;
}

static Reason escape_route(const Renderer *r, const Step *witness)
{
    Reason route = {0};
    LIST_EACH (part, &witness->parts) {
        const Inst *use = mir_inst(r->function, (*part)->value);
        const char *text = (*part)->kind == STEP_USE ? use_text(r, use) : NULL;
        if (text)
            LIST_PUSH(r->arena, &route, arena_printf(r->arena, "%s%s", text, reason_at(r, use->span)));
        else if (use->op == OP_PARAM)
            LIST_PUSH(r->arena, &route,
                      arena_printf(r->arena, "may share an owner with the parameter `%s`",
                                   r->function->params.items[use->index].name));
    }
    LIST_PUSH(r->arena, &route, reason_guard(r, GUARD_ESCAPE));
    return route;
}

/* Names the last holder that has a position, which is where the structure is dropped. */
static const char *region_end(const Renderer *r, const MirFunction *function, const Step *lemma)
{
    const Steps *circle = &lemma->parts.items[0]->parts;
    Span last = function->span;
    LIST_EACH (part, circle) {
        const Inst *inst = mir_inst(function, (*part)->value);
        if ((*part)->kind == STEP_HOLDER && inst->op == OP_CALL && inst->span.file)
            last = inst->span;
    }
    return arena_printf(r->arena, "freed%s", reason_at(r, last));
}

static Reason region_ends(const Renderer *r, const Step *witness)
{
    Reason ends = {0};
    LIST_EACH (part, &witness->parts) {
        const FunctionId owner = (*part)->function;
        const char *end = region_end(r, mir_function(r->subject->program, owner),
                                     r->subject->lemmas[owner.n].items[(*part)->index]);
        LIST_PUSH(r->arena, &ends, ends.count ? arena_printf(r->arena, "or in one %s", end) : end);
    }
    return ends;
}

static Reason render(const Renderer *r, const Record *record)
{
    const Step *witness = record->witness;
    switch (witness->kind) {
    case STEP_BOUNDED: return reason_of(r, "does not escape, and holds at most %u elements", witness->index);
    case STEP_HANDED_UP:
        return reason_of(r, "is returned, but does not escape the caller, whose frame holds it");
    case STEP_IN_REGIONS: return region_ends(r, witness);
    case STEP_REGION:
        return reason_of(r, "a structure of boxes lives in a region, and is %s at once",
                         region_end(r, r->function, witness));
    case STEP_ESCAPES: return escape_route(r, witness);
    case STEP_OUTLIVES:
        return reason_of(r, "may outlive a trip of the loop%s (%s)",
                         reason_at(r, loop_span(r->function, witness->block)), reason_guard(r, GUARD_ESCAPE));
    case STEP_COUNTED:
        return reason_of(r, "FailingAllocator counts the attempt (%s)", reason_guard(r, GUARD_EFFECT));
    case STEP_REENTERED: return reason_of(r, "%s may be recursive", r->function->name);
    case STEP_UNFIT: return reason_of(r, "it is not known to be small");
    case STEP_TANGLED: return reason_of(r, "it may share an owner with more memory than can be followed");
    default: return (Reason){0};
    }
}

static void add_touches(Arena *arena, const Subject *subject, const Record *record, Touches *touches)
{
    const MirFunction *function = mir_function(subject->program, record->function);
    const Step *witness = record->witness;
    if (witness->kind == STEP_READ_ONLY)
        LIST_PUSH(arena, touches, (Touch){record->function, witness->value});
    if (witness->kind == STEP_BOUNDED)
        LIST_EACH (part, &witness->parts.items[0]->parts)
            if (mir_inst(function, (*part)->value)->op == OP_RESERVE)
                LIST_PUSH(arena, touches, (Touch){record->function, (*part)->value});
}

const RecordForm escape_form = {.render = render, .add_touches = add_touches};
