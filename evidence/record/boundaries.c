/* States why an offset is a boundary. Trusted.
 * Text is UTF-8, so its two ends are boundaries, and so are the two sides of an ASCII byte. What was
 * seen of its bytes earlier counts only if they cannot have changed: `fromUtf8` may view the same bytes
 * again. */
#include "evidence/record/boundaries.h"

#include "evidence/record/same.h"

enum { LAST_ASCII = 127 };

static uint32_t equal(Arena *arena, Poly a, Poly b, Statement *goals)
{
    goals[0] = (Statement){.conclusion = poly_subtract(arena, a, b)};
    goals[1] = (Statement){.conclusion = poly_subtract(arena, b, a)};
    return 2;
}

uint32_t boundary_goals(Arena *arena, const Graph *graph, ValueId check, uint32_t offset, const Step *step,
                        Statement goals[BOUNDARY_MAX_GOALS])
{
    const MirFunction *function = graph->function;
    const ValueId *operands = mir_inst(function, check)->operands.items;
    const Poly at = claim_value(arena, function, operands[BOUNDARY_FIRST_OFFSET + offset]);
    if (step->index > 1)
        return 0;
    if (step->kind == STEP_AT_EDGE) {
        goals[0] = (Statement){
            .conclusion =
                step->index ? poly_subtract(arena, claim_value(arena, function, operands[1]), at) : at};
        return 1;
    }
    if (!step->value.n || step->value.n >= function->insts.count ||
        !graph_precedes(graph, step->value, check) ||
        !same_elements(arena, graph, operands[0], step->value, check))
        return 0;

    const Inst *earlier = mir_inst(function, step->value);
    if (step->kind == STEP_AS_TESTED && earlier->op == OP_BOUNDARY &&
        earlier->operands.items[0].n == operands[0].n && earlier->operands.items[1].n == operands[1].n)
        return equal(
            arena, at,
            claim_value(arena, function, earlier->operands.items[BOUNDARY_FIRST_OFFSET + step->index]),
            goals);

    const Inst *address = earlier->op == OP_LOAD ? mir_operand(function, earlier, 0) : earlier;
    if (step->kind != STEP_BY_ASCII || earlier->op != OP_LOAD || address->op != OP_ELEMENT ||
        address->operands.items[0].n != operands[0].n)
        return 0;
    goals[2] = (Statement){.conclusion = poly_offset(claim_value(arena, function, step->value), -LAST_ASCII)};
    return equal(arena, at,
                 poly_offset(claim_value(arena, function, address->operands.items[1]), step->index), goals) +
           1;
}
