/* Reads a function once, writes its sums out over atoms, and files what each branch and check tells. */
#include "passes/prover/knowledge.h"

#include "evidence/record/same.h"

/* Past these a value is an atom, so that one long chain of sums does not make every proof long. */
enum { MAX_FORM_TERMS = 6, MAX_FORM_DEPTH = 24 };

#define WEAK_LIMIT ((Wide)1 << 62)

AtomKnowledge *knowledge_of_atom(const Knowledge *knowledge, Atom atom)
{
    if (atom_kind(atom) == ATOM_VALUE || atom_kind(atom) == ATOM_QUOTIENT)
        return &knowledge->values[atom_number(atom)];
    return atom_kind(atom) == ATOM_TRIPS ? &knowledge->trips[atom_number(atom)] : NULL;
}

KnownFamily *knowledge_family(const Knowledge *knowledge, ValueId read)
{
    LIST_EACH (known, &knowledge->families)
        if (family_gives((*known)->family, knowledge->function, read))
            return *known;
    return NULL;
}

const Inst *knowledge_inst(const Knowledge *knowledge, Atom atom)
{
    return atom_kind(atom) == ATOM_VALUE ? mir_inst(knowledge->function, (ValueId){atom_number(atom)}) : NULL;
}

static Poly bind_form(Arena *arena, const void *context, Atom atom)
{
    const AtomKnowledge *about = atom_kind(atom) == ATOM_VALUE ? knowledge_of_atom(context, atom) : NULL;
    return about && about->definition ? about->form : poly_atom(arena, atom);
}

Poly knowledge_expand(Arena *arena, const Knowledge *knowledge, Poly raw)
{
    POLY_EACH_ATOM (atom, raw)
        if (atom_kind(*atom) == ATOM_VALUE && knowledge_of_atom(knowledge, *atom)->definition)
            return poly_substitute(arena, raw, bind_form, knowledge);
    return raw;
}

Poly knowledge_form(Arena *arena, const Knowledge *knowledge, ValueId value)
{
    return knowledge_expand(arena, knowledge, claim_value(arena, knowledge->function, value));
}

Fact *knowledge_assume(Arena *arena, const Knowledge *knowledge, Poly raw)
{
    const Fact fact = {.kind = FACT_ASSUMED, .form = knowledge_expand(arena, knowledge, raw), .raw = raw};
    return fact.form.is_invalid ? NULL : fact_create(arena, fact, NULL, 0);
}

static Known *settle(Arena *arena, Known *known)
{
    for (uint32_t i = 0; i < known->raw->premise_count; i++)
        if (!known->proofs[i].fact)
            return known;
    const Fact fact = {.kind = FACT_CITED,
                       .is_equation = known->raw->is_equation,
                       .citation = known->citation,
                       .form = known->form.conclusion,
                       .raw = known->raw->conclusion};
    known->fact = fact_create(arena, fact, known->proofs, known->raw->premise_count);
    return known;
}

Known *known_create(Arena *arena, const Knowledge *knowledge, Step citation, Statement claim)
{
    Known known = {.form = claim, .block = ENTRY_BLOCK};
    known.form.conclusion = knowledge_expand(arena, knowledge, claim.conclusion);
    bool is_as_claimed = known.form.conclusion.terms == claim.conclusion.terms;
    for (uint32_t i = 0; i < claim.premise_count; i++) {
        known.form.premises[i] = knowledge_expand(arena, knowledge, claim.premises[i]);
        is_as_claimed &= known.form.premises[i].terms == claim.premises[i].terms;
    }
    const Poly conclusion = known.form.conclusion;
    if (!statement_is_valid(&known.form) ||
        (!conclusion.count && (claim.is_equation ? conclusion.constant == 0 : conclusion.constant <= 0)))
        return NULL;

    known.proofs = ARENA_ARRAY(arena, Part, claim.premise_count);
    for (uint32_t i = 0; i < claim.premise_count; i++) {
        if (poly_is_absurd(known.form.premises[i]))
            return NULL;
        if (!known.form.premises[i].count) {
            const Fact *denial = knowledge_assume(arena, knowledge, poly_deny(arena, claim.premises[i]));
            known.proofs[i] = (Part){.fact = denial, .assumption = denial};
        }
    }
    known.citation = step_create(arena, citation);
    Known *kept = ARENA_COPY(arena, Known, &known, 1);
    kept->raw = is_as_claimed ? &kept->form : ARENA_COPY(arena, Statement, &claim, 1);
    return settle(arena, kept);
}

Known *known_discharge(Arena *arena, const Known *known, uint32_t premise, const Fact *denial,
                       const Fact *contradiction)
{
    Known *copy = ARENA_COPY(arena, Known, known, 1);
    copy->proofs = ARENA_COPY(arena, Part, known->proofs, known->form.premise_count);
    copy->proofs[premise] = (Part){.fact = contradiction, .assumption = denial};
    return settle(arena, copy);
}

bool known_is_weak(const Known *known)
{
    return known->citation->kind == STEP_PASSED && known->form.conclusion.constant < -WEAK_LIMIT;
}

static void describe(const Knowledge *knowledge, AtomKnowledge *about, Step citation, Statement claim)
{
    Known *known = known_create(knowledge->arena, knowledge, citation, claim);
    if (known)
        LIST_PUSH(knowledge->arena, &about->description, known);
}

const Knowns *knowledge_describe(const Knowledge *knowledge, Atom atom)
{
    Arena *arena = knowledge->arena;
    const MirFunction *function = knowledge->function;
    AtomKnowledge *about = knowledge_of_atom(knowledge, atom);
    if (about->is_described)
        return &about->description;
    about->is_described = true;

    if (atom_kind(atom) == ATOM_TRIPS) {
        const BlockId header = {atom_number(atom)};
        describe(knowledge, about, (Step){.kind = STEP_TRIPS, .block = header}, claim_trips(arena, header));
        return &about->description;
    }
    const ValueId value = {atom_number(atom)};
    describe(knowledge, about, (Step){.kind = STEP_MIN, .value = value},
             claim_range(arena, function, value, false));
    describe(knowledge, about, (Step){.kind = STEP_MAX, .value = value},
             claim_range(arena, function, value, true));
    LIST_EACH (row, &knowledge->rules->by_op[mir_inst(function, value)->op])
        describe(knowledge, about, (Step){.kind = STEP_FACT, .value = value, .id = (*row)->id},
                 claim_fact(arena, function, value, *row));
    return &about->description;
}

/* Gives the value a form, if the row defines it as a short linear sum. */
static void try_definition(Knowledge *knowledge, ValueId value, const FactRow *row)
{
    Arena *arena = knowledge->arena;
    const Atom own = atom_make(ATOM_VALUE, value.n);
    const Known *known =
        known_create(arena, knowledge, (Step){.kind = STEP_FACT, .value = value, .id = row->id},
                     claim_fact(arena, knowledge->function, value, row));
    if (!known || poly_coefficient(known->raw->conclusion, (Monomial){.first = own}) != 1)
        return;

    uint32_t depth = 1;
    for (uint32_t i = 0; i < known->raw->conclusion.count; i++) {
        const Monomial monomial = known->raw->conclusion.terms[i].of;
        if (monomial.second.code || atom_kind(monomial.first) != ATOM_VALUE)
            return;
        depth += knowledge_of_atom(knowledge, monomial.first)->depth;
    }
    const Poly form = poly_subtract(arena, poly_atom(arena, own), known->form.conclusion);
    if (!form.is_invalid && form.count <= MAX_FORM_TERMS && depth <= MAX_FORM_DEPTH)
        knowledge->values[value.n] = (AtomKnowledge){.form = form, .definition = known->fact, .depth = depth};
}

/* Makes the value the same as an earlier one of its shape, if there is one. Else it stands for that shape
 * from now on. */
static void try_repetition(Knowledge *knowledge, Map *shapes, ValueId *representatives, ValueId value)
{
    Arena *arena = knowledge->arena;
    const Inst *inst = mir_inst(knowledge->function, value);
    representatives[value.n] = value;
    if (!same_is_possible(inst))
        return;
    uint64_t shape[] = {inst->op, inst->type->kind == MIR_INT ? inst->type->bits : inst->type->number, 0, 0};
    shape[2] = inst->op == OP_CONST    ? (uint64_t)inst->integer
               : inst->op == OP_STATIC ? inst->data->number
               : inst->op == OP_FIELD  ? inst->field
                                       : 0;
    for (uint32_t i = 0; i < inst->operands.count; i++)
        shape[3] = shape[3] << 32 | representatives[inst->operands.items[i].n].n;

    const ValueId *earlier = map_get(shapes, shape, sizeof shape);
    const bool needs_proof =
        inst->type->kind == MIR_INT && inst->op != OP_CONST && !knowledge->values[value.n].definition;
    const Known *known =
        earlier && needs_proof && graph_precedes(knowledge->graph, *earlier, value)
            ? known_create(arena, knowledge, (Step){.kind = STEP_SAME, .value = value, .index = earlier->n},
                           claim_same(arena, knowledge->graph, value, *earlier))
            : NULL;
    if (known)
        knowledge->values[value.n] = (AtomKnowledge){
            .form = knowledge_form(arena, knowledge, *earlier), .definition = known->fact, .depth = 1};
    if (earlier && (known || !needs_proof))
        representatives[value.n] = *earlier;
    else
        map_put(shapes, shape, sizeof shape, &representatives[value.n]);
}

static void file(Knowledge *knowledge, Known *known, BlockId block, ValueId from)
{
    if (!known)
        return;
    known->block = block;
    known->from = from;
    POLY_EACH_ATOM (atom, known->form.conclusion) {
        Knowns *mentions = &knowledge_of_atom(knowledge, *atom)->mentions;
        if (!mentions->count || LIST_LAST(mentions) != known)
            LIST_PUSH(knowledge->arena, mentions, known);
    }
}

/* The row, with the premise that the edge settles; or null if it settles none. */
static Known *follow_edge(const Knowledge *knowledge, const Known *edge, const Known *row)
{
    Arena *arena = knowledge->arena;
    for (uint32_t i = 0; i < row->form.premise_count; i++) {
        const Poly premise = row->form.premises[i];
        if (!same_terms(premise, edge->form.conclusion, 1) ||
            premise.constant > edge->form.conclusion.constant)
            continue;
        const Fact *denial = knowledge_assume(arena, knowledge, poly_deny(arena, row->raw->premises[i]));
        return known_discharge(arena, row, i, denial, fact_add(arena, 1, denial, 1, edge->fact));
    }
    return NULL;
}

/* A test of `n % 2` or `n / width` tells about `n` too, through what is known of the result. */
static void file_what_is_tested(Knowledge *knowledge, Poly test, BlockId block, ValueId from)
{
    POLY_EACH_ATOM (atom, test) {
        if (knowledge_of_atom(knowledge, *atom)->filed_for.n == block.n || !knowledge_inst(knowledge, *atom))
            continue;
        knowledge_of_atom(knowledge, *atom)->filed_for = block;
        LIST_EACH (row, knowledge_describe(knowledge, *atom))
            if ((*row)->fact && (*row)->form.conclusion.count > 1)
                file(knowledge, ARENA_COPY(knowledge->arena, Known, *row, 1), block, from);
    }
}

static void read_edge(Knowledge *knowledge, BlockId block)
{
    Arena *arena = knowledge->arena;
    const Block *entered = mir_block(knowledge->function, block);
    if (!entered->successors.count && entered->insts.count == 1 &&
        mir_inst(knowledge->function, entered->insts.items[0])->op == OP_PANIC)
        return;
    Known *edge = known_create(arena, knowledge, (Step){.kind = STEP_EDGE, .block = block},
                               claim_edge(arena, knowledge->function, block));
    if (!edge || edge->form.conclusion.count != 1)
        return;

    Knowns *told = &knowledge->edges[block.n];
    LIST_PUSH(arena, told, edge);
    LIST_EACH (row, knowledge_describe(knowledge, edge->form.conclusion.terms[0].of.first)) {
        Known *consequence = follow_edge(knowledge, edge, *row);
        if (consequence)
            LIST_PUSH(arena, told, consequence);
    }
    LIST_EACH (known, told) {
        if (*known != edge)
            file_what_is_tested(knowledge, (*known)->form.conclusion, block, entered->insts.items[0]);
        file(knowledge, *known, block, entered->insts.items[0]);
    }
}

static void read_value(Knowledge *knowledge, Map *shapes, ValueId *representatives, ValueId value)
{
    Arena *arena = knowledge->arena;
    const MirFunction *function = knowledge->function;
    const Inst *inst = mir_inst(function, value);
    const ValueId next = {value.n + 1};
    LIST_EACH (row, &knowledge->rules->by_op[inst->op])
        if ((*row)->statement.is_equation && !(*row)->statement.premise_count &&
            !knowledge->values[value.n].definition)
            try_definition(knowledge, value, *row);

    try_repetition(knowledge, shapes, representatives, value);

    const Demands demands = claim_demands(arena, function, inst);
    for (uint32_t i = 0; i < demands.count; i++)
        file(knowledge,
             known_create(arena, knowledge, (Step){.kind = STEP_PASSED, .value = value, .index = i},
                          claim_of(arena, function, value, &demands.items[i])),
             inst->block, next);

    /* A sum that is a length, as after a push, bounds its terms. */
    if (knowledge->values[value.n].definition && inst->type->max == MIR_MAX_LENGTH)
        file(knowledge,
             known_create(arena, knowledge, (Step){.kind = STEP_MAX, .value = value},
                          claim_range(arena, function, value, true)),
             inst->block, next);
}

Knowledge *knowledge_create(Arena *arena, const Rules *rules, const Graph *graph)
{
    const MirFunction *function = graph->function;
    Knowledge *knowledge = ARENA_NEW(arena, Knowledge);
    *knowledge = (Knowledge){.arena = arena,
                             .rules = rules,
                             .function = function,
                             .graph = graph,
                             .values = ARENA_ARRAY(arena, AtomKnowledge, function->insts.count),
                             .trips = ARENA_ARRAY(arena, AtomKnowledge, function->blocks.count),
                             .edges = ARENA_ARRAY(arena, Knowns, function->blocks.count)};
    Map shapes = {.arena = arena};
    ValueId *representatives = ARENA_ARRAY(arena, ValueId, function->insts.count);
    EACH_BLOCK (block, function) {
        read_edge(knowledge, block);
        LIST_EACH (value, &mir_block(function, block)->insts)
            read_value(knowledge, &shapes, representatives, *value);
    }
    return knowledge;
}

uint32_t knowns_before(const Knowns *mentions, ValueId point)
{
    uint32_t count = 0;
    for (uint32_t above = mentions->count; count < above;) {
        const uint32_t middle = count + (above - count) / 2;
        if (mentions->items[middle]->from.n <= point.n)
            count = middle + 1;
        else
            above = middle;
    }
    return count;
}
