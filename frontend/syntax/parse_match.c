/* Parses `match`, as a statement or an expression, and its patterns. */
#include "frontend/syntax/parser.h"

static AstPattern *new_pattern(Parser *p, AstPatternKind kind)
{
    AstPattern *pattern = ARENA_NEW(p->arena, AstPattern);
    pattern->kind = kind;
    pattern->span = current_span(p);
    return pattern;
}

static AstExpr *parse_negative_integer(Parser *p)
{
    AstExpr *negation = new_expression(p, AST_EXPR_UNARY, current_span(p));
    advance(p);
    if (peek(p) != TOKEN_INTEGER)
        fail_expected(p, ERROR_EXPECTED_PATTERN, "an integer");
    negation->unary.op = UNARY_NEGATE;
    negation->unary.operand = parse_primary(p);
    negation->span = span_from(p, negation->span);
    return negation;
}

static AstPattern *parse_pattern(Parser *p);

static AstPattern *parse_payload(Parser *p)
{
    bool is_lone_name =
        peek(p) == TOKEN_NAME && peek_ahead(p, 1) != TOKEN_DOT && peek_ahead(p, 1) != TOKEN_OPEN_PAREN;
    if (!is_lone_name && peek(p) != TOKEN_VAR)
        return parse_pattern(p);
    AstPattern *pattern = new_pattern(p, AST_PATTERN_BINDING);
    pattern->binding.is_mutable = take(p, TOKEN_VAR);
    pattern->binding.name = expect_name(p, "a name to bind");
    pattern->span = span_from(p, pattern->span);
    return pattern;
}

static void parse_variant_pattern(Parser *p, AstPattern *pattern)
{
    pattern->kind = AST_PATTERN_VARIANT;
    pattern->variant.path = parse_path(p, "the name of a variant");
    pattern->variant.has_payloads = take(p, TOKEN_OPEN_PAREN);
    if (pattern->variant.has_payloads && !take(p, TOKEN_CLOSE_PAREN))
        do
            LIST_PUSH(p->arena, &pattern->variant.payloads, parse_payload(p));
        while (list_continues(p, TOKEN_CLOSE_PAREN));
}

static AstPattern *parse_pattern(Parser *p)
{
    nest(p);
    AstPattern *pattern = new_pattern(p, AST_PATTERN_LITERAL);
    switch (peek(p)) {
    case TOKEN_UNDERSCORE:
    case TOKEN_NULL:
        pattern->kind = advance(p)->kind == TOKEN_NULL ? AST_PATTERN_NULL : AST_PATTERN_WILDCARD;
        break;
    case TOKEN_TRUE:
    case TOKEN_FALSE:
    case TOKEN_INTEGER:
    case TOKEN_CHARACTER: pattern->literal = parse_primary(p); break;
    case TOKEN_MINUS: pattern->literal = parse_negative_integer(p); break;
    case TOKEN_NAME: parse_variant_pattern(p, pattern); break;
    default: fail_expected(p, ERROR_EXPECTED_PATTERN, "a pattern");
    }
    pattern->span = span_from(p, pattern->span);
    unnest(p);
    return pattern;
}

AstMatch parse_match(Parser *p, ArmForm form)
{
    expect(p, TOKEN_MATCH);
    AstMatch match = {.scrutinee = parse_parenthesised(p)};
    expect(p, TOKEN_OPEN_BRACE);
    if (p->broken)
        return match;
    /* After a block the comma is optional. */
    for (bool needs_comma = false; braced_list_continues(p, !needs_comma);) {
        AstArm arm = {.pattern = parse_pattern(p)};
        expect(p, TOKEN_FAT_ARROW);
        arm.body = form == ARMS_ARE_BLOCKS ? (AstBranch){.block = parse_block(p)} : parse_branch(p);
        LIST_PUSH(p->arena, &match.arms, arm);
        needs_comma = p->broken || arm.body.value || peek(p) == TOKEN_COMMA;
    }
    return match;
}
