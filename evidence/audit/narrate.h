/* A proof as numbered steps in the source's names. */
#pragma once

#include "evidence/audit/proofs.h"

typedef struct {
    uint32_t depth;  /* of the suppositions and cases that are open */
    uint32_t number; /* by which later rows refer to it; 0 if none can */
    const char *fact, *why;
    Span place;             /* that `why` speaks of; may be nowhere */
    FunctionId lemma_owner; /* if the row cites a lemma */
    uint32_t lemma;
} ProofRow;

typedef LIST(ProofRow) ProofRows;

/* The first row is the goal, and where it is owed. The last rows explain the names that need it. */
ProofRows narrate_proof(Arena *arena, const SeenProof *proof);
