/* The growth pass: proposes to reserve once for a loop whose pushes are counted, and else to resize a buffer
 * and not copy it. Untrusted. */
#include "evidence/record/pushes.h"
#include "passes/proposal.h"

static Step *prove_debts(Workshop *w, const Debts *debts)
{
    Step witness = {.kind = STEP_PER_TRIP};
    LIST_EACH (debt, debts) {
        Step *proof = prover_prove(workshop_prover(w), debt->function, debt->point, &debt->goal);
        if (!proof)
            return NULL;
        LIST_PUSH(w->arena, &witness.parts, proof);
    }
    return step_create(w->arena, witness);
}

static Step *count_pushes(const Question *question, const CountedPushes *loop)
{
    Workshop *w = question->workshop;

    /* With placement off, the library's count of attempts holds exactly. */
    if (w->off & PASS_BIT(PASS_ESCAPE) || !loop->pushes.count)
        return NULL;
    const ValueId first = loop->pushes.items[0];
    if (first.n == question->site.n)
        return prove_debts(w, &loop->debts);
    const Rule *rule = w->records[question->graph->function->id.n][first.n].rule;
    return rule && rule->decision == DECISION_RESERVE_ONCE
               ? step_create(w->arena, (Step){.kind = STEP_FOLLOWS, .value = first})
               : NULL;
}

static Proposal propose(const Question *question)
{
    Workshop *w = question->workshop;
    const CountedPushes loop = pushes_of(w->scratch, w->calls, question->graph, question->site);
    if (question->rule->decision == DECISION_REALLOC) {
        const Step witness = {.kind = loop.obstacle.n ? STEP_HINDERED : STEP_RESIZABLE,
                              .value = loop.obstacle};
        return (Proposal){true, step_create(w->arena, witness)};
    }
    Step *witness = count_pushes(question, &loop);
    Step *blocked = loop.obstacle.n ? proposal_blocked_by(question, loop.obstacle) : NULL;
    return witness || blocked ? (Proposal){!blocked, blocked ? blocked : witness}
                              : proposal_of(question, false, STEP_UNCOUNTED);
}

const PassDefinition growth_pass = {.propose = propose};
