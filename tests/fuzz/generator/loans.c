/* Values of scoped types. Each leaves its loans in force. */
#include "tests/fuzz/generator/generator.h"

const char *text_literal(Generator *g)
{
    const char *ascii = "a nova 12345 -128 two,words 0 abcdefghijklmnopqrstuvwxyz";
    return TEXT(g, "\"%s\"",
                one_of(g, chance(g, 85) ? ascii : "caf\\u{e9}s \\u{20ac}5 a\\u{1f600}b,\\u{e9}"));
}

Expr lend_place(Generator *g, Place place, bool is_mutable)
{
    take_loan(g, place.root, is_mutable);
    const char *prefix = place.is_reference ? "" : is_mutable ? "borrow mut " : "borrow ";
    return EXPR(g, lent(g, KIND_REFERENCE, place.type, is_mutable), "%s%s", prefix, place.text);
}

Expr lend_elements(Generator *g, Place sequence, const char *range, bool is_mutable)
{
    take_loan(g, sequence.root, is_mutable);
    const bool is_text = TEXTS >> sequence.type->kind & 1;
    return EXPR(g,
                is_text ? simple_type(g, KIND_VIEW) : lent(g, KIND_SLICE, sequence.type->inner, is_mutable),
                "%s%s[%s]", is_mutable ? "borrow mut " : "", sequence.text, range);
}

static Expr from_arena(Generator *g, Kind kind, const Type *inner)
{
    const Place arena = FIND_PLACE(g, .kinds = KIND(ARENA), .is_lent = true);
    if (!arena.text || !inner->is_copy || !can_make(inner) || inner->kind == KIND_FUNCTION)
        return NO_EXPR;
    take_loan(g, arena.root, false);
    const Type *type = lent(g, kind, inner, true);
    if (kind == KIND_REFERENCE)
        return EXPR(g, type, "%s.alloc(typed<%s>(%s))!", arena.text, inner->name, value(g, inner).text);
    const char *count = pure_value(g, index_type(g, UINT64_MAX)).text;
    return EXPR(g, type, "%s.allocArray(%s %% 40 + 1, typed<%s>(%s))!", arena.text, count, inner->name,
                value(g, inner).text);
}

static Expr slice(Generator *g, uint32_t kinds, const Type *element, bool is_mutable)
{
    const Place place =
        FIND_PLACE(g, .kinds = kinds, .element = element, .is_mutable = is_mutable, .is_lent = true);
    if (!place.text || place.type->inner->is_open)
        return NO_EXPR;
    const char *range = range_within(g, place);
    return lend_elements(g, place, range, is_mutable);
}

static Expr view(Generator *g, const Type *type)
{
    const Expr part = chance(g, 60) ? slice(g, TEXTS, NULL, false) : NO_EXPR;
    return part.text ? part : (Expr){text_literal(g), type};
}

static Expr reference(Generator *g, const Type *referent, bool is_mutable)
{
    const uint32_t kinds = ~(KIND(SLICE) | KIND(VIEW) | KIND(CLOSURE) | KIND(FUNCTION));
    const Place place =
        FIND_PLACE(g, .kinds = kinds, .type = referent, .is_mutable = is_mutable, .is_lent = true);
    return place.text ? lend_place(g, place, is_mutable) : NO_EXPR;
}

static Expr dyn_reference(Generator *g, const Type *type)
{
    Expr expr = reference(g, type->inner, type->is_mutable);
    if (!expr.text && g->implementers.count) {
        const Place place = FIND_PLACE(g, .type = ANY_OF(g, g->implementers), .is_mutable = type->is_mutable,
                                       .is_unboxed = true, .is_lent = true);
        expr = place.text ? lend_place(g, place, type->is_mutable) : NO_EXPR;
    }
    return (Expr){expr.text, type};
}

/* A new closure, or one that is passed on. */
static Expr closure_reference(Generator *g, const Type *type)
{
    const Place known = FIND_PLACE(g, .type = type->inner, .is_mutable = type->is_mutable, .is_lent = true);
    if (known.is_reference && known.type->is_mutable == type->is_mutable && chance(g, 70))
        return lend_place(g, known, type->is_mutable);
    return closure(g, type);
}

Expr lend(Generator *g, const Type *type)
{
    if (type->kind == KIND_VIEW)
        return view(g, type);
    if (type->kind == KIND_STRUCT)
        return NO_EXPR;
    if (type->inner->kind == KIND_CLOSURE)
        return closure_reference(g, type);
    if (type->inner->kind == KIND_DYN)
        return dyn_reference(g, type);
    const Expr expr = type->kind == KIND_SLICE ? slice(g, SLICEABLE, type->inner, type->is_mutable)
                                               : reference(g, type->inner, type->is_mutable);
    return expr.text || g->context.is_pure ? expr : from_arena(g, type->kind, type->inner);
}

static Expr any_reference(Generator *g)
{
    return reference(g, NULL, chance(g, 50));
}

static Expr any_slice(Generator *g)
{
    return slice(g, SLICEABLE, NULL, chance(g, 50));
}

static Expr any_view(Generator *g)
{
    return view(g, simple_type(g, KIND_VIEW));
}

static Expr any_allocation(Generator *g)
{
    const Type *inner = any_copy_type(g);
    return from_arena(g, chance(g, 50) ? KIND_SLICE : KIND_REFERENCE, inner);
}

Expr any_closure(Generator *g)
{
    const Type *argument = any_scalar(g), *result = any_scalar(g);
    const bool is_mutable = chance(g, 50);
    if (g->context.lender || g->fuel <= 0)
        return NO_EXPR;
    return closure(
        g, lent(g, KIND_REFERENCE, callable(g, KIND_CLOSURE, argument, result, is_mutable), is_mutable));
}

Expr any_dyn(Generator *g)
{
    return dyn_reference(g, lent(g, KIND_REFERENCE, simple_type(g, KIND_DYN), chance(g, 50)));
}

static Expr any_holder(Generator *g)
{
    const Expr held = g->context.lender ? NO_EXPR : slice(g, SLICEABLE, NULL, chance(g, 30));
    if (!held.text)
        return NO_EXPR;
    const Type *type = declare_holder(g, held.type);
    return EXPR(g, type, "%s { f0: %s, f1: %s }", type->name, held.text,
                value(g, type->variants.items[0].members.items[1]).text);
}

Expr lend_any(Generator *g)
{
    static const struct {
        Odds odds;
        Expr (*make)(Generator *);
    } forms[] = {
        {{12, ALWAYS}, any_reference},     {{12, ALWAYS}, any_slice},           {{4, WITH_TEXT}, any_view},
        {{2, ALWAYS}, lending_call},       {{20, WITH_ARENAS}, any_allocation}, {{4, WITH_DYN}, any_dyn},
        {{7, WITH_CLOSURES}, any_closure}, {{1, WITH_STRUCTS}, any_holder},
    };
    Expr expr = NO_EXPR;
    for (uint32_t i = 0; i < 3 && !expr.text; i++)
        expr = DRAW(g, forms).make(g);
    return expr;
}
