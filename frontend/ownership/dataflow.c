/* Sweeps the blocks in order until nothing changes, which takes about one sweep for each level of loops. */
#include "frontend/ownership/dataflow.h"

static Set *solve(Dataflow problem, bool is_forward, Set at_entry)
{
    const uint32_t count = problem.function->blocks.count;
    Set *inputs = ARENA_ARRAY(problem.arena, Set, count);
    bool *is_settled = ARENA_ARRAY(problem.arena, bool, count);
    inputs[0] = at_entry;

    for (uint32_t unsettled = count, i = 0; unsettled > 0; i = (i + 1) % count) {
        const FlowBlock *block = problem.function->blocks.items[is_forward ? i : count - 1 - i];
        if (is_settled[block->id])
            continue;
        is_settled[block->id] = true;
        unsettled--;

        const Set output = problem.transfer(problem.context, block, inputs[block->id]);
        FlowBlock *const *neighbours = is_forward ? block->exit.targets : block->predecessors.items;
        for (uint32_t k = 0; k < (is_forward ? block->exit.target_count : block->predecessors.count); k++) {
            const uint32_t id = neighbours[k]->id;
            const Set joined = set_union(problem.sets, inputs[id], output);
            if (joined.n != inputs[id].n && is_settled[id]) {
                is_settled[id] = false;
                unsettled++;
            }
            inputs[id] = joined;
        }
    }
    return inputs;
}

Set *dataflow_forward(Dataflow problem, Set at_entry)
{
    return solve(problem, true, at_entry);
}

void dataflow_backward(Dataflow problem)
{
    solve(problem, false, (Set){0});
}
