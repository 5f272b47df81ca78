/* Checks the records that optimise nothing. They cannot make a program wrong, but people act on their
 * reasons, so what they cite must be so. Whether something better was possible is not checked. */
#include "evidence/check/checker.h"
#include "evidence/record/claims.h"

#include <string.h>

static const Rule *cited_rule(const Checker *checker, const Step *witness, const SiteContext *site)
{
    const Rule *rule = map_get(&checker->subject.rules->rules, witness->id, strlen(witness->id));
    return rule && rule->kind == site->inst->site->kind ? rule : NULL;
}

static bool is_unmet(const Checker *checker, const Step *witness, const SiteContext *site)
{
    const Rule *rule = cited_rule(checker, witness, site);
    return rule && witness->index < rule->preconditions.count &&
           !precondition_holds(&rule->preconditions.items[witness->index], site);
}

static bool is_escape_route(const Checker *checker, const Record *record, const SiteContext *site)
{
    const Rule *rule = cited_rule(checker, record->witness, site);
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
    return rule && rule_guard(rule, GUARD_ESCAPE) && owner.n != record->value.n;
}

static bool check_known_facts(Checker *checker, const Record *record)
{
    LIST_EACH (part, &record->witness->parts) {
        if ((*part)->kind != STEP_FACT && (*part)->kind != STEP_PASSED)
            return checker_refuse(checker, REFUSE_WITNESS, "a known fact is a row of facts.tsv or a check");
        if (!check_fact(checker, record->function, record->value, *part))
            return false;
    }
    return true;
}

bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    const Step *witness = record->witness;
    const SiteKind kind = site->inst->site->kind;
    const bool is_off = checker->off & PASS_BIT(site_kind_infos[kind].pass);
    const bool is_unproved = witness->kind == STEP_UNPROVED || witness->kind == STEP_EXHAUSTED;

    bool fits = false;
    if (is_off || witness->kind == STEP_OFF)
        fits = is_off && witness->kind == STEP_OFF;
    else if (witness->kind == STEP_NO_RULE)
        fits = checker->subject.rules->by_kind[kind].count == 0;
    else if (witness->kind == STEP_UNMET)
        fits = is_unmet(checker, witness, site);
    else if (witness->kind == STEP_OPAQUE)
        fits = kind == SITE_UTF8 || kind == SITE_CONSTRUCTION;
    else if (witness->kind == STEP_ESCAPES)
        fits = is_escape_route(checker, record, site);
    else if (is_unproved)
        fits = witness->index < claim_demands(checker->scratch, site->function, site->inst).count;

    if (!fits)
        return checker_refuse(checker, REFUSE_WITNESS, "the '%s' witness is not true of this site",
                              step_text(witness->kind));
    return !is_unproved || check_known_facts(checker, record);
}
