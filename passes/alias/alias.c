/* The alias pass: proposes to mark the parameters of functions that meet only references which the borrow
 * check has followed. Untrusted. */
#include "evidence/record/origins.h"
#include "passes/alias/spread.h"

static void *start(Workshop *w)
{
    return (void *)spread_find(w);
}

static Step *blocker(const Question *question)
{
    const MirFunction *function = question->graph->function;
    Step *blocked = NULL;
    if (question->workshop->calls->nodes[function->id.n].guards & question->rule->guards)
        for (ValueId value = {1}; !blocked && value.n < function->insts.count; value.n++)
            blocked = proposal_blocked_by(question, value);
    return blocked;
}

static Proposal propose(const Question *question)
{
    const MirFunction *function = question->graph->function;
    const MirParam *parameter = &function->params.items[question->context->inst->index];
    const Spread *spread = &((const Spread *)question->state)[function->id.n];
    const bool wants_exclusive = question->rule->decision == DECISION_MARK_NOALIAS;
    if (wants_exclusive != (parameter->access == ACCESS_EXCLUSIVE))
        return wants_exclusive ? proposal_of(question, false, STEP_SHARED) : (Proposal){0};
    if (function->has_unknown_callers)
        return proposal_of(question, false, STEP_OPEN);
    if (origins_target_is_interior(parameter->type))
        return proposal_of(question, false, STEP_INTERIOR);
    Step *blocked = blocker(question);
    if (blocked)
        return (Proposal){false, blocked};
    if (spread->lender.call.n)
        return proposal_with(
            question, false,
            (Step){.kind = STEP_LENT_BY, .function = spread->lender.caller, .value = spread->lender.call});
    if (spread->source.n)
        return proposal_with(question, false, (Step){.kind = STEP_FETCHED, .value = spread->source});
    return proposal_of(question, true, STEP_DISTINCT);
}

static bool has_citation(const Workshop *w)
{
    EACH_FUNCTION (id, w->subject.program)
        LIST_EACH (value, &mir_block(mir_function(w->subject.program, id), ENTRY_BLOCK)->insts) {
            const Step *witness = w->records[id.n][value->n].witness;
            if (witness && (witness->kind == STEP_DISTINCT || witness->kind == STEP_LENT_BY ||
                            witness->kind == STEP_FETCHED))
                return true;
        }
    return false;
}

static void finish(Workshop *w, void *state)
{
    if (!has_citation(w))
        return;
    EACH_FUNCTION (id, w->subject.program) {
        const Spread *spread = &((const Spread *)state)[id.n];
        Step lemma = {.kind = STEP_UNTRACED, .index = spread->source.n != 0};
        EACH_VALUE (value, mir_function(w->subject.program, id))
            if (spread->is_untraced[value.n])
                LIST_PUSH(w->arena, &lemma.parts,
                          step_create(w->arena, (Step){.kind = STEP_USE, .value = value}));
        if (lemma.index || lemma.parts.count)
            LIST_PUSH(w->arena, &w->subject.lemmas[id.n], step_create(w->arena, lemma));
    }
}

const PassDefinition alias_pass = {.start = start, .propose = propose, .finish = finish};
