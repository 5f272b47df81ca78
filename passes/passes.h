/* Runs the passes. Untrusted: all that they give is bytes for the gate. */
#pragma once

#include "base/text.h"
#include "rules/rules.h"

/* Writes a whole evidence file. A pass that is `off` still has its records, and decides nothing. */
void passes_run(Text *evidence, const MirProgram *program, const Rules *rules, PassSet off);
