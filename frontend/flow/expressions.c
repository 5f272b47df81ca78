/* Evaluates expressions, strictly from left to right. */
#include "frontend/flow/builder.h"

#include <assert.h>

enum { QUIET_SEARCH_DEPTH = 6 };

/* Whether the expression plainly changes and moves nothing. */
static bool is_quiet(const Expr *expr, uint32_t depth)
{
    if (depth == QUIET_SEARCH_DEPTH)
        return false;
    switch (expr->kind) {
    case EXPR_LOCAL:
    case EXPR_CONSTANT:
    case EXPR_INTEGER:
    case EXPR_FLOAT:
    case EXPR_STRING: return true;
    case EXPR_REFERENT:
    case EXPR_CONTENTS:
    case EXPR_COPY:
    case EXPR_LENGTH:
    case EXPR_WIDEN: return is_quiet(expr->operand, depth + 1);
    case EXPR_FIELD: return is_quiet(expr->field.base, depth + 1);
    case EXPR_INDEX: return is_quiet(expr->index.base, depth + 1) && is_quiet(expr->index.index, depth + 1);
    case EXPR_BINARY:
        return is_quiet(expr->binary.left, depth + 1) && is_quiet(expr->binary.right, depth + 1);
    default: return false;
    }
}

/* Whether a copy is worth putting off until its user runs, and no borrow would last longer for it. */
static bool may_wait(FlowOperand operand)
{
    if (operand.kind != OPERAND_COPY ||
        (operand.type->kind != TYPE_ARRAY && operand.type->kind != TYPE_STRUCT))
        return false;
    for (const FlowPlace *step = operand.place; step->base; step = step->base)
        if (step->base->type->is_mutable)
            return false;
    return true;
}

static FlowOperand as_operand(Builder *b, const Expr *expr, FlowValue value)
{
    if (value.kind != VALUE_USE)
        return flow_take(flow_store(b, expr->type, value), expr->span);
    return value.operands.items[0];
}

static FlowOperand hold(Builder *b, const Expr *expr, FlowValue value)
{
    if (value.kind == VALUE_USE && !flow_operand_is_place(value.operands.items))
        return value.operands.items[0];
    const FlowPlace *temporary = flow_store(b, expr->type, value);
    if (expr->type->needs_drop)
        flow_schedule_temporary(b, temporary);
    return flow_take(temporary, expr->span);
}

FlowOperand flow_build_operand(Builder *b, const Expr *expr)
{
    return as_operand(b, expr, flow_build_value(b, expr));
}

FlowOperand flow_build_held(Builder *b, const Expr *expr)
{
    return hold(b, expr, flow_build_value(b, expr));
}

static FlowOperands make_operands(Builder *b, uint32_t count)
{
    return (FlowOperands){ARENA_ARRAY(b->arena, FlowOperand, count), count, count};
}

/* The place that the value borrows, unless that place could come to mean other storage while the loan lasts.
 * A shared reference in a field can be pointed elsewhere. */
static const FlowPlace *lent_place(FlowValue value)
{
    if (value.kind != VALUE_BORROW && value.kind != VALUE_VIEW && value.kind != VALUE_SLICE)
        return NULL;
    const Type *type = value.place->type;
    if (type->kind == TYPE_STRING_VIEW || (type->kind == TYPE_SLICE && !type->is_mutable))
        return NULL;
    for (const FlowPlace *step = value.place; step->depth > 1; step = step->base)
        if (flow_step_is_indirect(step) && !step->base->type->is_mutable)
            return NULL;
    return value.place;
}

/* The operands of one value. `lendings` may be null. */
static FlowOperands build_operands(Builder *b, Exprs exprs, FlowLending *lendings)
{
    uint32_t quiet_from = exprs.count;
    while (quiet_from > 0 && is_quiet(exprs.items[quiet_from - 1], 0))
        quiet_from--;

    const FlowOperands operands = make_operands(b, exprs.count);
    for (uint32_t i = 0; i < exprs.count; i++) {
        const FlowValue value = flow_build_value(b, exprs.items[i]);
        if (lendings)
            lendings[i].place = lent_place(value);
        const bool waits =
            i + 1 >= quiet_from && value.kind == VALUE_USE && may_wait(value.operands.items[0]);
        operands.items[i] = i + 1 == exprs.count || waits ? as_operand(b, exprs.items[i], value)
                                                          : hold(b, exprs.items[i], value);
    }
    return operands;
}

static FlowValue of_place(FlowValueKind kind, const Expr *expr, const FlowPlace *place)
{
    FlowValue value = flow_of_place(kind, place, expr->span);
    value.place_span = expr->kind == EXPR_SLICE ? expr->slice.base->span : expr->operand->span;
    return value;
}

static FlowValue build_of_place(Builder *b, FlowValueKind kind, const Expr *expr)
{
    return of_place(kind, expr, flow_build_place(b, expr->operand));
}

/* The receiver's place comes first, and its borrow last. */
static FlowOperands build_two_phase_arguments(Builder *b, Exprs arguments, FlowLending *lendings)
{
    const Expr *receiver = arguments.items[0];
    const FlowPlace *place = flow_build_place(b, receiver->operand);
    const uint32_t mark = b->mutably_borrowed.count;

    const FlowOperands operands = make_operands(b, arguments.count);
    for (uint32_t i = 1; i < arguments.count; i++) {
        const FlowValue value = flow_build_value(b, arguments.items[i]);
        lendings[i].place = lent_place(value);
        operands.items[i] = hold(b, arguments.items[i], value);
    }

    flow_recheck(b, receiver->operand, place, mark);
    const FlowValue borrow =
        of_place(receiver->kind == EXPR_VIEW ? VALUE_VIEW : VALUE_BORROW, receiver, place);
    lendings[0].place = lent_place(borrow);
    operands.items[0] = as_operand(b, receiver, borrow);
    return operands;
}

FlowCall *flow_name_callee(Builder *b, const Expr *expr)
{
    FlowCall *call = ARENA_NEW(b->arena, FlowCall);
    *call = (FlowCall){.function = expr->call.function,
                       .type_arguments = expr->call.type_arguments,
                       .lendings = ARENA_ARRAY(b->arena, FlowLending, expr->call.arguments.count)};
    return call;
}

static FlowValue build_call(Builder *b, const Expr *expr)
{
    const Exprs arguments = expr->call.arguments;
    const FlowCall *call = flow_name_callee(b, expr);
    const FlowOperands operands = expr->call.is_two_phase
                                      ? build_two_phase_arguments(b, arguments, call->lendings)
                                      : build_operands(b, arguments, call->lendings);
    return (FlowValue){.kind = VALUE_CALL, .span = expr->span, .operands = operands, .call = call};
}

static FlowValue build_slice(Builder *b, const Expr *expr)
{
    FlowValue value = of_place(VALUE_SLICE, expr, flow_build_place(b, expr->slice.base));
    const uint32_t mark = b->mutably_borrowed.count;
    value.operands = make_operands(b, expr->slice.high ? 2 : 1);
    value.operands.items[0] = expr->slice.low
                                  ? flow_build_held(b, expr->slice.low)
                                  : flow_integer(type_primitive(b->function->types, PRIMITIVE_USIZE), 0);
    if (expr->slice.high)
        value.operands.items[1] = flow_build_held(b, expr->slice.high);
    flow_recheck(b, expr->slice.base, value.place, mark);
    return value;
}

static FlowValue build_struct(Builder *b, const Expr *expr)
{
    Exprs written = {0};
    LIST_EACH (field, &expr->fields)
        LIST_PUSH(b->scratch, &written, field->value);
    const FlowOperands evaluated = build_operands(b, written, NULL);

    const TypeList fields = type_fields(b->function->types, expr->type);
    const FlowOperands declared = make_operands(b, fields.count);
    for (uint32_t i = 0; i < fields.count; i++)
        declared.items[i] = (FlowOperand){.kind = OPERAND_ZERO, .type = fields.items[i]};
    for (uint32_t i = 0; i < evaluated.count; i++)
        declared.items[expr->fields.items[i].field] = evaluated.items[i];
    return (FlowValue){.kind = VALUE_STRUCT, .span = expr->span, .operands = declared};
}

static FlowValue build_aggregate(Builder *b, FlowValueKind kind, const Expr *expr, Exprs parts)
{
    return (FlowValue){.kind = kind,
                       .span = expr->span,
                       .operands = build_operands(b, parts, NULL),
                       .variant = kind == VALUE_VARIANT ? expr->variant.index : 0};
}

static FlowValue build_unary(Builder *b, FlowValueKind kind, const Expr *expr)
{
    FlowValue value = flow_unary(b->function, kind, flow_build_operand(b, expr->operand));
    value.span = expr->span;
    return value;
}

static FlowValue build_binary(Builder *b, const Expr *expr)
{
    if (expr->binary.op == OPERATOR_AND || expr->binary.op == OPERATOR_OR)
        return flow_build_truth(b, expr);
    const FlowOperand left = flow_build_held(b, expr->binary.left);
    return flow_binary(b, expr->binary.op, left, flow_build_operand(b, expr->binary.right), expr->span);
}

static FlowValue build_access(Builder *b, const Expr *expr)
{
    FlowOperand operand = flow_copy(flow_build_place(b, expr->operand), expr->span);
    if (expr->kind == EXPR_MOVE)
        operand.kind = OPERAND_MOVE;
    return flow_use(b, operand);
}

static FlowValue build_literal(Builder *b, const Expr *expr)
{
    FlowOperand operand = {.type = expr->type, .span = expr->span};
    if (expr->kind == EXPR_INTEGER) {
        operand.kind = OPERAND_INTEGER;
        operand.integer = expr->integer;
    } else if (expr->kind == EXPR_FLOAT) {
        operand.kind = OPERAND_FLOAT;
        operand.real = expr->real;
    } else {
        operand.kind = OPERAND_STRING;
        operand.string.bytes = expr->string.bytes;
        operand.string.size = expr->string.size;
    }
    return flow_use(b, operand);
}

static FlowValue build_through_temporary(Builder *b, const Expr *expr)
{
    const FlowPlace *temporary = flow_add_local(b->function, expr->type)->place;
    flow_build_into(b, expr, temporary);
    return flow_use(b, flow_take(temporary, expr->span));
}

static bool has_value(const Expr *expr)
{
    return expr->type->kind != TYPE_VOID && expr->type->kind != TYPE_NEVER;
}

FlowValue flow_build_value(Builder *b, const Expr *expr)
{
    if (!has_value(expr))
        return build_through_temporary(b, expr);

    switch (expr->kind) {
    case EXPR_COPY:
    case EXPR_MOVE: return build_access(b, expr);
    case EXPR_BORROW: return build_of_place(b, VALUE_BORROW, expr);
    case EXPR_VIEW: return build_of_place(b, VALUE_VIEW, expr);
    case EXPR_SLICE: return build_slice(b, expr);
    case EXPR_LENGTH: return build_of_place(b, VALUE_LENGTH, expr);
    case EXPR_CAPACITY: return build_of_place(b, VALUE_CAPACITY, expr);
    case EXPR_IS_NULL: return flow_build_truth(b, expr);
    case EXPR_INTEGER:
    case EXPR_FLOAT:
    case EXPR_STRING: return build_literal(b, expr);
    case EXPR_NEGATE: return build_unary(b, VALUE_NEGATE, expr);
    case EXPR_NOT: return build_unary(b, VALUE_NOT, expr);
    case EXPR_WIDEN: return build_unary(b, VALUE_WIDEN, expr);
    case EXPR_CAST: return build_unary(b, VALUE_CAST, expr);
    case EXPR_ERASE: return build_unary(b, VALUE_ERASE, expr);
    case EXPR_FUNCTION:
        return (FlowValue){.kind = VALUE_FUNCTION, .span = expr->span, .call = flow_name_callee(b, expr)};
    case EXPR_REPEAT: return build_unary(b, VALUE_REPEAT, expr);
    case EXPR_BINARY: return build_binary(b, expr);
    case EXPR_STRUCT: return build_struct(b, expr);
    case EXPR_VARIANT: return build_aggregate(b, VALUE_VARIANT, expr, expr->variant.payloads);
    case EXPR_ARRAY: return build_aggregate(b, VALUE_ARRAY, expr, expr->elements);
    case EXPR_CALL: return build_call(b, expr);
    case EXPR_UNWRAP:
    case EXPR_TRY: return flow_use(b, flow_take(flow_build_unwrap(b, expr), expr->span));
    case EXPR_ABSURD:
    case EXPR_BLOCK:
    case EXPR_IF:
    case EXPR_MATCH: return build_through_temporary(b, expr);
    case EXPR_LOCAL:
    case EXPR_TEMPORARY:
    case EXPR_ENVIRONMENT:
    case EXPR_CONSTANT:
    case EXPR_FIELD:
    case EXPR_REFERENT:
    case EXPR_CONTENTS:
    case EXPR_INDEX:
    case EXPR_ERROR: break;
    }
    assert(false && "the tree has a value here");
    __builtin_unreachable();
}

void flow_build_into(Builder *b, const Expr *expr, const FlowPlace *target)
{
    if (!has_value(expr)) {
        target = NULL;
    } else if (!target) {
        flow_build_held(b, expr);
        return;
    }

    switch (expr->kind) {
    case EXPR_ABSURD: flow_build_into(b, expr->operand, NULL); break;
    case EXPR_BLOCK: flow_build_block(b, expr); break;
    case EXPR_IF: flow_build_if(b, expr, target); break;
    case EXPR_MATCH: flow_build_match(b, expr, target); break;
    default:
        if (target)
            flow_assign(b, target, flow_build_value(b, expr));
        else if (expr->kind == EXPR_CALL)
            flow_assign(b, NULL, build_call(b, expr));
        else
            flow_build_unwrap(b, expr);
    }
    if (expr->type->kind == TYPE_NEVER)
        flow_finish_block(b, (FlowExit){.kind = EXIT_UNREACHABLE});
}
