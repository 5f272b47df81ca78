/* Splits a file into tokens: white space, comments, words and symbols. Literals are in literal.c. */
#include "frontend/syntax/lexer.h"

#include <ctype.h>
#include <string.h>
#include <unistr.h>

enum { USUAL_TOKEN_BYTES = 3 };

typedef struct {
    const char *text;
    TokenKind kind;
} Spelling;

#define X(name, text) {text, TOKEN_##name},
static const Spelling keywords[] = {{"_", TOKEN_UNDERSCORE}, KEYWORDS(X)};
static const Spelling symbols[] = {SYMBOLS(X)};
#undef X

static const char *const reserved_words[] = {"async", "await", "class", "macro", "own",
                                             "Self",  "type",  "where", "yield"};

bool span_spells(Span span, const char *text)
{
    const char *bytes = span.file->text + span.start;
    size_t size = span.end - span.start;
    return (size == 0 || bytes[0] == text[0]) && strncmp(bytes, text, size) == 0 && text[size] == '\0';
}

Span lex_word(Lexer *lexer)
{
    uint32_t start = lexer->at;
    while (isalnum((unsigned char)*lexer_rest(lexer)) || *lexer_rest(lexer) == '_')
        lexer->at++;
    return lexer_span(lexer, start);
}

uint32_t lex_scalar(Lexer *lexer)
{
    ucs4_t scalar = 0;
    lexer->at +=
        (uint32_t)u8_mbtouc(&scalar, (const uint8_t *)lexer_rest(lexer), lexer->source->size - lexer->at);
    return scalar;
}

static bool check_encoding(Lexer *lexer)
{
    const SourceFile *source = lexer->source;
    const uint8_t *bytes = (const uint8_t *)source->text;
    /* Without a byte order mark, UTF-16 gives itself away by the zero half of its first character. */
    if (source->size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || memcmp(bytes, "\xFE\xFF", 2) == 0 ||
                              (bytes[0] == 0) != (bytes[1] == 0))) {
        diagnose(lexer->diagnostics, ERROR_STRAY_CHARACTER, (Span){source, 0, 0},
                 "this file looks like UTF-16; save it as UTF-8");
        return false;
    }
    const uint8_t *bad = u8_check(bytes, source->size);
    if (bad) {
        uint32_t at = (uint32_t)(bad - bytes);
        diagnose(lexer->diagnostics, ERROR_STRAY_CHARACTER, (Span){source, at, at + 1},
                 "byte 0x%02X is not valid UTF-8 here; save the file as UTF-8", *bad);
    }
    return !bad;
}

static void lex_line_comment(Lexer *lexer, TokenStream *stream)
{
    const char *text = lexer_rest(lexer);
    while (!lexer_at_line_end(lexer))
        lexer->at++;
    if (text[2] != '/' || text[3] == '/')
        return;
    text += 3 + strspn(text + 3, " ");
    DocLine line = {stream->tokens.count,
                    arena_string(lexer->arena, text, (size_t)(lexer_rest(lexer) - text))};
    LIST_PUSH(lexer->scratch, &stream->doc_lines, line);
}

/* Stops at a block comment that never closes. */
static void skip_blanks(Lexer *lexer, TokenStream *stream)
{
    for (;;) {
        lexer->at += (uint32_t)strspn(lexer_rest(lexer), " \t\f\r\n");
        const char *rest = lexer_rest(lexer);
        if (rest[0] != '/' || (rest[1] != '/' && rest[1] != '*'))
            return;
        if (rest[1] == '/') {
            lex_line_comment(lexer, stream);
            continue;
        }
        const char *close = memmem(rest + 2, lexer->source->size - lexer->at - 2, "*/", 2);
        if (!close)
            return;
        lexer->at += (uint32_t)(close + 2 - rest);
    }
}

static TokenKind word_kind(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (word[0] == keywords[i].text[0] && strcmp(word, keywords[i].text) == 0)
            return keywords[i].kind;
    for (size_t i = 0; i < COUNT_OF(reserved_words); i++)
        if (word[0] == reserved_words[i][0] && strcmp(word, reserved_words[i]) == 0)
            return TOKEN_RESERVED;
    return TOKEN_NAME;
}

/* Reads the longest symbol that fits, if any does. */
static bool lex_symbol(Lexer *lexer, Token *token)
{
    const char *rest = lexer_rest(lexer);
    size_t longest = 0;
    for (size_t i = 0; i < COUNT_OF(symbols); i++) {
        if (symbols[i].text[0] != rest[0])
            continue;
        size_t size = strlen(symbols[i].text);
        if (size > longest && strncmp(rest, symbols[i].text, size) == 0) {
            longest = size;
            token->kind = symbols[i].kind;
        }
    }
    lexer->at += (uint32_t)longest;
    return longest > 0;
}

static void lex_stray(Lexer *lexer)
{
    uint32_t start = lexer->at;
    uint32_t scalar = lex_scalar(lexer);
    if (isascii((int)scalar) && isgraph((int)scalar)) {
        diagnose(lexer->diagnostics, ERROR_STRAY_CHARACTER, lexer_span(lexer, start), "stray character '%c'",
                 (char)scalar);
        return;
    }
    /* A word in another script is one mistake. */
    while (!isascii((int)scalar) && !isascii(*lexer_rest(lexer)))
        lexer->at++;
    diagnose(lexer->diagnostics, ERROR_STRAY_CHARACTER, lexer_span(lexer, start),
             "stray character U+%04X; it may stand only in a comment, a string or a character literal",
             scalar);
}

static Token lex_token(Lexer *lexer)
{
    const char *rest = lexer_rest(lexer);
    Token token = {.kind = TOKEN_INVALID, .start = lexer->at};
    if (isdigit((unsigned char)rest[0])) {
        lex_number(lexer, &token);
    } else if (isalpha((unsigned char)rest[0]) || rest[0] == '_') {
        token.name = map_intern(lexer->names, rest, lex_word(lexer).end - token.start);
        token.kind = word_kind(token.name);
    } else if (rest[0] == '"') {
        lex_string(lexer, &token);
    } else if (rest[0] == '\'') {
        lex_character(lexer, &token);
    } else if (rest[0] == '/' && rest[1] == '*') {
        lexer->at = lexer->source->size;
        diagnose(lexer->diagnostics, ERROR_UNCLOSED_COMMENT, lexer_span(lexer, token.start),
                 "this comment has no closing '*/'");
    } else if (!lex_symbol(lexer, &token)) {
        lex_stray(lexer);
    }
    token.end = lexer->at;
    return token;
}

TokenStream lex_file(Lexer *lexer)
{
    TokenStream stream = {0};
    uint32_t size = lexer->source->size;
    stream.tokens.items =
        list_reserve(lexer->scratch, NULL, &stream.tokens.capacity, size / USUAL_TOKEN_BYTES, sizeof(Token));
    lexer->at = check_encoding(lexer) ? lexer->source->start : size;
    for (skip_blanks(lexer, &stream); lexer->at < size; skip_blanks(lexer, &stream))
        LIST_PUSH(lexer->scratch, &stream.tokens, lex_token(lexer));
    LIST_PUSH(lexer->scratch, &stream.tokens, (Token){.kind = TOKEN_END, .start = size, .end = size});
    tokens_pair(lexer->scratch, &stream);
    return stream;
}
