/* Proposes how a parameter is passed: a small reference as its value, and a large value as its address. */
#include "passes/strictness/strictness.h"

enum { MAX_NESTING = 32 };

typedef struct {
    ValueId address;
    unsigned nesting;
} Derived;

typedef struct {
    Values loads;
    ValueId misuse; /* the first use that is no read */
} Reads;

static bool may_write_through(const Workshop *w, const Inst *use, ValueId address)
{
    if (use->op == OP_COPY)
        return use->operands.items[0].n == address.n;
    if (use->op != OP_CALL)
        return true;
    const MirFunction *callee = mir_function(w->subject.program, use->callee);
    LIST_EACH (param, &callee->params)
        if (param->access != ACCESS_SHARED &&
            use->operands.items[param - callee->params.items].n == address.n)
            return true;
    return false;
}

/* With no `filling` store, only a load counts as a read. */
static Reads find_reads(const Question *question, ValueId root, ValueId filling)
{
    Arena *scratch = question->workshop->scratch;
    Reads reads = {0};
    LIST(Derived) pending = {0};
    LIST_PUSH(scratch, &pending, (Derived){root, 0});
    while (pending.count) {
        const Derived from = LIST_POP(&pending);
        LIST_EACH (user, &question->graph->users[from.address.n]) {
            const Inst *use = mir_inst(question->graph->function, *user);
            if (use->op == OP_LOAD || use->op == OP_LOAD_TAG)
                LIST_PUSH(scratch, &reads.loads, *user);
            else if (mir_is_inner_address(use) && from.nesting < MAX_NESTING &&
                     (from.nesting || use->op != OP_ELEMENT))
                LIST_PUSH(scratch, &pending, (Derived){*user, from.nesting + 1});
            else if (user->n != filling.n &&
                     (!filling.n || may_write_through(question->workshop, use, from.address)))
                return (Reads){.misuse = *user};
        }
    }
    return reads;
}

static Step *blocked_by_hidden_use(const Question *question)
{
    const Strictness *state = question->state;
    const ValueId use = state->hidden_uses[question->graph->function->id.n];
    return use.n ? proposal_blocked_among(question, use, HIDDEN_USES) : NULL;
}

/* The last block that lies on every path to a return. */
static BlockId last_common_block(const Graph *graph)
{
    BlockId common = {0};
    EACH_BLOCK (block, graph->function) {
        if (mir_inst(graph->function, mir_block_end(graph->function, block))->op != OP_RETURN)
            continue;
        common = common.n ? common : block;
        while (!graph_dominates(graph, common, block))
            common = graph->blocks[common.n].dominator;
    }
    return common.n ? common : ENTRY_BLOCK;
}

Proposal propose_pass_by_value(const Question *question, ValueId param)
{
    const MirFunction *function = question->graph->function;
    if (!is_shared_value(question->workshop->subject.program, function,
                         &function->params.items[mir_inst(function, param)->index]))
        return (Proposal){0};
    Step *blocked = blocked_by_hidden_use(question);
    if (blocked)
        return (Proposal){false, blocked};
    const Reads reads = find_reads(question, param, (ValueId){0});
    if (reads.misuse.n)
        return proposal_with(question, false, (Step){.kind = STEP_ADDRESSED, .value = reads.misuse});
    const BlockId common = last_common_block(question->graph);
    LIST_EACH (load, &reads.loads)
        if (graph_dominates(question->graph, mir_inst(function, *load)->block, common))
            return proposal_with(question, true, (Step){.kind = STEP_ALWAYS_READ, .value = *load});
    return proposal_of(question, false, STEP_NOT_ALWAYS_READ);
}

static bool outlives_call(const Graph *graph, ValueId value, ValueId call)
{
    bool outlives = false;
    LIST_EACH (user, &graph->users[value.n]) {
        const Inst *use = mir_inst(graph->function, *user);
        if (use->op != OP_EXTRACT || !graph_precedes(graph, *user, call))
            outlives |= user->n != call.n;
        else if (!mir_is_integral(use->type))
            outlives |= outlives_call(graph, *user, call);
    }
    return outlives;
}

static bool can_lend(const Question *question, CallSite site, uint32_t index)
{
    const Strictness *state = question->state;
    const Graph *graph = question->workshop->graphs[site.caller.n];
    const ValueId argument = mir_inst(graph->function, site.call)->operands.items[index];
    const Inst *load = mir_inst(graph->function, argument);
    if (load->op != OP_LOAD || outlives_call(graph, argument, site.call))
        return false;
    MemoryPlace source = place_at(state->places, graph, load->operands.items[0], (ValueId){0});
    source.may_be_read = true;
    return place_is_left_alone(&source, site.call) && !place_disturbance(&source, argument, site.call).n;
}

Proposal propose_used_once(const Question *question, ValueId param)
{
    const MirFunction *function = question->graph->function;
    if (!is_handed_over_by_address(mir_inst(function, param)->type))
        return (Proposal){0};
    Step *blocked = blocked_by_hidden_use(question);
    if (blocked)
        return (Proposal){false, blocked};

    const Proposal proposal = proposal_of(question, true, STEP_HANDED_OVER);
    LIST_EACH (user, &question->graph->users[param.n]) {
        const Inst *store = mir_inst(function, *user);
        if (store->op != OP_STORE || mir_operand(function, store, 0)->op != OP_SLOT)
            continue;
        const ValueId misuse = find_reads(question, store->operands.items[0], *user).misuse;
        if (misuse.n)
            return proposal_with(question, false, (Step){.kind = STEP_ADDRESSED, .value = misuse});
        proposal.witness->value = *user;
        break;
    }
    Arena *arena = question->workshop->arena;
    LIST_EACH (site, &question->workshop->calls->nodes[function->id.n].callers)
        if (can_lend(question, *site, mir_inst(function, param)->index))
            LIST_PUSH(
                arena, &proposal.witness->parts,
                step_create(arena,
                            (Step){.kind = STEP_ARGUMENT, .function = site->caller, .value = site->call}));
    return proposal;
}
