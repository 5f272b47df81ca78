/* Makes arithmetic total, with a guard or an alarm for each way in which it could fail. Trusted.
 * Alarms are written as comparisons, which C compilers vectorise, and may be raised needlessly. */
#include "mir/trace/tracer.h"

enum { MAX_ADDITIONS = 64 };

static const MirType *type_at(const Tracer *t, NodeId id)
{
    return node_at(t, id)->type;
}

static NodeId cast(Tracer *t, Op op, const MirType *type, NodeId a)
{
    const Node *from = node_at(t, a);
    Node node = {.op = op, .type = type, .operands = {a}};
    if (type->kind == MIR_INT && type->min <= from->low && from->high <= type->max) {
        node.low = from->low;
        node.high = from->high;
    }
    return from->type == type ? a : node_add(t, node);
}

void trace_guard(Tracer *t, NodeId holds)
{
    if (!node_is_const(t, holds, true))
        LIST_PUSH(t->arena, &t->trace->guards, holds);
}

void trace_alarm(Tracer *t, NodeId raised, uint8_t bits)
{
    if (!node_is_const(t, raised, false))
        LIST_PUSH(t->arena, &t->trace->alarms, (Alarm){node_test(t, OP_AND, t->when, raised), bits});
}

/* Whether the integer lies outside low..high, which must share a value with its type. */
static NodeId is_outside(Tracer *t, NodeId a, Wide low, Wide high)
{
    const MirType *type = type_at(t, a);
    if (low <= node_at(t, a)->low && node_at(t, a)->high <= high)
        return node_const(t, t->types->boolean, false);
    const MirType *bits = mir_int_type(t->types, type->bits, false);
    low = low < type->min ? type->min : low;
    high = high > type->max ? type->max : high;
    NodeId distance = cast(t, OP_TRUNCATE, bits, a);
    if (low)
        distance = node_op(t, OP_WRAP_SUB, bits, distance, node_const(t, bits, low & bits->max));
    return node_test(t, OP_LT, node_const(t, bits, high - low), distance);
}

/* The test must be of something that varies at most linearly, if it is to be a guard. */
static void demand_within(Tracer *t, NodeId a, Wide low, Wide high, bool may_fail)
{
    const Node node = *node_at(t, a);

    if (node.varies <= VARIES_LINEARLY)
        trace_guard(t, node_not(t, is_outside(t, a, low, high)));
    else if (may_fail)
        trace_alarm(t, is_outside(t, a, low, high), node.type->bits);
}

static NodeId is_negative(Tracer *t, NodeId a)
{
    return node_test_with(t, OP_LT, a, 0);
}

/* A product of floats is off by far less than a half, and is exact for 8 and 16 bits until it is too large.
 */
static NodeId product_overflows(Tracer *t, const MirType *type, NodeId a, NodeId b)
{
    if (node_at(t, a)->op == OP_CONST && node_at(t, b)->op != OP_CONST)
        return product_overflows(t, type, b, a);
    const Wide factor = node_at(t, b)->integer;
    if (node_at(t, b)->op == OP_CONST)
        return factor > 0   ? is_outside(t, a, type->min / factor, type->max / factor)
               : factor < 0 ? is_outside(t, a, type->max / factor, type->min / factor)
                            : node_const(t, t->types->boolean, false);
    if (type->bits == 64) {
        const NodeId first = is_outside(t, a, -INT32_MAX, INT32_MAX);
        return node_test(t, OP_OR, first, is_outside(t, b, -INT32_MAX, INT32_MAX));
    }
    const MirType *f32 = t->types->f32;
    const NodeId first = cast(t, OP_TO_FLOAT, f32, a);
    const NodeId product = node_op(t, OP_FMUL, f32, first, cast(t, OP_TO_FLOAT, f32, b));
    const double limit = (double)(type->bits == 32 ? (type->max + 1) / 2 : type->max);
    const NodeId most = node_add(t, (Node){.op = OP_FLOAT, .type = f32, .real = limit});
    return node_test(t, OP_FLT, most, node_op(t, OP_FABS, f32, product, (NodeId){0}));
}

/* A sum that wraps moves away from `a` in the wrong direction. */
static NodeId overflows(Tracer *t, Op op, NodeId result, NodeId a, NodeId b)
{
    const MirType *type = type_at(t, result);
    if (op == OP_MUL)
        return product_overflows(t, type, a, b);
    const NodeId wrong_way = op == OP_ADD ? node_test(t, OP_LT, result, a) : node_test(t, OP_LT, a, result);
    return mir_is_signed(type) ? node_test(t, OP_XOR, wrong_way, is_negative(t, b)) : wrong_way;
}

static bool is_linear(const Node *a, const Node *b, Op op)
{
    return a->varies <= VARIES_LINEARLY && b->varies <= VARIES_LINEARLY &&
           (op != OP_MUL || a->varies == VARIES_NEVER || b->varies == VARIES_NEVER);
}

static Wide magnitude(const Node *node)
{
    return node->high > -node->low ? node->high : -node->low;
}

/* Gives the result the range that its operands imply, if that fits its type. */
static bool find_range(Node *result, Op op, const Node *a, const Node *b)
{
    Wide low = op == OP_ADD ? a->low + b->low : a->low - b->high;
    Wide high = op == OP_ADD ? a->high + b->high : a->high - b->low;
    if (op == OP_MUL && __builtin_mul_overflow(magnitude(a), magnitude(b), &high))
        return false;
    if (op == OP_MUL)
        low = a->low < 0 || b->low < 0 ? -high : 0;
    if (low < result->type->min || high > result->type->max)
        return false;
    result->low = low;
    result->high = high;
    return true;
}

static bool is_same_on_each_trip(const Tracer *t, const Node *node)
{
    while (node->op == OP_CONVERT || node->op == OP_LOAD)
        node = node_at(t, node->operands[0]);
    return node->varies == VARIES_NEVER;
}

/* A weight that multiplies small elements is taken to be so small that the products can be added up. One
 * alarm, which a C compiler moves out of the loop, then stands for those of the product and of the sums. */
static bool bound_product(Tracer *t, Node *product, NodeId weight, NodeId other)
{
    enum { SUMS = 64, LEAST_BOUND = 1 << 16 };
    Node bounded = *node_at(t, weight);
    const Wide bound = product->type->max / SUMS / (magnitude(node_at(t, other)) + 1) + 1;
    if (bound < LEAST_BOUND || bounded.op == OP_CONST || !is_same_on_each_trip(t, &bounded))
        return false;
    trace_alarm(t, is_outside(t, weight, -bound, bound), bounded.type->bits);
    bounded.low = bounded.low < -bound ? -bound : bounded.low;
    bounded.high = bound;
    return find_range(product, OP_MUL, &bounded, node_at(t, other));
}

static NodeId trace_ring_operation(Tracer *t, const Inst *inst, NodeId a, NodeId b, bool may_fail)
{
    const Op op = inst->op;
    if (is_linear(node_at(t, a), node_at(t, b), op)) {
        const Op test = op == OP_ADD ? OP_ADD_OVERFLOWS : op == OP_SUB ? OP_SUB_OVERFLOWS : OP_MUL_OVERFLOWS;
        const NodeId exact = node_op(t, op, inst->type, a, b);
        if (node_at(t, exact)->op != OP_CONST)
            trace_guard(t, node_not(t, node_test(t, test, a, b)));
        return exact;
    }

    const bool is_swapped = op == OP_ADD && !node_at(t, a)->total.n;
    const NodeId addend = is_swapped ? a : b;
    const bool adds_up = op == OP_ADD && inst->type->bits >= 32 && node_at(t, addend)->total.n == 0;
    const NodeId total = adds_up ? node_at(t, is_swapped ? b : a)->total : (NodeId){0};
    const Op wrapping = op == OP_ADD ? OP_WRAP_ADD : op == OP_SUB ? OP_WRAP_SUB : OP_WRAP_MUL;
    Node node = {.op = wrapping, .type = inst->type, .operands = {a, b}, .total = total};
    const bool fits = find_range(&node, op, node_at(t, a), node_at(t, b)) ||
                      (op == OP_MUL && (bound_product(t, &node, a, b) || bound_product(t, &node, b, a)));
    const NodeId result = node_add(t, node);

    /* An addition that needs no alarm still counts towards the size of a total. */
    if (total.n)
        LIST_PUSH(t->arena, &t->additions, (Addition){total, addend, t->when, result, may_fail});
    else if (may_fail && !fits)
        trace_alarm(t, overflows(t, op, result, a, b), inst->type->bits);
    return result;
}

/* Only positive divisors are traced. A quotient of numbers below 2^31 is the whole part of that of two
 * doubles, since rounding moves it by less than its distance from the next integer. */
static NodeId trace_division(Tracer *t, const Inst *inst, NodeId a, NodeId b)
{
    const MirType *type = mir_int_type(t->types, inst->type->bits, mir_is_signed(inst->type));
    const Wide divisor = node_at(t, b)->op == OP_CONST ? node_at(t, b)->integer : 0;
    const bool is_fixed = node_at(t, a)->varies == VARIES_NEVER && node_at(t, b)->varies == VARIES_NEVER;
    if (is_fixed || (divisor > 0 && (type->bits < 64 || !(divisor & (divisor - 1))))) {
        demand_within(t, b, 1, type->max, true);
        return node_op(t, inst->op, type, a, b);
    }

    const MirType *i32 = mir_int_type(t->types, 32, true);
    demand_within(t, b, 1, INT32_MAX, true);
    if (type->max > INT32_MAX)
        trace_alarm(t, is_outside(t, a, INT32_MIN, INT32_MAX), type->bits);
    const NodeId dividend = cast(t, OP_TRUNCATE, i32, a);
    const NodeId narrow = cast(t, OP_TRUNCATE, i32, b);
    const NodeId positive = node_op(t, OP_MAX, i32, narrow, node_const(t, i32, 1));
    if (node_at(t, positive)->op == OP_CONST)
        return cast(t, OP_TRUNCATE, type, node_op(t, inst->op, i32, dividend, positive));

    const NodeId real = cast(t, OP_TO_FLOAT, t->types->f64, dividend);
    NodeId result = node_op(t, OP_FDIV, t->types->f64, real, cast(t, OP_TO_FLOAT, t->types->f64, positive));
    result = cast(t, OP_TO_INT, i32, result);
    if (inst->op == OP_REM)
        result = node_op(t, OP_WRAP_SUB, i32, dividend, node_op(t, OP_WRAP_MUL, i32, result, positive));
    return cast(t, OP_TRUNCATE, type, result);
}

static NodeId trace_shift(Tracer *t, const Inst *inst, NodeId a, NodeId b, bool may_fail)
{
    demand_within(t, b, 0, inst->type->bits - 1, may_fail);
    const NodeId amount = cast(t, OP_TRUNCATE, type_at(t, a), b);
    const NodeId mask = node_const(t, type_at(t, a), inst->type->bits - 1);
    return node_op(t, inst->op, inst->type, a, node_op(t, OP_AND, type_at(t, a), amount, mask));
}

/* C leaves the conversion of a float that does not fit undefined, so 0 is converted instead. */
static NodeId trace_to_int(Tracer *t, const Inst *inst, NodeId a)
{
    const MirType *real = type_at(t, a);
    const NodeId limit = node_add(t, (Node){.op = OP_FLOAT, .type = real, .real = 0x1p31});
    const NodeId fits = node_test(t, OP_FLT, node_op(t, OP_FABS, real, a, (NodeId){0}), limit);
    trace_alarm(t, node_not(t, fits), real->bits);
    const NodeId safe = node_select(t, fits, a, node_add(t, (Node){.op = OP_FLOAT, .type = real}));
    const MirType *type = mir_int_type(t->types, inst->type->bits, mir_is_signed(inst->type));
    return cast(t, OP_TRUNCATE, type, cast(t, OP_TO_INT, mir_int_type(t->types, 32, true), safe));
}

/* A counter that is cut to 32 bits or more is taken to fit, so that it can still index. */
static NodeId trace_conversion(Tracer *t, const Inst *inst, NodeId a)
{
    const MirType *type = mir_int_type(t->types, inst->type->bits, mir_is_signed(inst->type));
    const Node from = *node_at(t, a);
    if (type->min <= from.type->min && from.type->max <= type->max)
        return cast(t, OP_CONVERT, type, a);
    if (from.varies != VARIES_LINEARLY || type->bits < 32)
        return cast(t, OP_TRUNCATE, type, a);
    demand_within(t, a, type->min, type->max, true);
    return cast(t, OP_CONVERT, type, a);
}

NodeId trace_arithmetic(Tracer *t, ValueId value, NodeId a, NodeId b)
{
    const Inst *inst = mir_inst(t->graph->function, value);
    const bool may_fail =
        inst->site && !(t->removals && t->removals->is_removed(t->removals->context, value));
    if (may_fail)
        LIST_PUSH(t->arena, &t->trace->checks, value);
    const NodeId unwrapped = inst->op == OP_REM ? interior_remainder(t, a, b) : (NodeId){0};
    if (unwrapped.n)
        return unwrapped;
    if (inst->op == OP_DIV || inst->op == OP_REM)
        return trace_division(t, inst, a, b);
    if (inst->op == OP_SHL || inst->op == OP_SHR)
        return trace_shift(t, inst, a, b, may_fail);
    if (inst->op == OP_TO_INT)
        return trace_to_int(t, inst, a);
    if (inst->op == OP_CONVERT || inst->op == OP_TRUNCATE)
        return trace_conversion(t, inst, a);
    return trace_ring_operation(t, inst, a, b, may_fail);
}

/* If a total starts within half of its type's range, and the addends of a block come to no more than the
 * other half, none of the additions overflows. That spares a test of each partial sum, which would not
 * vectorise.
 */
static void close_sum(Tracer *t, const Carried *carried)
{
    Wide count = 0;
    bool may_fail = false;
    LIST_EACH (addition, &t->additions) {
        count += addition->total.n == carried->phi.n;
        may_fail |= addition->total.n == carried->phi.n && addition->may_fail;
    }
    if (!may_fail)
        return;
    const MirType *type = type_at(t, carried->phi);
    const bool is_sum = node_at(t, carried->next)->total.n == carried->phi.n && count <= MAX_ADDITIONS;
    const Wide most = type->max / 2 / count / t->trace->block_trips;
    LIST_EACH (addition, &t->additions) {
        if (addition->total.n != carried->phi.n)
            continue;
        const Node sum = *node_at(t, addition->result);
        t->when = addition->when;
        trace_alarm(t,
                    is_sum ? is_outside(t, addition->addend, -most, most)
                           : overflows(t, OP_ADD, addition->result, sum.operands[0], sum.operands[1]),
                    type->bits);
    }
    if (is_sum)
        LIST_PUSH(t->arena, &t->trace->start_alarms,
                  is_outside(t, carried->phi, type->min / 2, type->max / 2));
}

void trace_close_sums(Tracer *t)
{
    LIST_EACH (carried, &t->trace->carried)
        close_sum(t, carried);
}
