/* Guesses which branches a processor will mispredict, and a C compiler will leave in place. Untrusted: a
 * wrong guess costs speed.
 *
 * Those are the ones that compare data to decide where to look next, as in a merge, a heap or a search. A
 * choice between two numbers that leads to no address is one that C compilers make without a branch already.
 */
#include "mir/arms.h"
#include "passes/shape/forms.h"

enum { MAX_STEPS_FOLLOWED = 4 };

static bool comes_from_data(const MirFunction *function, const Inst *inst, int steps)
{
    const Op op = inst->op;
    bool holds = op == OP_LOAD || op == OP_CALL || op == OP_CALL_INDIRECT;
    for (uint32_t i = 0; steps && op != OP_PHI && i < inst->operands.count; i++)
        holds = holds || comes_from_data(function, mir_operand(function, inst, i), steps - 1);
    return holds;
}

static bool leads_to_address(const Graph *graph, ValueId value, int steps)
{
    LIST_EACH (user, &graph->users[value.n]) {
        const Op op = mir_inst(graph->function, *user)->op;
        const bool passes_on =
            op == OP_PHI || op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_DIV || op == OP_CONVERT;
        if (op == OP_ELEMENT || (passes_on && steps && leads_to_address(graph, *user, steps - 1)))
            return true;
    }
    return false;
}

/* Such an arm is the usual one, as when the best so far is kept. */
static bool is_idle(const Graph *graph, const Arm *arm)
{
    bool holds = arm->insts.count == 0;
    LIST_EACH (result, &arm->results) {
        const Inst *inst = mir_inst(graph->function, *result);
        holds &= inst->op == OP_PHI && graph_is_header(graph, inst->block);
    }
    return holds;
}

static bool steers(const Graph *graph, const Arms *arms)
{
    bool holds = false;
    LIST_EACH (value, &arms->taken.insts)
        holds |= mir_inst(graph->function, *value)->op == OP_CALL;
    for (uint32_t i = 0; i < arms->taken.results.count; i++) {
        const ValueId phi = mir_block(graph->function, arms->join)->insts.items[i];
        const MirType *type = mir_inst(graph->function, phi)->type;
        holds |= arms->taken.results.items[i].n != arms->other.results.items[i].n &&
                 type->kind != MIR_FLOAT &&
                 (!mir_is_integral(type) || leads_to_address(graph, phi, MAX_STEPS_FOLLOWED));
    }
    return holds;
}

Proposal propose_one_arm(const Question *question)
{
    const Graph *graph = question->graph;
    const MirFunction *function = graph->function;
    const BlockId block = question->context->inst->block;
    const Inst *branch = mir_inst(function, mir_block_end(function, block));
    const bool repeats =
        graph->blocks[block.n].loop.n || question->workshop->calls->nodes[function->id.n].is_recursive;
    if (!repeats || !comes_from_data(function, branch, MAX_STEPS_FOLLOWED))
        return (Proposal){0};
    const Arms *arms = arms_pair(question->workshop->scratch, function, block);
    const bool pays =
        arms && !is_idle(graph, &arms->taken) && !is_idle(graph, &arms->other) && steers(graph, arms);
    return pays ? proposal_of(question, true, STEP_PAIRED) : (Proposal){0};
}
