/* The growth pass: proposes that a buffer be resized, not copied. Untrusted.
 * Every Nova value moves by its bytes, so only the rule's preconditions can stand in the way. */
#include "passes/proposal.h"

static Proposal propose(const Question *question)
{
    return proposal_of(question, true, STEP_RESIZABLE);
}

const PassDefinition growth_pass = {.propose = propose};
