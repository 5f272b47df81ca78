/* Gives element lemmas their meaning. Trusted.
 * A lemma that names a loop's trips holds as written at the start of each trip. So a write before the loop
 * owes it for 0 trips, and a later write for one more trip than so far. A read gets that weaker form too,
 * unless it comes before all the writes of its own trip. */
#include "evidence/record/elements.h"

#include <string.h>

typedef struct {
    const Graph *graph;
    const Family *family; /* for a read; null for a write */
    ValueId point;
    Poly element;
} Visit;

static bool is_outermost_loop(const Graph *graph, uint32_t block)
{
    return block && block < graph->function->blocks.count && graph_is_header(graph, (BlockId){block}) &&
           !graph->blocks[block].outer_loop.n;
}

static bool is_computed_once(const Graph *graph, Atom atom)
{
    const uint32_t number = atom_number(atom);
    if (atom_kind(atom) != ATOM_VALUE || !number || number >= graph->function->insts.count)
        return false;
    const Inst *inst = mir_inst(graph->function, (ValueId){number});
    return mir_is_integral(inst->type) && !graph->blocks[inst->block.n].loop.n;
}

bool element_statement_fits(const Graph *graph, const Family *family, const Statement *statement)
{
    const Poly e = statement->conclusion;
    for (const Term *term = e.terms; e.count && term < e.terms + e.count; term++) {
        const Atom first = term->of.first;
        const Atom second = term->of.second;
        const bool is_element = first.code == ELEMENT_ATOM.code && !second.code;
        const bool weakens = atom_kind(first) == ATOM_TRIPS && !second.code && term->times < 0 &&
                             is_outermost_loop(graph, atom_number(first));
        const bool is_fixed =
            is_computed_once(graph, first) && (!second.code || is_computed_once(graph, second));
        if (!is_element && !(family->is_local && (weakens || is_fixed)))
            return false;
    }
    return !statement->premise_count && !statement->is_equation &&
           poly_coefficient(e, (Monomial){.first = ELEMENT_ATOM});
}

/* Within one trip control moves to higher numbers, but for inner loops: so a write counts from the header of
 * the outermost inner loop that holds it. */
static bool precedes_writes_of_trip(const Visit *read, BlockId header)
{
    const Graph *graph = read->graph;
    LIST_EACH (write, &read->family->writes) {
        const BlockId block = mir_inst(graph->function, write->point)->block;
        ValueId earliest = write->point;
        for (BlockId loop = graph->blocks[block.n].loop; loop.n > header.n;
             loop = graph->blocks[loop.n].outer_loop)
            earliest = mir_block(graph->function, loop)->insts.items[0];
        if (block.n >= header.n && earliest.n < read->point.n)
            return false;
    }
    return graph->blocks[mir_inst(graph->function, read->point)->block.n].loop.n == header.n;
}

static Poly bind_access(Arena *arena, const void *context, Atom atom)
{
    const Visit *access = context;
    if (atom.code == ELEMENT_ATOM.code)
        return access->element;
    if (atom_kind(atom) != ATOM_TRIPS)
        return poly_atom(arena, atom);

    const BlockId header = {atom_number(atom)};
    if (!graph_dominates(access->graph, header, mir_inst(access->graph->function, access->point)->block))
        return access->family ? POLY_INVALID : poly_constant(0);
    return poly_offset(poly_atom(arena, atom),
                       access->family && precedes_writes_of_trip(access, header) ? 0 : 1);
}

static Wide extreme_of(const MirStatic *data, bool greatest)
{
    const MirType *type = data->element;
    Wide extreme = greatest ? type->min : type->max;
    for (uint64_t i = 0; i < data->count; i++) {
        uint64_t bits = 0;
        memcpy(&bits, (const char *)data->bytes + i * type->size, type->size);
        const Wide number = bits > type->max ? (Wide)bits + 2 * type->min : bits;
        extreme = (number > extreme) == greatest ? number : extreme;
    }
    return extreme;
}

Debts element_debts(Arena *arena, const MirProgram *program, const Graph *graph, const Family *family,
                    const Statement *statement)
{
    Debts debts = {0};
    LIST_EACH (write, &family->writes) {
        const Visit access = {.graph = graph,
                              .point = write->point,
                              .element =
                                  claim_value(arena, mir_function(program, write->function), write->integer)};
        LIST_PUSH(arena, &debts,
                  (Debt){.function = write->function,
                         write->point,
                         statement_substitute(arena, statement, bind_access, &access)});
    }
    const bool bounds_above = poly_coefficient(statement->conclusion, (Monomial){.first = ELEMENT_ATOM}) > 0;
    LIST_EACH (data, &family->statics) {
        const Visit access = {
            .graph = graph, .point = {1}, .element = poly_constant(extreme_of(*data, bounds_above))};
        LIST_PUSH(arena, &debts,
                  (Debt){.function = graph->function->id,
                         access.point,
                         statement_substitute(arena, statement, bind_access, &access)});
    }
    return debts;
}

Statement element_claim(Arena *arena, const Graph *graph, const Family *family, const Statement *statement,
                        ValueId read)
{
    if (!family_gives(family, graph->function, read))
        return (Statement){.conclusion = POLY_INVALID};
    const Visit access = {graph, family, read, claim_value(arena, graph->function, read)};
    return statement_substitute(arena, statement, bind_access, &access);
}
