/* Guesses the lemma that a failed goal lacks.
 * Eliminating atoms newest first leaves residues: consequences of the goal's denial over older and older
 * values. The denial of any residue would prove the goal. One whose newest atom is a loop's variable is tried
 * as an invariant, one over parameters as an entry lemma, one about a call's results as an exit lemma, and
 * one about a load as an element lemma. */
#include "passes/prover/query.h"

enum { MAX_GUESSES = 8, MAX_GUESSES_WITH_PREMISES = 2, MAX_DOMINATORS_CLIMBED = 24 };

/* Parameters are oldest of all, and a trip count is just older than its loop's phis. */
enum { AGE_OF_INPUTS = 1 };

typedef struct {
    Query *query;
    const Knowledge *knowledge;

    uint32_t guesses;
    ValueId source; /* the call or read that was last guessed about */
} Abducer;

static uint32_t age_of(const Knowledge *knowledge, Atom atom)
{
    const Inst *inst = knowledge_inst(knowledge, atom);
    if (inst && (inst->op == OP_PARAM || inst->op == OP_INPUT))
        return AGE_OF_INPUTS;
    if (atom_kind(atom) == ATOM_TRIPS)
        return 2 * mir_block(knowledge->function, (BlockId){atom_number(atom)})->insts.items[0].n;
    return atom.code ? 2 * atom_number(atom) + 1 : 0;
}

static uint32_t newest_first(const void *context, Monomial monomial)
{
    const uint32_t first = age_of(context, monomial.first);
    const uint32_t second = age_of(context, monomial.second);
    return first > second ? first : second;
}

static Atom newest_atom(const Knowledge *knowledge, Poly e)
{
    Atom newest = {0};
    POLY_EACH_ATOM (atom, e)
        if (age_of(knowledge, *atom) > age_of(knowledge, newest))
            newest = *atom;
    return newest;
}

static BlockId block_of(const Knowledge *knowledge, Atom atom)
{
    const uint32_t number = atom_number(atom);
    return atom_kind(atom) == ATOM_TRIPS ? (BlockId){number}
                                         : mir_inst(knowledge->function, (ValueId){number})->block;
}

bool is_visible_at(const Knowledge *knowledge, BlockId header, Poly e)
{
    POLY_EACH_ATOM (atom, e) {
        const BlockId block = block_of(knowledge, *atom);
        const Inst *inst = knowledge_inst(knowledge, *atom);
        bool is_visible = age_of(knowledge, *atom) == AGE_OF_INPUTS;
        if (header.n && block.n == header.n)
            is_visible = atom_kind(*atom) == ATOM_TRIPS || (inst && inst->op == OP_PHI);
        else if (header.n)
            is_visible = graph_dominates(knowledge->graph, block, header);
        if (!is_visible)
            return false;
    }
    return e.count > 0;
}

static Poly bind_input(Arena *arena, const void *context, Atom atom)
{
    return poly_atom(arena, atom_make(ATOM_IN, knowledge_inst(context, atom)->index));
}

static bool try_here(Abducer *a, BlockId header, Statement guess)
{
    const MirFunction *function = a->knowledge->function;
    if (!header.n)
        guess = statement_substitute(a->query->arena, &guess, bind_input, a->knowledge);
    const Step lemma = {.kind = header.n ? STEP_INVARIANT : STEP_ENTRY, .block = header, .statement = &guess};
    return lemma_try(a->query->prover, function->id, lemma, true);
}

/* In a loop only flags make useful premises: its own condition would just restate the goal. */
static void add_premise(const Abducer *a, BlockId header, Poly e, Statement *guess)
{
    const Inst *only = e.count == 1 ? knowledge_inst(a->knowledge, e.terms[0].of.first) : NULL;
    const bool is_flag = only && only->op == OP_PHI && only->type->kind == MIR_BOOL;
    if (guess->premise_count < STATEMENT_MAX_PREMISES && is_visible_at(a->knowledge, header, e) &&
        (is_flag || !header.n) && !same_terms(e, guess->conclusion, -1))
        guess->premises[guess->premise_count++] = e;
}

/* Weakens the guess to the paths that lead to the goal. */
static void add_path_premises(const Abducer *a, BlockId header, Statement *guess)
{
    const Query *query = a->query;
    for (uint32_t i = 0; i < query->premise_count; i++)
        add_premise(a, header, query->frames[i].assumption->form, guess);
    BlockId block = mir_inst(a->knowledge->function, query->point)->block;
    for (uint32_t climbed = 0; block.n > header.n && climbed < MAX_DOMINATORS_CLIMBED; climbed++) {
        LIST_EACH (known, &a->knowledge->edges[block.n])
            if ((*known)->fact)
                add_premise(a, header, (*known)->form.conclusion, guess);
        block = a->knowledge->graph->blocks[block.n].dominator;
    }
}

static bool guess_here(Abducer *a, BlockId header, Poly residue)
{
    const Prover *prover = a->query->prover;
    const MirFunction *function = a->knowledge->function;
    const bool has_callers = !function->has_unknown_callers && function->id.n != prover->program->main.n;
    FrameSet rests_on = 0;
    if (!is_visible_at(a->knowledge, header, residue) ||
        !(header.n ? query_sees(a->query, header, (ValueId){0}, &rests_on) : has_callers))
        return false;

    Statement guess = {.conclusion = poly_deny(a->query->arena, residue)};
    a->guesses++;
    if (try_here(a, header, guess))
        return true;
    if (a->guesses <= MAX_GUESSES_WITH_PREMISES)
        add_path_premises(a, header, &guess);
    return guess.premise_count && try_here(a, header, guess);
}

static bool guess_from(Abducer *a, Poly residue)
{
    const Knowledge *knowledge = a->knowledge;
    const Atom newest = newest_atom(knowledge, residue);
    const ValueId call = result_behind(knowledge, newest);
    if (age_of(knowledge, newest) == AGE_OF_INPUTS)
        return guess_here(a, (BlockId){0}, residue);
    const bool is_read = !call.n && atom_kind(newest) == ATOM_VALUE &&
                         family_can_start_at(knowledge->function, (ValueId){atom_number(newest)});
    if (call.n || is_read) {
        const ValueId source = is_read ? (ValueId){atom_number(newest)} : call;
        if (source.n == a->source.n)
            return false;
        a->source = source;
        a->guesses++;
        return (is_read ? guess_element_lemma : guess_exit_lemma)(a->query, source);
    }
    const BlockId block = block_of(knowledge, newest);
    return graph_is_header(knowledge->graph, block) && guess_here(a, block, residue);
}

bool abduce(Query *query)
{
    Abducer a = {.query = query, .knowledge = query->knowledge};
    const Facts residues = project(query, newest_first, a.knowledge);
    LIST_EACH (residue, &residues)
        if (a.guesses < MAX_GUESSES && query->prover->budget > 0 && guess_from(&a, (*residue)->form))
            return true;
    return false;
}
