/* Watches the gate check proofs, so that reports and exports show the very steps that it accepted.
 * An observer is given constants and returns nothing, so it has no say in a verdict. No build uses one. */
#pragma once

#include "evidence/check/gate.h"
#include "evidence/record/claims.h"

/* What each member is given lasts until the gate moves to the next record. The gate may still refuse it. */
typedef struct {
    void *context;

    /* The record on this line of the evidence offers `proof` for the debt. */
    void (*goal)(void *context, uint32_t line, const Subject *subject, const Debt *debt, const Step *proof);

    /* The step cites the claim, and its parts have proved the claim's premises. */
    void (*cited)(void *context, const Step *step, const Statement *claim);

    /* The step gives the fact. This is told of each step, after its parts and after what it cites. */
    void (*derived)(void *context, const Step *step, const Statement *fact);
} ProofObserver;

/* `gate_check`, with an observer or with null. */
const Plan *gate_check_observed(Arena *arena, const MirProgram *program, const Rules *rules,
                                const char *bytes, size_t size, const ProofObserver *observer,
                                Refusal *refusal);
