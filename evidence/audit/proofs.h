/* Proofs as the gate saw them: each step with what it cited and what it gave. */
#pragma once

#include "evidence/check/observer.h"

typedef struct Derivation Derivation;

struct Derivation {
    const Step *step;
    const Statement *claim; /* what a citation says, with its premises; null for any other step */
    Statement fact;
    const Derivation *parts; /* one for each of the step's */
};

typedef struct {
    uint32_t line; /* of its record in the evidence */
    const Subject *subject;
    Debt debt;
    Derivation root;
} SeenProof;

/* The proof, and all that is put in `scratch`, last until the call returns. */
typedef void (*ProofReader)(void *context, Arena *scratch, const SeenProof *proof);

/* An observer that hands each whole proof to the reader. They count only if the gate then gives a plan. */
const ProofObserver *proofs_observer(Arena *arena, Arena *scratch, ProofReader reader, void *context);
