/* The implicit conversions towards an expected type, and the further ones that a call makes. */
#include "frontend/types/body.h"

static bool is_wrapper(const Type *type)
{
    return type->kind == TYPE_REFERENCE || type_is_optional(type);
}

static const Type *unwrapped(const Type *type)
{
    return type->element ? type->element : type->arguments.items[0];
}

const Type *hint_of_kind(const Type *hint, TypeKind kind)
{
    while (hint && is_wrapper(hint))
        hint = unwrapped(hint);
    return hint && (hint->kind == kind || is_error(hint)) ? hint : NULL;
}

const Type *hint_of_nominal(const Type *hint, const Nominal *nominal)
{
    while (hint && hint->nominal != nominal && is_wrapper(hint))
        hint = unwrapped(hint);
    return hint && (hint->nominal == nominal || is_error(hint)) ? hint : NULL;
}

/* The first of the expression and the places inside it that has this type; or null. */
static const Expr *find_inside(Checker *c, const Expr *expr, const Type *type)
{
    while (expr && expr->type != type)
        expr = step_inside(c, expr);
    return expr;
}

static const Expr *convert_reference(Checker *c, const Expr *expr, const Type *target)
{
    if (expr->type->kind != TYPE_REFERENCE || (target->is_mutable && !expr->type->is_mutable))
        return NULL;
    const Expr *place = find_inside(c, step_inside(c, expr), target->element);
    return place ? borrow_place(c, place, target->is_mutable, expr->span) : NULL;
}

static const Expr *read_through(Checker *c, const Expr *expr, const Type *target)
{
    const Expr *place = find_inside(c, expr, target);
    if (place)
        return as_value(c, place);
    if (target->kind != TYPE_SLICE || target->is_mutable)
        return NULL;
    place = find_inside(c, expr, type_slice(c->types, target->element, true));
    return place ? view_place(c, as_place(c, place), false, expr->span) : NULL;
}

static const Expr *wrap_in_some(Checker *c, const Expr *expr, const Type *target)
{
    const Expr *payload = try_convert(c, expr, target->arguments.items[0]);
    if (!payload)
        return NULL;
    Expr *some = new_expr(c, EXPR_VARIANT, target, expr->span);
    some->variant.index = VARIANT_SOME;
    LIST_PUSH(c->arena, &some->variant.payloads, payload);
    return some;
}

const Expr *try_convert(Checker *c, const Expr *expr, const Type *target)
{
    if (is_faulty(expr) || is_error(target))
        return error_expr(c, expr->span);
    if (expr->type == target)
        return as_value(c, expr);
    if (expr->type->kind == TYPE_NEVER)
        return new_unary(c, EXPR_ABSURD, target, as_value(c, expr), expr->span);
    if (target->kind == TYPE_REFERENCE)
        return convert_reference(c, expr, target);
    const Expr *value = read_through(c, expr, target);
    return value || !type_is_optional(target) ? value : wrap_in_some(c, expr, target);
}

const Expr *convert(Checker *c, const Expr *expr, const Type *target, Span span)
{
    const Expr *value = try_convert(c, expr, target);
    return value ? value : fail_mismatch(c, span, target, expr->type);
}

/* The vector or string inside the expression that can be lent as the target; or null. */
static const Expr *find_lender(Checker *c, const Expr *expr, const Type *target)
{
    if (target->kind == TYPE_SLICE)
        return find_inside(c, expr, type_vector(c->types, target->element));
    return target->kind == TYPE_STRING_VIEW ? find_inside(c, expr, primitive(c, PRIMITIVE_STRING)) : NULL;
}

static const Expr *pass_shared(Checker *c, const Expr *expr, const Type *target)
{
    const Expr *value = try_convert(c, expr, target);
    if (value)
        return value;
    if (target->kind != TYPE_REFERENCE) {
        const Expr *lender = find_lender(c, expr, target);
        return lender ? view_place(c, as_place(c, lender), false, expr->span) : NULL;
    }
    const Expr *referent = find_inside(c, expr, target->element);
    if (!referent)
        referent = try_convert(c, expr, target->element);
    return referent ? borrow_place(c, as_place(c, referent), false, expr->span) : NULL;
}

static const Expr *pass_mutable(Checker *c, const Expr *expr, const Type *target, const AstArgument *argument)
{
    bool is_slice = target->kind == TYPE_SLICE;
    if (is_slice && argument->is_mutable && expr->kind == EXPR_SLICE && !expr->type->is_mutable)
        return try_convert(c, mutable_slicing(c, expr, argument->span), target);
    const Expr *value = try_convert(c, expr, target);
    if (value)
        return value;

    const Expr *place = is_slice ? find_lender(c, expr, target) : find_inside(c, expr, target->element);
    if (!place || (expr->type->kind == TYPE_REFERENCE && place != expr && !expr->type->is_mutable))
        return NULL;
    if (!expr->type->is_mutable && !argument->is_mutable)
        return FAIL(c, ERROR_MUT_MARKER, argument->span, "this argument is lent mutably, so write 'mut %s'",
                    span_excerpt(c->arena, argument->span));
    if (!expr->type->is_mutable && !is_named_place(place))
        return fail_not_place(c, argument->span, "lent with 'mut'");
    return (is_slice ? view_place : borrow_place)(c, place, true, argument->span);
}

const Expr *pass_argument(Checker *c, const Expr *expr, const Type *target, const AstArgument *argument)
{
    if (argument->is_mutable && !target->is_mutable && !is_error(target))
        return FAIL(c, ERROR_MUT_MARKER, argument->span,
                    "'mut' marks only an argument that is lent mutably, and this one is a '%s'",
                    show(c, target));
    const Expr *value =
        target->is_mutable ? pass_mutable(c, expr, target, argument) : pass_shared(c, expr, target);
    return value ? value : fail_mismatch(c, argument->span, target, expr->type);
}
