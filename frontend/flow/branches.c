/* Builds conditions, `if`, `!` and `?`. */
#include "frontend/flow/builder.h"

#include <assert.h>

static Fork make_fork(Builder *b)
{
    FlowBlock *yes = flow_add_block(b->function);
    return (Fork){yes, flow_add_block(b->function)};
}

static void test_variant(Builder *b, const FlowPlace *place, uint32_t variant, Fork fork, Span span)
{
    b->block->exit = (FlowExit){.kind = EXIT_TEST,
                                .span = span,
                                .place = place,
                                .variant = variant,
                                .target_count = 2,
                                .targets = {fork.yes, fork.no}};
}

static void test_value(Builder *b, FlowValue value, Fork fork)
{
    FlowOperand condition;
    if (value.kind == VALUE_USE && value.operands.items[0].kind != OPERAND_MOVE) {
        condition = value.operands.items[0];
    } else {
        const Type *type = type_primitive(b->function->types, PRIMITIVE_BOOL);
        condition = flow_copy(flow_store(b, type, value), value.span);
    }
    b->block->exit = flow_branch(condition, fork.yes, fork.no);
}

void flow_require_variant(Builder *b, const FlowPlace *place, uint32_t variant, FlowBlock *otherwise,
                          Span span)
{
    FlowBlock *next = flow_add_block(b->function);
    test_variant(b, place, variant, (Fork){next, otherwise}, span);
    b->block = next;
}

void flow_require(Builder *b, FlowValue condition, FlowBlock *otherwise)
{
    FlowBlock *next = flow_add_block(b->function);
    test_value(b, condition, (Fork){next, otherwise});
    b->block = next;
}

/* Ends the current block; the caller chooses the next. */
static void branch_on(Builder *b, const Expr *expr, Fork fork)
{
    if (expr->kind == EXPR_NOT) {
        branch_on(b, expr->operand, (Fork){fork.no, fork.yes});
    } else if (expr->kind == EXPR_IS_NULL) {
        const FlowPlace *place = flow_build_place(b, expr->operand);
        const Span span = expr->operand->span;
        flow_emit(b, (FlowStatement){.kind = FLOW_INSPECT, .span = span, .place = place, .is_borrow = true});
        test_variant(b, place, VARIANT_NULL, fork, span);
    } else if (expr->kind == EXPR_BINARY &&
               (expr->binary.op == OPERATOR_AND || expr->binary.op == OPERATOR_OR)) {
        FlowBlock *right = flow_add_block(b->function);
        branch_on(b, expr->binary.left,
                  expr->binary.op == OPERATOR_AND ? (Fork){right, fork.no} : (Fork){fork.yes, right});
        b->block = right;
        branch_on(b, expr->binary.right, fork);
    } else {
        test_value(b, flow_build_value(b, expr), fork);
    }
}

Fork flow_build_condition(Builder *b, const Expr *condition)
{
    Cleanup *scope = b->cleanups;
    const Fork fork = make_fork(b);
    branch_on(b, condition, fork);

    /* Ending a temporary starts no new block. */
    Cleanup *temporaries = b->cleanups;
    b->block = fork.no;
    flow_close_scope(b, scope);
    b->cleanups = temporaries;
    b->block = fork.yes;
    flow_close_scope(b, scope);
    return fork;
}

FlowValue flow_build_truth(Builder *b, const Expr *expr)
{
    const FlowPlace *truth = flow_add_local(b->function, expr->type)->place;
    const Fork fork = make_fork(b);
    FlowBlock *after = flow_add_block(b->function);
    branch_on(b, expr, fork);
    for (int holds = 0; holds <= 1; holds++) {
        b->block = holds ? fork.yes : fork.no;
        flow_assign(b, truth, flow_use(b, flow_bool(b->function, holds)));
        flow_enter_block(b, after);
    }
    return flow_use(b, flow_copy(truth, expr->span));
}

/* Evaluates as `flow_build_into` does, ends the temporaries, and jumps to `after`. */
static void build_branch(Builder *b, const Expr *expr, const FlowPlace *target, FlowBlock *after)
{
    Cleanup *scope = b->cleanups;
    flow_build_into(b, expr, target);
    flow_close_scope(b, scope);
    flow_enter_block(b, after);
}

void flow_build_if(Builder *b, const Expr *expr, const FlowPlace *target)
{
    const Fork fork = flow_build_condition(b, expr->conditional.condition);
    FlowBlock *after = flow_add_block(b->function);
    build_branch(b, expr->conditional.then, target, after);
    b->block = fork.no;
    if (expr->conditional.otherwise)
        build_branch(b, expr->conditional.otherwise, target, after);
    else
        flow_enter_block(b, after);
}

static void return_failure(Builder *b, const FlowPlace *failed, Span span)
{
    FlowValue failure = {.kind = VALUE_VARIANT, .span = span, .variant = VARIANT_NULL};
    if (type_is_result(failed->type)) {
        const FlowPlace *error = flow_payload(b->function, failed, VARIANT_ERR, 0);
        failure = flow_unary(b->function, VALUE_VARIANT, flow_take(error, span));
        failure.variant = VARIANT_ERR;
    }
    flow_set_result(b, failure, span);
    flow_leave(b, JUMP_RETURN);
}

const FlowPlace *flow_build_unwrap(Builder *b, const Expr *expr)
{
    assert(expr->kind == EXPR_UNWRAP || expr->kind == EXPR_TRY);

    /* Each path takes the one payload, or panics, so the whole needs no drop. */
    const FlowPlace *whole = flow_store(b, expr->operand->type, flow_build_value(b, expr->operand));
    const uint32_t success = type_is_result(whole->type) ? VARIANT_OK : VARIANT_SOME;
    const Fork fork = make_fork(b);
    test_variant(b, whole, success, fork, expr->span);

    b->block = fork.no;
    if (expr->kind == EXPR_TRY)
        return_failure(b, whole, expr->span);
    else
        b->block->exit = (FlowExit){.kind = EXIT_UNWRAP_FAILED, .span = expr->span, .place = whole};

    b->block = fork.yes;
    return expr->type->kind == TYPE_VOID ? NULL : flow_payload(b->function, whole, success, 0);
}
