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

const Expr *fail_unsupported(Checker *c, Span span, const char *what)
{
    refuse_unsupported(c, span, what);
    return error_expr(c, span);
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
