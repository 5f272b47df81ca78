/* Each edit makes the text shorter, and none minds types: the compiler rejects most of them at once. */
#include "tests/fuzz/shrink.h"

#include "tests/fuzz/outline.h"

#include <string.h>

enum { MAX_BUILDS = 150, MAX_RUNS = 3000 };

typedef struct {
    const Method *method;
    const Trial *fault;
    Outline outline;
    uint32_t runs_left;
} Shrinker;

static bool try_edit(Shrinker *s, Stretch stretch, const char *text)
{
    if (!s->runs_left || strlen(text) >= strlen(stretch_text(&s->outline, stretch)))
        return false;
    const char *source = outline_replace(&s->outline, stretch, text);
    const Trial trial = trial_run(s->method, source);
    s->runs_left -= trial.verdict != VERDICT_REJECTED;
    if (!trials_are_alike(&trial, s->fault))
        return false;
    s->outline = outline_read(s->outline.arena, source);
    return true;
}

/* Puts what one of its brackets holds in the stretch's place. */
static bool try_parts(Shrinker *s, Stretch stretch, TokenKind bracket)
{
    for (uint32_t i = stretch.first; i < stretch.last; i++) {
        if (s->outline.tokens[i].kind != bracket)
            continue;
        const uint32_t closer = s->outline.closers[i], inset = bracket == TOKEN_OPEN_BRACE;
        if (try_edit(s, stretch, stretch_text(&s->outline, (Stretch){i + inset, closer - inset})))
            return true;
        if (i > stretch.first || inset)
            i = closer;
    }
    return false;
}

static void shrink_statements(Shrinker *s)
{
    for (uint32_t i = 0; i < s->outline.statements.count;) {
        const Stretch statement = s->outline.statements.items[i];
        if (!try_edit(s, statement, "") && !try_parts(s, statement, TOKEN_OPEN_BRACE))
            i++;
    }
}

/* The expression that starts at the token, up to a comma, a semicolon or a closing bracket. */
static Stretch expression_from(const Outline *outline, uint32_t first)
{
    uint32_t end = first;
    for (; end < outline->token_count; end = outline->closers[end] + 1) {
        const TokenKind kind = outline->tokens[end].kind;
        if (kind == TOKEN_COMMA || kind == TOKEN_SEMICOLON || kind == TOKEN_CLOSE_PAREN ||
            kind == TOKEN_CLOSE_BRACKET || kind == TOKEN_CLOSE_BRACE)
            break;
    }
    return (Stretch){first, end - 1};
}

static void shrink_expressions(Shrinker *s)
{
    static const char *const stand_ins[] = {"", "1", "true", "false", "null"};
    for (uint32_t i = 1; i < s->outline.token_count; i++) {
        const TokenKind before = s->outline.tokens[i - 1].kind;
        if (before != TOKEN_OPEN_PAREN && before != TOKEN_OPEN_BRACKET && before != TOKEN_COMMA &&
            before != TOKEN_COLON && before != TOKEN_RETURN && before != TOKEN_ASSIGN &&
            before != TOKEN_PLUS_ASSIGN)
            continue;
        const Stretch expression = expression_from(&s->outline, i);
        bool is_edited = try_parts(s, expression, TOKEN_OPEN_PAREN);
        i -= is_edited;
        for (size_t k = 0; k < COUNT_OF(stand_ins) && !is_edited; k++)
            is_edited = try_edit(s, expression, stand_ins[k]);
    }
}

const char *shrink(Arena *arena, const Method *method, const char *source, const Trial *fault)
{
    Method cheapest = *method;
    if (fault->verdict < VERDICT_UNBUILT)
        cheapest.build = NULL;
    Shrinker s = {&cheapest, fault, outline_read(arena, source), cheapest.build ? MAX_BUILDS : MAX_RUNS};
    for (const char *before = NULL; before != s.outline.source;) {
        before = s.outline.source;
        shrink_statements(&s);
        if (before == s.outline.source)
            shrink_expressions(&s);
    }
    return s.outline.source;
}
