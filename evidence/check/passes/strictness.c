/* Checks the records of the strictness pass. Trusted. */
#include "evidence/check/checker.h"

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    (void)site, (void)order;
    return check_fits(checker, record, false);
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    (void)site;
    return check_fits(checker, record, false);
}

const PassChecker strictness_checker = {.check_decision = check_decision, .check_advice = check_advice};
