/* Parses the expressions that operators apply to: literals, names, and the bracketed and keyword forms. */
#include "frontend/syntax/parser.h"

AstExpr *new_expression(Parser *p, AstExprKind kind, Span span)
{
    AstExpr *expr = ARENA_NEW(p->arena, AstExpr);
    expr->kind = kind;
    expr->span = span;
    return expr;
}

AstExpr *parse_parenthesised(Parser *p)
{
    expect(p, TOKEN_OPEN_PAREN);
    AstExpr *expr = parse_expression(p);
    expect(p, TOKEN_CLOSE_PAREN);
    return expr;
}

AstBranch parse_branch(Parser *p)
{
    if (peek(p) == TOKEN_OPEN_BRACE)
        return (AstBranch){.block = parse_block(p)};
    return (AstBranch){.value = parse_expression(p)};
}

static bool at_struct_literal(const Parser *p)
{
    uint32_t distance = peek_ahead(p, 1) == TOKEN_DOT && peek_ahead(p, 2) == TOKEN_NAME ? 3 : 1;
    if (opens_type_arguments(p, distance))
        distance = p->stream.tokens.items[p->at + distance].partner + 1 - p->at;
    return peek_ahead(p, distance) == TOKEN_OPEN_BRACE;
}

static void parse_struct_literal(Parser *p, AstExpr *expr)
{
    expr->kind = AST_EXPR_STRUCT;
    expr->structure.type = parse_named_type(p);
    if (!take(p, TOKEN_OPEN_BRACE))
        return;
    while (braced_list_continues(p, expr->structure.fields.count == 0)) {
        AstFieldValue field = {.name = expect_name(p, "the name of a field")};
        expect(p, TOKEN_COLON);
        field.value = parse_expression(p);
        LIST_PUSH(p->arena, &expr->structure.fields, field);
    }
}

static void parse_name(Parser *p, AstExpr *expr)
{
    expr->kind = AST_EXPR_NAME;
    expr->name.name = take_word(p);
    if (opens_type_arguments(p, 0))
        expr->name.type_arguments = parse_type_arguments(p);
}

static void parse_array(Parser *p, AstExpr *expr)
{
    advance(p);
    AstExpr *first = parse_expression(p);
    if (take(p, TOKEN_SEMICOLON)) {
        expr->kind = AST_EXPR_REPEAT;
        expr->repeat.value = first;
        nest(p);
        expr->repeat.length = parse_primary(p);
        unnest(p);
        expect(p, TOKEN_CLOSE_BRACKET);
        return;
    }
    expr->kind = AST_EXPR_ARRAY;
    LIST_PUSH(p->arena, &expr->elements, first);
    while (list_continues(p, TOKEN_CLOSE_BRACKET))
        LIST_PUSH(p->arena, &expr->elements, parse_expression(p));
}

static void parse_unsafe(Parser *p, AstExpr *expr)
{
    expr->kind = AST_EXPR_UNSAFE;
    advance(p);
    expect(p, TOKEN_OPEN_BRACE);
    if (p->broken)
        return;
    expr->operand = parse_expression(p);
    expect(p, TOKEN_CLOSE_BRACE);
    p->open_braces += p->broken;
}

static void parse_if(Parser *p, AstExpr *expr)
{
    expr->kind = AST_EXPR_IF;
    advance(p);
    expr->conditional.condition = parse_parenthesised(p);
    expr->conditional.then = parse_branch(p);
    expect(p, TOKEN_ELSE);
    expr->conditional.otherwise = parse_branch(p);
}

static void parse_closure(Parser *p, AstExpr *expr)
{
    expr->kind = AST_EXPR_CLOSURE;
    expr->closure.is_move = take(p, TOKEN_MOVE);
    expect(p, TOKEN_OPEN_PAREN);
    if (!take(p, TOKEN_CLOSE_PAREN))
        do {
            AstParameter parameter = {.name = expect_name(p, "the name of a parameter")};
            if (take(p, TOKEN_COLON))
                parameter.type = parse_type(p);
            LIST_PUSH(p->arena, &expr->closure.parameters, parameter);
        } while (list_continues(p, TOKEN_CLOSE_PAREN));
    expect(p, TOKEN_FAT_ARROW);
    expr->closure.body = parse_branch(p);
}

/* Reads an expression of one token, if the current token is one. */
static bool parse_literal(Parser *p, AstExpr *expr)
{
    switch (peek(p)) {
    case TOKEN_INTEGER: *expr = (AstExpr){AST_EXPR_INTEGER, .integer = advance(p)->integer}; return true;
    case TOKEN_FLOAT: *expr = (AstExpr){AST_EXPR_FLOAT, .floating = advance(p)->floating}; return true;
    case TOKEN_STRING: *expr = (AstExpr){AST_EXPR_STRING, .string = advance(p)->string}; return true;
    case TOKEN_CHARACTER:
        *expr = (AstExpr){AST_EXPR_CHARACTER, .character = advance(p)->character};
        return true;
    case TOKEN_TRUE:
    case TOKEN_FALSE:
        *expr = (AstExpr){AST_EXPR_BOOL, .boolean = advance(p)->kind == TOKEN_TRUE};
        return true;
    case TOKEN_NULL:
    case TOKEN_THIS: expr->kind = advance(p)->kind == TOKEN_NULL ? AST_EXPR_NULL : AST_EXPR_THIS; return true;
    default: return false;
    }
}

AstExpr *parse_primary(Parser *p)
{
    Span start = current_span(p);
    AstExpr *expr = new_expression(p, AST_EXPR_NULL, start);
    switch (peek(p)) {
    case TOKEN_NAME:
        if (at_struct_literal(p))
            parse_struct_literal(p, expr);
        else
            parse_name(p, expr);
        break;
    case TOKEN_OPEN_PAREN:
        if (opens_closure(p, 0)) {
            parse_closure(p, expr);
        } else {
            expr->kind = AST_EXPR_PAREN;
            expr->operand = parse_parenthesised(p);
        }
        break;
    case TOKEN_MOVE: parse_closure(p, expr); break;
    case TOKEN_OPEN_BRACKET: parse_array(p, expr); break;
    case TOKEN_UNSAFE: parse_unsafe(p, expr); break;
    case TOKEN_IF: parse_if(p, expr); break;
    case TOKEN_MATCH:
        expr->kind = AST_EXPR_MATCH;
        expr->match = parse_match(p, ARMS_ARE_BRANCHES);
        break;
    default:
        if (!parse_literal(p, expr))
            fail_expected(p, ERROR_EXPECTED_EXPRESSION, "an expression");
    }
    expr->span = span_from(p, start);
    return expr;
}
