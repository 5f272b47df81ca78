/* Checks the records of the bounds and overflow passes. Trusted. */
#include "evidence/check/checker.h"
#include "evidence/record/claims.h"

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

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    if (order->decision != DECISION_REMOVED)
        return checker_refuse(checker, REFUSE_RULE, "'%s' is no decision for a check",
                              decision_texts[order->decision]);
    if (site->inst->site->kind == SITE_UTF8)
        return check_witness_kind(checker, record, STEP_ASCII) && check_ascii(checker, site);
    return check_witness_kind(checker, record, STEP_PROVED) && check_cannot_fail(checker, record, site);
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

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    const Step *witness = record->witness;
    if (witness->kind != STEP_UNPROVED && witness->kind != STEP_EXHAUSTED)
        return check_fits(checker, record,
                          witness->kind == STEP_ANY_TEXT && site->inst->site->kind == SITE_UTF8);
    return check_fits(checker, record,
                      witness->index < claim_demands(checker->scratch, site->function, site->inst).count) &&
           check_known_facts(checker, record);
}

const PassChecker checks_checker = {.check_decision = check_decision,
                                    .check_advice = check_advice,
                                    .check_lemma_statement = check_lemma_statement,
                                    .check_lemma_proofs = check_lemma_proofs};
