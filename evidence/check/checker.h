/* What the parts of the checker share. Nothing outside this folder includes it. */
#pragma once

#include "evidence/check/gate.h"
#include "mir/calls.h"
#include "mir/graph.h"
#include "rules/preconditions.h"

/* A guard's own code, from `guard-rules.tsv`, is a refusal too. */
#define REFUSE_FORMAT "NATIVE_ANALYSIS_FORMAT"             /* not evidence, or a cell that cannot be read */
#define REFUSE_STALE "NATIVE_ANALYSIS_STALE"               /* about other sources, rules or MIR */
#define REFUSE_ORDER "NATIVE_ANALYSIS_ORDER"               /* a record is missing, extra or moved */
#define REFUSE_RULE "NATIVE_ANALYSIS_RULE"                 /* no such rule gives this decision here */
#define REFUSE_PRECONDITION "NATIVE_ANALYSIS_PRECONDITION" /* the rule's limits are not kept */
#define REFUSE_WITNESS "NATIVE_ANALYSIS_WITNESS"           /* of the wrong form, or not true of the site */
#define REFUSE_CITATION "NATIVE_ANALYSIS_CITATION" /* a fact that is not established where it is used */
#define REFUSE_PROOF "NATIVE_ANALYSIS_PROOF"       /* the steps reach no contradiction */
#define REFUSE_LEMMA "NATIVE_ANALYSIS_LEMMA"       /* a lemma that may not stand where it does */
#define REFUSE_BYTES "NATIVE_ANALYSIS_BYTES"       /* the line is not what its witness gives */

typedef struct {
    uint32_t line;
    bool is_cited; /* by another record */
} LemmaUse;

typedef LIST(LemmaUse) LemmaUses;

typedef struct {
    Arena *arena;
    Arena *scratch; /* cleared after each record */
    Subject subject;
    PassSet off;
    const CallGraph *calls;
    const Graph **graphs;  /* by FunctionId, made when first needed */
    LemmaUses *lemma_uses; /* by FunctionId, beside the subject's lemmas */
    uint32_t line;
    Refusal *refusal;
} Checker;

/* Refuses the current line. Returns false. */
bool checker_refuse(Checker *checker, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

const Graph *checker_graph(Checker *checker, FunctionId function);

/* Whether `proof` shows that `goal` holds whenever control reaches `point`, before it runs. */
bool check_proof(Checker *checker, FunctionId function, ValueId point, const Statement *goal,
                 const Step *proof);

/* Whether the step gives some fact that holds there. */
bool check_fact(Checker *checker, FunctionId function, ValueId point, const Step *step);

/* Whether the lemma may stand in this function at all. Each is asked before any is cited. */
bool check_lemma_statement(Checker *checker, FunctionId function, const Step *lemma);
bool check_lemma_proofs(Checker *checker, FunctionId function, const Step *lemma);

/* A record with a rule, and one without. */
bool check_decision(Checker *checker, const Record *record, const SiteContext *site);
bool check_advice(Checker *checker, const Record *record, const SiteContext *site);
