/* The verifier's rules for the types and sites of single instructions. */
#pragma once

#include "mir/mir.h"

/* The instruction has the number of operands that its row of the table gives, and they all exist. */
bool mir_is_well_typed(const MirProgram *program, const MirFunction *function, const Inst *inst);

bool mir_site_fits(const Inst *inst);
