/* The construction pass: proposes that a value made from parts be built where it is stored. Untrusted. */
#include "passes/proposal.h"

static Proposal propose(const Question *question)
{
    const MirFunction *function = question->graph->function;
    const bool has_parts = mir_is_constructor(mir_operand(function, mir_inst(function, question->site), 1));
    return proposal_of(question, has_parts, has_parts ? STEP_CONSTRUCTOR : STEP_OPAQUE);
}

const PassDefinition construction_pass = {.propose = propose};
