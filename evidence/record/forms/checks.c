/* The reasons of the bounds and overflow passes. */
#include "evidence/record/claims.h"
#include "evidence/record/form.h"
#include "evidence/record/names.h"

#include <string.h>

static const char *demand_text(const Renderer *r, const Statement *demand)
{
    if (!demand->premise_count)
        return name_demand(r->arena, r->function, r->inst, demand);
    /* Only a signed division has premises, and what they spell out is shorter in words. */
    return arena_printf(r->arena,
                        demand->premise_count == 1 ? "the divisor of %s is not 0" : "%s fits its type",
                        r->inst->site->expression);
}

static const char *demands_text(const Renderer *r)
{
    const Demands demands = claim_demands(r->arena, r->function, r->inst);
    Text claim = {.arena = r->arena};
    for (uint32_t i = 0; i < demands.count; i++)
        text_printf(&claim, "%s%s", i ? " and " : "", demand_text(r, &demands.items[i]));
    return text_string(&claim);
}

/* What the proofs are given, as a condition in the source's names. */
static const char *guard_text(const Renderer *r, const Steps *proofs)
{
    Text text = {.arena = r->arena};
    LIST_EACH (proof, proofs)
        for (const Step *step = *proof; step->kind == STEP_GIVEN; step = step->parts.items[0])
            text_printf(&text, "%s%s", text.size ? " && " : "",
                        name_statement(r->arena, r->function, step->statement));
    return text.size ? text_string(&text) : "true";
}

static const char *remedy_text(const Renderer *r, const Step *remedy)
{
    const char *place = remedy->block.n == ENTRY_BLOCK.n
                            ? arena_printf(r->arena, "at the start of %s", r->function->name)
                            : arena_printf(r->arena, "before the loop%s",
                                           reason_at(r, loop_span(r->function, remedy->block)));
    return arena_printf(r->arena, "`assert(%s);` %s would remove it", guard_text(r, &remedy->parts), place);
}

static Reason hoisted_reason(const Renderer *r, const Step *witness)
{
    Reason reason =
        reason_of(r, "%s if %s, which one test before the loop%s finds out", demands_text(r),
                  guard_text(r, &witness->parts), reason_at(r, loop_span(r->function, witness->block)));
    if (!r->inst->site->inline_path) /* or the names would be the caller's */
        LIST_PUSH(r->arena, &reason, remedy_text(r, witness));
    return reason;
}

static const char *offset_text(const Step *step)
{
    if (step->kind == STEP_AT_EDGE)
        return step->index ? "the end of the text" : "the start of the text";
    return step->kind == STEP_AS_TESTED ? "an offset that was tested before" : "one side of an ASCII byte";
}

/* The checker lets only these two kinds stand as known facts. */
static Statement known_fact(const Renderer *r, const Step *step)
{
    if (step->kind == STEP_FACT)
        return claim_fact(r->arena, r->function, step->value,
                          map_get(&r->subject->rules->facts, step->id, strlen(step->id)));
    const Demands demands = claim_demands(r->arena, r->function, mir_inst(r->function, step->value));
    return claim_of(r->arena, r->function, step->value, &demands.items[step->index]);
}

static Reason unproved_reason(const Renderer *r, const Step *witness)
{
    const Demands demands = claim_demands(r->arena, r->function, r->inst);
    Text text = {.arena = r->arena};
    text_printf(&text, "cannot prove %s%s", demand_text(r, &demands.items[witness->index]),
                witness->kind == STEP_EXHAUSTED ? " within the prover's budget" : "");
    const Step *remedy = NULL;
    LIST_EACH (part, &witness->parts) {
        if ((*part)->kind == STEP_REMEDY) {
            remedy = *part;
            continue;
        }
        Statement known = known_fact(r, *part);
        known.premise_count = 0;
        text_printf(&text, "%s%s", part == witness->parts.items ? "; known here: " : ", ",
                    name_statement(r->arena, r->function, &known));
    }
    Reason reason = reason_of(r, "%s", text_string(&text));
    if (remedy)
        LIST_PUSH(r->arena, &reason, remedy_text(r, remedy));
    return reason;
}

static Reason render(const Renderer *r, const Record *record)
{
    const Step *witness = record->witness;
    switch (witness->kind) {
    case STEP_PROVED: return reason_of(r, "%s", reason_with_grounds(r, demands_text(r), witness));
    case STEP_HOISTED: return hoisted_reason(r, witness);
    case STEP_BOUNDARIES:
        return reason_of(r, "the range starts at %s, and ends at %s", offset_text(witness->parts.items[0]),
                         offset_text(witness->parts.items[1]));
    case STEP_ASCII: return reason_of(r, "the text is an ASCII literal, so each byte starts a character");
    case STEP_UNPROVED:
    case STEP_EXHAUSTED: return unproved_reason(r, witness);
    case STEP_ANY_TEXT:
        return reason_of(r, "cannot prove that %s splits no character", r->inst->site->expression);
    default: return r->inst ? (Reason){0} : reason_of(r, "%s", reason_lemma(r, r->function, witness));
    }
}

/* A guard reads values that the program itself may never read. */
static void add_touches(Arena *arena, const Subject *subject, const Record *record, Touches *touches)
{
    const MirFunction *function = mir_function(subject->program, record->function);
    LIST_EACH (proof, &record->witness->parts)
        for (const Step *step = *proof; step->kind == STEP_GIVEN; step = step->parts.items[0])
            POLY_EACH_ATOM (atom, step->statement->conclusion) {
                const ValueId value = {atom_number(*atom)};
                const Inst *inst = mir_inst(function, value);
                LIST_PUSH(arena, touches, (Touch){record->function, value});
                if (inst->op == OP_CALL)
                    LIST_PUSH(arena, touches, touch_of_result(mir_function(subject->program, inst->callee)));
            }
}

const RecordForm checks_form = {.render = render, .add_touches = add_touches};
