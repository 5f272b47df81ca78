/* Checks the removal of a text's boundary check. Trusted. */
#include "evidence/record/boundaries.h"
#include "evidence/check/passes/checks.h"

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

static bool check_offset(Checker *checker, const Record *record, uint32_t offset)
{
    const Step *step = record->witness->parts.items[offset];
    Statement goals[BOUNDARY_MAX_GOALS];
    const uint32_t count = boundary_goals(checker->scratch, checker_graph(checker, record->function),
                                          record->value, offset, step, goals);
    bool holds = check_fits(checker, record, count && count == step->parts.count);
    for (uint32_t i = 0; i < count; i++)
        holds =
            holds && check_proof(checker, record->function, record->value, &goals[i], step->parts.items[i]);
    return holds;
}

bool check_boundaries(Checker *checker, const Record *record, const SiteContext *site)
{
    if (record->witness->kind == STEP_ASCII)
        return check_ascii(checker, site);
    return check_witness_kind(checker, record, STEP_BOUNDARIES) && check_offset(checker, record, 0) &&
           check_offset(checker, record, 1);
}
