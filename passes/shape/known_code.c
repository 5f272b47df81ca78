/* Follows a closure or `dyn` through the calls that it is passed to, to see whether copies of those functions
 * would pay. Untrusted: a wrong guess costs speed or size. */
#include "passes/shape/forms.h"

/* Of all the functions that one closure has copied. */
enum { MAX_COPIED_INSTRUCTIONS = 4000 };

typedef struct {
    const Workshop *workshop;
    Map seen; /* by function and parameter */
    uint32_t copied;
    bool is_called_often;
} Journey;

static void follow(Journey *journey, const Graph *graph, ValueId holder, bool repeats);

static void follow_argument(Journey *journey, FunctionId callee, uint32_t index, bool repeats)
{
    const uint32_t key[] = {callee.n, index};
    if (map_get(&journey->seen, key, sizeof key) || journey->copied > MAX_COPIED_INSTRUCTIONS)
        return;
    map_put(&journey->seen, key, sizeof key, journey);
    const Graph *graph = journey->workshop->graphs[callee.n];
    journey->copied += graph->function->insts.count;
    LIST_EACH (value, &mir_block(graph->function, ENTRY_BLOCK)->insts) {
        const Inst *param = mir_inst(graph->function, *value);
        if (param->op == OP_PARAM && param->index == index)
            follow(journey, graph, *value, repeats || journey->workshop->calls->nodes[callee.n].is_recursive);
    }
}

static void follow(Journey *journey, const Graph *graph, ValueId holder, bool repeats)
{
    LIST_EACH (user, &graph->users[holder.n]) {
        const Inst *inst = mir_inst(graph->function, *user);
        const bool repeats_here = repeats || graph->blocks[inst->block.n].loop.n;
        if (inst->op == OP_CALL_INDIRECT)
            journey->is_called_often |= repeats_here && inst->operands.items[0].n == holder.n;
        else if (inst->op == OP_EXTRACT ? inst->field == 1 : inst->op == OP_ELEMENT || inst->op == OP_LOAD)
            follow(journey, graph, *user, repeats);
        for (uint32_t i = 0; inst->op == OP_CALL && i < inst->operands.count; i++)
            if (inst->operands.items[i].n == holder.n)
                follow_argument(journey, inst->callee, i, repeats_here);
    }
}

Proposal propose_specialising(const Question *question)
{
    Journey journey = {.workshop = question->workshop, .seen = {.arena = question->workshop->scratch}};
    LIST_EACH (holder, &question->graph->users[question->context->inst->operands.items[0].n])
        follow(&journey, question->graph, *holder, false);
    const bool pays = journey.is_called_often && journey.copied <= MAX_COPIED_INSTRUCTIONS;
    return pays ? proposal_of(question, true, STEP_KNOWN) : (Proposal){0};
}
