/* Chooses the facts for one query.
 * A contradiction must cancel every term of the assumptions, so a term with a positive coefficient wants
 * facts that bound its atom from below, and their other terms want facts in turn. The walk is breadth first
 * and limited, so its cost does not grow with the function. */
#include "passes/prover/query.h"

enum { MAX_WANTS = 48, MAX_MENTIONS_TAKEN = 8, MAX_MENTIONS_SCANNED = 96, OLDEST_MENTIONS_SCANNED = 8 };

/* Of the lemmas about one atom or one function, this many of the oldest and of the newest are offered. One
 * about a popular atom, such as a length that every loop tests, is still found through its other atoms. */
enum { LEMMAS_AT_EACH_END = 24 };

static uint32_t next_lemma(uint32_t index, uint32_t count)
{
    return ++index == LEMMAS_AT_EACH_END && count > 2 * LEMMAS_AT_EACH_END ? count - LEMMAS_AT_EACH_END
                                                                           : index;
}

/* Facts are wanted in which the atom's coefficient has this sign. */
typedef struct {
    Atom atom;
    int sign;
} Want;

typedef struct {
    Query *query;
    const Knowledge *knowledge;
    Gathered result;
    LIST(Want) wants;
    uint64_t stamp;
} Gatherer;

static bool is_wanted(const Gatherer *g, Atom atom, int sign)
{
    LIST_EACH (want, &g->wants)
        if (want->atom.code == atom.code && (!sign || want->sign == sign))
            return true;
    return false;
}

static void want(Gatherer *g, Atom atom, int sign)
{
    if (g->wants.count < MAX_WANTS && knowledge_of_atom(g->knowledge, atom) && !is_wanted(g, atom, sign))
        LIST_PUSH(g->query->arena, &g->wants, (Want){atom, sign});
}

static void want_both_ways(Gatherer *g, Poly e)
{
    POLY_EACH_ATOM (atom, e) {
        want(g, *atom, 1);
        want(g, *atom, -1);
    }
}

/* Wants what would cancel `sign * e`, but for the atom that brought it in. */
static void want_opposites(Gatherer *g, Poly e, int sign, Atom except)
{
    for (uint32_t i = 0; i < e.count; i++) {
        const Term *term = &e.terms[i];
        if (term->of.second.code)
            want_both_ways(g, (Poly){.terms = term, .count = 1});
        else if (term->of.first.code != except.code)
            want(g, term->of.first, term->times > 0 ? -sign : sign);
    }
}

/* 1 or -1 if the conclusion, or the reverse of an equation, meets the want; else 0. */
static int direction_for(const Known *known, Want wanted)
{
    const Poly e = known->form.conclusion;
    for (uint32_t i = 0; i < e.count; i++) {
        const Term *term = &e.terms[i];
        if (term->of.first.code != wanted.atom.code && term->of.second.code != wanted.atom.code)
            continue;
        if (term->of.second.code || (term->times > 0) == (wanted.sign > 0))
            return 1;
        if (known->form.is_equation)
            return -1;
    }
    return 0;
}

static const Fact *resting_on(Arena *arena, const Fact *fact, FrameSet frames)
{
    if (!frames)
        return fact;
    Fact *copy = ARENA_COPY(arena, Fact, fact, 1);
    copy->rests_on |= frames;
    return copy;
}

static void take(Gatherer *g, Known *known, FrameSet rests_on)
{
    if (known->last_gathered == g->stamp)
        return;
    known->last_gathered = g->stamp;
    if (known->fact)
        system_add(&g->result.system, resting_on(g->query->arena, known->fact, rests_on));
    else
        LIST_PUSH(g->query->arena, &g->result.undecided, (Cited){known, rests_on});
}

/* Takes the citation if it meets the want, and says whether it did. */
static bool offer(Gatherer *g, Known *known, Want wanted, FrameSet rests_on)
{
    const int direction = direction_for(known, wanted);
    if (!direction)
        return false;
    if (known_is_weak(known)) {
        POLY_EACH_ATOM (atom, known->form.conclusion)
            if (!is_wanted(g, *atom, 0))
                return false;
    }
    take(g, known, rests_on);
    want_opposites(g, known->form.conclusion, direction, wanted.atom);
    /* A product's sign does not tell which way its equation will be used. */
    if (known->form.is_equation &&
        !poly_coefficient(known->form.conclusion, (Monomial){.first = wanted.atom}))
        want_both_ways(g, known->form.conclusion);
    for (uint32_t i = 0; i < known->form.premise_count; i++)
        if (!known->proofs[i].fact)
            want_both_ways(g, known->form.premises[i]);
    return true;
}

static void offer_claim(Gatherer *g, Step citation, Statement claim, Want wanted, FrameSet rests_on)
{
    Known *known = known_create(g->query->arena, g->knowledge, citation, claim);
    if (known)
        offer(g, known, wanted, rests_on);
}

static bool offer_if_seen(Gatherer *g, Known *known, Want wanted)
{
    FrameSet rests_on = 0;
    if (query_sees(g->query, known->block, known->from, &rests_on))
        return offer(g, known, wanted, rests_on);
    const bool could_help =
        known->citation->kind != STEP_LEMMA && !known_is_weak(known) && direction_for(known, wanted);
    if (could_help && known->block.n > g->result.hidden.n && known->from.n < g->query->point.n)
        g->result.hidden = known->block;
    return false;
}

/* The nearest before the point, and the oldest, where a function tests its arguments. */
static void offer_mentions(Gatherer *g, const Knowns *mentions, Want wanted)
{
    const uint32_t end = knowns_before(mentions, g->query->point);
    uint32_t next = end;
    for (uint32_t taken = 0; next > 0 && end - next < MAX_MENTIONS_SCANNED && taken < MAX_MENTIONS_TAKEN;)
        taken += offer_if_seen(g, mentions->items[--next], wanted);
    for (uint32_t i = 0; i < next && i < OLDEST_MENTIONS_SCANNED; i++)
        offer_if_seen(g, mentions->items[i], wanted);
}

static void offer_phi(Gatherer *g, const Inst *phi, Want wanted)
{
    Query *query = g->query;
    const ValueId value = {atom_number(wanted.atom)};
    for (uint32_t i = 0; i < query->frame_count; i++) {
        const Frame *frame = &query->frames[i];
        if (frame->join.n != phi->block.n)
            continue;
        const Statement claim = claim_phi(query->arena, g->knowledge->function, value, frame->predecessor);
        offer_claim(g, (Step){.kind = STEP_PHI, .value = value}, claim, wanted, frame->rests_on);
        return;
    }
    LIST_PUSH(query->arena, &g->result.joins, phi->block);
}

/* The checker wants every value that a lemma names to have been computed. */
static bool sees_values(const Gatherer *g, Poly e, FrameSet *rests_on)
{
    POLY_EACH_ATOM (atom, e) {
        FrameSet frames = 0;
        const ValueId after = {atom_number(*atom) + 1};
        const Inst *inst = knowledge_inst(g->knowledge, *atom);
        if (inst && !query_sees(g->query, inst->block, after, &frames))
            return false;
        *rests_on |= frames;
    }
    return true;
}

static void offer_exit_lemmas(Gatherer *g, ValueId result, Want wanted)
{
    const ValueId call = claim_call_of(g->knowledge->function, result);
    Arena *arena = g->query->arena;
    const FunctionId callee = mir_inst(g->knowledge->function, call)->callee;
    const Steps *lemmas = &g->query->prover->knowledge[callee.n]->exit_lemmas;
    for (uint32_t n = 0; n < lemmas->count; n = next_lemma(n, lemmas->count)) {
        const Step *lemma = lemmas->items[n];
        const ValueId anchor = lemma->kind == STEP_EXIT ? call : result;
        const Statement claim = claim_returned(arena, g->knowledge->graph, lemma, anchor, g->query->relay);
        const Step citation = {.kind = STEP_RETURNED, .value = anchor, .index = lemma->index};
        FrameSet rests_on = 0;
        bool is_seen = sees_values(g, claim.conclusion, &rests_on);
        for (uint32_t i = 0; i < claim.premise_count; i++)
            is_seen = is_seen && sees_values(g, claim.premises[i], &rests_on);
        if (is_seen)
            offer_claim(g, citation, claim, wanted, rests_on);
    }
}

static void offer_element_lemmas(Gatherer *g, const KnownFamily *known, Want wanted, FrameSet rests_on)
{
    Arena *arena = g->query->arena;
    const ValueId read = {atom_number(wanted.atom)};
    for (uint32_t n = 0; n < known->lemmas.count; n = next_lemma(n, known->lemmas.count)) {
        const Step *lemma = known->lemmas.items[n];
        const Statement claim =
            element_claim(arena, g->knowledge->graph, known->family, lemma->statement, read);
        const Step citation = {.kind = STEP_HOLDS, .value = read, .index = lemma->index};
        if (sees_values(g, claim.conclusion, &rests_on))
            offer_claim(g, citation, claim, wanted, rests_on);
    }
}

static void serve(Gatherer *g, Want wanted)
{
    const Knowledge *knowledge = g->knowledge;
    const AtomKnowledge *about = knowledge_of_atom(knowledge, wanted.atom);
    const uint32_t number = atom_number(wanted.atom);
    const BlockId home = atom_kind(wanted.atom) == ATOM_TRIPS
                             ? (BlockId){number}
                             : mir_inst(knowledge->function, (ValueId){number})->block;
    FrameSet rests_on = 0;
    /* An element lemma may name a value that is computed only after a write. */
    if (!query_sees(g->query, home, (ValueId){atom_kind(wanted.atom) == ATOM_TRIPS ? 0 : number + 1},
                    &rests_on))
        return;

    offer_mentions(g, &about->mentions, wanted);
    LIST_EACH (known, knowledge_describe(knowledge, wanted.atom))
        if (!offer(g, *known, wanted, rests_on) && (*known)->fact && (*known)->form.conclusion.count == 1)
            take(g, *known, rests_on);
    for (uint32_t n = 0; n < about->lemmas.count; n = next_lemma(n, about->lemmas.count))
        offer_if_seen(g, about->lemmas.items[n], wanted);

    const Inst *inst = knowledge_inst(knowledge, wanted.atom);
    const KnownFamily *family = inst ? knowledge_family(knowledge, (ValueId){number}) : NULL;
    if (family)
        offer_element_lemmas(g, family, wanted, rests_on);
    else if (inst && inst->op == OP_PHI && !graph_is_header(knowledge->graph, inst->block))
        offer_phi(g, inst, wanted);
    const ValueId result = result_behind(knowledge, wanted.atom);
    if (result.n)
        offer_exit_lemmas(g, result, wanted);
}

/* A case may be impossible because of a flag or tag that the goal does not name. */
static void want_flags(Gatherer *g, BlockId join)
{
    const MirFunction *function = g->knowledge->function;
    for (ValueId phi = mir_block(function, join)->insts.items[0]; mir_inst(function, phi)->op == OP_PHI;
         phi.n++)
        if (mir_inst(function, phi)->type->bits == 8 && g->knowledge->values[phi.n].mentions.count)
            want_both_ways(g, claim_value(g->query->arena, function, phi));
}

/* Proves what premises it can. Returns false if one is refuted, so that the citation is of no use. */
static bool decide_premises(Gatherer *g, Cited *cited)
{
    Arena *arena = g->query->arena;
    const System *system = &g->result.system;
    for (uint32_t i = 0; i < cited->known->raw->premise_count; i++) {
        const Poly premise = cited->known->raw->premises[i];
        if (cited->known->proofs[i].fact)
            continue;
        const Fact *denial = knowledge_assume(arena, g->knowledge, poly_deny(arena, premise));
        const Fact *affirmed = knowledge_assume(arena, g->knowledge, premise);
        const Fact *contradiction = denial ? system_conflict(system, denial) : NULL;
        if (contradiction)
            cited->known = known_discharge(arena, cited->known, i, denial, contradiction);
        else if (!denial || !affirmed || system_conflict(system, affirmed))
            return false;
    }
    return true;
}

static void decide_all_premises(Gatherer *g)
{
    Gathered *result = &g->result;
    for (bool progress = true; progress && result->undecided.count && !result->system.contradiction;) {
        if (!result->system.watched)
            system_propagate(&result->system);
        progress = false;
        uint32_t kept = 0;
        LIST_EACH (cited, &result->undecided) {
            if (!decide_premises(g, cited))
                continue;
            if (cited->known->fact)
                system_add(&result->system, resting_on(g->query->arena, cited->known->fact, cited->rests_on));
            else
                result->undecided.items[kept++] = *cited;
            progress |= cited->known->fact != NULL;
        }
        result->undecided.count = kept;
    }
}

Gathered gather(Query *query, FrameSet watched)
{
    Gatherer g = {
        .query = query,
        .knowledge = query->knowledge,
        .result.system = {.arena = query->arena, .budget = &query->prover->budget, .watched = watched},
        .stamp = ++query->prover->gatherings};

    for (uint32_t i = query->frame_count; i-- > 0;) {
        const Fact *assumption = query->frames[i].assumption;
        system_add(&g.result.system, assumption);
        if (!assumption)
            want_flags(&g, query->frames[i].join);
        else if (assumption->is_equation)
            want_both_ways(&g, assumption->form);
        else
            want_opposites(&g, assumption->form, 1, (Atom){0});
    }
    for (uint32_t i = 0; i < g.wants.count && !g.result.system.contradiction; i++)
        serve(&g, g.wants.items[i]);
    decide_all_premises(&g);
    return g.result;
}
