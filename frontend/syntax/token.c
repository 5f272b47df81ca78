/* The spelling of tokens, and the pairing of brackets. */
#include "frontend/syntax/token.h"

typedef LIST(Token *) OpenTokens;

const char *token_text(TokenKind kind)
{
#define X(name, text) [TOKEN_##name] = (text),
    static const char *const texts[] = {KEYWORDS(X) SYMBOLS(X)};
#undef X
    return texts[kind];
}

static void pair_parentheses(Arena *scratch, TokenStream *stream)
{
    OpenTokens open = {0};
    LIST_EACH (token, &stream->tokens) {
        if (token->kind == TOKEN_OPEN_PAREN)
            LIST_PUSH(scratch, &open, token);
        else if (token->kind == TOKEN_CLOSE_PAREN && open.count)
            LIST_POP(&open)->partner = (uint32_t)(token - stream->tokens.items);
    }
}

/* Brackets aside, whether the token can stand among type arguments in an expression. */
static bool fits_type_arguments(TokenKind kind, TokenKind previous)
{
    switch (kind) {
    case TOKEN_NAME:
    case TOKEN_INTEGER:
    case TOKEN_DOT:
    case TOKEN_COMMA:
    case TOKEN_SEMICOLON:
    case TOKEN_STAR:
    case TOKEN_QUESTION:
    case TOKEN_BORROW:
    case TOKEN_MUT:
    case TOKEN_STATIC:
    case TOKEN_AT:
    case TOKEN_EXTERN:
    case TOKEN_FN:
    case TOKEN_ARROW: return true;
    case TOKEN_STRING: return previous == TOKEN_EXTERN;
    default: return false;
    }
}

static bool closes(TokenKind close, TokenKind open)
{
    return (open == TOKEN_LESS && close == TOKEN_GREATER) ||
           (open == TOKEN_OPEN_BRACKET && close == TOKEN_CLOSE_BRACKET) ||
           (open == TOKEN_OPEN_PAREN && close == TOKEN_CLOSE_PAREN);
}

/* A token that cannot be part of type arguments disqualifies every `<` that is still open. */
static void pair_angles(Arena *scratch, TokenStream *stream)
{
    OpenTokens open = {0};
    TokenKind previous = TOKEN_END;
    LIST_EACH (token, &stream->tokens) {
        TokenKind kind = token->kind;
        bool in_function_type = open.count && LIST_LAST(&open)->kind == TOKEN_OPEN_PAREN;
        if (kind == TOKEN_LESS || kind == TOKEN_OPEN_BRACKET ||
            (kind == TOKEN_OPEN_PAREN && (previous == TOKEN_FN || in_function_type))) {
            LIST_PUSH(scratch, &open, token);
        } else if (open.count && closes(kind, LIST_LAST(&open)->kind)) {
            Token *opener = LIST_POP(&open);
            opener->partner = (uint32_t)(token - stream->tokens.items);
        } else if (!fits_type_arguments(kind, previous)) {
            open.count = 0;
        }
        previous = kind;
    }
}

void tokens_pair(Arena *scratch, TokenStream *stream)
{
    pair_parentheses(scratch, stream);
    pair_angles(scratch, stream);
}
