#include "tests/fuzz/outline.h"

#include "frontend/syntax/lexer.h"

#include <string.h>

static void pair_brackets(Outline *outline)
{
    LIST(uint32_t) open = {0};
    for (uint32_t i = 0; i < outline->token_count; i++) {
        const TokenKind kind = outline->tokens[i].kind;
        outline->closers[i] = i;
        if (kind == TOKEN_OPEN_PAREN || kind == TOKEN_OPEN_BRACE || kind == TOKEN_OPEN_BRACKET)
            LIST_PUSH(outline->arena, &open, i);
        if (open.count &&
            (kind == TOKEN_CLOSE_PAREN || kind == TOKEN_CLOSE_BRACE || kind == TOKEN_CLOSE_BRACKET))
            outline->closers[LIST_POP(&open)] = i;
    }
}

static bool ends_statement(const Outline *outline, uint32_t token)
{
    const TokenKind kind = outline->tokens[token].kind, next = outline->tokens[token + 1].kind;
    const bool goes_on = next == TOKEN_ELSE || next == TOKEN_AS ||
                         (next >= TOKEN_OPEN_PAREN && next != TOKEN_OPEN_BRACE && next != TOKEN_CLOSE_BRACE &&
                          next != TOKEN_AT && next != TOKEN_OPEN_PAREN);
    return kind == TOKEN_SEMICOLON || (kind == TOKEN_CLOSE_BRACE && !goes_on);
}

static void find_statements(Outline *outline, uint32_t first, uint32_t end)
{
    for (uint32_t at = first; at < end; at++) {
        at = outline->closers[at];
        if (ends_statement(outline, at)) {
            LIST_PUSH(outline->arena, &outline->statements, (Stretch){first, at});
            first = at + 1;
        }
    }
}

Outline outline_read(Arena *arena, const char *source)
{
    Lexer lexer = {.arena = arena,
                   .scratch = arena,
                   .names = &(Map){.arena = arena},
                   .diagnostics = &(Diagnostics){.arena = arena},
                   .source = source_create(arena, "", source, (uint32_t)strlen(source))};
    const TokenStream stream = lex_file(&lexer);
    Outline outline = {.arena = arena,
                       .source = source,
                       .tokens = stream.tokens.items,
                       .token_count = stream.tokens.count - 1,
                       .closers = ARENA_ARRAY(arena, uint32_t, stream.tokens.count)};
    pair_brackets(&outline);
    find_statements(&outline, 0, outline.token_count);
    for (uint32_t i = 0; i < outline.token_count; i++)
        if (outline.tokens[i].kind == TOKEN_OPEN_BRACE)
            find_statements(&outline, i + 1, outline.closers[i]);
    return outline;
}

const char *stretch_text(const Outline *outline, Stretch stretch)
{
    const uint32_t start = outline->tokens[stretch.first].start, end = outline->tokens[stretch.last].end;
    return arena_string(outline->arena, outline->source + start,
                        stretch.last < stretch.first ? 0 : end - start);
}

const char *outline_replace(const Outline *outline, Stretch stretch, const char *text)
{
    const char *source = outline->source;
    uint32_t start = outline->tokens[stretch.first].start;
    while (!*text && start && strchr(" \n", source[start - 1]))
        start--;
    return arena_printf(outline->arena, "%.*s%s%s", (int)start, source, text,
                        source + outline->tokens[stretch.last].end);
}
