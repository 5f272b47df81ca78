/* The parser's cursor: looking, reading, errors, recovery and limits. */
#include "frontend/syntax/parser.h"

#include "frontend/syntax/parse.h"

#include <string.h>

/* A function's body and the outermost expression of a statement are not levels to whoever counts them. */
enum { UNCOUNTED_LEVELS = 2 };

static const Token *token_ahead(const Parser *p, uint32_t distance)
{
    uint32_t last = p->stream.tokens.count - 1;
    return &p->stream.tokens.items[p->broken || distance > last - p->at ? last : p->at + distance];
}

TokenKind peek_ahead(const Parser *p, uint32_t distance)
{
    return token_ahead(p, distance)->kind;
}

TokenKind peek(const Parser *p)
{
    return peek_ahead(p, 0);
}

Span current_span(const Parser *p)
{
    const Token *token = token_ahead(p, 0);
    return (Span){p->source, token->start, token->end};
}

Span span_from(const Parser *p, Span first)
{
    return (Span){p->source, first.start, p->previous_end};
}

bool at_word(const Parser *p, const char *word)
{
    return peek(p) == TOKEN_NAME && strcmp(token_ahead(p, 0)->name, word) == 0;
}

bool at_shift_right(const Parser *p, TokenKind second)
{
    return peek(p) == TOKEN_GREATER && peek_ahead(p, 1) == second &&
           token_ahead(p, 0)->end == token_ahead(p, 1)->start;
}

bool at_function_or_visibility(const Parser *p)
{
    switch (peek(p)) {
    case TOKEN_FN: return peek_ahead(p, 1) == TOKEN_NAME;
    case TOKEN_UNSAFE: return peek_ahead(p, 1) == TOKEN_FN;
    case TOKEN_PUBLIC:
    case TOKEN_INTERNAL:
    case TOKEN_PRIVATE: return true;
    default: return false;
    }
}

/* What follows the partner of an `open` token so far ahead. TOKEN_END if there is no such pair. */
static TokenKind peek_past_pair(const Parser *p, uint32_t distance, TokenKind open)
{
    const Token *token = token_ahead(p, distance);
    return token->kind == open && token->partner ? p->stream.tokens.items[token->partner + 1].kind
                                                 : TOKEN_END;
}

bool opens_closure(const Parser *p, uint32_t distance)
{
    return peek_past_pair(p, distance, TOKEN_OPEN_PAREN) == TOKEN_FAT_ARROW;
}

bool opens_type_arguments(const Parser *p, uint32_t distance)
{
    switch (peek_past_pair(p, distance, TOKEN_LESS)) {
    case TOKEN_OPEN_PAREN:
    case TOKEN_DOT:
    case TOKEN_OPEN_BRACE:
    case TOKEN_CLOSE_PAREN:
    case TOKEN_COMMA:
    case TOKEN_SEMICOLON:
    case TOKEN_CLOSE_BRACKET: return true;
    default: return false;
    }
}

const Token *advance(Parser *p)
{
    const Token *token = token_ahead(p, 0);
    if (token->kind != TOKEN_END) {
        p->at++;
        p->previous_end = token->end;
    }
    return token;
}

bool take(Parser *p, TokenKind kind)
{
    if (peek(p) != kind)
        return false;
    advance(p);
    return true;
}

void fail(Parser *p, DiagnosticCode code, Span span, const char *message)
{
    if (p->broken)
        return;
    /* An unclosed string or comment has swallowed whatever is missing now. */
    bool lexer_reported =
        peek(p) == TOKEN_INVALID ||
        (peek(p) == TOKEN_END && p->at > 0 && p->stream.tokens.items[p->at - 1].kind == TOKEN_INVALID);
    if (!lexer_reported && span.start >= p->quiet_until)
        diagnose(p->diagnostics, code, span, "%s", message);
    p->quiet_until = span.start + 1;
    p->broken = true;
}

static const char *expected_message(const Parser *p, const char *what)
{
    if (peek(p) == TOKEN_END)
        return arena_printf(p->arena, "expected %s, found the end of the file", what);
    if (peek(p) == TOKEN_STRING || peek(p) == TOKEN_CHARACTER)
        return arena_printf(p->arena, "expected %s, found a literal", what);
    return arena_printf(p->arena, "expected %s, found %s'%s'", what,
                        peek(p) == TOKEN_RESERVED ? "the reserved word " : "",
                        span_excerpt(p->arena, current_span(p)));
}

void fail_expected(Parser *p, DiagnosticCode code, const char *what)
{
    if (!p->broken)
        fail(p, code, current_span(p), expected_message(p, what));
}

void expect(Parser *p, TokenKind kind)
{
    if (take(p, kind) || p->broken)
        return;
    Span place =
        kind == TOKEN_SEMICOLON ? (Span){p->source, p->previous_end, p->previous_end} : current_span(p);
    fail(p, ERROR_EXPECTED_TOKEN, place,
         expected_message(p, arena_printf(p->arena, "'%s'", token_text(kind))));
}

AstName take_word(Parser *p)
{
    Span span = current_span(p);
    return (AstName){advance(p)->name, span};
}

AstName expect_name(Parser *p, const char *what)
{
    if (peek(p) == TOKEN_NAME)
        return take_word(p);
    Span span = current_span(p);
    /* In `let loop = 1;` the keyword was meant as a name, so recovery must not take it for a statement. */
    bool meant_as_name =
        peek(p) >= TOKEN_AS && peek(p) <= TOKEN_WHILE &&
        span_position(span).line == span_position((Span){p->source, p->previous_end, p->previous_end}).line;
    fail_expected(p, ERROR_EXPECTED_TOKEN, what);
    if (meant_as_name)
        p->at++;
    return (AstName){"", span};
}

bool list_continues(Parser *p, TokenKind close)
{
    if (take(p, TOKEN_COMMA))
        return !take(p, close);
    if (!take(p, close) && !p->broken)
        fail_expected(p, ERROR_EXPECTED_TOKEN, arena_printf(p->arena, "',' or '%s'", token_text(close)));
    return false;
}

bool braced_list_continues(Parser *p, bool first)
{
    if (first ? take(p, TOKEN_CLOSE_BRACE) : !list_continues(p, TOKEN_CLOSE_BRACE)) {
        p->open_braces += p->broken;
        return false;
    }
    return true;
}

static void skip_token_or_group(Parser *p)
{
    uint32_t depth = 0;
    do {
        TokenKind kind = advance(p)->kind;
        if (kind == TOKEN_OPEN_BRACE)
            depth++;
        else if (kind == TOKEN_CLOSE_BRACE && depth > 0)
            depth--;
    } while (depth > 0 && peek(p) != TOKEN_END);
}

/* The `;` of `[T; 4]` ends nothing. */
static bool at_array_length(const Parser *p)
{
    return peek(p) == TOKEN_SEMICOLON && peek_ahead(p, 2) == TOKEN_CLOSE_BRACKET;
}

void recover(Parser *p, uint32_t start, ResumeRule *rule)
{
    if (!p->broken || p->abandoned)
        return;
    p->broken = false;
    for (; peek(p) != TOKEN_END; skip_token_or_group(p)) {
        if (peek(p) == TOKEN_CLOSE_BRACE && p->open_braces > 0) {
            p->open_braces--;
            continue;
        }
        Resume resume = at_array_length(p) ? RESUME_NOT_HERE : rule(p);
        if (resume == RESUME_AFTER)
            advance(p);
        if (resume != RESUME_NOT_HERE && p->at > start)
            break;
    }
    p->open_braces = 0;
}

static void abandon(Parser *p, const char *format, int limit) __attribute__((format(printf, 2, 0)));

static void abandon(Parser *p, const char *format, int limit)
{
    if (p->broken)
        return;
    diagnose(p->diagnostics, ERROR_NESTED_TOO_DEEPLY, current_span(p), format, limit);
    p->broken = p->abandoned = true;
}

void nest(Parser *p)
{
    if (++p->nesting > SYNTAX_MAX_NESTING + UNCOUNTED_LEVELS)
        abandon(p, "this is nested more than %d levels deep", SYNTAX_MAX_NESTING);
}

void unnest(Parser *p)
{
    p->nesting--;
}

Chain chain_begin(Parser *p)
{
    Chain chain = {p->height};
    p->height = 0;
    return chain;
}

void chain_link(Parser *p)
{
    if (++p->height > SYNTAX_MAX_HEIGHT)
        abandon(p, "this chain has more than %d links; split it", SYNTAX_MAX_HEIGHT);
}

void chain_end(Parser *p, Chain chain)
{
    if (chain.outer_height > p->height)
        p->height = chain.outer_height;
}
