/* Parses operators, tightest first: postfix, prefix, `as`, and the binary ones by precedence climbing. */
#include "frontend/syntax/parser.h"

#define X(name, text, strength) [BINARY_##name] = {text, strength},
static const struct {
    const char *text;
    int strength;
} binary_operators[] = {BINARY_OPERATORS(X)};
#undef X

const char *binary_operator_text(BinaryOperator op)
{
    return binary_operators[op].text;
}

static void parse_call(Parser *p, AstExpr *expr, AstExpr *callee)
{
    expr->kind = AST_EXPR_CALL;
    expr->call.callee = callee;
    if (take(p, TOKEN_CLOSE_PAREN))
        return;
    do {
        AstArgument argument = {.span = current_span(p)};
        argument.is_mutable = take(p, TOKEN_MUT);
        argument.value = parse_expression(p);
        argument.span = span_from(p, argument.span);
        LIST_PUSH(p->arena, &expr->call.arguments, argument);
    } while (list_continues(p, TOKEN_CLOSE_PAREN));
}

static void parse_member(Parser *p, AstExpr *expr, AstExpr *base)
{
    expr->kind = AST_EXPR_MEMBER;
    expr->member.base = base;
    expr->member.name = expect_name(p, "the name of a member");
    if (opens_type_arguments(p, 0))
        expr->member.type_arguments = parse_type_arguments(p);
}

static void parse_index(Parser *p, AstExpr *expr, AstExpr *base)
{
    AstExpr *first = peek(p) == TOKEN_DOT_DOT ? NULL : parse_expression(p);
    if (take(p, TOKEN_DOT_DOT)) {
        expr->kind = AST_EXPR_SLICE;
        expr->slice.base = base;
        expr->slice.low = first;
        expr->slice.high = peek(p) == TOKEN_CLOSE_BRACKET ? NULL : parse_expression(p);
    } else {
        expr->kind = AST_EXPR_INDEX;
        expr->index.base = base;
        expr->index.index = first;
    }
    expect(p, TOKEN_CLOSE_BRACKET);
}

static bool is_postfix(TokenKind kind)
{
    return kind == TOKEN_OPEN_PAREN || kind == TOKEN_DOT || kind == TOKEN_OPEN_BRACKET ||
           kind == TOKEN_QUESTION || kind == TOKEN_BANG;
}

static AstExpr *parse_postfix(Parser *p)
{
    AstExpr *base = parse_primary(p);
    while (is_postfix(peek(p))) {
        AstExpr *expr = new_expression(p, AST_EXPR_TRY, base->span);
        switch (advance(p)->kind) {
        case TOKEN_OPEN_PAREN: parse_call(p, expr, base); break;
        case TOKEN_DOT: parse_member(p, expr, base); break;
        case TOKEN_OPEN_BRACKET: parse_index(p, expr, base); break;
        case TOKEN_BANG: *expr = (AstExpr){AST_EXPR_UNWRAP, .operand = base}; break;
        default: expr->operand = base;
        }
        expr->span = span_from(p, base->span);
        base = expr;
        chain_link(p);
    }
    return base;
}

static bool take_unary_operator(Parser *p, UnaryOperator *op)
{
    if (take(p, TOKEN_MINUS))
        *op = UNARY_NEGATE;
    else if (take(p, TOKEN_BANG))
        *op = UNARY_NOT;
    else if (take(p, TOKEN_BORROW))
        *op = take(p, TOKEN_MUT) ? UNARY_BORROW_MUT : UNARY_BORROW;
    else if (!opens_closure(p, 1) && take(p, TOKEN_MOVE))
        *op = UNARY_MOVE;
    else
        return false;
    return true;
}

static AstExpr *parse_unary(Parser *p)
{
    Span start = current_span(p);
    UnaryOperator op;
    if (!take_unary_operator(p, &op))
        return parse_postfix(p);
    nest(p);
    AstExpr *operand = parse_unary(p);
    unnest(p);
    AstExpr *expr = new_expression(p, AST_EXPR_UNARY, span_from(p, start));
    expr->unary.op = op;
    expr->unary.operand = operand;
    return expr;
}

static AstExpr *parse_cast(Parser *p)
{
    AstExpr *operand = parse_unary(p);
    while (take(p, TOKEN_AS)) {
        AstType *type = parse_type(p);
        AstExpr *expr = new_expression(p, AST_EXPR_CAST, span_from(p, operand->span));
        expr->cast.operand = operand;
        expr->cast.type = type;
        operand = expr;
        chain_link(p);
    }
    return operand;
}

static bool peek_binary_operator(const Parser *p, BinaryOperator *op)
{
    switch (peek(p)) {
    case TOKEN_STAR: *op = BINARY_MULTIPLY; return true;
    case TOKEN_SLASH: *op = BINARY_DIVIDE; return true;
    case TOKEN_PERCENT: *op = BINARY_REMAINDER; return true;
    case TOKEN_PLUS: *op = BINARY_ADD; return true;
    case TOKEN_MINUS: *op = BINARY_SUBTRACT; return true;
    case TOKEN_SHIFT_LEFT: *op = BINARY_SHIFT_LEFT; return true;
    case TOKEN_AMPERSAND: *op = BINARY_BIT_AND; return true;
    case TOKEN_CARET: *op = BINARY_BIT_XOR; return true;
    case TOKEN_BAR: *op = BINARY_BIT_OR; return true;
    case TOKEN_EQUAL: *op = BINARY_EQUAL; return true;
    case TOKEN_NOT_EQUAL: *op = BINARY_NOT_EQUAL; return true;
    case TOKEN_LESS: *op = BINARY_LESS; return true;
    case TOKEN_LESS_EQUAL: *op = BINARY_LESS_EQUAL; return true;
    case TOKEN_GREATER_EQUAL: *op = BINARY_GREATER_EQUAL; return true;
    case TOKEN_AND: *op = BINARY_AND; return true;
    case TOKEN_OR: *op = BINARY_OR; return true;
    case TOKEN_GREATER:
        *op = at_shift_right(p, TOKEN_GREATER) ? BINARY_SHIFT_RIGHT : BINARY_GREATER;
        return !at_shift_right(p, TOKEN_GREATER_EQUAL);
    default: return false;
    }
}

static bool is_comparison(BinaryOperator op)
{
    return binary_operators[op].strength == binary_operators[BINARY_EQUAL].strength;
}

/* Reads operands joined by operators that bind more tightly than `floor`. */
static AstExpr *parse_binary(Parser *p, int floor)
{
    Chain chain = chain_begin(p);
    AstExpr *left = parse_cast(p);
    for (BinaryOperator op; peek_binary_operator(p, &op) && binary_operators[op].strength > floor;) {
        if (is_comparison(op) && left->kind == AST_EXPR_BINARY && is_comparison(left->binary.op))
            fail(p, ERROR_CHAINED_COMPARISON, left->span,
                 "comparisons cannot be chained; join them with '&&'");
        advance(p);
        if (op == BINARY_SHIFT_RIGHT)
            advance(p);
        AstExpr *right = parse_binary(p, binary_operators[op].strength);
        AstExpr *expr = new_expression(p, AST_EXPR_BINARY, span_from(p, left->span));
        expr->binary.op = op;
        expr->binary.left = left;
        expr->binary.right = right;
        left = expr;
        chain_link(p);
    }
    chain_end(p, chain);
    return left;
}

AstExpr *parse_expression(Parser *p)
{
    nest(p);
    AstExpr *expr = parse_binary(p, 0);
    unnest(p);
    return expr;
}
