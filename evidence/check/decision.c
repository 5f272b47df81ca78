/* Checks the records that optimise. Trusted.
 * Each function here says what makes one decision safe, whatever the rule tables allow. */
#include "evidence/check/checker.h"
#include "evidence/record/claims.h"

static bool expect(Checker *checker, const Record *record, StepKind wanted)
{
    return record->witness->kind == wanted ||
           checker_refuse(checker, REFUSE_WITNESS, "'%s' needs a '%s' witness, not '%s'",
                          decision_texts[record->rule->decision], step_text(wanted),
                          step_text(record->witness->kind));
}

/* A check whose demands all hold cannot fail. */
static bool check_cannot_fail(Checker *checker, const Record *record, const SiteContext *site)
{
    const Demands demands = claim_demands(checker->scratch, site->function, site->inst);
    const Steps *proofs = &record->witness->parts;
    if (!demands.count || proofs->count != demands.count)
        return checker_refuse(checker, REFUSE_PROOF, "the check makes %u demands, and has %u proofs",
                              demands.count, proofs->count);
    for (uint32_t i = 0; i < demands.count; i++) {
        const Statement goal = claim_of(checker->scratch, site->function, record->value, &demands.items[i]);
        if (!check_proof(checker, record->function, record->value, &goal, proofs->items[i]))
            return false;
    }
    return true;
}

/* No ASCII byte continues a character, and nothing writes a static. */
static bool check_ascii(Checker *checker, const SiteContext *site)
{
    const Inst *text = mir_operand(site->function, site->inst, 0);
    if (text->op != OP_STATIC)
        return checker_refuse(checker, REFUSE_WITNESS, "the text is no literal");
    const uint8_t *bytes = text->data->bytes;
    for (uint64_t i = 0; i < text->data->count; i++)
        if (bytes[i] >= 0x80)
            return checker_refuse(checker, REFUSE_WITNESS, "the literal is not ASCII");
    return true;
}

/* A box that is only tested, looked into and freed has this value as its only owner. With no phi to carry it,
 * it is dead before its instruction runs again or the function returns, and the borrow check ends each
 * pointer into it before that. So one slot can serve. A recursive function would need a slot at each level.
 */
static bool check_confined(Checker *checker, const Record *record, const SiteContext *site)
{
    const Guard *guard = rule_guard(record->rule, GUARD_ESCAPE);
    LIST_EACH (user, &checker_graph(checker, record->function)->users[record->value.n]) {
        const Op op = mir_inst(site->function, *user)->op;
        if (op != OP_IS_NULL && op != OP_CONTENTS && op != OP_BOX_FREE)
            return checker_refuse(checker, guard->code, "%s: it is an operand of the %s at v%u", guard->text,
                                  op_infos[op].text, user->n);
    }
    return !site->is_recursive ||
           checker_refuse(checker, REFUSE_PRECONDITION, "%s is recursive", site->function->name);
}

/* The parts are values, all computed before the store, so writing the destination cannot change them. */
static bool check_constructor(Checker *checker, const SiteContext *site)
{
    return mir_is_constructor(mir_operand(site->function, site->inst, 1)) ||
           checker_refuse(checker, REFUSE_WITNESS, "the stored value is no constructor");
}

static bool check_safety(Checker *checker, const Record *record, const SiteContext *site)
{
    const Decision decision = record->rule->decision;
    switch (site->inst->site->kind) {
    case SITE_BOUNDS:
    case SITE_RANGE:
    case SITE_LENGTH:
    case SITE_OVERFLOW:
    case SITE_DIVIDE:
    case SITE_SHIFT:
        if (decision == DECISION_REMOVED)
            return expect(checker, record, STEP_PROVED) && check_cannot_fail(checker, record, site);
        break;
    case SITE_UTF8:
        if (decision == DECISION_REMOVED)
            return expect(checker, record, STEP_ASCII) && check_ascii(checker, site);
        break;
    case SITE_ALLOCATION:
        if (decision == DECISION_STACK_PROMOTE)
            return expect(checker, record, STEP_CONFINED) && check_confined(checker, record, site);
        break;
    case SITE_GROWTH:
        /* Always safe: every value moves by its bytes, and growing a vector ends all loans of its buffer. */
        if (decision == DECISION_REALLOC)
            return expect(checker, record, STEP_RESIZABLE);
        break;
    case SITE_CONSTRUCTION:
        if (decision == DECISION_IN_PLACE)
            return expect(checker, record, STEP_CONSTRUCTOR) && check_constructor(checker, site);
        break;
    case SITE_KIND_COUNT: break;
    }
    return checker_refuse(checker, REFUSE_RULE, "'%s' is no decision for this site",
                          decision_texts[decision]);
}

bool check_decision(Checker *checker, const Record *record, const SiteContext *site)
{
    const SiteKindInfo *kind = &site_kind_infos[site->inst->site->kind];
    if (record->rule->kind != site->inst->site->kind)
        return checker_refuse(checker, REFUSE_RULE, "rule %s is not for a %s site", record->rule->id,
                              kind->text);
    if (checker->off & PASS_BIT(kind->pass))
        return checker_refuse(checker, REFUSE_RULE, "the header says that this pass is switched off");
    if (!check_safety(checker, record, site))
        return false;
    const Precondition *unmet = rule_unmet_precondition(record->rule, site);
    return !unmet || checker_refuse(checker, REFUSE_PRECONDITION, "%s of rule %s does not hold",
                                    precondition_infos[unmet->kind].text, record->rule->id);
}
