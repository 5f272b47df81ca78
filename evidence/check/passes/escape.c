/* Checks the records of the escape pass. Trusted. */
#include "evidence/check/checker.h"

/* A box that is only tested, looked into and freed has this value as its only owner. With no phi to carry it,
 * it is dead before its instruction runs again or the function returns, and the borrow check ends each
 * pointer into it before that. So one slot can serve. A recursive function would need a slot at each level.
 */
static bool check_confined(Checker *checker, const Record *record, const SiteContext *site)
{
    LIST_EACH (user, &checker_graph(checker, record->function)->users[record->value.n]) {
        const Op op = mir_inst(site->function, *user)->op;
        if (op != OP_IS_NULL && op != OP_CONTENTS && op != OP_BOX_FREE)
            return checker_refuse_guard(checker, GUARD_ESCAPE, "it is an operand of the %s at v%u",
                                        op_infos[op].text, user->n);
    }
    EACH_VALUE (value, site->function)
        if (!check_unguarded(checker, record->rule->guards, record->function, value))
            return false;
    return !site->is_recursive ||
           checker_refuse(checker, REFUSE_PRECONDITION, "%s is recursive", site->function->name);
}

static bool is_escape_route(const Record *record, const SiteContext *site)
{
    ValueId owner = record->value;
    LIST_EACH (part, &record->witness->parts) {
        const ValueId use = (*part)->value;
        if ((*part)->kind != STEP_USE || !use.n || use.n >= site->function->insts.count)
            return false;
        bool uses_owner = false;
        LIST_EACH (operand, &mir_inst(site->function, use)->operands)
            uses_owner |= operand->n == owner.n;
        if (!uses_owner)
            return false;
        owner = use;
    }
    return owner.n != record->value.n;
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    return check_fits(checker, record, order->decision == DECISION_STACK_PROMOTE) &&
           check_witness_kind(checker, record, STEP_CONFINED) && check_confined(checker, record, site);
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    return check_fits(checker, record,
                      record->witness->kind == STEP_ESCAPES && is_escape_route(record, site));
}

const PassChecker escape_checker = {.check_decision = check_decision, .check_advice = check_advice};
