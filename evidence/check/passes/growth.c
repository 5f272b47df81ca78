/* Checks the records of the growth pass. Trusted.
 *
 * `realloc` is always safe: every value moves by its bytes, and growing a vector ends all loans of its
 * buffer.
 *
 * If a loop has the form of `pushes.c` and its debts are paid, then at each push the number and the size of
 * the pushes to come are known, and so is the capacity with which the growth rule will leave the loop. A push
 * that must grow may go straight to that capacity. The buffer moves only where it could have moved anyway;
 * nothing reads the capacity until the loop is over, when it is the same; and the attempts that are saved are
 * `SystemHeap`'s. A run that does not finish the loop ends the process, or has run out of that heap. */
#include "evidence/check/checker.h"
#include "evidence/check/plan_growth.h"
#include "evidence/record/pushes.h"

static bool check_debts(Checker *checker, const Debts *debts, const Steps *proofs)
{
    if (debts->count != proofs->count)
        return checker_refuse(checker, REFUSE_PROOF, "the count has %u debts, and %u proofs", debts->count,
                              proofs->count);
    for (uint32_t i = 0; i < debts->count; i++)
        if (!check_debt(checker, &debts->items[i], proofs->items[i]))
            return false;
    return true;
}

static bool check_counted(Checker *checker, const Record *record, Order *order)
{
    const Graph *graph = checker_graph(checker, record->function);
    const CountedPushes loop = pushes_of(checker->scratch, checker->calls, graph, record->value);
    if (loop.obstacle.n)
        return check_unguarded(checker, record->rule->guards, record->function, loop.obstacle) &&
               checker_refuse(checker, REFUSE_WITNESS, "the %s at v%u keeps the pushes from being counted",
                              op_infos[mir_inst(graph->function, loop.obstacle)->op].text, loop.obstacle.n);
    if (!loop.pushes.count)
        return checker_refuse(checker, REFUSE_WITNESS, "the push is in no loop that can be counted");

    GrowthOrder *details = ARENA_NEW(checker->arena, GrowthOrder);
    details->pushes = loop.pushes.count;
    while (loop.pushes.items[details->place].n != record->value.n)
        details->place++;
    order->growth = details;
    if (!details->place)
        return check_witness_kind(checker, record, STEP_PER_TRIP) &&
               check_debts(checker, &loop.debts, &record->witness->parts);
    const ValueId first = loop.pushes.items[0];
    return check_witness_kind(checker, record, STEP_FOLLOWS) &&
           check_fits(checker, record,
                      record->witness->value.n == first.n &&
                          checker->verdicts[record->function.n][first.n].order.decision ==
                              DECISION_RESERVE_ONCE);
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    (void)site;
    if (order->decision == DECISION_RESERVE_ONCE)
        return check_counted(checker, record, order);
    if (!check_fits(checker, record, order->decision == DECISION_REALLOC))
        return false;
    if (record->witness->kind != STEP_HINDERED)
        return check_witness_kind(checker, record, STEP_RESIZABLE);
    const Graph *graph = checker_graph(checker, record->function);
    const ValueId obstacle = pushes_of(checker->scratch, checker->calls, graph, record->value).obstacle;
    return check_fits(checker, record, obstacle.n && obstacle.n == record->witness->value.n);
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    return check_fits(checker, record,
                      record->witness->kind == STEP_UNCOUNTED && site->inst->op == OP_RESERVE);
}

const PassChecker growth_checker = {.check_decision = check_decision, .check_advice = check_advice};
