/* Guesses whether a C compiler will vectorise a trace. Untrusted: a wrong guess costs speed. */
#include "passes/vectors.h"

/* Further apart, the elements of one vector take too many loads. */
enum { MAX_STEP_BYTES = 32 };

/* Each trip must have elements of its own to write, or it would wait for the last. */
static bool has_good_streams(const Trace *trace)
{
    LIST_EACH (stream, &trace->streams) {
        const int64_t stride = trace_index(trace, stream->lowest)->stride;
        if ((uint64_t)stride * trace_node(trace, stream->lowest)->type->element->size > MAX_STEP_BYTES ||
            (stream->is_written && trace_reach(trace, stream, 1) > stride))
            return false;
    }
    return true;
}

static bool can_be_reordered(Op op)
{
    return op == OP_WRAP_ADD || op == OP_XOR || op == OP_OR || op == OP_AND || op == OP_MIN || op == OP_MAX;
}

typedef enum { CHAIN_NONE, CHAIN_REDUCTION, CHAIN_OTHER } Chain;

/* How each node depends on the carried values. */
static const Chain *find_chains(Arena *arena, const Trace *trace)
{
    Chain *chains = ARENA_ARRAY(arena, Chain, trace->nodes.count);

    for (NodeId id = {1}; id.n < trace->nodes.count; id.n++) {
        const Node *node = trace_node(trace, id);

        const Chain a = chains[node->operands[0].n], b = chains[node->operands[1].n],
                    c = chains[node->operands[2].n];
        const bool reduces = node->op == OP_SELECT ? !a && b == CHAIN_REDUCTION && c == CHAIN_REDUCTION
                                                   : can_be_reordered(node->op) && a + b == CHAIN_REDUCTION;
        if (reduces || (node->op == OP_PHI && id.n != trace->counter.n))
            chains[id.n] = CHAIN_REDUCTION;
        else if (a || b || c)
            chains[id.n] = CHAIN_OTHER;
    }
    return chains;
}

/* Vectors multiply 64 bits slowly, and such a product is too large to be divided in a trace. */
static bool is_hashing(const Trace *trace, const Node *node)
{
    const Wide factor =
        trace_node(trace, node->operands[0])->integer | trace_node(trace, node->operands[1])->integer;
    return node->op == OP_WRAP_MUL && node->type->bits == 64 && factor > INT32_MAX;
}

static bool has_independent_trips(Arena *arena, const Trace *trace)
{
    const Chain *chains = find_chains(arena, trace);
    bool holds = true;
    LIST_EACH (carried, &trace->carried)
        holds &= chains[carried->next.n] != CHAIN_OTHER;
    LIST_EACH (alarm, &trace->alarms)
        holds &= !chains[alarm->raised.n];
    LIST_EACH (node, &trace->nodes)
        holds &= !(node->op == OP_STORE && chains[node - trace->nodes.items]) && !is_hashing(trace, node);
    return holds;
}

/* A loop that looks for something is likely to find it early, and would run a block for nothing. */
const Trace *vector_trace(Workshop *w, const Graph *graph, BlockId header, const Removals *removals)
{
    const Trace *trace = trace_loop(w->scratch, w->subject.program->types, graph, header, removals);
    if (!trace || trace->has_way_out)
        return NULL;
    const Node *limit = trace_node(trace, trace->limit);
    const bool is_short = limit->op == OP_CONST && limit->integer < TRACE_FEWEST_TRIPS;
    const bool has_vectors =
        trace->slow.count || (has_good_streams(trace) && has_independent_trips(w->scratch, trace));
    return !is_short && has_vectors ? trace : NULL;
}
