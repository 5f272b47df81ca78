/* Number literals, and the expressions that take their type from their context as those do. */
#include "frontend/types/body.h"

#include <math.h>
#include <stdlib.h>

enum { ASCII_MAX = 127 };

/* A block yields no value, so it does not count either way. */
static bool count_flexible(Checker *c, AstBranch branch, uint32_t *values)
{
    *values += branch.value != NULL;
    return !branch.value || is_flexible(c, branch.value);
}

static bool are_parts_flexible(Checker *c, const AstExpr *ast)
{
    uint32_t values = 0;
    if (ast->kind == AST_EXPR_BINARY)
        return operator_of(ast->binary.op) <= OPERATOR_SHIFT_RIGHT && is_flexible(c, ast->binary.right) &&
               is_flexible(c, ast->binary.left);
    if (ast->kind == AST_EXPR_IF)
        return count_flexible(c, ast->conditional.then, &values) &&
               count_flexible(c, ast->conditional.otherwise, &values) && values > 0;
    LIST_EACH (arm, &ast->match.arms)
        if (!count_flexible(c, arm->body, &values))
            return false;
    return values > 0;
}

static bool is_compound_flexible(Checker *c, const AstExpr *ast)
{
    static const bool answers[] = {false, true};
    const bool *answer = map_get(&c->body->flexible, (const void *)&ast, sizeof(const AstExpr *));
    if (!answer) {
        answer = &answers[are_parts_flexible(c, ast)];
        map_put(&c->body->flexible, (const void *)&ast, sizeof(const AstExpr *), answer);
    }
    return *answer;
}

bool is_flexible(Checker *c, const AstExpr *ast)
{
    switch (ast->kind) {
    case AST_EXPR_INTEGER: return ast->integer.suffix == SUFFIX_NONE;
    case AST_EXPR_FLOAT: return ast->floating.suffix == SUFFIX_NONE;
    case AST_EXPR_CHARACTER: return true;
    case AST_EXPR_PAREN: return is_flexible(c, ast->operand);
    case AST_EXPR_UNARY: return ast->unary.op == UNARY_NEGATE && is_flexible(c, ast->unary.operand);
    case AST_EXPR_BINARY:
    case AST_EXPR_IF:
    case AST_EXPR_MATCH: return is_compound_flexible(c, ast);
    default: return false;
    }
}

bool is_integer_literal(const AstExpr *ast)
{
    if (ast->kind == AST_EXPR_UNARY && ast->unary.op == UNARY_NEGATE)
        ast = ast->unary.operand;
    return ast->kind == AST_EXPR_INTEGER || ast->kind == AST_EXPR_CHARACTER;
}

static const Type *literal_type(Checker *c, NumberSuffix suffix, const Type *hint, Primitive fallback)
{
#define X(name, text) [SUFFIX_##name] = PRIMITIVE_##name,
    static const Primitive by_suffix[] = {NUMBER_SUFFIXES(X)};
#undef X
    if (suffix != SUFFIX_NONE)
        return primitive(c, by_suffix[suffix]);
    const Type *expected = hint_of_kind(hint, primitive(c, fallback)->kind);
    return expected ? expected : primitive(c, fallback);
}

const Expr *check_integer_literal(Checker *c, const AstExpr *ast, const Type *hint)
{
    bool is_negative = ast->kind == AST_EXPR_UNARY;
    const AstExpr *token = is_negative ? ast->unary.operand : ast;
    bool is_character = token->kind == AST_EXPR_CHARACTER;
    const Type *type = is_character ? literal_type(c, SUFFIX_NONE, hint, PRIMITIVE_U32)
                                    : literal_type(c, token->integer.suffix, hint, PRIMITIVE_I32);
    Wide magnitude = is_character ? token->character : token->integer.value;
    Wide value = is_negative ? -magnitude : magnitude;

    if (is_error(type))
        return error_expr(c, ast->span);
    if (is_negative && !type->is_signed)
        return FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "a literal of type '%s' cannot be negative",
                    type->name);
    if (is_character && type->bits == 8 && magnitude > ASCII_MAX)
        return FAIL(c, ERROR_LITERAL_OUT_OF_RANGE, ast->span, "a character of type '%s' must be ASCII",
                    type->name);
    if (value >= type_minimum(type) && value <= type_maximum(type))
        return new_integer(c, type, value, ast->span);
    const Type *expected_float = hint_of_kind(hint, TYPE_FLOAT);
    if (expected_float && is_flexible(c, ast))
        return fail_mismatch(c, ast->span, expected_float, type);
    return FAIL(c, ERROR_LITERAL_OUT_OF_RANGE, ast->span, "%s does not fit in '%s'", wide_text(value).digits,
                type->name);
}

const Expr *check_float_literal(Checker *c, const AstExpr *ast, const Type *hint)
{
    const Type *type = literal_type(c, ast->floating.suffix, hint, PRIMITIVE_F64);
    if (is_error(type))
        return error_expr(c, ast->span);
    if (c->options.forbids_floats && !c->current->is_library)
        return FAIL(c, ERROR_FLOAT_FORBIDDEN, ast->span, "'--no-float' forbids float literals");
    const char *digits = ast->floating.digits;
    Expr *expr = new_expr(c, EXPR_FLOAT, type, ast->span);
    expr->real = type->bits == 32 ? (double)strtof(digits, NULL) : strtod(digits, NULL);
    if (isinf(expr->real))
        return FAIL(c, ERROR_LITERAL_OUT_OF_RANGE, ast->span, "this literal is too large for '%s'",
                    type->name);
    return expr;
}
