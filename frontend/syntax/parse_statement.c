/* Parses blocks and statements, and recovers from an error in one. */
#include "frontend/syntax/parser.h"

static AstStmt *parse_statement(Parser *p);

static AstStmt *new_statement(Parser *p, AstStmtKind kind)
{
    AstStmt *stmt = ARENA_NEW(p->arena, AstStmt);
    stmt->kind = kind;
    stmt->span = current_span(p);
    return stmt;
}

static void parse_local(Parser *p, AstStmt *stmt, AstLocalKind kind)
{
    stmt->kind = AST_STMT_LOCAL;
    stmt->local.kind = kind;
    stmt->local.name = expect_name(p, "the name of a variable");
    if (take(p, TOKEN_COLON))
        stmt->local.type = parse_type(p);
    if (kind == AST_LOCAL_USING || peek(p) == TOKEN_ASSIGN) {
        expect(p, TOKEN_ASSIGN);
        stmt->local.value = parse_expression(p);
    }
    expect(p, TOKEN_SEMICOLON);
}

/* A loop reads the `else if` chain, so that a long one is not deep nesting. */
static AstStmt *parse_if(Parser *p)
{
    Chain chain = chain_begin(p);
    AstStmt *first = NULL;
    AstStmt **link = &first;
    bool has_else;
    do {
        AstStmt *stmt = *link = new_statement(p, AST_STMT_IF);
        advance(p);
        stmt->conditional.condition = parse_parenthesised(p);
        stmt->conditional.then = parse_block(p);
        link = &stmt->conditional.otherwise;
        chain_link(p);
        has_else = take(p, TOKEN_ELSE);
    } while (has_else && peek(p) == TOKEN_IF);
    if (has_else) {
        *link = new_statement(p, AST_STMT_BLOCK);
        (*link)->block = parse_block(p);
    }
    chain_end(p, chain);
    for (AstStmt *stmt = first; stmt; stmt = stmt->kind == AST_STMT_IF ? stmt->conditional.otherwise : NULL)
        stmt->span = span_from(p, stmt->span);
    return first;
}

static void parse_for(Parser *p, AstStmt *stmt)
{
    stmt->kind = AST_STMT_FOR;
    expect(p, TOKEN_OPEN_PAREN);
    stmt->for_loop.variable = expect_name(p, "the name of a variable");
    expect(p, TOKEN_IN);
    stmt->for_loop.source = parse_expression(p);
    if (take(p, TOKEN_DOT_DOT))
        stmt->for_loop.high = parse_expression(p);
    expect(p, TOKEN_CLOSE_PAREN);
    stmt->for_loop.body = parse_block(p);
}

static bool peek_compound_operator(const Parser *p, BinaryOperator *op)
{
    switch (peek(p)) {
    case TOKEN_PLUS_ASSIGN: *op = BINARY_ADD; return true;
    case TOKEN_MINUS_ASSIGN: *op = BINARY_SUBTRACT; return true;
    case TOKEN_STAR_ASSIGN: *op = BINARY_MULTIPLY; return true;
    case TOKEN_SLASH_ASSIGN: *op = BINARY_DIVIDE; return true;
    case TOKEN_PERCENT_ASSIGN: *op = BINARY_REMAINDER; return true;
    case TOKEN_AMPERSAND_ASSIGN: *op = BINARY_BIT_AND; return true;
    case TOKEN_BAR_ASSIGN: *op = BINARY_BIT_OR; return true;
    case TOKEN_CARET_ASSIGN: *op = BINARY_BIT_XOR; return true;
    case TOKEN_SHIFT_LEFT_ASSIGN: *op = BINARY_SHIFT_LEFT; return true;
    default: *op = BINARY_SHIFT_RIGHT; return at_shift_right(p, TOKEN_GREATER_EQUAL);
    }
}

static bool is_assignable(const AstExpr *expr)
{
    return expr->kind == AST_EXPR_NAME || expr->kind == AST_EXPR_THIS || expr->kind == AST_EXPR_MEMBER ||
           expr->kind == AST_EXPR_INDEX;
}

static void parse_expression_or_assignment(Parser *p, AstStmt *stmt)
{
    AstExpr *first = parse_expression(p);
    BinaryOperator op;
    bool is_compound = peek_compound_operator(p, &op);
    if (is_compound || peek(p) == TOKEN_ASSIGN) {
        if (!is_assignable(first))
            fail(p, ERROR_BAD_ASSIGNMENT_TARGET, first->span,
                 "only a name, a field or an element can be assigned to");
        take(p, TOKEN_GREATER); /* the first half of `>>=` */
        advance(p);
        stmt->kind = is_compound ? AST_STMT_COMPOUND : AST_STMT_ASSIGN;
        if (is_compound)
            stmt->assign.op = op;
        stmt->assign.target = first;
        stmt->assign.value = parse_expression(p);
    } else {
        stmt->kind = AST_STMT_EXPR;
        stmt->value = first;
    }
    expect(p, TOKEN_SEMICOLON);
}

static AstStmt *parse_statement(Parser *p)
{
    if (peek(p) == TOKEN_IF)
        return parse_if(p);
    AstStmt *stmt = new_statement(p, AST_STMT_BLOCK);
    if (peek(p) == TOKEN_OPEN_BRACE) {
        stmt->block = parse_block(p);
    } else if (peek(p) == TOKEN_MATCH) {
        stmt->kind = AST_STMT_MATCH;
        stmt->match = parse_match(p, ARMS_ARE_BLOCKS);
    } else if (peek(p) == TOKEN_UNSAFE || peek(p) == TOKEN_LOOP) {
        stmt->kind = advance(p)->kind == TOKEN_LOOP ? AST_STMT_LOOP : AST_STMT_UNSAFE;
        stmt->block = parse_block(p);
    } else if (take(p, TOKEN_DEFER)) {
        stmt->kind = AST_STMT_DEFER;
        nest(p);
        stmt->deferred = parse_statement(p);
        unnest(p);
    } else if (take(p, TOKEN_LET)) {
        parse_local(p, stmt, AST_LOCAL_LET);
    } else if (take(p, TOKEN_VAR)) {
        parse_local(p, stmt, AST_LOCAL_VAR);
    } else if (take(p, TOKEN_USING)) {
        parse_local(p, stmt, AST_LOCAL_USING);
    } else if (take(p, TOKEN_WHILE)) {
        stmt->kind = AST_STMT_WHILE;
        stmt->while_loop.condition = parse_parenthesised(p);
        stmt->while_loop.body = parse_block(p);
    } else if (take(p, TOKEN_FOR)) {
        parse_for(p, stmt);
    } else if (peek(p) == TOKEN_BREAK || peek(p) == TOKEN_CONTINUE) {
        stmt->kind = advance(p)->kind == TOKEN_BREAK ? AST_STMT_BREAK : AST_STMT_CONTINUE;
        expect(p, TOKEN_SEMICOLON);
    } else if (take(p, TOKEN_RETURN)) {
        stmt->kind = AST_STMT_RETURN;
        if (peek(p) != TOKEN_SEMICOLON && peek(p) != TOKEN_CLOSE_BRACE)
            stmt->value = parse_expression(p);
        expect(p, TOKEN_SEMICOLON);
    } else {
        parse_expression_or_assignment(p, stmt);
    }
    stmt->span = span_from(p, stmt->span);
    return stmt;
}

/* `if`, `match`, `unsafe` and `var` also stand inside a statement, and then mostly after an operator. */
static bool may_start_statement(const Parser *p)
{
    TokenKind previous = p->stream.tokens.items[p->at - 1].kind;
    return p->open_braces == 0 && previous != TOKEN_ASSIGN && previous != TOKEN_OPEN_PAREN &&
           previous != TOKEN_COMMA && previous != TOKEN_ELSE;
}

static Resume resume_in_block(const Parser *p)
{
    switch (peek(p)) {
    case TOKEN_SEMICOLON: return RESUME_AFTER;
    case TOKEN_IF:
    case TOKEN_MATCH:
    case TOKEN_UNSAFE:
    case TOKEN_VAR: return may_start_statement(p) ? RESUME_HERE : RESUME_NOT_HERE;
    case TOKEN_CLOSE_BRACE:
    case TOKEN_LET:
    case TOKEN_USING:
    case TOKEN_WHILE:
    case TOKEN_LOOP:
    case TOKEN_FOR:
    case TOKEN_BREAK:
    case TOKEN_CONTINUE:
    case TOKEN_RETURN:
    case TOKEN_DEFER: return RESUME_HERE;
    default: return at_function_or_visibility(p) ? RESUME_HERE : RESUME_NOT_HERE;
    }
}

AstBlock *parse_block(Parser *p)
{
    AstBlock *block = ARENA_NEW(p->arena, AstBlock);
    block->span = current_span(p);
    nest(p);
    expect(p, TOKEN_OPEN_BRACE);
    while (peek(p) != TOKEN_CLOSE_BRACE && peek(p) != TOKEN_END && !at_function_or_visibility(p)) {
        uint32_t start = p->at;
        LIST_PUSH(p->arena, &block->statements, parse_statement(p));
        recover(p, start, resume_in_block);
    }
    expect(p, TOKEN_CLOSE_BRACE);
    unnest(p);
    block->span = span_from(p, block->span);
    return block;
}
