/* Finds the roots and quotients of floats that a block can compute ahead of its trips. Trusted.
 *
 * Where trips read structs or add up floats, a C compiler makes no vectors of them, and each waits for the
 * divider. So a block first gathers the operands of those slow nodes, then computes them side by side, and
 * then makes its trips. That is the same only for a node that depends on no earlier trip, and on no store. */
#include "mir/trace/tracer.h"

enum { MOST_STAGED_NODES = 8, STAGED_BLOCK_TRIPS = 128 };

typedef struct {
    uint32_t stream;
    uint64_t offset; /* in the element */
} Cell;

static Cell cell_of(const Tracer *t, const Node *access)
{
    Cell cell = {0};
    const Node *address = node_at(t, access->operands[0]);
    for (; !address->stream; address = node_at(t, address->operands[0]))
        cell.offset += node_at(t, address->operands[0])->type->element->fields.items[address->field].offset;
    cell.stream = address->stream;
    return cell;
}

/* Streams that are written do not overlap, and neither do two fields of one type of element. */
static bool is_ever_stored(const Tracer *t, const Node *load)
{
    const Cell loaded = cell_of(t, load);
    LIST_EACH (node, &t->trace->nodes)
        if (node->op == OP_STORE && cell_of(t, node).stream == loaded.stream &&
            cell_of(t, node).offset == loaded.offset)
            return true;
    return false;
}

typedef struct {
    bool is_late; /* it may depend on an earlier trip, or on a store */
    bool is_slow, follows_slow, leads_to_slow, is_gathered;
} Role;

static void look_back(const Tracer *t, Role *roles, NodeId id)
{
    const Node *node = node_at(t, id);
    Role *role = &roles[id.n];
    if (node->varies != VARIES_WITH_DATA)
        return;
    role->is_late = node->op == OP_PHI || (node->op == OP_LOAD && is_ever_stored(t, node));
    for (size_t i = 0; i < COUNT_OF(node->operands); i++) {
        role->is_late |= roles[node->operands[i].n].is_late;
        role->follows_slow |= roles[node->operands[i].n].follows_slow;
    }
    role->is_slow = !role->is_late && (node->op == OP_FSQRT || node->op == OP_FDIV);
    role->follows_slow |= role->is_slow;
}

static void look_ahead(const Tracer *t, Role *roles, NodeId id)
{
    const Node *node = node_at(t, id);
    if (!roles[id.n].is_slow && !(roles[id.n].follows_slow && roles[id.n].leads_to_slow))
        return;
    for (size_t i = 0; i < COUNT_OF(node->operands); i++) {
        Role *operand = &roles[node->operands[i].n];
        operand->leads_to_slow = true;
        operand->is_gathered =
            !operand->follows_slow && node_at(t, node->operands[i])->varies != VARIES_NEVER;
    }
}

static bool resists_vectors(const Tracer *t)
{
    bool holds = false;
    LIST_EACH (carried, &t->trace->carried)
        holds |= node_at(t, carried->phi)->type->kind == MIR_FLOAT;
    LIST_EACH (stream, &t->trace->streams)
        holds |= node_at(t, stream->lowest)->type->element->kind == MIR_STRUCT;
    return holds;
}

void trace_find_stages(Tracer *t)
{
    Trace *trace = t->trace;
    if (!t->takes_root_on_most_trips || !resists_vectors(t))
        return;
    Role *roles = ARENA_ARRAY(t->arena, Role, trace->nodes.count);
    for (NodeId id = {1}; id.n < trace->nodes.count; id.n++)
        look_back(t, roles, id);
    for (NodeId id = {trace->nodes.count - 1}; id.n; id.n--)
        look_ahead(t, roles, id);
    for (NodeId id = {1}; id.n < trace->nodes.count; id.n++)
        if (roles[id.n].is_gathered || roles[id.n].is_slow)
            LIST_PUSH(t->arena, roles[id.n].is_slow ? &trace->slow : &trace->gathered, id);
    if (trace->gathered.count + trace->slow.count > MOST_STAGED_NODES)
        trace->gathered.count = trace->slow.count = 0;
    if (trace->slow.count && trace->block_trips > STAGED_BLOCK_TRIPS)
        trace->block_trips = STAGED_BLOCK_TRIPS;
}
