/* Makes the nodes of a trace: folds constants, shares equal nodes, and says how each varies. Trusted. */
#include "mir/trace/tracer.h"

#include <string.h>

/* Strides and offsets stay so small that products of two cannot overflow. */
enum { LINEAR_LIMIT = 1 << 24 };

const Node *node_at(const Tracer *t, NodeId id)
{
    return trace_node(t->trace, id);
}

NodeId trace_fail(Tracer *t)
{
    t->has_failed = true;
    return (NodeId){0};
}

bool node_is_const(const Tracer *t, NodeId id, Wide integer)
{
    return node_at(t, id)->op == OP_CONST && node_at(t, id)->integer == integer;
}

static bool is_modest(Wide number)
{
    return -LINEAR_LIMIT < number && number < LINEAR_LIMIT;
}

static bool is_modest_const(const Node *node)
{
    return node->op == OP_CONST && is_modest(node->integer);
}

/* A shape is only a name. It is a mark, which is never computed. */
static NodeId shape_of(Tracer *t, Op op, NodeId a, NodeId b, Wide factor)
{
    if (!b.n && (op != OP_MUL || !a.n))
        return a;
    if (!a.n && op == OP_ADD)
        return b;
    return node_add(
        t, (Node){.op = OP_MARK, .type = t->types->none, .operands = {a, b}, .field = op, .integer = factor});
}

/* Returns false if the node has no linear form but itself. */
static bool find_linear_form(Tracer *t, Node *node)
{
    const Node a = *node_at(t, node->operands[0]);
    const Node b = *node_at(t, node->operands[1]);
    if (is_modest_const(node)) {
        node->offset = (int64_t)node->integer;
    } else if (node->op == OP_ADD || node->op == OP_SUB || node->op == OP_CONVERT) {
        const int64_t sign = node->op == OP_SUB ? -1 : 1;
        node->stride = a.stride + sign * b.stride;
        node->offset = a.offset + sign * b.offset;
        node->shape = shape_of(t, node->op, a.shape, b.shape, 0);
    } else if (node->op == OP_MUL && (is_modest_const(&a) || is_modest_const(&b))) {
        const Node *scaled = is_modest_const(&b) ? &a : &b;
        const int64_t factor = is_modest_const(&b) ? b.offset : a.offset;
        node->stride = scaled->stride * factor;
        node->offset = scaled->offset * factor;
        node->shape = shape_of(t, OP_MUL, scaled->shape, (NodeId){0}, factor);
    } else {
        return false;
    }
    return is_modest(node->stride) && is_modest(node->offset);
}

static void describe(Tracer *t, NodeId id)
{
    Node node = *node_at(t, id);
    for (size_t i = 0; i < COUNT_OF(node.operands); i++)
        if (node_at(t, node.operands[i])->varies > node.varies)
            node.varies = node_at(t, node.operands[i])->varies;
    if (node.op != OP_PHI && (node.varies > VARIES_LINEARLY || !find_linear_form(t, &node))) {
        node.varies = node.varies == VARIES_LINEARLY ? VARIES_WITH_COUNTER : node.varies;
        node.stride = node.offset = 0;
        node.shape = id;
    }
    if (node.op == OP_CONST) {
        node.low = node.high = node.integer;
    } else if (!node.low && !node.high) {
        node.low = node.type->min;
        node.high = node.type->max;
    }
    if (node.op == OP_PHI) {
        node.shape = id;
        node.total = node.varies == VARIES_WITH_DATA ? id : (NodeId){0};
    }
    if (node.op == OP_SELECT &&
        node_at(t, node.operands[1])->total.n == node_at(t, node.operands[2])->total.n)
        node.total = node_at(t, node.operands[1])->total;
    t->trace->nodes.items[id.n] = node;
}

static bool fold(const Node *node, Wide a, Wide b, Wide *result)
{
    const Op op = node->op;
    if (op == OP_MUL)
        return !__builtin_mul_overflow(a, b, result);
    if (op == OP_ADD || op == OP_SUB || op == OP_CONVERT || op == OP_TRUNCATE)
        *result = op == OP_SUB ? a - b : a + b;
    else if (op == OP_AND)
        *result = a & b;
    else if (op == OP_MIN || op == OP_MAX)
        *result = (a < b) == (op == OP_MIN) ? a : b;
    else if (op == OP_LT || op == OP_LE)
        *result = a < b + (op == OP_LE);
    else if (op == OP_EQ || op == OP_NE || op == OP_NOT)
        *result = (a == b) == (op != OP_NE);
    else
        return false;
    return true;
}

NodeId node_add(Tracer *t, Node node)
{
    if (t->has_failed)
        return (NodeId){0};

    /* The promise that a value is a length does not hold past an alarm. */
    node.type = node.type == t->types->length ? t->types->u64 : node.type;
    const Node *a = node_at(t, node.operands[0]);
    const Node *b = node_at(t, node.operands[1]);
    Wide folded = 0;
    if (node.operands[0].n && a->op == OP_CONST && b->op == OP_CONST &&
        fold(&node, a->integer, b->integer, &folded) && node.type->min <= folded && folded <= node.type->max)
        return node_const(t, node.type, folded);

    uint64_t key[] = {node.op,
                      node.type->number,
                      node.operands[0].n,
                      node.operands[1].n,
                      node.operands[2].n,
                      node.source.n,
                      (uint64_t)node.integer,
                      node.field,
                      node.total.n,
                      (uint64_t)node.low,
                      (uint64_t)node.high,
                      0};
    memcpy(&key[COUNT_OF(key) - 1], &node.real, sizeof node.real);
    const NodeId *known = map_get(&t->numbers, key, sizeof key);
    if (known)
        return *known;
    const NodeId id = {t->trace->nodes.count};
    node.span = t->span;
    LIST_PUSH(t->arena, &t->trace->nodes, node);
    map_put(&t->numbers, key, sizeof key, ARENA_COPY(t->arena, NodeId, &id, 1));
    describe(t, id);
    return id;
}

NodeId node_const(Tracer *t, const MirType *type, Wide integer)
{
    return node_add(t, (Node){.op = OP_CONST, .type = type, .integer = integer});
}

NodeId node_op(Tracer *t, Op op, const MirType *type, NodeId a, NodeId b)
{
    return node_add(t, (Node){.op = op, .type = type, .operands = {a, b}});
}

NodeId node_test(Tracer *t, Op op, NodeId a, NodeId b)
{
    if ((op == OP_AND || op == OP_OR) && node_is_const(t, a, op == OP_AND))
        return b;
    return node_op(t, op, t->types->boolean, a, b);
}

NodeId node_test_with(Tracer *t, Op op, NodeId a, Wide integer)
{
    return node_test(t, op, a, node_const(t, node_at(t, a)->type, integer));
}

NodeId node_not(Tracer *t, NodeId a)
{
    return node_at(t, a)->op == OP_NOT ? node_at(t, a)->operands[0] : node_test(t, OP_NOT, a, (NodeId){0});
}

NodeId node_select(Tracer *t, NodeId condition, NodeId a, NodeId b)
{
    if (a.n == b.n || node_at(t, condition)->op == OP_CONST)
        return node_is_const(t, condition, true) ? a : b;

    /* An address that is chosen is not one that a guard has seen. */
    const MirType *type = node_at(t, a)->type;
    return type->kind == MIR_POINTER || type->kind == MIR_STRUCT
               ? trace_fail(t)
               : node_add(t, (Node){.op = OP_SELECT, .type = type, .operands = {condition, a, b}});
}
