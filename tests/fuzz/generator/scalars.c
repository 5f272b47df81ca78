/* Conditions, and floating-point expressions. The bits of a float are never read, as a NaN's may vary. */
#include "tests/fuzz/generator/generator.h"

#include <string.h>

static Expr compared(Generator *g, const Type *truth, Expr a, const char *symbols, Expr b)
{
    return a.text && b.text ? EXPR(g, truth, "(%s %s %s)", a.text, one_of(g, symbols), b.text) : NO_EXPR;
}

static Expr integer_comparison(Generator *g, const Type *truth)
{
    Expr a = chance(g, 60) ? read_place(g, FIND_PLACE(g, .kinds = KIND(INTEGER))) : NO_EXPR;
    if (!a.text)
        a = integer(g, any_integer(g));
    Expr b = chance(g, 30) ? NO_EXPR : integer(g, a.type);
    if (!b.text || strcmp(a.text, b.text) == 0)
        b = any_literal(g, a.type);
    return compared(g, truth, a, "< <= > >= == != !=", b);
}

static Expr float_comparison(Generator *g, const Type *truth)
{
    const Expr a = floating(g, float_type(g, chance(g, 50) ? 32 : 64)), b = floating(g, a.type);
    return compared(g, truth, a, "< <= > >= == !=", b);
}

static Expr text_comparison(Generator *g, const Type *truth)
{
    const uint32_t loans = g->body.loans.count;
    const Expr a = lend(g, simple_type(g, KIND_VIEW)), b = lend(g, simple_type(g, KIND_VIEW));
    g->body.loans.count = loans;
    return compared(g, truth, a, "== !=", b);
}

static Expr null_test(Generator *g, const Type *truth)
{
    const Place place = FIND_PLACE(g, .kinds = KIND(OPTIONAL), .is_unboxed = true);
    return compared(g, truth, (Expr){place.text, place.type}, "== !=", (Expr){"null", place.type});
}

static Expr connective(Generator *g, const Type *truth)
{
    const Expr a = condition(g);
    return chance(g, 20) ? EXPR(g, truth, "(!%s)", a.text)
                         : compared(g, truth, a, "&& && || || ==", condition(g));
}

Expr condition(Generator *g)
{
    static const ExprForm forms[] = {
        {{10, ALWAYS}, integer_comparison},   {{4, ALWAYS}, connective},         {{2, ALWAYS}, any_form},
        {{3, WITH_FLOATS}, float_comparison}, {{2, WITH_TEXT}, text_comparison}, {{2, ALWAYS}, null_test},
    };
    const Type *truth = simple_type(g, KIND_BOOL);
    Expr expr = try_forms(g, forms, COUNT_OF(forms), truth);
    if (!expr.text && chance(g, 40))
        expr = read_place(g, FIND_PLACE(g, .type = truth));
    if (expr.text)
        return expr;
    g->context.expression_depth++;
    expr = chance(g, 95) ? integer_comparison(g, truth) : (Expr){one_of(g, "true false"), truth};
    g->context.expression_depth--;
    return expr;
}

static Expr arithmetic(Generator *g, const Type *type)
{
    const Expr a = floating(g, type), b = floating(g, type);
    return chance(g, 85) ? compared(g, type, a, "+ - * /", b)
                         : EXPR(g, type, "%s.%s(%s)", a.text, one_of(g, "min max"), b.text);
}

static Expr float_method(Generator *g, const Type *type)
{
    const Expr a = floating(g, type);
    return chance(g, 20) ? EXPR(g, type, "(-%s)", a.text)
                         : EXPR(g, type, "%s.%s()", a.text, one_of(g, "sqrt abs floor ceil"));
}

static Expr rounding(Generator *g, const Type *type)
{
    const Expr a = chance(g, 75) ? integer(g, any_integer(g)) : floating(g, float_type(g, 96 - type->count));
    return EXPR(g, type, "round<%s>(%s)", type->name, a.text);
}

Expr floating(Generator *g, const Type *type)
{
    static const ExprForm forms[] = {{{8, ALWAYS}, arithmetic},
                                     {{3, ALWAYS}, float_method},
                                     {{4, ALWAYS}, rounding},
                                     {{3, ALWAYS}, any_form}};
    Expr expr = try_forms(g, forms, COUNT_OF(forms), type);
    if (!expr.text && chance(g, 70))
        expr = read_place(g, FIND_PLACE(g, .type = type));
    const char *digits =
        "0.0 1.0 0.1 0.5 2.5 3.0 127.5 255.9 256.0 65536.0 2147483648.0 4294967295.5 1e19 3e38 1e-40";
    return expr.text ? expr : EXPR(g, type, "%s%s", one_of(g, digits), type->name);
}
