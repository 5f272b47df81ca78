/* What the parts of the checker share. Nothing outside this folder includes it. */
#pragma once

#include "evidence/check/observer.h"
#include "evidence/record/claims.h"
#include "evidence/record/family.h"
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
#define REFUSE_CONFLICT "NATIVE_ANALYSIS_CONFLICT" /* two decisions that may not meet */
#define REFUSE_BYTES "NATIVE_ANALYSIS_BYTES"       /* the line is not what its witness gives */

typedef struct {
    uint32_t line;
    bool is_cited;        /* by another record */
    const Family *family; /* of an element lemma */
} LemmaUse;

typedef LIST(LemmaUse) LemmaUses;

/* What the gate keeps of a site's record. */
typedef struct {
    uint32_t line;
    const Rule *rule;
    const char *witness; /* as text, which is far smaller than its tree */
    Order order;
} Verdict;

typedef struct {
    Arena *arena;
    Arena *scratch; /* cleared after each record */
    Subject subject;
    PassSet off;
    const CallGraph *calls;
    const Graph **graphs; /* by FunctionId, made when first needed */
    FamilyIndex *families;
    LemmaUses *lemma_uses;    /* by FunctionId, beside the subject's lemmas */
    Verdict **verdicts;       /* by FunctionId, then ValueId; zero until the record has passed */
    void *states[PASS_COUNT]; /* each pass's own, in `arena` */
    uint32_t line;
    Map conflicts;
    Map traced_loops; /* those that are known to have a trace, by function and header */
    Refusal *refusal;
    const ProofObserver *observer; /* or null */
} Checker;

const Graph *checker_graph(Checker *checker, FunctionId function);

/* The function's nth lemma, or null; it then counts as cited. */
const Step *checker_cite_lemma(Checker *checker, FunctionId owner, uint32_t index);

/* Whether `proof` shows that `goal` holds whenever control reaches `point`, before it runs. */
bool check_proof(Checker *checker, FunctionId function, ValueId point, const Statement *goal,
                 const Step *proof);

bool check_debt(Checker *checker, const Debt *debt, const Step *proof);

/* Whether the step gives some fact that holds there. */
bool check_fact(Checker *checker, FunctionId function, ValueId point, const Step *step);

/* refusal.c. Each call of these is a refusal that some test must draw: see `make checker-check`. */

/* Refuses the current line. Returns false. */
bool checker_refuse(Checker *checker, const char *code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Refuses a record that ignores the guard, with the guard's own code. Returns false. */
bool checker_refuse_guard(Checker *checker, GuardKind guard, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Refuses the record if the instruction, or what it calls, raises one of the guards. */
bool check_unguarded(Checker *checker, GuardSet guards, FunctionId function, ValueId value);

/* Refuses the record unless its witness is of this kind. */
bool check_witness_kind(Checker *checker, const Record *record, StepKind wanted);

/* Refuses the record as not true of its site, unless `fits`. */
bool check_fits(Checker *checker, const Record *record, bool fits);

/* The same, for a pass's own struct that holds both. */
#define FITS(claim, fact) check_fits((claim)->checker, (claim)->record, fact)

/* The part of the checker that knows one pass. Each member refuses, or returns true. */
typedef struct {
    /* A record with a rule of the right kind, whose preconditions are tested afterwards. Fills in the
     * details. */
    bool (*check_decision)(Checker *checker, const Record *record, const SiteContext *site, Order *order);

    /* A record with no rule, and one of the pass's own witnesses. */
    bool (*check_advice)(Checker *checker, const Record *record, const SiteContext *site);

    /* The rest may be null. Every lemma's statement is checked before any record cites one. */
    bool (*check_lemma_statement)(Checker *checker, FunctionId function, const Step *lemma);
    bool (*check_lemma_proofs)(Checker *checker, FunctionId function, const Step *lemma);

    /* What must hold among the records, once each has passed. It sets the line that it refuses. */
    bool (*check_together)(Checker *checker);
} PassChecker;

extern const PassChecker shape_checker, checks_checker, escape_checker, alias_checker, strictness_checker,
    growth_checker, construction_checker;

/* lemma.c: invariant, entry, exit and element lemmas. */
bool check_lemma_statement(Checker *checker, FunctionId function, const Step *lemma);
bool check_lemma_proofs(Checker *checker, FunctionId function, const Step *lemma);

/* site.c: what all passes share, and then the pass's own checker. Null for a pass that has none. */
const PassChecker *checker_of(Pass pass);
bool check_site_record(Checker *checker, const Record *record, const SiteContext *site, Order *order);
