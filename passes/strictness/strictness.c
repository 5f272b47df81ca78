/* The strictness pass. Untrusted. */
#include "passes/proposal.h"

const PassDefinition strictness_pass = {0};
