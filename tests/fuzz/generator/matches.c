/* What takes a sum apart: `match`, `!` and `?`. */
#include "tests/fuzz/generator/generator.h"

typedef enum { BIND_COPIES, BIND_MOVED, BIND_SHARED, BIND_MUTABLE } Binding;

typedef struct {
    const char *text;
    const Type *type;
    Binding binding;
} Scrutinee;

/* Takes the loan or makes the move. */
static Scrutinee scrutinise(Generator *g, Place place, bool may_change)
{
    if (may_change && place.is_movable && !place.type->is_copy && chance(g, 40)) {
        place.root->is_moved = true;
        return (Scrutinee){place.text, place.type, BIND_MOVED};
    }
    if (place.type->is_copy && !place.is_reference && chance(g, 60))
        return (Scrutinee){place.text, place.type, BIND_COPIES};
    /* A mutable reference gives mutable bindings, whether or not they are wanted. */
    const bool is_mutable =
        place.is_reference ? place.root->is_mutable : may_change && place.is_mutable && chance(g, 50);
    if (is_mutable && !place.is_mutable)
        return (Scrutinee){0};
    return (Scrutinee){lend_place(g, place, is_mutable).text, place.type,
                       is_mutable ? BIND_MUTABLE : BIND_SHARED};
}

static Scrutinee any_scrutinee(Generator *g)
{
    const Type *type = any_type(g);
    const Expr call = is_sum(type) && chance(g, 40) ? direct_call(g, type) : NO_EXPR;
    if (call.text)
        return (Scrutinee){call.text, type, BIND_MOVED};
    const Place place = FIND_PLACE(g, .kinds = SUMS, .is_unboxed = true);
    return place.text ? scrutinise(g, place, !g->context.is_pure) : (Scrutinee){0};
}

/* Declares the bindings. */
static const char *pattern(Generator *g, const Variant *variant, Binding binding)
{
    Exprs payloads = {0};
    LIST_EACH (member, &variant->members) {
        const char *name = chance(g, 12) ? "_" : fresh_name(g, "x");
        const bool is_var = *name != '_' && binding <= BIND_MOVED && chance(g, 25);
        if (*name != '_')
            declare(g, name,
                    binding <= BIND_MOVED ? *member
                                          : lent(g, KIND_REFERENCE, *member, binding == BIND_MUTABLE),
                    is_var);
        LIST_PUSH(g->arena, &payloads, EXPR(g, *member, "%s%s", is_var ? "var " : "", name));
    }
    return payloads.count ? TEXT(g, "%s(%s)", variant->name, joined(g, payloads)) : variant->name;
}

/* A pattern that takes some of the variant's values, or null. */
static const char *narrow_pattern(Generator *g, const Variant *variant)
{
    if (variant->members.count != 1 || !chance(g, 25))
        return NULL;
    const Type *payload = variant->members.items[0];
    if (payload->kind == KIND_INTEGER)
        return TEXT(g, "%s(%u)", variant->name, below(g, 4));
    return payload->kind == KIND_OPTIONAL ? TEXT(g, "%s(null)", variant->name) : NULL;
}

static void write_match(Generator *g, Scrutinee scrutinee, void (*write_arm)(Generator *, uint32_t))
{
    line(g, "match (%s) {", scrutinee.text);
    const uint32_t count = scrutinee.type->variants.count, first = below(g, count);
    for (uint32_t i = 0; i < count; i++) {
        const Variant *variant = &scrutinee.type->variants.items[(first + i) % count];
        const char *narrow = narrow_pattern(g, variant);
        if (narrow)
            line(g, "%s => { Console.write(\"m%u \"); }", narrow, i);
        const Scope scope = scope_open(g);
        line(g, "%s => {", i == count - 1 && chance(g, 10) ? "_" : pattern(g, variant, scrutinee.binding));
        write_arm(g, scope.variables);
        line(g, "}");
        scope_close(g, scope);
    }
    line(g, "}");
}

void match_place(Generator *g, Place place, void (*write_arm)(Generator *, uint32_t first_binding))
{
    const Scope scope = scope_open(g);
    const Scrutinee scrutinee = scrutinise(g, place, false);
    if (scrutinee.text)
        write_match(g, scrutinee, write_arm);
    scope_close(g, scope);
}

static void any_arm(Generator *g, uint32_t first_binding)
{
    block(g, 2);
    if (chance(g, 50))
        observe_from(g, first_binding);
}

static void match_integer(Generator *g)
{
    line(g, "match (%s) {", value(g, ranged(g, any_integer(g), 0, 5)).text);
    for (uint32_t label = below(g, 3), arms = 1 + below(g, 3); arms; arms--, label += 1 + below(g, 2)) {
        line(g, "%s => {", arms == 1 ? "_" : TEXT(g, "%u", label));
        block(g, 2);
        line(g, "}");
    }
    line(g, "}");
}

bool match_statement(Generator *g)
{
    const Scope scope = scope_open(g);
    const Scrutinee scrutinee = any_scrutinee(g);
    const bool is_on_integer = !scrutinee.text && chance(g, 15);
    if (scrutinee.text)
        write_match(g, scrutinee, any_arm);
    if (is_on_integer)
        match_integer(g);
    scope_close(g, scope);
    return scrutinee.text || is_on_integer;
}

/* Never in pure text, which may be repeated where a loan forbids the scrutinee's. */
Expr match_expression(Generator *g, const Type *type)
{
    if (g->context.is_pure || !can_make(type))
        return NO_EXPR;
    const Scope whole = scope_open(g);
    const Scrutinee scrutinee = any_scrutinee(g);
    Exprs arms = {0};
    for (uint32_t i = 0; scrutinee.text && i < scrutinee.type->variants.count; i++) {
        const Scope scope = scope_open(g);
        const char *left = pattern(g, &scrutinee.type->variants.items[i], scrutinee.binding);
        LIST_PUSH(g->arena, &arms, EXPR(g, type, "%s => %s", left, value(g, type).text));
        scope_close(g, scope);
    }
    scope_close(g, whole);
    return scrutinee.text ? EXPR(g, type, "(match (%s) { %s })", scrutinee.text, joined(g, arms)) : NO_EXPR;
}

Expr unwrap_expression(Generator *g, const Type *type)
{
    const Type *result = g->context.may_return && !g->context.is_pure ? g->context.result : NULL;
    const bool can_pass_on = result && (result->kind == KIND_OPTIONAL || result->kind == KIND_RESULT);
    if (!can_pass_on && !(has(g, WITH_OPTIONALS) && chance(g, 4 * g->slip_percent)))
        return NO_EXPR;
    const bool is_result = can_pass_on ? result->kind == KIND_RESULT : chance(g, 40);
    const Type *sum = is_result ? result_of(g, type) : wrapped(g, KIND_OPTIONAL, type);
    const Place place = FIND_PLACE(g, .type = sum, .is_movable = !sum->is_copy, .is_unboxed = true);
    const bool is_place = place.text && !place.is_reference;
    if (is_place)
        place.root->is_moved |= !sum->is_copy;
    const char *operand = is_place ? place.text : direct_call(g, sum).text;
    return operand ? EXPR(g, type, "(%s%c)", operand, can_pass_on ? '?' : '!') : NO_EXPR;
}
