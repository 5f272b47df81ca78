/* Proofs as SMT-LIB, so that a solver can confirm them. */
#pragma once

#include "evidence/audit/proofs.h"

/* A whole script, which is unsatisfiable if the goal follows from the facts that the proof cites. `title`
 * is one line, for the comment at its head. */
void smt_write(Text *out, Arena *scratch, const SeenProof *proof, const char *title);
