/* Walks the blocks of a loop in order, turning branches into conditions and phis into choices. Trusted. */
#include "mir/trace/tracer.h"

/* Of instructions and stored fields, counting each time that an inner loop repeats them. */
enum { MAX_STEPS = 2000 };

/* Enough for a stencil of 7 by 7. */
enum { MARGIN = 4 };

/* An edge that the trip may take, and whose target has not been walked since. */
typedef struct {
    BlockId target;
    NodeId when;
    bool follows_own_test;
    Nodes arguments; /* for the target's phis */
} Edge;

typedef struct {
    Tracer t;
    LIST(Edge) pending;
} Walk;

static bool take_step(Tracer *t)
{
    t->has_failed |= ++t->steps > MAX_STEPS;
    return !t->has_failed;
}

/* A test against a length may be all that makes an address safe, so no element may decide a length. */
static void define(Tracer *t, ValueId value, NodeId node)
{
    t->has_failed |= mir_inst(t->graph->function, value)->type == t->types->length &&
                     node_at(t, node)->varies == VARIES_WITH_DATA;
    map_put(&t->values, &value, sizeof value, ARENA_COPY(t->arena, NodeId, &node, 1));
}

/* The escape pass may replace such a box by its parts, and then there is nothing to point to. */
static bool is_in_new_box(const MirFunction *function, const Inst *pointer)
{
    while (pointer->op == OP_FIELD || pointer->op == OP_PAYLOAD_AT)
        pointer = mir_operand(function, pointer, 0);
    return pointer->op == OP_CONTENTS && mir_operand(function, pointer, 0)->op == OP_BOX_NEW;
}

static bool is_scalar(const MirType *type)
{
    return mir_is_integral(type) || type->kind == MIR_FLOAT;
}

static NodeId node_of(Tracer *t, ValueId value)
{
    const NodeId *known = map_get(&t->values, &value, sizeof value);
    if (known)
        return *known;
    const Inst *inst = mir_inst(t->graph->function, value);
    if (inst->op == OP_CONST)
        return node_const(t, inst->type, inst->integer);
    if (inst->op == OP_FLOAT)
        return node_add(t, (Node){.op = OP_FLOAT, .type = inst->type, .real = inst->real});
    const bool can_pass = is_scalar(inst->type) ||
                          (inst->type->kind == MIR_POINTER && !is_in_new_box(t->graph->function, inst));
    return can_pass ? node_add(t, (Node){.op = OP_PARAM, .type = inst->type, .source = value})
                    : trace_fail(t);
}

/* Whether it holds on a range of the counter if it holds at both ends. */
static bool is_monotone(const Tracer *t, NodeId test)
{
    const Node *node = node_at(t, test);
    if (node->op == OP_NOT)
        return is_monotone(t, node->operands[0]);
    return node->varies == VARIES_NEVER || ((node->op == OP_LT || node->op == OP_LE) &&
                                            node_at(t, node->operands[0])->varies <= VARIES_LINEARLY &&
                                            node_at(t, node->operands[1])->varies <= VARIES_LINEARLY);
}

static void guard_or_fail(Tracer *t, NodeId holds)
{
    if (is_monotone(t, holds))
        trace_guard(t, holds);
    else
        trace_fail(t);
}

/* A struct that is built only to be stored is stored field by field. */
static void store_parts(Tracer *t, NodeId address, ValueId value)
{
    const Inst *inst = mir_inst(t->graph->function, value);
    if (inst->op != OP_AGGREGATE || inst->type->kind != MIR_STRUCT) {
        trace_store(t, address, node_of(t, value));
        return;
    }
    for (uint32_t i = 0; i < inst->operands.count && take_step(t); i++)
        store_parts(t, trace_field(t, address, i), inst->operands.items[i]);
}

/* Behind a test of the counter, an address may be safe just because of that test, which is no guard. */
static bool is_safe_element(const Tracer *t, ValueId element)
{
    const Inst *inst = mir_inst(t->graph->function, element);
    const Inst *before = mir_inst(t->graph->function, (ValueId){element.n - 1});
    return !t->follows_own_test || (t->trace->margin && before->op == OP_BOUNDS &&
                                    before->operands.items[0].n == inst->operands.items[1].n);
}

/* The instruction has no node if it is not listed here. */
static NodeId trace_instruction(Tracer *t, ValueId value)
{
    const Inst *inst = mir_inst(t->graph->function, value);
    Node node = {.op = inst->op, .type = inst->type};
    if (inst->op == OP_MARK)
        return (NodeId){0};
    if (inst->op == OP_AGGREGATE && inst->type->kind == MIR_STRUCT)
        return node_add(t, (Node){.op = OP_MARK, .type = inst->type, .field = UINT32_MAX});
    for (uint32_t i = 0; i < inst->operands.count && i < COUNT_OF(node.operands); i++)
        node.operands[i] = node_of(t, inst->operands.items[i]);
    const NodeId a = node.operands[0], b = node.operands[1];
    if (t->has_failed)
        return a;

    switch (inst->op) {
    case OP_CONST: return node_const(t, inst->type, inst->integer);
    case OP_FLOAT: return node_add(t, (Node){.op = OP_FLOAT, .type = inst->type, .real = inst->real});
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_DIV:
    case OP_REM:
    case OP_SHL:
    case OP_SHR:
    case OP_CONVERT:
    case OP_TRUNCATE:
    case OP_TO_INT: return trace_arithmetic(t, value, a, b);
    case OP_SUB_OVERFLOWS:
        return mir_is_signed(node_at(t, a)->type) ? trace_fail(t) : node_test(t, OP_LT, a, b);
    case OP_MIN:
    case OP_MAX: return interior_extreme(t, node);
    case OP_SELECT: return node_select(t, interior_test(t, a), b, node.operands[2]);
    case OP_BOUNDS:
        if (!t->removals || !t->removals->is_removed(t->removals->context, value))
            LIST_PUSH(t->arena, &t->trace->checks, value);
        guard_or_fail(t, node_test(t, OP_LT, a, b));
        return (NodeId){0};
    case OP_LOAD: return trace_load(t, inst->type, a);
    case OP_EXTRACT: return trace_extract(t, a, inst->field);
    case OP_STORE: store_parts(t, a, inst->operands.items[1]); return (NodeId){0};
    case OP_ELEMENT: return is_safe_element(t, value) ? node_add(t, node) : trace_fail(t);
    case OP_FIELD: node.field = inst->field; return node_add(t, node);
    case OP_FSQRT:
        t->takes_root_on_most_trips |= node_at(t, t->when)->varies != VARIES_WITH_DATA;
        return node_add(t, node);
    case OP_FIRST:
    case OP_WRAP_ADD:
    case OP_WRAP_SUB:
    case OP_WRAP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_NOT:
    case OP_EQ:
    case OP_NE:
    case OP_LT:
    case OP_LE:
    case OP_FADD:
    case OP_FSUB:
    case OP_FMUL:
    case OP_FDIV:
    case OP_FMIN:
    case OP_FMAX:
    case OP_FNEG:
    case OP_FABS:
    case OP_FEQ:
    case OP_FLT:
    case OP_FLE:
    case OP_TO_FLOAT:
    case OP_BITS: return node_add(t, node);
    default: return trace_fail(t);
    }
}

static void add_edge(Walk *w, BlockId from, BlockId to, NodeId when, bool follows_own_test)
{
    Tracer *t = &w->t;
    const MirFunction *function = t->graph->function;
    const Block *target = mir_block(function, to);
    uint32_t place = 0;
    while (target->predecessors.items[place].n != from.n)
        place++;
    Edge edge = {to, when, follows_own_test, {0}};
    for (const ValueId *phi = target->insts.items; mir_inst(function, *phi)->op == OP_PHI; phi++)
        LIST_PUSH(t->arena, &edge.arguments, node_of(t, mir_inst(function, *phi)->operands.items[place]));
    LIST_PUSH(t->arena, &w->pending, edge);
}

static bool ends_in_panic(const MirFunction *function, BlockId block)
{
    for (int jumps = 0; jumps < 2 && mir_block(function, block)->successors.count == 1; jumps++)
        block = mir_block(function, block)->successors.items[0];
    return mir_inst(function, mir_block_end(function, block))->op == OP_PANIC;
}

/* An inner loop may be left only by a constant test in its header, so that each of its values is the last
 * one computed. */
static void trace_branch(Walk *w, BlockId block, NodeId condition)
{
    Tracer *t = &w->t;
    const Graph *graph = t->graph;
    const BlockId *targets = mir_block(graph->function, block)->successors.items;
    const BlockId loop = graph->blocks[block.n].loop;
    if (graph_loop_holds(graph, loop, targets[0]) && graph_loop_holds(graph, loop, targets[1]))
        condition = interior_test(t, condition);
    const Variation varies = node_at(t, condition)->varies;
    const bool is_const = node_at(t, condition)->op == OP_CONST;
    const bool forks = !is_const && graph_loop_holds(graph, t->header, targets[0]) &&
                       graph_loop_holds(graph, t->header, targets[1]);
    for (int i = 0; i < 2; i++) {
        const NodeId taken = i ? node_not(t, condition) : condition;
        if (node_is_const(t, taken, false))
            continue;
        if (graph_loop_holds(graph, t->header, targets[i])) {
            if (!graph_loop_holds(graph, loop, targets[i]) && !(is_const && block.n == loop.n))
                trace_fail(t);
            add_edge(w, block, targets[i], forks ? node_test(t, OP_AND, t->when, taken) : t->when,
                     t->follows_own_test || (forks && varies != VARIES_WITH_DATA));
        } else if (is_const) {
            trace_fail(t);
        } else if (varies == VARIES_WITH_DATA) {
            t->trace->has_way_out |= !ends_in_panic(graph->function, targets[i]);
            const uint8_t bits = node_at(t, node_at(t, condition)->operands[0])->type->bits;
            trace_alarm(t, taken, bits ? bits : 8);
        } else {
            guard_or_fail(t, node_not(t, taken));
        }
    }
}

static void trace_instructions(Walk *w, BlockId block)
{
    Tracer *t = &w->t;
    const MirFunction *function = t->graph->function;
    LIST_EACH (value, &mir_block(function, block)->insts) {
        const Inst *inst = mir_inst(function, *value);
        t->span = inst->span;
        if (!take_step(t))
            return;
        if (inst->op == OP_JUMP)
            add_edge(w, block, mir_block(function, block)->successors.items[0], t->when, t->follows_own_test);
        else if (inst->op == OP_BRANCH && block.n != t->header.n)
            trace_branch(w, block, node_of(t, inst->operands.items[0]));
        else if (inst->op != OP_PHI && inst->op != OP_BRANCH)
            define(t, *value, trace_instruction(t, *value));
    }
}

/* Takes the pending edges into the block, as one. Its `when` is none if there were none. */
static Edge merge_edges(Walk *w, BlockId block)
{
    Tracer *t = &w->t;
    Edge merged = {0};
    uint32_t others = 0;
    LIST_EACH (edge, &w->pending) {
        if (edge->target.n != block.n) {
            w->pending.items[others++] = *edge;
        } else if (!merged.target.n) {
            merged = *edge;
        } else {
            for (uint32_t i = 0; i < merged.arguments.count; i++)
                merged.arguments.items[i] =
                    node_select(t, edge->when, edge->arguments.items[i], merged.arguments.items[i]);
            merged.when = node_test(t, OP_OR, merged.when, edge->when);
            merged.follows_own_test |= edge->follows_own_test;
        }
    }
    w->pending.count = others;
    if (merged.target.n && !others) {
        merged.when = node_const(t, t->types->boolean, true);
        merged.follows_own_test = false;
    }
    return merged;
}

static bool enter(Walk *w, BlockId block)
{
    const Edge edge = merge_edges(w, block);
    if (!edge.target.n || w->t.has_failed)
        return false;
    for (uint32_t i = 0; i < edge.arguments.count; i++)
        define(&w->t, mir_block(w->t.graph->function, block)->insts.items[i], edge.arguments.items[i]);
    w->t.when = edge.when;
    w->t.follows_own_test = edge.follows_own_test;
    trace_instructions(w, block);
    return true;
}

/* Walks until each pending edge leads back to the header or out of its loop. A block's predecessors have
 * lower numbers, but for those in a loop that it heads. */
static void finish_trip(Walk *w, BlockId header)
{
    while (!w->t.has_failed) {
        BlockId next = {0};
        LIST_EACH (edge, &w->pending)
            if (edge->target.n != header.n && graph_loop_holds(w->t.graph, header, edge->target) &&
                (!next.n || edge->target.n < next.n))
                next = edge->target;
        if (!next.n)
            return;
        while (enter(w, next) && graph_is_header(w->t.graph, next))
            finish_trip(w, next);
    }
}

/* The header must test `counter < limit`, for a limit from before the loop. */
static bool start_trip(Walk *w)
{
    Tracer *t = &w->t;
    const MirFunction *function = t->graph->function;
    const Block *block = mir_block(function, t->header);
    const Inst *end = mir_inst(function, mir_block_end(function, t->header));
    const Inst *test = end->op == OP_BRANCH ? mir_operand(function, end, 0) : end;
    uint32_t entries = 0;
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (block->predecessors.items[i].n < t->header.n) {
            t->trace->entry = i;
            entries++;
        }
    if (entries != 1 || test->op != OP_LT ||
        graph_loop_holds(t->graph, t->header, block->successors.items[1]))
        return false;

    t->when = node_const(t, t->types->boolean, true);
    for (const ValueId *phi = block->insts.items; mir_inst(function, *phi)->op == OP_PHI; phi++) {
        const bool counts = phi->n == test->operands.items[0].n;
        const NodeId node = node_add(t, (Node){.op = OP_PHI,
                                               .type = mir_inst(function, *phi)->type,
                                               .source = *phi,
                                               .varies = counts ? VARIES_LINEARLY : VARIES_WITH_DATA,
                                               .stride = counts});
        define(t, *phi, node);
        t->has_failed |= !is_scalar(mir_inst(function, *phi)->type);
        if (counts)
            t->trace->counter = node;
    }
    trace_instructions(w, t->header);
    t->trace->limit = node_of(t, test->operands.items[1]);
    const Op limit = node_at(t, t->trace->limit)->op;
    add_edge(w, t->header, block->successors.items[0], t->when, false);
    return t->trace->counter.n && (limit == OP_PARAM || limit == OP_CONST);
}

/* Each trip must add one to the counter. */
static void close_trip(Walk *w)
{
    Tracer *t = &w->t;
    const Edge back = merge_edges(w, t->header);
    for (uint32_t i = 0; i < back.arguments.count; i++) {
        const NodeId phi = node_of(t, mir_block(t->graph->function, t->header)->insts.items[i]);
        const Node *next = node_at(t, back.arguments.items[i]);
        if (phi.n != t->trace->counter.n)
            LIST_PUSH(t->arena, &t->trace->carried, (Carried){phi, back.arguments.items[i]});
        else if (next->varies != VARIES_LINEARLY || next->shape.n != phi.n || next->offset != 1)
            trace_fail(t);
    }
    t->has_failed |= !back.target.n;
}

static const Trace *walk_loop(Walk *w, uint32_t margin)
{
    Tracer *t = &w->t;
    t->numbers.arena = t->values.arena = t->arena;
    t->trace = ARENA_NEW(t->arena, Trace);
    t->trace->margin = margin;

    /* None reads as a constant 0, so that it adds nothing to the form of a node with fewer operands. */
    LIST_PUSH(t->arena, &t->trace->nodes, (Node){.op = OP_CONST, .type = t->types->none});
    if (!start_trip(w))
        return NULL;
    finish_trip(w, t->header);
    close_trip(w);
    if (t->has_failed)
        return NULL;
    trace_size_blocks(t);
    trace_find_stages(t);
    trace_close_sums(t);
    return t->has_failed ? NULL : t->trace;
}

const Trace *trace_loop(Arena *arena, MirTypes *types, const Graph *graph, BlockId header,
                        const Removals *removals)
{
    if (!header.n || header.n >= graph->function->blocks.count || !graph_is_header(graph, header))
        return NULL;
    Walk whole = {
        .t = {.arena = arena, .types = types, .graph = graph, .header = header, .removals = removals}};
    Walk interior = whole;
    const Trace *trace = walk_loop(&whole, 0);
    const bool has_one_edge_back = mir_block(graph->function, header)->predecessors.count == 2;
    return !trace && whole.t.has_borders && has_one_edge_back ? walk_loop(&interior, MARGIN) : trace;
}
