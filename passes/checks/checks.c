/* The bounds and overflow passes: they propose the removal of checks that cannot fail. Untrusted. */
#include "passes/proposal.h"

static bool is_ascii_literal(const Inst *text)
{
    if (text->op != OP_STATIC)
        return false;
    uint8_t bits = 0;
    for (uint64_t i = 0; i < text->data->count; i++)
        bits |= ((const uint8_t *)text->data->bytes)[i];
    return bits < 0x80;
}

static Proposal propose(const Question *question)
{
    const MirFunction *function = question->graph->function;
    const Inst *check = mir_inst(function, question->site);
    if (check->site->kind == SITE_UTF8) {
        const bool is_ascii = is_ascii_literal(mir_operand(function, check, 0));
        return proposal_of(question, is_ascii, is_ascii ? STEP_ASCII : STEP_ANY_TEXT);
    }
    Step *witness = prover_attempt(workshop_prover(question->workshop), function->id, question->site);
    return (Proposal){witness->kind == STEP_PROVED, witness};
}

const PassDefinition checks_pass = {.propose = propose};
