/* Guesses a bound that every element of an array keeps. */
#include "passes/prover/query.h"

enum { MAX_GUESSES = 3, MAX_FAMILIES_PER_FUNCTION = 64, MAX_WRITES_BOUNDED = 16, STEPS_PER_FAMILY = 4000 };

/* A function whose families are all too large leaves the program's allowance to the others. */
enum { MAX_MEMBERS_WASTED = 16 * FAMILY_MAX_MEMBERS };

typedef struct {
    Query *query;
    const Knowledge *knowledge;
    const KnownFamily *known;
    Atom read;
} Guesser;

static const KnownFamily *find_family(Prover *prover, Knowledge *knowledge, ValueId read)
{
    const KnownFamily *known = knowledge_family(knowledge, read);
    if (known || knowledge->values[read.n].has_no_family || prover->family_allowance <= 0 ||
        knowledge->families.count == MAX_FAMILIES_PER_FUNCTION ||
        knowledge->members_wasted > MAX_MEMBERS_WASTED)
        return known;

    /* Most attempts fail, so the first is made in memory that does not last. */
    int64_t visited = 0;
    const FunctionId id = knowledge->function->id;
    knowledge->values[read.n].has_no_family =
        !family_of(prover->families, prover->scratch, id, read, &visited);
    prover->family_allowance -= visited;
    if (knowledge->values[read.n].has_no_family) {
        knowledge->members_wasted += visited;
        return NULL;
    }
    const KnownFamily found = {.family = family_of(prover->families, prover->own, id, read, &visited),
                               .read = read};
    LIST_PUSH(prover->own, &knowledge->families, ARENA_COPY(prover->own, KnownFamily, &found, 1));
    return LIST_LAST(&knowledge->families);
}

static bool may_stay(const Guesser *g, Atom atom)
{
    const Inst *inst = knowledge_inst(g->knowledge, atom);
    return !atom.code || atom.code == g->read.code ||
           (inst && g->known->family->is_local && !g->knowledge->graph->blocks[inst->block.n].loop.n &&
            !family_can_start_at(g->knowledge->function, (ValueId){atom_number(atom)}));
}

static uint32_t keep_fixed(const void *context, Monomial monomial)
{
    return !may_stay(context, monomial.first) || !may_stay(context, monomial.second);
}

static Poly bind_element(Arena *arena, const void *context, Atom atom)
{
    const Guesser *g = context;
    return poly_atom(arena, atom.code == g->read.code ? ELEMENT_ATOM : atom);
}

static bool try_bound(const Guesser *g, Poly bound)
{
    const Statement statement = {.conclusion = bound};
    return !bound.is_invalid && element_statement_fits(g->knowledge->graph, g->known->family, &statement) &&
           lemma_try(g->query->prover, g->knowledge->function->id,
                     (Step){.kind = STEP_ELEMENT, .value = g->known->read, .statement = &statement}, true);
}

/* The most that the write can exceed the family's elements by, going by types alone. */
static Wide growth_of(const Guesser *g, const Write *write)
{
    const Poly form = knowledge_form(g->query->arena, g->knowledge, write->integer);
    Wide most = form.constant;
    for (uint32_t i = 0; i < form.count; i++) {
        const ValueId value = {atom_number(form.terms[i].of.first)};
        const MirType *type = mir_inst(g->knowledge->function, value)->type;
        const Wide times = form.terms[i].times;
        if (times > INT32_MAX || times < INT32_MIN)
            return UINT64_MAX;
        if (!family_gives(g->known->family, g->knowledge->function, value))
            most += times * (times > 0 ? type->max : type->min);
    }
    return most;
}

/* Counters: no element grows by more than a step on each trip. */
static bool try_rate(const Guesser *g)
{
    Arena *arena = g->query->arena;
    const BlockId header = g->knowledge->graph->blocks[knowledge_inst(g->knowledge, g->read)->block.n].loop;
    if (!header.n || !g->known->family->is_local)
        return false;
    Wide start = 0;
    Wide step = 0;
    LIST_EACH (write, &g->known->family->writes) {
        Wide *most = mir_inst(g->knowledge->function, write->point)->block.n < header.n ? &start : &step;
        const Wide growth = growth_of(g, write);
        *most = growth > *most ? growth : *most;
    }
    const Poly trips = poly_atom(arena, atom_make(ATOM_TRIPS, header.n));
    return step &&
           try_bound(
               g, poly_offset(poly_combine(arena, 1, poly_atom(arena, ELEMENT_ATOM), -step, trips), -start));
}

bool guess_element_lemma(Query *query, ValueId read)
{
    Prover *prover = query->prover;
    Knowledge *knowledge = prover->knowledge[query->knowledge->function->id.n];
    const Guesser g = {query, knowledge, find_family(prover, knowledge, read), atom_make(ATOM_VALUE, read.n)};
    if (!g.known)
        return false;

    const Facts residues = project(query, keep_fixed, &g);
    uint32_t guesses = 0;
    bool wants_upper_bound = false;
    LIST_EACH (residue, &residues) {
        const Poly form = (*residue)->form;
        bool is_usable = poly_coefficient(form, (Monomial){.first = g.read}) != 0;
        POLY_EACH_ATOM (atom, form)
            is_usable = is_usable && may_stay(&g, *atom);
        wants_upper_bound |= poly_coefficient(form, (Monomial){.first = g.read}) < 0;
        if (is_usable && guesses++ < MAX_GUESSES &&
            try_bound(&g, poly_deny(query->arena, poly_substitute(query->arena, form, bind_element, &g))))
            return true;
    }
    return wants_upper_bound && try_rate(&g);
}

/* Tries the greatest value that is written, if that is far below what the type allows. */
static void bound_family(Prover *prover, FunctionId function, const KnownFamily *known, const MirType *type,
                         int sign)
{
    Arena *arena = prover->scratch;
    const Wide limit = sign > 0 ? type->max / 4 : -type->min / 4;
    Wide most = 0;
    LIST_EACH (write, &known->family->writes) {
        const Poly written = knowledge_form(arena, prover->knowledge[write->function.n], write->integer);
        Wide bound = 0;
        if (!upper_bound_at(prover, write->function, write->point,
                            poly_combine(arena, sign, written, 0, written), &bound) ||
            bound >= limit)
            return;
        most = bound > most ? bound : most;
    }
    const Statement statement = {
        .conclusion = poly_combine(arena, sign, poly_atom(arena, ELEMENT_ATOM), -most, poly_constant(1))};
    prover->budget = STEPS_PER_FAMILY;
    lemma_try(prover, function, (Step){.kind = STEP_ELEMENT, .value = known->read, .statement = &statement},
              false);
}

static bool is_added_or_multiplied(const Knowledge *knowledge, ValueId read)
{
    LIST_EACH (user, &knowledge->graph->users[read.n]) {
        const Op op = mir_inst(knowledge->function, *user)->op;
        if (op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_CONVERT)
            return true;
    }
    return false;
}

/* A sum's rate and a product's size follow from the elements' own bounds, which no goal would ask for. */
void bound_elements(Prover *prover, FunctionId function)
{
    Knowledge *knowledge = prover->knowledge[function.n];
    EACH_VALUE (read, knowledge->function) {
        const Inst *inst = mir_inst(knowledge->function, read);
        if (inst->op != OP_LOAD || inst->type->kind != MIR_INT || inst->type->bits < 32 ||
            !is_added_or_multiplied(knowledge, read) || inst->type == prover->program->types->length ||
            knowledge_family(knowledge, read))
            continue;
        const KnownFamily *known = find_family(prover, knowledge, read);
        if (known && known->family->writes.count <= MAX_WRITES_BOUNDED && !known->family->statics.count)
            for (int sign = 1; sign >= (mir_is_signed(inst->type) ? -1 : 1); sign -= 2)
                bound_family(prover, function, known, inst->type, sign);
        arena_clear(prover->scratch);
    }
}
