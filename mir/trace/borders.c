/* Traces the interior of a stencil, where no index is clamped or wraps around. Trusted.
 *
 * A test that no element decides is taken to come out as it does away from the borders, and a guard sees to
 * it that it does. So a wrong guess only leaves the loop to run as written. */
#include "mir/trace/tracer.h"

enum { MAX_STEPS_BACK = 6, LARGEST_LOW_BORDER = 16 };

static bool follows_a_counter(const Graph *graph, const Inst *inst, int steps)
{
    if (inst->op == OP_PHI && graph_is_header(graph, inst->block))
        return true;
    const Op op = inst->op;
    return steps && (op == OP_ADD || op == OP_SUB || op == OP_CONVERT || op == OP_TRUNCATE) &&
           follows_a_counter(graph, mir_operand(graph->function, inst, 0), steps - 1);
}

/* Of the two sides of a test, that of the higher rank is the position, and the other the border. */
typedef enum { RANK_CONSTANT, RANK_FIXED, RANK_OUTER_COUNTER, RANK_COUNTER } Rank;

static Rank rank_within(const Tracer *t, NodeId id, int steps)
{
    const Node *node = node_at(t, id);
    if (node->varies == VARIES_LINEARLY || node->op == OP_CONST)
        return node->op == OP_CONST ? RANK_CONSTANT : RANK_COUNTER;
    if (node->op == OP_PARAM)
        return follows_a_counter(t->graph, mir_inst(t->graph->function, node->source), MAX_STEPS_BACK)
                   ? RANK_OUTER_COUNTER
                   : RANK_FIXED;
    const Rank first = steps ? rank_within(t, node->operands[0], steps - 1) : RANK_FIXED;
    const Rank second = steps ? rank_within(t, node->operands[1], steps - 1) : RANK_FIXED;
    return first > second ? first : second;
}

static Rank rank(const Tracer *t, NodeId id)
{
    return rank_within(t, id, MAX_STEPS_BACK);
}

static bool may_guess(Tracer *t, NodeId a, NodeId b)
{
    const bool may = node_at(t, a)->varies <= VARIES_LINEARLY && node_at(t, b)->varies <= VARIES_LINEARLY &&
                     rank(t, a) != rank(t, b);
    t->has_borders |= may;
    return may && t->trace->margin;
}

/* Whether `a` is the less of the two, in the interior. */
static bool is_less(const Tracer *t, NodeId a, NodeId b)
{
    const bool is_position = rank(t, a) > rank(t, b);
    const Node *border = node_at(t, is_position ? b : a);
    return is_position != (border->op == OP_CONST && border->integer <= LARGEST_LOW_BORDER);
}

/* Two counters meet on a diagonal, which is no border. */
NodeId interior_test(Tracer *t, NodeId test)
{
    const Node node = *node_at(t, test);
    const NodeId a = node.operands[0], b = node.operands[1];
    if (node.op == OP_NOT)
        return node_not(t, interior_test(t, a));
    const bool is_order = node.op == OP_LT || node.op == OP_LE;
    if ((!is_order && node.op != OP_EQ && node.op != OP_NE) || node_at(t, a)->type->kind != MIR_INT ||
        !may_guess(t, a, b))
        return test;
    if (!is_order && rank(t, a) + rank(t, b) == RANK_COUNTER + RANK_OUTER_COUNTER)
        return test;
    const bool holds = is_less(t, a, b);
    if (is_order)
        trace_guard(t, holds ? test : node_not(t, test));
    else
        trace_guard(t, node_test(t, OP_LT, holds ? a : b, holds ? b : a));
    return node_const(t, t->types->boolean, is_order ? holds : node.op == OP_NE);
}

NodeId interior_extreme(Tracer *t, Node node)
{
    const NodeId a = node.operands[0], b = node.operands[1];
    if (!may_guess(t, a, b))
        return node_add(t, node);
    const bool is_first = is_less(t, a, b);
    trace_guard(t, node_test(t, OP_LE, is_first ? a : b, is_first ? b : a));
    return is_first == (node.op == OP_MIN) ? a : b;
}

static bool adds(const Tracer *t, NodeId sum, NodeId term, int steps)
{
    const Node *node = node_at(t, sum);
    return sum.n == term.n || (steps && (node->op == OP_ADD || node->op == OP_SUB) &&
                               (adds(t, node->operands[0], term, steps - 1) ||
                                (node->op == OP_ADD && adds(t, node->operands[1], term, steps - 1))));
}

/* `(x + 1) % width` is `x + 1`, and `(x + width - 1) % width` is `x - 1`. */
NodeId interior_remainder(Tracer *t, NodeId a, NodeId modulus)
{
    if (node_at(t, a)->varies != VARIES_LINEARLY || node_at(t, modulus)->varies != VARIES_NEVER ||
        (node_at(t, modulus)->op == OP_CONST && node_at(t, modulus)->integer <= LARGEST_LOW_BORDER) ||
        !may_guess(t, a, modulus))
        return (NodeId){0};
    if (adds(t, a, modulus, MAX_STEPS_BACK)) {
        trace_guard(t, node_not(t, node_test(t, OP_SUB_OVERFLOWS, a, modulus)));
        a = node_op(t, OP_SUB, node_at(t, a)->type, a, modulus);
    }
    trace_guard(t, node_not(t, node_test_with(t, OP_LT, a, 0)));
    trace_guard(t, node_test(t, OP_LT, a, modulus));
    return a;
}
