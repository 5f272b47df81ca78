/* Checks the records of the shape pass, which has none where it does nothing. Trusted.
 * Two numbers from 0 to 2^32 - 1 have the same quotient and remainder at any width. A clone needs no
 * argument: it is the same C, compiled for more instructions, and chosen only on a processor that has them.
 * `mir/trace/trace.h` says why a loop that has a trace may run in blocks, and `mir/arms.h` why arms that pair
 * may be merged. A function's copy for known code differs from it only in having a constant in place of the
 * same value.
 */
#include "evidence/check/passes/checks.h"
#include "evidence/record/narrow.h"
#include "mir/arms.h"

static bool check_narrow(Checker *checker, const Record *record, const SiteContext *site)
{
    const ValueId division = site->inst->operands.items[0];
    const Steps *proofs = &record->witness->parts;
    Statement goals[NARROW_MAX_GOALS];
    bool holds = check_fits(checker, record,
                            proofs->count == narrow_goals(checker->scratch, site->function, division, goals));
    for (uint32_t i = 0; i < proofs->count; i++)
        holds = holds && check_proof(checker, record->function, division, &goals[i], proofs->items[i]);
    return holds;
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    if (site->inst->site->kind == SITE_WIDTH)
        return check_fits(checker, record, order->decision == DECISION_NARROW) &&
               check_witness_kind(checker, record, STEP_NARROW) && check_narrow(checker, record, site);
    if (site->inst->site->kind == SITE_BRANCH)
        return check_fits(checker, record, order->decision == DECISION_BRANCH_FREE) &&
               check_witness_kind(checker, record, STEP_PAIRED) &&
               (arms_pair(checker->scratch, site->function, site->inst->block) ||
                checker_refuse(checker, REFUSE_WITNESS,
                               "the arms of the branch do not load, store and call alike"));
    if (site->inst->site->kind == SITE_CALL)
        return check_fits(checker, record, order->decision == DECISION_SPECIALISE) &&
               check_witness_kind(checker, record, STEP_KNOWN);
    if (order->decision == DECISION_BRANCH_FREE)
        return check_witness_kind(checker, record, STEP_TRACED) &&
               check_traced(checker, record->function, site->inst->block);
    return check_fits(checker, record, order->decision == DECISION_CLONE) &&
           check_witness_kind(checker, record, STEP_UNIFORM);
}

const PassChecker shape_checker = {.check_decision = check_decision};
