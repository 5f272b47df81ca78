/* A value of any type: copied, moved, built, chosen or returned by a call. Unless it is a scalar, it is
 * written for a position where its type is expected. */
#include "tests/fuzz/generator/generator.h"

enum { MAX_LISTED_ELEMENTS = 5, MAX_NESTING = 3 };

static Expr existing(Generator *g, const Type *type)
{
    const Place place = FIND_PLACE(g, .type = type, .is_movable = !type->is_copy);
    if (!place.text || type->is_copy)
        return read_place(g, place);
    place.root->is_moved = true;
    return EXPR(g, type, "%s%s", chance(g, 30) ? "move " : "", place.text);
}

static Expr part(Generator *g, const Type *type)
{
    g->context.expression_depth++;
    const Expr expr = value(g, type);
    g->context.expression_depth--;
    return expr;
}

static Expr from_members(Generator *g, const Type *type, const Variant *variant)
{
    Exprs parts = {0};
    const uint32_t count = variant->members.count, first = type->kind == KIND_STRUCT && chance(g, 20);
    for (uint32_t written = 0; written < count; written++) {
        const uint32_t i = (first + written) % count;
        const Expr member = part(g, variant->members.items[i]);
        if (!member.text)
            return NO_EXPR;
        LIST_PUSH(g->arena, &parts,
                  type->kind == KIND_STRUCT ? EXPR(g, type, "f%u: %s", i, member.text) : member);
    }
    if (type->kind == KIND_STRUCT)
        return EXPR(g, type, "%s { %s }", type->declaration->name, joined(g, parts));
    return count ? EXPR(g, type, "%s(%s)", variant->name, joined(g, parts)) : (Expr){variant->name, type};
}

/* The first variant ends a recursive type, and is the failure of an optional or a result. */
static Expr any_variant(Generator *g, const Type *type)
{
    Expr expr = NO_EXPR;
    if (g->context.expression_depth <= MAX_NESTING && chance(g, type->kind == KIND_ENUM ? 70 : 85))
        expr = from_members(g, type, &type->variants.items[1 + below(g, type->variants.count - 1)]);
    return expr.text ? expr : from_members(g, type, type->variants.items);
}

static Expr array(Generator *g, const Type *type)
{
    if (type->count > MAX_LISTED_ELEMENTS || chance(g, 40))
        return EXPR(g, type, "[%s; %u]", part(g, type->inner).text, type->count);
    Exprs elements = {0};
    while (elements.count < type->count)
        LIST_PUSH(g->arena, &elements, part(g, type->inner));
    return EXPR(g, type, "[%s]", joined(g, elements));
}

/* A helper takes the expected type of what a `dyn` box is made from. */
static Expr box(Generator *g, const Type *type)
{
    if (type->inner->kind == KIND_CLOSURE)
        return EXPR(g, type, "Box.create(%s)!", owning_closure(g, type->inner).text);
    if (type->inner->kind == KIND_DYN) {
        const Type *concrete = implementer(g, false);
        return EXPR(g, type, "boxed<%s>(%s)", concrete->name, part(g, concrete).text);
    }
    const Expr contents = part(g, type->inner);
    return contents.text ? EXPR(g, type, "Box.create(%s)!", contents.text) : NO_EXPR;
}

static Expr vector(Generator *g, const Type *type)
{
    if (chance(g, 15))
        return EXPR(g, type, "%s.withCapacity(%u)!", type->name, below(g, 40));
    return EXPR(g, type, "%s.create()", type->name);
}

static Expr string(Generator *g, const Type *type)
{
    const uint32_t loans = g->body.loans.count;
    const Expr text = lend(g, simple_type(g, KIND_VIEW));
    g->body.loans.count = loans;
    return chance(g, 80) ? EXPR(g, type, "String.from(%s)!", text.text) : (Expr){"String.create()", type};
}

static Expr function_value(Generator *g, const Type *type)
{
    Function function = {.result = type->inner};
    LIST_PUSH(g->arena, &function.parameters, type->argument);
    return (Expr){define_function(g, function)->name, type};
}

static Expr built(Generator *g, const Type *type)
{
    g->fuel--;
    switch (type->kind) {
    case KIND_STRUCT: return from_members(g, type, type->variants.items);
    case KIND_ENUM:
    case KIND_OPTIONAL:
    case KIND_RESULT: return any_variant(g, type);
    case KIND_ARRAY: return array(g, type);
    case KIND_BOX: return box(g, type);
    case KIND_VECTOR: return vector(g, type);
    case KIND_STRING: return string(g, type);
    case KIND_MAP: return EXPR(g, type, "%s.create()", type->name);
    case KIND_FUNCTION: return function_value(g, type);
    default: return existing(g, type);
    }
}

static Expr choice(Generator *g, const Type *type)
{
    const Expr test = condition(g), a = value(g, type), b = value(g, type);
    return a.text && b.text ? EXPR(g, type, "(if (%s) %s else %s)", test.text, a.text, b.text) : NO_EXPR;
}

Expr any_form(Generator *g, const Type *type)
{
    static const ExprForm forms[] = {
        {{10, ALWAYS}, direct_call}, {{8, WITH_RECURSION}, self_call}, {{8, ALWAYS}, indirect_call},
        {{2, ALWAYS}, choice},       {{2, ALWAYS}, match_expression},  {{4, ALWAYS}, unwrap_expression},
    };
    return DRAW(g, forms).make(g, type);
}

Expr value(Generator *g, const Type *type)
{
    static const ExprForm forms[] = {{{1, ALWAYS}, any_form}, {{1, ALWAYS}, built}};
    if (type->kind == KIND_INTEGER)
        return fitted(g, integer(g, type), type);
    if (type->kind == KIND_FLOAT)
        return floating(g, type);
    if (type->kind == KIND_BOOL)
        return condition(g);
    if (type->is_scoped)
        return lend(g, type);
    Expr expr = chance(g, 60) ? self_call(g, type) : NO_EXPR;
    if (!expr.text && chance(g, type->is_copy ? 50 : 35))
        expr = existing(g, type);
    if (!expr.text)
        expr = try_forms(g, forms, COUNT_OF(forms), type);
    return expr.text ? expr : built(g, type);
}

Expr pure_value(Generator *g, const Type *type)
{
    const Context outer = g->context;
    g->context.is_pure = true;
    const Expr expr = value(g, type);
    g->context = outer;
    return expr;
}
