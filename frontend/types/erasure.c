/* The conversions that forget a type: to `dyn`, to a closure type, and to a function type that allows more.
 */
#include "frontend/types/body.h"

#include <string.h>

static bool are_same(TypeList some, TypeList others)
{
    return some.count == others.count &&
           (!some.count || memcmp((const void *)some.items, (const void *)others.items,
                                  some.count * sizeof(const Type *)) == 0);
}

/* What a function value, a callable or a closure's environment can be called as. Null for any other type. */
static const Type *signature_of(Checker *c, const Type *type)
{
    const Function *closure = type->nominal ? type->nominal->closure : NULL;
    if (!closure)
        return type->result && !type->is_foreign ? type : NULL;
    Type shape = signature_shape(c, closure, 1);
    shape.kind = TYPE_CALLABLE;
    shape.can_write = closure->locals.items[0]->type->is_mutable;
    shape.effects = closure->effects;
    return type_from_shape(c->types, shape);
}

/* Whether the source is of the sort that the target stands for, leaving aside what each allows. */
static bool is_erasable(Checker *c, const Type *source, const Type *target)
{
    if (target->kind != TYPE_DYN) {
        const Type *signature = signature_of(c, source);
        return signature && signature->result == target->result &&
               are_same(signature->arguments, target->arguments);
    }
    if (type_is_unsized(source))
        return source->interface == target->interface && are_same(source->arguments, target->arguments);
    return is_bound_met(c, bound_of_dyn(c, target, source));
}

/* The bound that a value behind `target` fails, or null. A `+ Send` box is `Share`, so unless it can be used
 * only mutably its value must be too. */
static const char *unmet_thread_bound(Checker *c, const Type *type, const Type *target)
{
    if (!is_send(c, type))
        return "Send";
    return target->can_write || require_share(c, type, &(TypeParameters){0}) ? NULL : "Share";
}

static bool check_captures_send(Checker *c, const Nominal *environment, const Type *target, Span span)
{
    LIST_EACH (field, &environment->fields) {
        const char *unmet = unmet_thread_bound(c, field->type, target);
        if (unmet) {
            refuse(c, ERROR_NOT_SEND, span, "this closure captures '%s', whose type '%s' is not '%s'",
                   field->name, show(c, field->type), unmet);
            return false;
        }
    }
    return true;
}

/* Reports it if the source allows more than the target does. */
static bool check_allowance(Checker *c, const Type *source, const Type *target, Span span)
{
    const Type *signature = target->result ? signature_of(c, source) : NULL;
    if (signature && target->kind == TYPE_FUNCTION && signature->kind != TYPE_FUNCTION)
        refuse(c, ERROR_WRONG_CLOSURE_KIND, span, "a closure that captures cannot be a plain '%s'",
               show(c, target));
    else if (signature && signature->can_write && !target->can_write)
        refuse(c, ERROR_WRONG_CLOSURE_KIND, span,
               "this closure changes its captures, so its type needs 'mut'");
    else if (signature && (signature->effects & ~target->effects))
        refuse(c, ERROR_WRONG_CLOSURE_KIND, span, "'%s' may have effects that '%s' forbids",
               show(c, signature), show(c, target));
    else if (target->is_send && source->nominal && source->nominal->closure)
        return check_captures_send(c, source->nominal, target, span);
    else if (target->is_send && unmet_thread_bound(c, source, target))
        refuse(c, ERROR_NOT_SEND, span, "'%s' is not '%s'", show(c, source),
               unmet_thread_bound(c, source, target));
    else
        return true;
    return false;
}

static const Expr *erase(Checker *c, const Expr *value, const Type *source, const Type *target)
{
    if (is_faulty(value) ||
        !check_allowance(c, source, target->element ? target->element : target, value->span))
        return error_expr(c, value->span);
    if (target->element && target->element->kind == TYPE_DYN)
        mark_unscoped(c, source);
    return new_unary(c, EXPR_ERASE, target, value->kind == EXPR_ERASE ? value->operand : value, value->span);
}

static const Expr *fail_unimplemented(Checker *c, const Type *source, const Type *dyn, Span span)
{
    if (dyn->kind != TYPE_DYN || type_is_unsized(source))
        return NULL;
    return FAIL(c, ERROR_BOUND_NOT_MET, span, "'%s' does not implement '%s'", show(c, source),
                dyn->interface->name);
}

static const Expr *erase_reference(Checker *c, const Expr *expr, const Type *target)
{
    const Type *wanted = target->element;
    const Expr *place = step_inside(c, expr);
    while (!is_erasable(c, place->type, wanted)) {
        const Expr *inner = step_inside(c, place);
        if (!inner)
            return fail_unimplemented(c, place->type, wanted, expr->span);
        place = inner;
    }
    if (place->type->kind == TYPE_FUNCTION && wanted->kind == TYPE_CALLABLE)
        return erase(c, as_value(c, place), place->type, target);

    /* A closure that changes nothing needs only a shared loan, whatever it is passed as. */
    bool is_mutable = target->is_mutable && (wanted->kind == TYPE_DYN || place->type->can_write);
    if (is_mutable && !expr->type->is_mutable)
        return NULL;
    bool is_as_it_is =
        !expr_is_place(expr) && place->type == expr->type->element && is_mutable == expr->type->is_mutable;
    return erase(c, is_as_it_is ? expr : borrow_place(c, place, is_mutable, expr->span), place->type, target);
}

static const Expr *erase_box(Checker *c, const Expr *expr, const Type *target)
{
    const Type *source = expr->type->element;
    if (expr->type->allocator != target->allocator ||
        (source->kind == TYPE_FUNCTION && target->element->result))
        return NULL;
    if (!is_erasable(c, source, target->element))
        return fail_unimplemented(c, source, target->element, expr->span);
    return erase(c, as_value(c, expr), source, target);
}

/* The arm that takes one variant of a `Result` apart, and builds it again as the target. */
static Arm rebuilding_arm(Checker *c, const Expr *result, const Type *target, uint32_t variant)
{
    Span span = result->span;
    const Type *payload = result->type->arguments.items[variant];
    Pattern *patterns = ARENA_ARRAY(c->arena, Pattern, 2);
    patterns[0] =
        (Pattern){.kind = PATTERN_VARIANT, .type = result->type, .span = span, .variant.index = variant};
    patterns[1] = (Pattern){.kind = PATTERN_BINDING, .type = payload, .span = span};
    patterns[1].local = add_local(c, c->body->frame.function, LOCAL_LET, (AstName){"payload", span}, payload);
    LIST_PUSH(c->arena, &patterns[0].variant.payloads, &patterns[1]);
    const Expr *value =
        convert(c, use_local(c, patterns[1].local, span), target->arguments.items[variant], span);
    return (Arm){&patterns[0], new_variant(c, target, variant, value)};
}

/* `Box.create(v)` where a `Result` of a `dyn` box is expected. */
static const Expr *erase_new_box(Checker *c, const Expr *call, const Type *target)
{
    const Type *box = target->arguments.items[VARIANT_OK];
    if (!is_intrinsic_call(call, INTRINSIC_BOX_CREATE) && !is_intrinsic_call(call, INTRINSIC_BOX_CREATE_IN))
        return NULL;
    if (box->kind != TYPE_BOX || !type_is_unsized(box->element) ||
        LIST_LAST(&target->arguments) != LIST_LAST(&call->type->arguments))
        return NULL;
    Expr *match = new_expr(c, EXPR_MATCH, target, call->span);
    match->match.mode = MATCH_CONSUME;
    match->match.scrutinee = as_place(c, call);
    LIST_PUSH(c->arena, &match->match.arms, rebuilding_arm(c, call, target, VARIANT_OK));
    LIST_PUSH(c->arena, &match->match.arms, rebuilding_arm(c, call, target, VARIANT_ERR));
    return match;
}

const Expr *try_erase(Checker *c, const Expr *expr, const Type *target)
{
    if (type_is_result(target))
        return erase_new_box(c, expr, target);
    if (target->kind == TYPE_FUNCTION && !target->is_foreign) {
        const Expr *source = through_references_and_boxes(c, expr);
        if (!is_erasable(c, source->type, target))
            return NULL;
        return erase(c, source->type->kind == TYPE_FUNCTION ? as_value(c, source) : source, source->type,
                     target);
    }
    if (!target->element || !type_is_unsized(target->element))
        return NULL;
    if (expr->type->kind == target->kind)
        return (target->kind == TYPE_BOX ? erase_box : erase_reference)(c, expr, target);
    bool is_function =
        expr->type->kind == TYPE_FUNCTION && target->kind == TYPE_REFERENCE && target->element->result;
    return is_function && is_erasable(c, expr->type, target->element)
               ? erase(c, as_value(c, expr), expr->type, target)
               : NULL;
}
