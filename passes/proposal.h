/* What each pass is asked, once for each site and rule, and what it answers. */
#pragma once

#include "mir/graph.h"
#include "passes/prover/prover.h"

typedef struct {
    Arena *arena;
    const Graph *graph;
    ValueId site;
    const Rule *rule;
    Prover *prover; /* null if no pass that proves is on */
} Question;

typedef struct {
    bool applies;
    Step *witness; /* why the rule applies, or why not */
} Proposal;

Proposal propose_check_removal(const Question *question);
Proposal propose_placement(const Question *question);
Proposal propose_growth(const Question *question);
Proposal propose_construction(const Question *question);

static inline Proposal proposal_of(const Question *question, bool applies, StepKind witness)
{
    return (Proposal){applies, step_create(question->arena, (Step){.kind = witness})};
}
