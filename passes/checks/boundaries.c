/* Looks for the reason why each offset of a text's range lies between two characters. Untrusted. */
#include "evidence/record/boundaries.h"
#include "passes/checks/checks.h"

enum { MAX_EARLIER_TRIED = 6, MAX_USERS_SCANNED = 64 };

typedef struct {
    Workshop *workshop;
    const Graph *graph;
    ValueId check;
    uint32_t offset;
} Offset;

static bool is_ascii_literal(const Inst *text)
{
    if (text->op != OP_STATIC)
        return false;
    uint8_t bits = 0;
    for (uint64_t i = 0; i < text->data->count; i++)
        bits |= ((const uint8_t *)text->data->bytes)[i];
    return bits < 0x80;
}

/* Tries the step with each of its two indices. */
static Step *try_reason(const Offset *o, StepKind kind, ValueId earlier)
{
    Workshop *w = o->workshop;
    for (uint32_t index = 0; index < 2; index++) {
        Step step = {.kind = kind, .value = earlier, .index = index};
        Statement goals[BOUNDARY_MAX_GOALS];
        const uint32_t count = boundary_goals(w->scratch, o->graph, o->check, o->offset, &step, goals);
        for (uint32_t i = 0; i < count && step.parts.count == i; i++) {
            Step *proof = prover_prove(workshop_prover(w), o->graph->function->id, o->check, &goals[i]);
            if (proof)
                LIST_PUSH(w->arena, &step.parts, proof);
        }
        if (count && step.parts.count == count)
            return step_create(w->arena, step);
    }
    return NULL;
}

static Step *explain_offset(const Offset *o)
{
    const MirFunction *function = o->graph->function;
    const Values *uses = &o->graph->users[mir_inst(function, o->check)->operands.items[0].n];
    Step *reason = try_reason(o, STEP_AT_EDGE, (ValueId){0});
    uint32_t next = 0;
    for (uint32_t above = uses->count; next < above;) {
        const uint32_t middle = next + (above - next) / 2;
        if (uses->items[middle].n < o->check.n)
            next = middle + 1;
        else
            above = middle;
    }
    for (uint32_t tried = 0, scanned = 0;
         !reason && next-- > 0 && tried < MAX_EARLIER_TRIED && scanned++ < MAX_USERS_SCANNED;) {
        const ValueId use = uses->items[next];
        const Values *loads = &o->graph->users[use.n];
        if (!graph_precedes(o->graph, use, o->check))
            continue;
        tried++;
        if (mir_inst(function, use)->op == OP_BOUNDARY)
            reason = try_reason(o, STEP_AS_TESTED, use);
        else if (loads->count)
            reason = try_reason(o, STEP_BY_ASCII, loads->items[0]);
    }
    return reason;
}

Step *prove_boundaries(Workshop *w, const Graph *graph, ValueId check)
{
    if (is_ascii_literal(mir_operand(graph->function, mir_inst(graph->function, check), 0)))
        return step_create(w->arena, (Step){.kind = STEP_ASCII});
    Step *witness = step_create(w->arena, (Step){.kind = STEP_BOUNDARIES});
    for (uint32_t offset = 0; offset < 2; offset++) {
        Step *reason = explain_offset(&(Offset){w, graph, check, offset});
        if (!reason)
            return step_create(w->arena, (Step){.kind = STEP_ANY_TEXT});
        LIST_PUSH(w->arena, &witness->parts, reason);
    }
    return witness;
}
