/* What each pass is asked, once for each site and rule, and what it answers. */
#pragma once

#include "mir/graph.h"
#include "passes/prover/prover.h"
#include "rules/preconditions.h"

/* What the passes share. They run one after another, each over the whole program. */
typedef struct {
    Arena *arena;    /* lasts until the evidence is written */
    Arena *scratch;  /* cleared after each function */
    Subject subject; /* a pass may add lemmas of its own in its `finish` */
    PassSet off;
    const CallGraph *calls;
    const Graph **graphs; /* by FunctionId */
    Record **records;     /* by FunctionId, then ValueId; with no witness until the site is decided */
    Prover *prover;       /* made by `workshop_prover` */
} Workshop;

Prover *workshop_prover(Workshop *workshop);

typedef struct {
    Workshop *workshop;
    void *state; /* from the pass's `start` */
    const Graph *graph;
    ValueId site;
    const SiteContext *context;
    const Rule *rule;
} Question;

typedef struct {
    bool applies;
    Step *witness; /* why the rule applies, or why not; null if the pass has nothing to add about this rule */
} Proposal;

/* A proposal that applies is still dropped if a precondition fails or it conflicts with an earlier decision.
 */
typedef struct {
    void *(*start)(Workshop *workshop); /* may be null */
    Proposal (*propose)(const Question *question);
    void (*finish)(Workshop *workshop, void *state); /* after all passes have decided; may be null */
} PassDefinition;

extern const PassDefinition shape_pass, checks_pass, escape_pass, alias_pass, strictness_pass, growth_pass,
    construction_pass;

Proposal proposal_with(const Question *question, bool applies, Step witness);

/* The same, for a witness that is one word. */
Proposal proposal_of(const Question *question, bool applies, StepKind witness);

/* A `blocked` witness if the instruction, or what it calls, raises a guard of the rule; else null. */
Step *proposal_blocked_by(const Question *question, ValueId value);

/* The same, for only these of the rule's guards. */
Step *proposal_blocked_among(const Question *question, ValueId value, GuardSet guards);
