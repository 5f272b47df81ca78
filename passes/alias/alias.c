/* The alias pass. Untrusted. */
#include "passes/proposal.h"

const PassDefinition alias_pass = {0};
