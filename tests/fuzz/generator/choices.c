/* Random choices, names and lines of output. */
#include "tests/fuzz/generator/generator.h"

#include <string.h>

enum { MAX_EXPRESSION_DEPTH = 3, TRIES = 4 };

uint32_t below(Generator *g, uint32_t limit)
{
    return random_below(&g->random, limit);
}

bool chance(Generator *g, uint32_t percent)
{
    return below(g, 100) < percent;
}

bool has(const Generator *g, Feature feature)
{
    return g->features >> feature & 1;
}

uint32_t slip(Generator *g)
{
    return chance(g, g->slip_percent);
}

const char *one_between(Generator *g, const char *words, char separator)
{
    uint32_t count = 1;
    for (const char *at = words; *at; at++)
        count += *at == separator;
    for (uint32_t skipped = below(g, count); skipped; skipped--)
        words = strchr(words, separator) + 1;
    return arena_string(g->arena, words, (size_t)(strchrnul(words, separator) - words));
}

const char *one_of(Generator *g, const char *words)
{
    return one_between(g, words, ' ');
}

/* The powers of two are passed over, so that `i` makes no name of a type. */
const char *fresh_name(Generator *g, const char *stem)
{
    g->name_count += g->name_count >= 8 && __builtin_popcount(g->name_count) == 1;
    return TEXT(g, "%s%u", stem, g->name_count++);
}

const char *joined(Generator *g, Exprs exprs)
{
    Text text = {.arena = g->arena};
    LIST_EACH (expr, &exprs)
        text_printf(&text, "%s%s", text.size ? ", " : "", expr->text);
    return text_string(&text);
}

void line(Generator *g, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_printf(g->context.out, "%s\n", arena_vprintf(g->arena, format, arguments));
    va_end(arguments);
}

size_t draw_row(Generator *g, const void *rows, size_t count, size_t row_size)
{
    size_t chosen = 0;
    uint32_t total = 0;
    for (size_t i = 0; i < count; i++) {
        const Odds *odds = (const Odds *)((const char *)rows + i * row_size);
        if (has(g, odds->feature) && below(g, total += odds->weight) < odds->weight)
            chosen = i;
    }
    return chosen;
}

Expr try_forms(Generator *g, const ExprForm *forms, size_t count, const Type *type)
{
    const uint32_t depth = g->context.expression_depth;
    if (depth >= MAX_EXPRESSION_DEPTH || chance(g, g->fuel > 0 ? 25 + 25 * depth : 80 + 20 * depth))
        return NO_EXPR;
    Expr expr = NO_EXPR;
    g->fuel--;
    g->context.expression_depth++;
    for (uint32_t i = 0; i < TRIES && !expr.text; i++)
        expr = forms[draw_row(g, forms, count, sizeof *forms)].make(g, type);
    g->context.expression_depth--;
    return expr;
}
