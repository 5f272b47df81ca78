/* Integer expressions. Each comes with a range, and an operand is cut down until the operation only just
 * fits, or after a slip only just does not. */
#include "tests/fuzz/generator/generator.h"

static Wide lesser(Wide a, Wide b)
{
    return a < b ? a : b;
}

static Wide greater(Wide a, Wide b)
{
    return a > b ? a : b;
}

static Wide magnitude(const Type *type)
{
    return greater(-type->least, type->most);
}

static bool holds(const Type *type, Wide least, Wide most)
{
    return type_minimum(type) <= least && most <= type_maximum(type);
}

Expr integer_literal(Generator *g, const Type *type, Wide value)
{
    type = ranged(g, type, value, value);
    return EXPR(g, type, type->least < 0 ? "(%s%s)" : "%s%s", wide_text(type->least).digits, type->name);
}

Expr any_literal(Generator *g, const Type *type)
{
    Wide number = below(g, 10);
    switch (below(g, 12)) {
    case 0: number = type->most - number / 4; break;
    case 1: number = type->least + number / 4; break;
    case 2: number = ((Wide)1 << below(g, type->count)) - number % 2; break;
    case 3: number = type->least + random_next(&g->random) % (type->most - type->least + 1); break;
    case 4: number = type->is_signed ? -number : 10 * number; break;
    default: break;
    }
    return integer_literal(g, type, lesser(greater(number, type->least), type->most));
}

const char *hidden(Generator *g, const char *number)
{
    return TEXT(g, "%s.wrappingMul(1)", number);
}

static Expr at_most(Generator *g, Expr number, Wide most)
{
    const Type *type = ranged(g, number.type, lesser(number.type->least, most), most);
    const char *limit = integer_literal(g, type, most).text;
    if (most >= type_maximum(type))
        return number;
    if (!type->is_signed && (most & (most + 1)) == 0 && chance(g, 70))
        return EXPR(g, ranged(g, type, 0, most), "(%s & %s)", number.text, limit);
    if (most > 0 && chance(g, 50))
        return EXPR(g, ranged(g, type, number.type->least < 0 ? -most : 0, most), "(%s %% %s)", number.text,
                    integer_literal(g, type, most + 1).text);
    return EXPR(g, type, "%s.min(%s)", number.text, limit);
}

Expr fitted(Generator *g, Expr number, const Type *range)
{
    if (number.type->least == number.type->most && !slip(g) &&
        (number.type->most > range->most || number.type->least < range->least))
        return any_literal(g, range);
    if (number.type->most > range->most)
        number = at_most(g, number, range->most + slip(g));
    if (number.type->least < range->least)
        number.text =
            TEXT(g, "%s.max(%s)", number.text, integer_literal(g, range, range->least - slip(g)).text);
    number.type =
        ranged(g, range, greater(number.type->least, range->least), lesser(number.type->most, range->most));
    return number;
}

Expr converted(Generator *g, Expr number, const Type *type)
{
    const Type *from = number.type;
    if (same_type(from, type))
        return number;
    const Type *to =
        holds(type, from->least, from->most) ? ranged(g, type, from->least, from->most) : unranged(g, type);
    if (holds(type, type_minimum(from), type_maximum(from)))
        return EXPR(g, to, "(%s as %s)", number.text, type->name);
    return EXPR(g, to, "truncate<%s>(%s)", type->name, number.text);
}

static Expr leaf(Generator *g, const Type *type)
{
    const Expr element = g->body.hints.count && chance(g, 35) ? hinted_element(g, false) : NO_EXPR;
    if (element.text && element.type->kind == KIND_INTEGER)
        return converted(g, element, type);
    Place place = {0};
    if (chance(g, 60))
        place = FIND_PLACE(g, .type = type);
    if (!place.text && chance(g, 65))
        place = FIND_PLACE(g, .kinds = KIND(INTEGER));
    return place.text ? converted(g, read_place(g, place), type) : any_literal(g, type);
}

static Expr unchecked(Generator *g, Expr a, const char *operation, Expr b)
{
    return EXPR(g, unranged(g, a.type), "%s.%s%s(%s)", a.text, one_of(g, "wrapping wrapping saturating"),
                operation, b.text);
}

/* Wide sums seldom overflow, so many are left as they are. */
static Expr sum(Generator *g, const Type *type)
{
    Expr a = integer(g, type), b = integer(g, type);
    if (!holds(type, a.type->least + b.type->least, a.type->most + b.type->most) &&
        !(type->count >= 32 && chance(g, 3 * g->slip_percent))) {
        if (chance(g, 35))
            return unchecked(g, a, "Add", b);
        b = fitted(g, b, ranged(g, type, type_minimum(type) / 2, type_maximum(type) / 2));
        a = fitted(g, a,
                   ranged(g, type, type_minimum(type) - b.type->least, type_maximum(type) - b.type->most));
    }
    return EXPR(g, ranged(g, type, a.type->least + b.type->least, a.type->most + b.type->most), "(%s + %s)",
                a.text, b.text);
}

static Expr difference(Generator *g, const Type *type)
{
    Expr a = integer(g, type), b = integer(g, type);
    if (!holds(type, a.type->least - b.type->most, a.type->most - b.type->least) && !slip(g)) {
        if (chance(g, 35))
            return unchecked(g, a, "Sub", b);
        b = fitted(g, b, ranged(g, type, -100, 100));
        a = fitted(g, a,
                   ranged(g, type, type_minimum(type) + b.type->most, type_maximum(type) + b.type->least));
    }
    return EXPR(g, ranged(g, type, a.type->least - b.type->most, a.type->most - b.type->least), "(%s - %s)",
                a.text, b.text);
}

static Expr product(Generator *g, const Type *type)
{
    Expr a = integer(g, type), b = integer(g, type);
    if (chance(g, 25))
        return unchecked(g, a, "Mul", b);
    const Wide root = ((Wide)1 << type->count / 2) - 1;
    b = fitted(g, b, ranged(g, type, -root, root));
    const Wide room = type_maximum(type) / greater(magnitude(b.type), 1);
    a = fitted(g, a, ranged(g, type, -room, room));
    const Wide most = magnitude(a.type) * magnitude(b.type);
    const bool may_be_negative = a.type->least < 0 || b.type->least < 0;
    return EXPR(g, ranged(g, type, may_be_negative ? -most : a.type->least * b.type->least, most),
                "(%s * %s)", a.text, b.text);
}

static Expr quotient(Generator *g, const Type *type)
{
    Expr a = integer(g, type), b = integer(g, type);
    if (type->count == 64 && chance(g, 30))
        a = fitted(g, a, ranged(g, type, 0, UINT32_MAX));
    if (!slip(g))
        b = fitted(g, b,
                   type->is_signed && chance(g, 25)
                       ? ranged(g, type, -100, -2)
                       : ranged(g, type, 1, chance(g, 50) ? UINT32_MAX : INT64_MAX));
    const bool is_remainder = chance(g, 50);
    const Wide most = is_remainder ? lesser(magnitude(a.type), greater(magnitude(b.type) - 1, 0))
                                   : magnitude(a.type) / greater(b.type->least, 1);
    return EXPR(g, ranged(g, type, a.type->least < 0 || b.type->least < 0 ? -most : 0, most), "(%s %c %s)",
                a.text, is_remainder ? '%' : '/', b.text);
}

static Expr bitwise(Generator *g, const Type *type)
{
    if (type->is_signed)
        return NO_EXPR;
    const Expr a = integer(g, type), b = integer(g, type);
    const char *symbol = one_of(g, "& | ^");
    Wide ones = 0;
    while (ones < greater(a.type->most, b.type->most))
        ones = 2 * ones + 1;
    return EXPR(g, ranged(g, type, 0, *symbol == '&' ? lesser(a.type->most, b.type->most) : ones),
                "(%s %s %s)", a.text, symbol, b.text);
}

static Expr shift(Generator *g, const Type *type)
{
    if (type->is_signed)
        return NO_EXPR;
    const Expr a = integer(g, type);
    const Expr amount = value(g, ranged(g, any_integer(g), 0, type->count - 1));
    if (chance(g, 50))
        return EXPR(g, ranged(g, type, 0, a.type->most >> amount.type->least), "(%s >> %s)", a.text,
                    amount.text);
    return EXPR(g, ranged(g, type, 0, a.type->most << amount.type->most), "(%s << %s)", a.text, amount.text);
}

static Expr negation(Generator *g, const Type *type)
{
    if (!type->is_signed)
        return NO_EXPR;
    const Expr a = value(g, ranged(g, type, -type_maximum(type), type_maximum(type)));
    return chance(g, 50) ? EXPR(g, ranged(g, type, -a.type->most, -a.type->least), "(-%s)", a.text)
                         : EXPR(g, ranged(g, type, 0, magnitude(a.type)), "%s.abs()", a.text);
}

static Expr extreme(Generator *g, const Type *type)
{
    const Expr a = integer(g, type), b = integer(g, type);
    Wide (*pick)(Wide, Wide) = chance(g, 50) ? lesser : greater;
    return EXPR(g, ranged(g, type, pick(a.type->least, b.type->least), pick(a.type->most, b.type->most)),
                "%s.%s(%s)", a.text, pick == lesser ? "min" : "max", b.text);
}

/* An operation behind the test that makes it safe. */
static Expr guarded(Generator *g, const Type *type)
{
    const Expr a = pure_value(g, unranged(g, type));
    const char *b = pure_value(g, ranged(g, type, 0, type_maximum(type))).text, *test;
    const char *most = integer_literal(g, type, type_maximum(type)).text, *symbol = one_of(g, "+ - * /");
    const uint32_t off = slip(g);
    switch (*symbol) {
    case '+': test = TEXT(g, "%s.saturatingSub(%u) <= %s - %s", a.text, off, most, b); break;
    case '-': test = TEXT(g, off ? "%s.saturatingAdd(1) >= %s" : "%s >= %s", a.text, b); break;
    case '*':
        test = TEXT(g, "%s > 0 && %s >= 0 && %s <= %s / %s + %u", b, a.text, a.text, most, b, off);
        break;
    default: test = TEXT(g, "%s != %u", b, off);
    }
    return EXPR(g, unranged(g, type), "(if (%s) %s %s %s else %s)", test, a.text, symbol, b,
                any_literal(g, type).text);
}

static Expr checked(Generator *g, const Type *type)
{
    const Expr a = integer(g, type), b = integer(g, type), otherwise = any_literal(g, type);
    const char *name = fresh_name(g, "x");
    return EXPR(g, unranged(g, type), "(match (%s.checked%s(%s)) { Some(%s) => %s, null => %s })", a.text,
                one_of(g, "Add Sub Mul"), b.text, name, name, otherwise.text);
}

static Expr conversion(Generator *g, const Type *type)
{
    if (chance(g, 15))
        return EXPR(g, ranged(g, type, 0, 1), "(%s as %s)", condition(g).text, type->name);
    return converted(g, integer(g, any_integer(g)), type);
}

static Expr from_float(Generator *g, const Type *type)
{
    const Expr number = floating(g, float_type(g, chance(g, 50) ? 32 : 64));
    return EXPR(g, unranged(g, type), "%s<%s>(%s)", slip(g) ? "truncate" : "saturatingTruncate", type->name,
                number.text);
}

static Expr length(Generator *g, const Type *type)
{
    const Place place = FIND_PLACE(g, .kinds = SEQUENCES);
    if (!place.text)
        return NO_EXPR;
    const bool has_capacity = place.type->kind == KIND_VECTOR || place.type->kind == KIND_STRING;
    const char *property = has_capacity && chance(g, 15) ? "capacity" : "length";
    return converted(g, EXPR(g, index_type(g, ((Wide)1 << 48) - 1), "%s.%s", place.text, property), type);
}

static Expr hidden_number(Generator *g, const Type *type)
{
    const Expr number = integer(g, type);
    return (Expr){hidden(g, number.text), number.type};
}

Expr integer(Generator *g, const Type *type)
{
    static const ExprForm forms[] = {
        {{14, ALWAYS}, sum},       {{7, ALWAYS}, difference},      {{6, ALWAYS}, product},
        {{7, ALWAYS}, quotient},   {{6, ALWAYS}, bitwise},         {{4, ALWAYS}, shift},
        {{3, ALWAYS}, negation},   {{2, ALWAYS}, extreme},         {{2, ALWAYS}, guarded},
        {{4, ALWAYS}, conversion}, {{6, ALWAYS}, length},          {{3, ALWAYS}, hidden_number},
        {{22, ALWAYS}, any_form},  {{5, WITH_FLOATS}, from_float}, {{2, WITH_OPTIONALS}, checked},
    };
    const Expr expr = try_forms(g, forms, COUNT_OF(forms), type);
    return expr.text ? expr : leaf(g, type);
}
