/* Proves checks under guards: to hoist them out of a loop, or to suggest an assert. Untrusted. */
#include "evidence/record/claims.h"
#include "evidence/record/loops.h"
#include "passes/checks/checks.h"

#include <string.h>

enum { MAX_LOOPS_TRIED = 3 };

static Step *prove_at(Workshop *w, const MirFunction *function, ValueId check, StepKind kind, BlockId place)
{
    const Demands demands = claim_demands(w->scratch, function, mir_inst(function, check));
    Step *witness = step_create(w->arena, (Step){.kind = kind, .block = place});
    for (uint32_t i = 0; i < demands.count; i++) {
        const Statement goal = claim_of(w->scratch, function, check, &demands.items[i]);
        Step *proof = prover_prove_given(workshop_prover(w), function->id, check, &goal, place);
        if (!proof)
            return NULL;
        LIST_PUSH(w->arena, &witness->parts, proof);
    }
    return demands.count ? witness : NULL;
}

Step *prove_hoisted(Workshop *w, const Graph *graph, ValueId check)
{
    const BlockId header = graph->blocks[mir_inst(graph->function, check)->block.n].loop;
    return loop_to_copy(w->scratch, graph, header).count
               ? prove_at(w, graph->function, check, STEP_HOISTED, header)
               : NULL;
}

/* Each guard's values need names, and one type, since numbers never convert by themselves. */
static bool can_be_written(const MirFunction *function, const Step *remedy)
{
    bool has_guard = false;
    LIST_EACH (proof, &remedy->parts)
        for (const Step *step = *proof; step->kind == STEP_GIVEN; step = step->parts.items[0]) {
            const MirType *type = NULL;
            const Inst *previous = NULL;
            POLY_EACH_ATOM (atom, step->statement->conclusion) {
                const Inst *inst = mir_inst(function, (ValueId){atom_number(*atom)});
                if (!inst->name || inst->type->kind != MIR_INT ||
                    (type && !mir_types_agree(type, inst->type)))
                    return false;
                if (previous && previous != inst && strcmp(previous->name, inst->name) == 0)
                    return false;
                type = inst->type;
                previous = inst;
            }
            has_guard = true;
        }
    return has_guard;
}

Step *find_remedy(Workshop *w, const Graph *graph, ValueId check)
{
    /* In an inlined function, the values have the caller's names. */
    const Inst *inst = mir_inst(graph->function, check);
    if (inst->site->inline_path || inst->span.file->is_library)
        return NULL;
    Blocks places = {0};
    for (BlockId loop = graph->blocks[inst->block.n].loop; loop.n && places.count < MAX_LOOPS_TRIED;
         loop = graph->blocks[loop.n].outer_loop)
        LIST_PUSH(w->scratch, &places, loop);
    if (graph->function->params.count)
        LIST_PUSH(w->scratch, &places, ENTRY_BLOCK);

    /* What cannot be tested before an inner loop cannot be further out either. */
    Step *outermost = NULL;
    LIST_EACH (place, &places) {
        Step *remedy = prove_at(w, graph->function, check, STEP_REMEDY, *place);
        if (!remedy)
            break;
        outermost = can_be_written(graph->function, remedy) ? remedy : outermost;
    }
    return outermost;
}
