/* Makes the nodes of the typed tree. */
#include "frontend/types/body.h"

Expr *new_expr(Checker *c, ExprKind kind, const Type *type, Span span)
{
    Expr *expr = ARENA_NEW(c->arena, Expr);
    expr->kind = kind;
    expr->type = type;
    expr->span = span;
    return expr;
}

Expr *new_unary(Checker *c, ExprKind kind, const Type *type, const Expr *operand, Span span)
{
    Expr *expr = new_expr(c, kind, type, span);
    expr->operand = operand;
    return expr;
}

const Expr *new_integer(Checker *c, const Type *type, Wide value, Span span)
{
    Expr *expr = new_expr(c, EXPR_INTEGER, type, span);
    expr->integer = value;
    return expr;
}

const Expr *error_expr(Checker *c, Span span)
{
    return new_expr(c, EXPR_ERROR, c->error, span);
}

bool is_faulty(const Expr *expr)
{
    return is_error(expr->type);
}

Expr *new_field(Checker *c, const Expr *base, uint32_t index, const Type *type, Span span)
{
    Expr *expr = new_expr(c, EXPR_FIELD, type, span);
    expr->field.base = base;
    expr->field.index = index;
    return expr;
}

const Expr *new_variant(Checker *c, const Type *type, uint32_t index, const Expr *payload)
{
    Expr *expr = new_expr(c, EXPR_VARIANT, type, payload->span);
    expr->variant.index = index;
    LIST_PUSH(c->arena, &expr->variant.payloads, payload);
    return expr;
}

bool is_intrinsic_call(const Expr *expr, Intrinsic intrinsic)
{
    return expr->kind == EXPR_CALL && expr->call.function->kind == FUNCTION_INTRINSIC &&
           expr->call.function->intrinsic == intrinsic;
}

const Expr *fail_mismatch(Checker *c, Span span, const Type *expected, const Type *found)
{
    return FAIL(c, ERROR_TYPE_MISMATCH, span, "expected '%s', found '%s'", show(c, expected), show(c, found));
}

const AstExpr *without_parentheses(const AstExpr *ast)
{
    while (ast->kind == AST_EXPR_PAREN)
        ast = ast->operand;
    return ast;
}
