/* Checks what the records of all passes have in common, and hands each to its own pass's checker. Trusted.
 * A record that optimises nothing cannot make a program wrong, but people act on its reason, so what it cites
 * must be so. Whether something better was possible is not checked. */
#include "evidence/check/checker.h"
#include "evidence/record/conflicts.h"

const PassChecker *checker_of(Pass pass)
{
    static const PassChecker *const checkers[PASS_COUNT] = {[PASS_BOUNDS] = &checks_checker,
                                                            [PASS_OVERFLOW] = &checks_checker,
                                                            [PASS_ESCAPE] = &escape_checker,
                                                            [PASS_ALIAS] = &alias_checker,
                                                            [PASS_STRICTNESS] = &strictness_checker,
                                                            [PASS_GROWTH] = &growth_checker,
                                                            [PASS_CONSTRUCTION] = &construction_checker,
                                                            [PASS_SHAPE] = &shape_checker};
    return checkers[pass];
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    const SiteKindInfo *kind = &site_kind_infos[site->inst->site->kind];
    if (record->rule->kind != site->inst->site->kind)
        return checker_refuse(checker, REFUSE_RULE, "rule %s is not for a %s site", record->rule->id,
                              kind->text);
    if (checker->off & PASS_BIT(kind->pass))
        return checker_refuse(checker, REFUSE_RULE, "the header says that this pass is switched off");
    const GuardSet raised = record->rule->added_guards & checker->calls->nodes[record->function.n].guards;
    if (raised)
        return checker_refuse_guard(checker, (GuardKind)__builtin_ctz(raised), "%s raises it",
                                    site->function->name);
    if (!checker_of(kind->pass)->check_decision(checker, record, site, order))
        return false;

    const Precondition *unmet = rule_unmet_precondition(record->rule, site);
    if (unmet)
        return checker_refuse(checker, REFUSE_PRECONDITION, "%s of rule %s does not hold",
                              precondition_infos[unmet->kind].text, record->rule->id);
    const Decision other = conflicts_enter(&checker->conflicts, checker->scratch, &checker->subject, record);
    return other == DECISION_COUNT ||
           checker_refuse(checker, REFUSE_CONFLICT, "%s meets %s: %s", decision_texts[order->decision],
                          decision_texts[other], checker->subject.rules->conflicts[order->decision][other]);
}

/* Whether the rule that the witness names is held back as it says. */
static bool is_held_back(const Checker *checker, const Step *witness, const SiteContext *site)
{
    const Rules *rules = checker->subject.rules;
    const Rule *rule = rules_find(rules, witness->id);
    if (!rule || rule->kind != site->inst->site->kind)
        return false;
    if (witness->kind == STEP_UNMET)
        return witness->index < rule->preconditions.count &&
               !precondition_holds(&rule->preconditions.items[witness->index], site);
    if (witness->kind == STEP_CONFLICTS)
        return witness->index < DECISION_COUNT && rules->conflicts[rule->decision][witness->index];
    return witness->index < GUARD_COUNT && witness->value.n &&
           witness->value.n < site->function->insts.count &&
           call_graph_guards(checker->calls, mir_inst(site->function, witness->value)) & rule->guards &
               GUARD_BIT(witness->index);
}

/* Some decision has no rule at all, or has one that is for other sites than this. */
static bool may_lack_rule(const Rules *rules, const SiteContext *site)
{
    const SiteKind kind = site->inst->site->kind;
    LIST_EACH (rule, &rules->by_kind[kind])
        if (rule_unmet_precondition(*rule, site))
            return true;
    return rules->ruleless[kind] != 0;
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    const StepKind witness = record->witness->kind;
    const SiteKind kind = site->inst->site->kind;
    const bool is_off = checker->off & PASS_BIT(site_kind_infos[kind].pass);
    if (site_kind_infos[kind].pass == PASS_SHAPE)
        return checker_refuse(checker, REFUSE_ORDER, "the shape pass has a record only where a rule applies");
    if (is_off || witness == STEP_OFF)
        return check_fits(checker, record, is_off && witness == STEP_OFF);
    if (witness == STEP_NO_RULE)
        return check_fits(checker, record, may_lack_rule(checker->subject.rules, site));
    if (witness == STEP_UNMET || witness == STEP_BLOCKED || witness == STEP_CONFLICTS)
        return check_fits(checker, record, is_held_back(checker, record->witness, site));
    return checker_of(site_kind_infos[kind].pass)->check_advice(checker, record, site);
}

bool check_site_record(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    *order = (Order){.decision = record_decision(checker->subject.program, record)};
    return record->rule ? check_decision(checker, record, site, order) : check_advice(checker, record, site);
}
