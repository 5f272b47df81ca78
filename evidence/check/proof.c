/* Checks proofs of arithmetic. Trusted.
 *
 * Take any moment at which control is about to run the proof's point, and give each atom the value that it
 * last had. Every citation below is then true, because it is allowed only if what it speaks of ran before on
 * every path, and in SSA form nothing that it names can have run again since. Sums with multipliers that are
 * not negative, rounding, and products keep facts true. So if the steps give `1 <= 0`, an assumption is
 * false; the assumptions are the goal's premises and its denial, and so the goal holds.
 *
 * A split on a join adds the end of the predecessor through which control last came, and what was established
 * there may be cited too. That is sound for a join that is no loop header: a block numbered below the join is
 * not dominated by it, so it cannot have run since the join last did.
 *
 * Lemmas are cited as true. `lemma.c` gives the induction that makes them so. */
#include "evidence/check/checker.h"
#include "evidence/record/elements.h"

#include <string.h>

/* `e <= 0`, or `e = 0`. An invalid one stands for a refusal that has been made. */
typedef struct {
    Poly e;
    bool is_equation;
} Fact;

typedef struct {
    BlockId join; /* none for the proof's own point */
    uint32_t predecessor;
    ValueId point;
} Case;

typedef struct {
    Checker *checker;
    Arena *arena;
    const MirFunction *function;
    const Graph *graph;
    LIST(Poly) assumptions;
    LIST(Case) cases;
    Relay relay;
    const ProofObserver *observer; /* or null */
} Proof;

static Fact contradiction_if(bool is_refuted)
{
    return (Fact){.e = is_refuted ? poly_constant(1) : POLY_INVALID};
}

#define REFUSED(p, ...) contradiction_if(checker_refuse((p)->checker, __VA_ARGS__))

static Fact derive(Proof *p, const Step *step);
static bool prove(Proof *p, Poly goal, const Step *step);

static bool has_run(const Proof *p, ValueId value)
{
    LIST_EACH (place, &p->cases)
        if (value.n && value.n < p->function->insts.count && graph_precedes(p->graph, value, place->point))
            return true;
    return false;
}

static bool was_entered(const Proof *p, BlockId block)
{
    LIST_EACH (place, &p->cases)
        if (block.n && block.n < p->function->blocks.count &&
            graph_dominates(p->graph, block, mir_inst(p->function, place->point)->block))
            return true;
    return false;
}

static bool all_have_run(const Proof *p, Poly e)
{
    POLY_EACH_ATOM (atom, e)
        if (atom_kind(*atom) == ATOM_VALUE && !has_run(p, (ValueId){atom_number(*atom)}))
            return false;
    return !e.is_invalid;
}

/* The conclusion, once the step's parts have proved the premises. */
static Fact cite(Proof *p, const Step *step, Statement claim)
{
    bool applies = all_have_run(p, claim.conclusion) && claim.premise_count == step->parts.count;
    for (uint32_t i = 0; i < claim.premise_count; i++)
        applies = applies && all_have_run(p, claim.premises[i]);
    if (!applies)
        return REFUSED(p, REFUSE_CITATION, "a '%s' step does not fit what it cites", step_text(step->kind));

    for (uint32_t i = 0; i < claim.premise_count; i++)
        if (!prove(p, claim.premises[i], step->parts.items[i]))
            return (Fact){.e = POLY_INVALID};
    if (p->observer)
        p->observer->cited(p->observer->context, step, &claim);
    return (Fact){claim.conclusion, claim.is_equation};
}

static Fact cite_own_lemma(Proof *p, const Step *step)
{
    const Step *lemma = checker_cite_lemma(p->checker, p->function->id, step->index);
    if (lemma && lemma->kind == STEP_ENTRY)
        return cite(p, step, claim_at_entry(p->arena, p->function, lemma->statement));
    if (lemma && lemma->kind == STEP_INVARIANT && was_entered(p, lemma->block))
        return cite(p, step, *lemma->statement);
    return REFUSED(p, REFUSE_CITATION, "lemma %u does not hold here", step->index);
}

static Fact cite_exit_lemma(Proof *p, const Step *step)
{
    const ValueId call = claim_call_of(p->function, step->value);
    const Step *lemma =
        call.n ? checker_cite_lemma(p->checker, mir_inst(p->function, call)->callee, step->index) : NULL;
    if (!lemma)
        return REFUSED(p, REFUSE_CITATION, "v%u calls nothing with exit lemma %u", step->value.n,
                       step->index);
    return cite(p, step, claim_returned(p->arena, p->graph, lemma, step->value, p->relay));
}

static Fact cite_element_lemma(Proof *p, const Step *step)
{
    const Step *lemma = checker_cite_lemma(p->checker, p->function->id, step->index);
    if (!lemma || lemma->kind != STEP_ELEMENT)
        return REFUSED(p, REFUSE_CITATION, "lemma %u is not about elements", step->index);
    const Family *family = p->checker->lemma_uses[p->function->id.n].items[step->index].family;
    return cite(p, step, element_claim(p->arena, p->graph, family, lemma->statement, step->value));
}

static Fact cite_row(Proof *p, const Step *step)
{
    const FactRow *row = map_get(&p->checker->subject.rules->facts, step->id, strlen(step->id));
    if (!row)
        return REFUSED(p, REFUSE_CITATION, "facts.tsv has no row '%s'", step->id);
    return cite(p, step, claim_fact(p->arena, p->function, step->value, row));
}

static Fact cite_check(Proof *p, const Step *step)
{
    const Demands demands = claim_demands(p->arena, p->function, mir_inst(p->function, step->value));
    if (step->index >= demands.count)
        return REFUSED(p, REFUSE_CITATION, "v%u has no demand %u", step->value.n, step->index);
    return cite(p, step, claim_of(p->arena, p->function, step->value, &demands.items[step->index]));
}

static Fact cite_phi(Proof *p, const Step *step)
{
    const Inst *phi = mir_inst(p->function, step->value);
    LIST_EACH (place, &p->cases)
        if (phi->op == OP_PHI && phi->block.n == place->join.n)
            return cite(p, step, claim_phi(p->arena, p->function, step->value, place->predecessor));
    return REFUSED(p, REFUSE_CITATION, "v%u is no phi of a join that is split here", step->value.n);
}

static Fact computed(Proof *p, Poly e, bool is_equation)
{
    return e.is_invalid ? REFUSED(p, REFUSE_PROOF, "a step overflows, or has too many terms or factors")
                        : (Fact){e, is_equation};
}

static Fact add_up(Proof *p, const Step *step)
{
    Poly sum = poly_constant(0);
    LIST_EACH (part, &step->parts) {
        const Fact fact = derive(p, *part);
        if (fact.e.is_invalid)
            return fact;
        if ((*part)->times < 0 && !fact.is_equation)
            return REFUSED(p, REFUSE_PROOF, "an inequality has a negative multiplier");
        sum = poly_combine(p->arena, 1, sum, (*part)->times, fact.e);
    }
    return computed(p, poly_tighten(p->arena, sum), false);
}

/* Neither factor is positive, so their product is not negative. */
static Fact multiply(Proof *p, const Step *step)
{
    const Fact left = derive(p, step->parts.items[0]);
    const Fact right = left.e.is_invalid ? left : derive(p, step->parts.items[1]);
    if (right.e.is_invalid)
        return right;
    return computed(p, poly_subtract(p->arena, poly_constant(0), poly_multiply(p->arena, left.e, right.e)),
                    false);
}

static Fact scale(Proof *p, const Step *step)
{
    const Fact equation = derive(p, step->parts.items[0]);
    if (equation.e.is_invalid)
        return equation;
    if (!equation.is_equation)
        return REFUSED(p, REFUSE_PROOF, "only an equation may be scaled by a value");
    return computed(p, poly_multiply(p->arena, equation.e, claim_value(p->arena, p->function, step->value)),
                    true);
}

static Fact split(Proof *p, const Step *step)
{
    const Poly e = step->statement->conclusion;
    if (step->statement->premise_count || step->statement->is_equation)
        return REFUSED(p, REFUSE_PROOF, "a split is on one inequality");
    /* To prove one side is to refute the other. */
    return contradiction_if(prove(p, poly_deny(p->arena, e), step->parts.items[0]) &&
                            prove(p, e, step->parts.items[1]));
}

static Fact split_join(Proof *p, const Step *step)
{
    const Blocks *predecessors = &mir_block(p->function, step->block)->predecessors;
    if (graph_is_header(p->graph, step->block) || predecessors->count < 2)
        return REFUSED(p, REFUSE_CITATION, "b%u is no join, or is a loop's header", step->block.n);
    if (predecessors->count != step->parts.count)
        return REFUSED(p, REFUSE_PROOF, "b%u has %u predecessors", step->block.n, predecessors->count);

    for (uint32_t i = 0; i < predecessors->count; i++) {
        LIST_PUSH(p->arena, &p->cases,
                  (Case){step->block, i, mir_block_end(p->function, predecessors->items[i])});
        const Fact end = derive(p, step->parts.items[i]);
        p->cases.count--;
        if (end.e.is_invalid)
            return end;
        if (!poly_is_absurd(end.e))
            return REFUSED(p, REFUSE_PROOF, "case %u of b%u reaches no contradiction", i, step->block.n);
    }
    return contradiction_if(true);
}

static Fact take_step(Proof *p, const Step *step)
{
    if (step_has_immediate(step, 'v') && !has_run(p, step->value))
        return REFUSED(p, REFUSE_CITATION, "v%u has not run on every path to here", step->value.n);
    if (step_has_immediate(step, 'b') && !was_entered(p, step->block))
        return REFUSED(p, REFUSE_CITATION, "b%u is not on every path to here", step->block.n);

    switch (step->kind) {
    case STEP_ASSUMED:
        if (step->index >= p->assumptions.count)
            return REFUSED(p, REFUSE_CITATION, "there is no assumption %u here", step->index);
        return (Fact){.e = p->assumptions.items[step->index]};
    case STEP_MIN:
    case STEP_MAX:
        return cite(p, step, claim_range(p->arena, p->function, step->value, step->kind == STEP_MAX));
    case STEP_TRIPS: return cite(p, step, claim_trips(p->arena, step->block));
    case STEP_FACT: return cite_row(p, step);
    case STEP_EDGE: return cite(p, step, claim_edge(p->arena, p->function, step->block));
    case STEP_PASSED: return cite_check(p, step);
    case STEP_PHI: return cite_phi(p, step);
    case STEP_LEMMA: return cite_own_lemma(p, step);
    case STEP_RETURNED: return cite_exit_lemma(p, step);
    case STEP_HOLDS: return cite_element_lemma(p, step);
    case STEP_SAME: return cite(p, step, claim_same(p->arena, p->graph, step->value, (ValueId){step->index}));
    case STEP_SUM: return add_up(p, step);
    case STEP_PRODUCT: return multiply(p, step);
    case STEP_SCALE: return scale(p, step);
    case STEP_SPLIT: return split(p, step);
    case STEP_JOIN: return split_join(p, step);
    default: return REFUSED(p, REFUSE_WITNESS, "'%s' is no step of a proof", step_text(step->kind));
    }
}

static Fact derive(Proof *p, const Step *step)
{
    const Fact fact = take_step(p, step);
    if (p->observer && !fact.e.is_invalid)
        p->observer->derived(p->observer->context, step,
                             &(const Statement){.is_equation = fact.is_equation, .conclusion = fact.e});
    return fact;
}

/* Assumes the goal's denial. The step gives a contradiction, or a fact that is one when added to the denial.
 */
static bool prove(Proof *p, Poly goal, const Step *step)
{
    const Poly denial = poly_deny(p->arena, goal);
    if (computed(p, denial, false).e.is_invalid)
        return false;
    LIST_PUSH(p->arena, &p->assumptions, denial);
    const Fact end = derive(p, step);
    p->assumptions.count--;
    if (end.e.is_invalid)
        return false;
    return poly_is_absurd(end.e) || poly_is_absurd(poly_combine(p->arena, 1, end.e, 1, denial)) ||
           checker_refuse(p->checker, REFUSE_PROOF, "the steps reach no contradiction");
}

static Proof proof_at(Checker *checker, FunctionId function, ValueId point)
{
    Proof p = {.checker = checker,
               .arena = checker->scratch,
               .function = mir_function(checker->subject.program, function),
               .graph = checker_graph(checker, function)};
    LIST_PUSH(p.arena, &p.cases, (Case){.point = point});
    return p;
}

bool check_debt(Checker *checker, const Debt *debt, const Step *proof)
{
    const Statement *goal = &debt->goal;
    if (!statement_is_valid(goal) || goal->is_equation)
        return checker_refuse(checker, REFUSE_PROOF, "the goal cannot be stated at v%u", debt->point.n);
    Proof p = proof_at(checker, debt->function, debt->point);
    p.relay = debt->relay;
    p.observer = checker->observer;
    if (p.observer)
        p.observer->goal(p.observer->context, checker->line, &checker->subject, debt, proof);
    for (uint32_t i = 0; i < goal->premise_count; i++)
        LIST_PUSH(p.arena, &p.assumptions, goal->premises[i]);
    return prove(&p, goal->conclusion, proof);
}

bool check_proof(Checker *checker, FunctionId function, ValueId point, const Statement *goal,
                 const Step *proof)
{
    return check_debt(checker, &(Debt){.function = function, .point = point, .goal = *goal}, proof);
}

bool check_fact(Checker *checker, FunctionId function, ValueId point, const Step *step)
{
    Proof p = proof_at(checker, function, point);
    return !derive(&p, step).e.is_invalid;
}
