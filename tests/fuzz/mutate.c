/* An edit stays within one item, and knows no types. Most are aimed at a local that holds a loan, or at the
 * locals from which it took that loan. */
#include "tests/fuzz/mutate.h"

#include "tests/fuzz/outline.h"

#include <string.h>

enum { TRIES = 40 };

typedef struct {
    Outline outline;
    Random *random;
    Stretch item;
    Stretch chosen;    /* a statement within the item */
    const char *fresh; /* a name that the source lacks */
} Editor;

#define TEXT(e, ...) arena_printf((e)->outline.arena, __VA_ARGS__)
#define PICK(e, array) ((array)[random_below((e)->random, COUNT_OF(array))])

static const char *text_of(const Editor *e, Stretch stretch)
{
    return stretch_text(&e->outline, stretch);
}

static TokenKind kind_at(const Editor *e, uint32_t token)
{
    return e->outline.tokens[token].kind;
}

static bool is_local(const Editor *e, uint32_t token)
{
    const TokenKind next = kind_at(e, token + 1);
    const char *name = e->outline.source + e->outline.tokens[token].start;
    return kind_at(e, token) == TOKEN_THIS ||
           (kind_at(e, token) == TOKEN_NAME && *name >= 'a' && next != TOKEN_OPEN_PAREN &&
            next != TOKEN_LESS && kind_at(e, token - 1) != TOKEN_DOT &&
            !(strchr("iuf", *name) && strchr("s8136", name[1])));
}

/* Zero if there is none. */
static uint32_t any_local(Editor *e, Stretch within)
{
    uint32_t chosen = 0, count = 0;
    for (uint32_t i = within.first ? within.first : 1; i <= within.last; i++)
        if (is_local(e, i) && random_below(e->random, ++count) == 0)
            chosen = i;
    return chosen;
}

static const char *token_text_at(const Editor *e, uint32_t token)
{
    return text_of(e, (Stretch){token, token});
}

static bool mentions(const Editor *e, Stretch stretch, const char *name)
{
    for (uint32_t i = stretch.first; name && i <= stretch.last; i++)
        if (kind_at(e, i) == TOKEN_NAME && strcmp(e->outline.tokens[i].name, name) == 0)
            return true;
    return !name;
}

/* A statement between the two tokens that has the name, if there is one; else the chosen statement. */
static Stretch statement_between(Editor *e, uint32_t after, uint32_t before, const char *name)
{
    Stretch found = e->chosen;
    uint32_t count = 0;
    LIST_EACH (statement, &e->outline.statements)
        if (statement->first > after && statement->last < before && mentions(e, *statement, name) &&
            random_below(e->random, ++count) == 0)
            found = *statement;
    return found;
}

static Stretch later(Editor *e, const char *name)
{
    return statement_between(e, e->chosen.last, e->item.last, name);
}

static Stretch anywhere(Editor *e, const char *name)
{
    return statement_between(e, e->item.first, e->item.last, name);
}

static const char *put_after(const Editor *e, Stretch statement, const char *text)
{
    return outline_replace(&e->outline, statement, TEXT(e, "%s\n%s", text_of(e, statement), text));
}

/* `first` must end before `second` begins. */
static const char *replace_both(const Editor *e, Stretch first, const char *first_text, Stretch second,
                                const char *second_text)
{
    if (first.last >= second.first)
        return NULL;
    Outline rest = e->outline;
    rest.source = outline_replace(&e->outline, second, TEXT(e, "%s ", second_text));
    return outline_replace(&rest, first, first_text);
}

static const char *delete_statement(Editor *e)
{
    return outline_replace(&e->outline, e->chosen, "");
}

static const char *delay_statement(Editor *e)
{
    const Stretch target = later(e, NULL);
    return replace_both(e, e->chosen, "", target,
                        TEXT(e, "%s\n%s", text_of(e, target), text_of(e, e->chosen)));
}

/* Another use of one of its locals comes right after it. */
static const char *copy_a_use(Editor *e)
{
    const uint32_t local = any_local(e, e->chosen);
    return local
               ? put_after(e, e->chosen, TEXT(e, "{ %s }", text_of(e, anywhere(e, token_text_at(e, local)))))
               : NULL;
}

static const char *repeat_later(Editor *e)
{
    return put_after(e, later(e, NULL), TEXT(e, "{ %s }", text_of(e, e->chosen)));
}

static const char *wrap_statement(Editor *e)
{
    const char *openings[] = {"defer", TEXT(e, "for (%s in 0..2)", e->fresh),
                              "if (Process.argumentCount() > 1)", "if (Process.argumentCount() == 1)"};
    return outline_replace(&e->outline, e->chosen,
                           TEXT(e, "%s { %s }", PICK(e, openings), text_of(e, e->chosen)));
}

/* The statement becomes a closure, which is called later. */
static const char *postpone_in_closure(Editor *e)
{
    const Stretch target = later(e, NULL);
    return replace_both(e, e->chosen, TEXT(e, "let %s = () => { %s };", e->fresh, text_of(e, e->chosen)),
                        target, TEXT(e, "%s\n%s();", text_of(e, target), e->fresh));
}

/* The local with the fields and indices that follow it, or some of them. */
static const char *any_path(Editor *e, uint32_t local)
{
    uint32_t last = local;
    while (random_below(e->random, 4)) {
        if (kind_at(e, last + 1) == TOKEN_OPEN_BRACKET)
            last = e->outline.closers[last + 1];
        else if (kind_at(e, last + 1) == TOKEN_DOT && kind_at(e, last + 3) != TOKEN_OPEN_PAREN)
            last += 2;
    }
    return text_of(e, (Stretch){local, last});
}

/* Something that the statement mentions is destroyed or moved, soon after it. */
static const char *disturb(Editor *e)
{
    static const char *const endings[] = {".clear();", ".reserve(999)!;", ".reset();", ".pop();", " = null;"};
    const uint32_t local = any_local(e, e->chosen);
    if (!local)
        return NULL;
    const char *path = any_path(e, local);
    const char *text = random_below(e->random, 3) ? TEXT(e, "{ let %s = move %s; }", e->fresh, path)
                                                  : TEXT(e, "%s%s", path, PICK(e, endings));
    return put_after(e, random_below(e->random, 2) ? e->chosen : later(e, NULL), text);
}

/* `let x: T = ...` is kept in an outer optional, and a use of `x` is repeated from that, further on. */
static const char *outlive(Editor *e)
{
    const uint32_t first = e->chosen.first;
    if (kind_at(e, first) != TOKEN_LET || kind_at(e, first + 2) != TOKEN_COLON)
        return NULL;
    uint32_t equals = first;
    while (equals < e->chosen.last && kind_at(e, equals) != TOKEN_ASSIGN)
        equals++;
    const char *name = token_text_at(e, first + 1), *use = text_of(e, later(e, name));
    const Stretch outer = statement_between(e, e->item.first, first, NULL), end = later(e, NULL);
    const char *renamed = TEXT(e, "%s_", e->fresh);
    Outline inner = outline_read(e->outline.arena, use);
    for (uint32_t i = inner.token_count; i--;)
        if (strcmp(stretch_text(&inner, (Stretch){i, i}), name) == 0)
            inner.source = outline_replace(&inner, (Stretch){i, i}, renamed);
    e->outline.source = put_after(
        e, end, TEXT(e, "match (%s) { Some(%s) => { %s } null => {} }", e->fresh, renamed, inner.source));
    const char *type = text_of(e, (Stretch){first + 3, equals - 1});
    return replace_both(e, outer, TEXT(e, "var %s: (%s)? = null;\n%s", e->fresh, type, text_of(e, outer)),
                        e->chosen, TEXT(e, "%s\n%s = Some(%s);", text_of(e, e->chosen), e->fresh, name));
}

/* This also changes regions and sources, where it falls in a signature. */
static const char *swap_name(Editor *e)
{
    const uint32_t old = any_local(e, random_below(e->random, 4) ? e->chosen : e->item),
                   new = any_local(e, e->item);
    return old && new ? outline_replace(&e->outline, (Stretch){old, old}, token_text_at(e, new)) : NULL;
}

static const char *mark_name(Editor *e)
{
    static const char *const marks[] = {"move", "move", "borrow", "borrow mut", "mut"};
    const uint32_t local = any_local(e, e->chosen);
    return local ? outline_replace(&e->outline, (Stretch){local, local},
                                   TEXT(e, "%s %s", PICK(e, marks), token_text_at(e, local)))
                 : NULL;
}

static const char *swap_word(Editor *e)
{
    static const char *const swaps[][2] = {
        {"let", "var"},         {"var", "using"},      {"using", "var"},      {"borrow", "borrow mut"},
        {"borrow", "move"},     {"mut", " "},          {"move", " "},         {"move", "borrow"},
        {"Slice", "SliceMut"},  {"SliceMut", "Slice"}, {"break", "continue"}, {"continue", "break"},
        {"return", "let _z ="}, {"defer", " "},        {"if", "while"},       {"borrow", "borrow(static)"},
    };
    const char *result = NULL;
    uint32_t count = 0;
    for (uint32_t i = e->item.first; i <= e->item.last; i++) {
        const char *const *swap = PICK(e, swaps);
        if (strcmp(token_text_at(e, i), swap[0]) == 0 && random_below(e->random, ++count) == 0)
            result = outline_replace(&e->outline, (Stretch){i, i}, swap[1]);
    }
    return result;
}

static const char *leave_early(Editor *e)
{
    const uint32_t local = any_local(e, e->chosen);
    const char *path = local ? any_path(e, local) : "";
    const char *exits[] = {"break",
                           "continue",
                           "return",
                           TEXT(e, "return %s", path),
                           TEXT(e, "return borrow %s", path),
                           TEXT(e, "return %s[..]", path)};
    return put_after(e, e->chosen, TEXT(e, "if (Process.argumentCount() == 1) { %s; }", PICK(e, exits)));
}

static bool takes_a_loan(const Editor *e, Stretch statement)
{
    const char *text = text_of(e, statement);
    return kind_at(e, statement.last) == TOKEN_SEMICOLON &&
           (strstr(text, "borrow") || strstr(text, "..") || strstr(text, "alloc") || strstr(text, "view") ||
            strstr(text, "=>") || strstr(text, "move") || strstr(text, "get"));
}

static bool choose_statement(Editor *e)
{
    const uint32_t count = e->outline.statements.count;
    uint32_t tries = random_below(e->random, 3) ? 20 : 1;
    do
        e->chosen = e->outline.statements.items[random_below(e->random, count)];
    while (--tries && !takes_a_loan(e, e->chosen));
    LIST_EACH (item, &e->outline.statements)
        if (item->first < e->chosen.first && e->chosen.last < item->last) {
            e->item = *item;
            return true;
        }
    return false;
}

const char *mutate(Arena *arena, Random *random, const char *source)
{
    static const char *(*const edits[])(Editor *) = {
        delete_statement,    delay_statement, copy_a_use, copy_a_use, repeat_later, wrap_statement,
        postpone_in_closure, disturb,         disturb,    disturb,    outlive,      outlive,
        swap_name,           swap_name,       mark_name,  swap_word,  leave_early,
    };
    uint32_t edits_left = random_below(random, 4) ? 1 : 2;
    for (uint32_t tries = 0; edits_left && tries < TRIES; tries++) {
        Editor e = {.outline = outline_read(arena, source), .random = random};
        e.fresh = arena_printf(arena, "extra%u", edits_left);
        const char *edited = e.outline.statements.count && choose_statement(&e) ? PICK(&e, edits)(&e) : NULL;
        if (edited && strcmp(edited, source) != 0) {
            source = edited;
            edits_left--;
        }
    }
    return source;
}
