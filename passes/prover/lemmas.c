/* Proves lemmas, and keeps those that are proved.
 * A lemma is taken as known while its own debts are proved, which is the induction that the checker allows.
 * If one debt fails, the lemma is withdrawn with all that was proved since, as that may rest on it. */
#include "passes/prover/query.h"

enum { MAX_PENDING = 12, MAX_PENDING_AT_ONE_PLACE = 3 };

struct Lemma {
    FunctionId function;
    Step *witness; /* holds the serial number in `index` */
    Known *known;  /* of an invariant or entry lemma */
    bool is_used;
    uint32_t place; /* among the used lemmas of its function */
};

/* A lemma that needs a stronger copy of itself, as an unbounded sum does, would never end. */
static bool would_run_away(const Prover *prover, FunctionId function, const Step *lemma)
{
    uint32_t here = 0;
    LIST_EACH (pending, &prover->pending) {
        const Step *other = (*pending)->witness;
        if ((*pending)->function.n != function.n || other->kind != lemma->kind ||
            other->block.n != lemma->block.n || other->value.n != lemma->value.n)
            continue;
        if (++here == MAX_PENDING_AT_ONE_PLACE ||
            same_terms(other->statement->conclusion, lemma->statement->conclusion, 1))
            return true;
    }
    return prover->pending.count == MAX_PENDING;
}

/* A guess that wants a value to be huge, or mixes a huge factor with other terms, has come from the range of
 * a type and not from the program. */
static bool is_far_fetched(Poly guess)
{
    bool is_steep = false;
    bool has_product = false;
    for (uint32_t i = 0; i < guess.count; i++) {
        is_steep |= guess.terms[i].times > INT32_MAX || guess.terms[i].times < INT32_MIN;
        has_product |= guess.terms[i].of.second.code != 0;
    }
    return guess.constant > INT32_MAX || (is_steep && (has_product || guess.count > 2));
}

static void file_under_atoms(Knowledge *knowledge, Known *known, bool add)
{
    POLY_EACH_ATOM (atom, known->form.conclusion) {
        Knowns *lemmas = &knowledge_of_atom(knowledge, *atom)->lemmas;
        if (add)
            LIST_PUSH(knowledge->arena, lemmas, known);
        else
            lemmas->count--;
    }
}

static Known *as_known(Knowledge *knowledge, const Step *lemma)
{
    const MirFunction *function = knowledge->function;
    const Statement claim = lemma->kind == STEP_ENTRY
                                ? claim_at_entry(knowledge->arena, function, lemma->statement)
                                : *lemma->statement;
    Known *known =
        known_create(knowledge->arena, knowledge, (Step){.kind = STEP_LEMMA, .index = lemma->index}, claim);
    if (known && lemma->kind == STEP_INVARIANT)
        known->block = lemma->block;
    for (uint32_t i = 0; known && lemma->kind == STEP_ENTRY && i <= claim.premise_count; i++) {
        const Poly e = i < claim.premise_count ? claim.premises[i] : claim.conclusion;
        POLY_EACH_ATOM (atom, e)
            if (atom_number(*atom) >= known->from.n)
                known->from.n = atom_number(*atom) + 1;
    }
    return known;
}

/* The list that holds the lemma, if it is one that each use instantiates; else null. */
static Steps *shelf_of(Knowledge *knowledge, const Step *lemma)
{
    if (lemma->kind == STEP_ELEMENT)
        return &knowledge_family(knowledge, lemma->value)->lemmas;
    return lemma->kind == STEP_EXIT || lemma->kind == STEP_EXIT_WITH ? &knowledge->exit_lemmas : NULL;
}

static Lemma *publish(Prover *prover, FunctionId function, Step witness)
{
    Knowledge *knowledge = prover->knowledge[function.n];
    const Statement statement = statement_copy(prover->arena, witness.statement);
    witness.statement = ARENA_COPY(prover->arena, Statement, &statement, 1);
    witness.index = prover->lemmas.count;

    Lemma *lemma = ARENA_NEW(prover->own, Lemma);
    *lemma = (Lemma){.function = function, .witness = step_create(prover->arena, witness)};
    LIST_PUSH(prover->own, &prover->lemmas, lemma);
    if (witness.kind == STEP_INVARIANT || witness.kind == STEP_ENTRY)
        lemma->known = as_known(knowledge, lemma->witness);
    Steps *shelf = shelf_of(knowledge, &witness);
    if (shelf)
        LIST_PUSH(prover->own, shelf, lemma->witness);
    if (lemma->known)
        file_under_atoms(knowledge, lemma->known, true);
    return lemma;
}

/* Lemmas are withdrawn newest first, so each is the last in every list that holds it. */
static void withdraw_from(Prover *prover, uint32_t serial)
{
    while (prover->lemmas.count > serial) {
        const Lemma *lemma = LIST_POP(&prover->lemmas);
        Knowledge *knowledge = prover->knowledge[lemma->function.n];
        Steps *shelf = shelf_of(knowledge, lemma->witness);
        if (shelf)
            shelf->count--;
        else if (lemma->known)
            file_under_atoms(knowledge, lemma->known, false);
    }
}

static bool pay_debts(Prover *prover, Lemma *lemma, bool may_abduce)
{
    const Knowledge *knowledge = prover->knowledge[lemma->function.n];
    const Step *witness = lemma->witness;
    const Debts debts =
        witness->kind == STEP_ELEMENT
            ? element_debts(prover->scratch, prover->program, knowledge->graph,
                            knowledge_family(knowledge, witness->value)->family, witness->statement)
            : claim_debts(prover->scratch, prover->program, prover->calls, lemma->function, witness);
    prover->budget -= debts.count;
    LIST_EACH (debt, &debts) {
        Query query = query_at(prover, debt->function, debt->point);
        query.relay = debt->relay;
        query.may_abduce = may_abduce;
        Step *proof = search_query(&query, &debt->goal);
        if (!proof)
            return false;
        LIST_PUSH(prover->arena, &lemma->witness->parts, proof);
    }
    return true;
}

bool lemma_try(Prover *prover, FunctionId function, Step lemma, bool may_abduce)
{
    if (may_abduce && is_far_fetched(lemma.statement->conclusion))
        return false;
    Text key = {.arena = prover->scratch};
    text_printf(&key, "%u", function.n);
    witness_print(&key, &lemma);
    if (prover->budget <= 0 || map_get(&prover->hopeless, key.bytes, key.size) ||
        would_run_away(prover, function, &lemma))
        return false;

    /* One bad guess may not use up the steps of those after it. */
    const int64_t held_back = may_abduce ? prover->budget / 3 : 0;
    prover->budget -= held_back;
    Lemma *attempt = publish(prover, function, lemma);
    LIST_PUSH(prover->own, &prover->pending, attempt);
    const bool holds = pay_debts(prover, attempt, may_abduce);
    prover->pending.count--;

    if (!holds)
        withdraw_from(prover, attempt->witness->index);
    /* Deeper down, a failure may be only for want of steps. */
    if (!holds && may_abduce && (prover->budget > 0 || !prover->pending.count))
        map_put(&prover->hopeless, key.bytes, key.size, prover);
    prover->budget += held_back;
    return holds;
}

static bool cites_lemma(const Step *step)
{
    return step->kind == STEP_LEMMA || step->kind == STEP_RETURNED || step->kind == STEP_HOLDS;
}

/* Adds the witness of each lemma that the step is the first to cite. */
static void mark_cited(Prover *prover, const Step *step, Steps *reached)
{
    Lemma *lemma = cites_lemma(step) ? prover->lemmas.items[step->index] : NULL;
    if (lemma && !lemma->is_used) {
        lemma->is_used = true;
        LIST_PUSH(prover->own, reached, lemma->witness);
    }
    LIST_EACH (part, &step->parts)
        mark_cited(prover, *part, reached);
}

static void renumber(const Prover *prover, Step *step)
{
    if (cites_lemma(step))
        step->index = prover->lemmas.items[step->index]->place;
    LIST_EACH (part, &step->parts)
        renumber(prover, *part);
}

void lemmas_collect(Prover *prover, const Steps *witnesses, Steps *lemmas)
{
    Steps reached = {0};
    LIST_EACH (witness, witnesses)
        LIST_PUSH(prover->own, &reached, *witness);
    for (uint32_t i = 0; i < reached.count; i++)
        mark_cited(prover, reached.items[i], &reached);

    LIST_EACH (lemma, &prover->lemmas)
        if ((*lemma)->is_used) {
            (*lemma)->place = lemmas[(*lemma)->function.n].count;
            LIST_PUSH(prover->arena, &lemmas[(*lemma)->function.n], (*lemma)->witness);
        }
    LIST_EACH (witness, &reached)
        renumber(prover, *witness);
}
