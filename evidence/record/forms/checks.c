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

static const char *proved_text(const Renderer *r, const Step *witness)
{
    const Demands demands = claim_demands(r->arena, r->function, r->inst);
    Text claim = {.arena = r->arena};
    for (uint32_t i = 0; i < demands.count; i++)
        text_printf(&claim, "%s%s", i ? " and " : "", demand_text(r, &demands.items[i]));
    return reason_with_grounds(r, text_string(&claim), witness);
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

static const char *unproved_text(const Renderer *r, const Step *witness)
{
    const Demands demands = claim_demands(r->arena, r->function, r->inst);
    Text text = {.arena = r->arena};
    text_printf(&text, "cannot prove %s%s", demand_text(r, &demands.items[witness->index]),
                witness->kind == STEP_EXHAUSTED ? " within the prover's budget" : "");
    LIST_EACH (part, &witness->parts) {
        Statement known = known_fact(r, *part);
        known.premise_count = 0;
        text_printf(&text, "%s%s", part == witness->parts.items ? "; known here: " : ", ",
                    name_statement(r->arena, r->function, &known));
    }
    return text_string(&text);
}

static Reason render(const Renderer *r, const Record *record)
{
    const Step *witness = record->witness;
    switch (witness->kind) {
    case STEP_PROVED: return reason_of(r, "%s", proved_text(r, witness));
    case STEP_UNPROVED:
    case STEP_EXHAUSTED: return reason_of(r, "%s", unproved_text(r, witness));
    case STEP_ANY_TEXT:
        return reason_of(r, "cannot prove that %s splits no character", r->inst->site->expression);
    default: return r->inst ? (Reason){0} : reason_of(r, "%s", reason_lemma(r, r->function, witness));
    }
}

const RecordForm checks_form = {.render = render};
