/* What the parts of the prover share. Nothing outside this folder includes it. */
#pragma once

#include "passes/prover/knowledge.h"
#include "passes/prover/prover.h"
#include "passes/prover/system.h"

typedef struct Lemma Lemma;

struct Prover {
    Arena *arena;   /* witnesses, which outlive the prover */
    Arena *own;     /* knowledge and lemmas */
    Arena *scratch; /* cleared after each goal */
    const MirProgram *program;
    const CallGraph *calls;
    Knowledge **knowledge; /* by FunctionId */

    FamilyIndex *families;
    int64_t family_allowance; /* members left to visit, for the whole program */

    int64_t budget;      /* steps left for the goal in hand */
    int64_t *allowances; /* by FunctionId: steps left for its goals, beyond the least that each gets */
    uint64_t gatherings;

    LIST(Lemma *) lemmas;  /* by serial number: those proved, and those being proved */
    LIST(Lemma *) pending; /* outermost first */
    Map hopeless;          /* statements that could not be proved */
};

/* An assumption, or else a case of a join. */
typedef struct {
    const Fact *assumption;
    BlockId join;
    uint32_t predecessor;
    ValueId point;     /* the end of that predecessor */
    FrameSet rests_on; /* the frame's own bit, and the case from which its join can be seen */
} Frame;

enum { MAX_FRAMES = 32 };

/* One attempt to reach a contradiction at one point. */
typedef struct {
    Prover *prover;
    Arena *arena;
    const Knowledge *knowledge;
    ValueId point;
    Frame frames[MAX_FRAMES];
    uint32_t frame_count;
    uint32_t premise_count; /* the first frames; the goal's denial comes next */
    uint32_t splits;
    Relay relay;
    bool may_abduce;
    BlockId guard_place; /* if set, a failure leaves in `guard` what would help if it were tested before this
                            block */
    Poly guard;
} Query;

/* A citation that holds in the query, if it is true. */
typedef struct {
    const Known *known;
    FrameSet rests_on;
} Cited;

typedef struct {
    System system;
    LIST(Cited) undecided; /* their premises are neither proved nor refuted */
    Blocks joins;          /* those whose phis matter */
    BlockId hidden;        /* the last block with a fact that matters and holds on some paths only */
} Gathered;

/* prover.c: gives the query's goal at most so many steps, and takes what it uses from its function's
 * allowance. */
Step *search_within_allowance(Query *query, const Statement *goal, int64_t most_steps);

/* query.c */
Query query_at(Prover *prover, FunctionId function, ValueId point);
void query_assume(Query *query, Fact *assumption);
void query_enter_case(Query *query, BlockId join, uint32_t predecessor);
bool query_has_split(const Query *query, BlockId join);

/* Whether the block dominates one of the query's points, and if so which case that takes. */
bool query_sees(const Query *query, BlockId block, ValueId from, FrameSet *rests_on);

/* gather.c: the assumptions, and the facts that could cancel them. */
Gathered gather(Query *query, FrameSet watched);

/* products.c: adds products of facts. Returns whether there were any. */
bool add_products(System *system);

/* search.c: null if no proof was found. */

Step *search_query(Query *query, const Statement *goal);

/* guards.c */
void guess_guard(Query *query);

/* emit.c: the steps that refute the query's last assumption; null if they would be too many. */
Step *emit_refutation(const Query *query, const Fact *contradiction);
Step *emit_citation(const Query *query, const Fact *fact);

/* abduce.c: tries to prove a lemma that contradicts the query. */
bool abduce(Query *query);

/* Whether an invariant of the loop may name all the atoms; with no header, whether an entry lemma may. */
bool is_visible_at(const Knowledge *knowledge, BlockId header, Poly e);

/* projection.c: what is left of the goal's denial as the atoms go in this order; of each shape, the
 * strongest. */
Facts project(Query *query, Ranking ranking, const void *context);

/* guess_exit.c and guess_element.c: for a residue whose newest atom comes from the call, or from the read. */
bool guess_exit_lemma(Query *query, ValueId result);
bool guess_element_lemma(Query *query, ValueId read);

/* The value from which a callee's lemma about the atom is cited: a call, or its payload. None for any other
 * atom. */
ValueId result_behind(const Knowledge *knowledge, Atom atom);

/* lemmas.c: on success the lemma is known from then on. */
bool lemma_try(Prover *prover, FunctionId function, Step lemma, bool may_abduce);
void lemmas_collect(Prover *prover, const Steps *witnesses, Steps *lemmas);

/* loops.c: the most that the form can be at the point, if that is found. It is a guess, with no proof. */
bool upper_bound_at(Prover *prover, FunctionId function, ValueId point, Poly e, Wide *bound);

/* guess_element.c, joins.c, loops.c and guess_exit.c: the lemmas that are tried before any goal. */
void bound_joins(Prover *prover, FunctionId id);
void bound_elements(Prover *prover, FunctionId function);
void relate_outputs_to_inputs(Prover *prover, FunctionId id);
void loops_find_rates(Prover *prover, FunctionId id);
