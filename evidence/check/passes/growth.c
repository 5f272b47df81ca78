/* Checks the records of the growth pass. Trusted. */
#include "evidence/check/checker.h"

/* Always safe: every value moves by its bytes, and growing a vector ends all loans of its buffer. */
static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    (void)site;
    return check_fits(checker, record, order->decision == DECISION_REALLOC) &&
           check_witness_kind(checker, record, STEP_RESIZABLE);
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    (void)site;
    return check_fits(checker, record, false);
}

const PassChecker growth_checker = {.check_decision = check_decision, .check_advice = check_advice};
