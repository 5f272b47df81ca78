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

const Type *success_hint(const Checker *c, const Type *hint)
{
    const Type *result = hint_of_nominal(hint, c->result);
    return result && !is_error(result) ? result->arguments.items[VARIANT_OK] : hint;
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
    if (target->kind == TYPE_POINTER && !target->can_write) {
        place = find_inside(c, expr, type_pointer(c->types, target->pointee, true));
        return place ? new_unary(c, EXPR_CAST, target, as_value(c, place), expr->span) : NULL;
    }
    if (target->kind != TYPE_SLICE || target->is_mutable)
        return NULL;
    place = find_inside(c, expr, type_slice(c->types, target->element, true));
    return place ? view_place(c, as_place(c, place), false, expr->span) : NULL;
}

static const Expr *wrap_in_some(Checker *c, const Expr *expr, const Type *target)
{
    const Expr *payload = try_convert(c, expr, target->arguments.items[0]);
    return payload ? new_variant(c, target, VARIANT_SOME, payload) : NULL;
}

const Expr *try_convert(Checker *c, const Expr *expr, const Type *target)
{
    if (is_faulty(expr) || is_error(target))
        return error_expr(c, expr->span);
    if (expr->type == target)
        return as_value(c, expr);
    if (expr->type->kind == TYPE_NEVER)
        return new_unary(c, EXPR_ABSURD, target, as_value(c, expr), expr->span);
    const Expr *value = (target->kind == TYPE_REFERENCE ? convert_reference : read_through)(c, expr, target);
    if (value)
        return value;
    return (type_is_optional(target) ? wrap_in_some : try_erase)(c, expr, target);
}

const Expr *convert(Checker *c, const Expr *expr, const Type *target, Span span)
{
    const Expr *value = try_convert(c, expr, target);
    return value ? value : fail_mismatch(c, span, target, expr->type);
}

static bool check_mut_marker(Checker *c, const Expr *place, const AstArgument *argument)
{
    if (!argument->is_mutable)
        refuse(c, ERROR_MUT_MARKER, argument->span, "this argument is lent mutably, so write 'mut %s'",
               span_excerpt(c->arena, argument->span));
    else if (!is_named_place(place))
        fail_not_place(c, argument->span, "lent with 'mut'");
    else
        return true;
    return false;
}

/* The vector or string inside the expression that can be lent as the target; or null. */
static const Expr *find_lender(Checker *c, const Expr *expr, const Type *target)
{
    const Expr *inner = through_references_and_boxes(c, expr);
    const Type *type = inner->type;
    if (target->kind == TYPE_SLICE)
        return type->kind == TYPE_VECTOR && type->element == target->element ? inner : NULL;
    return target->kind == TYPE_STRING_VIEW && type->kind == TYPE_STRING ? inner : NULL;
}

/* Lends a plain value or a box for a reference to a `dyn` or a closure. */
static const Expr *lend_erased(Checker *c, const Expr *expr, const Type *target, const AstArgument *argument)
{
    const Type *inner = through_references_and_boxes(c, expr)->type;
    if (expr->type->kind == TYPE_REFERENCE || (target->element->kind == TYPE_CALLABLE && !inner->result))
        return NULL;
    bool is_mutable = target->is_mutable && (!inner->result || inner->can_write);
    if (is_mutable && !check_mut_marker(c, expr, argument))
        return error_expr(c, argument->span);
    return try_convert(c, borrow_place(c, as_place(c, expr), is_mutable, argument->span), target);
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
    if (!expr->type->is_mutable && !check_mut_marker(c, place, argument))
        return error_expr(c, argument->span);
    return (is_slice ? view_place : borrow_place)(c, place, true, argument->span);
}

const Expr *pass_argument(Checker *c, const Expr *expr, const Type *target, const AstArgument *argument)
{
    if (argument->is_mutable && !target->is_mutable && !is_error(target))
        return FAIL(c, ERROR_MUT_MARKER, argument->span,
                    "'mut' marks only an argument that is lent mutably, and this one is a '%s'",
                    show(c, target));
    const Expr *value = NULL;
    if (target->kind == TYPE_REFERENCE && type_is_unsized(target->element)) {
        value = try_convert(c, expr, target);
        value = value ? value : lend_erased(c, expr, target, argument);
    } else {
        value = target->is_mutable ? pass_mutable(c, expr, target, argument) : pass_shared(c, expr, target);
    }
    return value ? value : fail_mismatch(c, argument->span, target, expr->type);
}
