/* Says what a proof rests on: the conditions, checks, types and lemmas that it cites. */
#include "evidence/record/claims.h"
#include "evidence/record/form.h"
#include "evidence/record/names.h"

#include <string.h>

enum { MAX_GROUNDS = 4 };

const char *reason_lemma(const Renderer *r, const MirFunction *owner, const Step *lemma)
{
    if (lemma->kind == STEP_ELEMENT)
        return arena_printf(r->arena, "%s for every element that is read%s",
                            name_statement(r->arena, owner, lemma->statement),
                            reason_at(r, mir_inst(owner, lemma->value)->span));
    const char *statement = name_statement(r->arena, owner, lemma->statement);
    if (lemma->kind == STEP_EXIT_WITH)
        return arena_printf(r->arena, "%s whenever %s returns %s(result)", statement, owner->name,
                            owner->result->variants.items[lemma->variant].name);
    if (lemma->kind == STEP_INVARIANT &&
        LIST_LAST(&mir_block(owner, lemma->block)->predecessors).n < lemma->block.n)
        return arena_printf(r->arena, "%s on every path", statement);
    if (lemma->kind == STEP_INVARIANT)
        return arena_printf(r->arena, "%s throughout the loop%s", statement,
                            reason_at(r, loop_span(owner, lemma->block)));
    return arena_printf(r->arena,
                        lemma->kind == STEP_ENTRY ? "%s at every call of %s" : "%s whenever %s returns",
                        statement, owner->name);
}

static const FactRow *cited_row(const Renderer *r, const Step *step)
{
    return map_get(&r->subject->rules->facts, step->id, strlen(step->id));
}

/* What a citation rests on, or null if it is only a link in the argument. */
static const char *ground(const Renderer *r, const Step *step)
{
    const Inst *inst = mir_inst(r->function, step->value);
    if (step->kind == STEP_EDGE)
        return arena_printf(r->arena, "the condition%s",
                            reason_at(r, claim_branch_into(r->function, step->block)->span));
    if (step->kind == STEP_PASSED)
        return arena_printf(r->arena, "the check%s", reason_at(r, inst->span));
    if (step->kind == STEP_MAX && inst->type == r->subject->program->types->length)
        return "the limit on lengths";
    if (step->kind == STEP_MIN || step->kind == STEP_MAX)
        return arena_printf(r->arena, "the type of %s", name_of_value(r->arena, r->function, step->value));
    if (step->kind == STEP_FACT && inst->type->kind == MIR_INT && !cited_row(r, step)->statement.is_equation)
        return arena_printf(r->arena, "the value of %s", name_of_value(r->arena, r->function, step->value));
    if (step->kind != STEP_LEMMA && step->kind != STEP_RETURNED && step->kind != STEP_HOLDS)
        return NULL;
    const FunctionId owner = step->kind == STEP_RETURNED
                                 ? mir_inst(r->function, claim_call_of(r->function, step->value))->callee
                                 : r->function->id;
    return reason_lemma(r, mir_function(r->subject->program, owner),
                        r->subject->lemmas[owner.n].items[step->index]);
}

/* Stops one past the limit, which tells that there are more. */
static void collect_grounds(const Renderer *r, const Step *step, Reason *grounds)
{
    const char *text = grounds->count <= MAX_GROUNDS ? ground(r, step) : NULL;
    LIST_EACH (known, grounds)
        if (text && strcmp(*known, text) == 0)
            text = NULL;
    if (text)
        LIST_PUSH(r->arena, grounds, text);
    LIST_EACH (part, &step->parts)
        collect_grounds(r, *part, grounds);
}

const char *reason_with_grounds(const Renderer *r, const char *claim, const Step *witness)
{
    Reason grounds = {0};
    collect_grounds(r, witness, &grounds);
    Text text = {.arena = r->arena};
    text_printf(&text, "%s by %s", claim, grounds.count ? "" : "arithmetic alone");
    for (uint32_t i = 0; i < grounds.count; i++) {
        const char *separator = i + 1 < grounds.count ? ", " : " and ";
        text_printf(&text, "%s%s", i ? separator : "", i < MAX_GROUNDS ? grounds.items[i] : "more");
    }
    return text_string(&text);
}
