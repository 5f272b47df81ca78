/* Checks the records of the construction pass. Trusted. */
#include "evidence/check/checker.h"

/* The parts are values, all computed before the store, so writing the destination cannot change them. */
static bool check_constructor(Checker *checker, const SiteContext *site)
{
    return mir_is_constructor(mir_operand(site->function, site->inst, 1)) ||
           checker_refuse(checker, REFUSE_WITNESS, "the stored value is no constructor");
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    return check_fits(checker, record, order->decision == DECISION_IN_PLACE) &&
           check_witness_kind(checker, record, STEP_CONSTRUCTOR) && check_constructor(checker, site);
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    (void)site;
    return check_fits(checker, record, record->witness->kind == STEP_OPAQUE);
}

const PassChecker construction_checker = {.check_decision = check_decision, .check_advice = check_advice};
