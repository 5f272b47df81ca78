/* Makes the nodes of the typed tree. */
#include "frontend/types/body.h"

Expr *new_expr(Checker *c, ExprKind kind, const Type *type, Span span)
{
    Expr *expr = ARENA_NEW(c->program->body_arena, Expr);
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

/* How to get from one type to the other, for the mistakes that are common; else empty. */
static const char *remedy(const Type *expected, const Type *found)
{
    if (expected->kind == TYPE_SLICE && found->kind == TYPE_ARRAY && expected->element == found->element)
        return expected->is_mutable ? "; lend an array as 'mut a[..]'" : "; lend an array as 'a[..]'";
    if (expected->kind == TYPE_SLICE && !expected->is_mutable && found->kind == TYPE_STRING_VIEW &&
        expected->element == found->element)
        return "; use 'bytes()'";
    if (expected->kind == TYPE_STRING && found->kind == TYPE_STRING_VIEW)
        return "; 'String.from' makes a copy";
    if (expected->kind == TYPE_INTEGER && found->kind == TYPE_INTEGER)
        return "; convert with 'as', or with 'truncate' if it may not fit";
    if ((type_is_optional(found) || type_is_result(found)) && found->arguments.items[0] == expected)
        return "; unwrap it with '!', '?' or 'match'";
    return "";
}

const Expr *fail_mismatch(Checker *c, Span span, const Type *expected, const Type *found)
{
    return FAIL(c, ERROR_TYPE_MISMATCH, span, "expected '%s', found '%s'%s", show(c, expected),
                show(c, found), remedy(expected, found));
}

const AstExpr *without_parentheses(const AstExpr *ast)
{
    while (ast->kind == AST_EXPR_PAREN)
        ast = ast->operand;
    return ast;
}
