/* Places: reaching them, telling which are mutable, and borrowing, moving, indexing and slicing them. */
#include "frontend/types/body.h"

#include <string.h>

const Expr *as_place(Checker *c, const Expr *expr)
{
    return expr_is_place(expr) ? expr : new_unary(c, EXPR_TEMPORARY, expr->type, expr, expr->span);
}

const Expr *as_value(Checker *c, const Expr *expr)
{
    const Type *type = expr->type;
    if (!expr_is_place(expr))
        return expr;
    if (type->is_mutable && type->kind == TYPE_SLICE)
        return view_place(c, expr, true, expr->span);
    if (type->is_mutable)
        return borrow_place(c, step_inside(c, expr), true, expr->span);
    if (is_error(require_sized(c, type, expr->span)))
        return error_expr(c, expr->span);
    if (type->kind == TYPE_STRUCT && type->nominal->is_pinned)
        require(c, (Requirement){MUST_BE_MOVABLE, type, expr->span});
    return new_unary(c, type->is_copy ? EXPR_COPY : EXPR_MOVE, type, expr, expr->span);
}

const Expr *step_inside(Checker *c, const Expr *expr)
{
    const Type *type = expr->type;
    if (type->kind != TYPE_REFERENCE && type->kind != TYPE_BOX)
        return NULL;
    return new_unary(c, type->kind == TYPE_BOX ? EXPR_CONTENTS : EXPR_REFERENT, type->element,
                     as_place(c, expr), expr->span);
}

const Expr *through_reference(Checker *c, const Expr *expr)
{
    return expr->type->kind == TYPE_REFERENCE ? step_inside(c, expr) : expr;
}

const Expr *through_references(Checker *c, const Expr *expr)
{
    while (expr->type->kind == TYPE_REFERENCE)
        expr = step_inside(c, expr);
    return expr;
}

const Expr *through_references_and_boxes(Checker *c, const Expr *expr)
{
    for (const Expr *inner = expr; inner; inner = step_inside(c, expr))
        expr = inner;
    return expr;
}

/* The call behind an element of a library collection; null for any other expression. */
static const Expr *element_call(const Expr *expr)
{
    if (expr->kind != EXPR_REFERENT || expr->operand->kind != EXPR_TEMPORARY)
        return NULL;
    const Expr *call = expr->operand->operand;
    bool is_element = call->kind == EXPR_CALL && call->call.function->span.file->is_library &&
                      strncmp(call->call.function->name, "elementAt", strlen("elementAt")) == 0;
    return is_element ? call : NULL;
}

static const Expr *enclosing_place(const Expr *expr)
{
    if (element_call(expr))
        return element_call(expr)->call.arguments.items[0]->operand;
    switch (expr->kind) {
    case EXPR_FIELD: return expr->field.base;
    case EXPR_INDEX: return expr->index.base;
    case EXPR_REFERENT:
    case EXPR_CONTENTS: return expr->operand;
    default: return NULL;
    }
}

const Expr *place_root(const Expr *expr)
{
    while (enclosing_place(expr))
        expr = enclosing_place(expr);
    return expr;
}

bool is_named_place(const Expr *expr)
{
    return place_root(expr)->kind == EXPR_LOCAL;
}

/* Whether the place, or else with `is_inside` what it refers to, holds or owns, may be written. */
static bool is_writable(const Expr *place, bool is_inside)
{
    bool passes_mutable = false;
    for (;; place = enclosing_place(place), is_inside = true) {
        const Type *type = place->type;
        if (is_inside && (type->kind == TYPE_STRING || type->kind == TYPE_STRING_VIEW))
            return false;
        if (is_inside && is_reference_or_slice(type)) {
            if (!type->is_mutable)
                return false;
            passes_mutable = true;
        }
        if (!enclosing_place(place))
            return passes_mutable || (place->kind == EXPR_LOCAL && place->local->kind != LOCAL_LET);
    }
}

bool is_mutable_place(const Expr *place)
{
    return is_writable(place, false);
}

void note_change(Checker *c, const Expr *place)
{
    for (; enclosing_place(place); place = enclosing_place(place)) {
        const Expr *call = element_call(place);
        if (!call || call->type->is_mutable)
            continue;
        /* The element was taken for reading, before its use was known. Nothing else has seen the node yet. */
        const Expr *base = enclosing_place(place);
        call = call_implicit_method(c, find_implicit_method(c, base->type, "elementAtMut"), base,
                                    call->call.arguments.items[1], call->span);
        ((Expr *)place)->operand = as_place(c, call);
    }
    note_captured_change(c, place);
}

static const Expr *fail_immutable(Checker *c, const Expr *place, Span span)
{
    return FAIL(c, ERROR_IMMUTABLE_BORROW, span, "'%s' is immutable, so it cannot be borrowed mutably",
                span_excerpt(c->arena, place->span));
}

const Expr *borrow_place(Checker *c, const Expr *place, bool is_mutable, Span span)
{
    if (is_mutable && !is_mutable_place(place))
        return fail_immutable(c, place, span);
    if (is_mutable)
        note_change(c, place);
    return new_unary(c, EXPR_BORROW, type_reference(c->types, place->type, is_mutable), place, span);
}

static const Type *slice_type_of(Checker *c, const Type *sequence, bool is_mutable)
{
    if (sequence->kind == TYPE_STRING || sequence->kind == TYPE_STRING_VIEW)
        return primitive(c, PRIMITIVE_STRING_VIEW);
    return type_slice(c->types, sequence->element, is_mutable);
}

const Expr *view_place(Checker *c, const Expr *place, bool is_mutable, Span span)
{
    if (is_mutable && !is_writable(place, true))
        return fail_immutable(c, place, span);
    if (is_mutable)
        note_change(c, place);
    return new_unary(c, EXPR_VIEW, slice_type_of(c, place->type, is_mutable), place, span);
}

Expr *new_slicing(Checker *c, const Expr *base, Span span)
{
    Expr *expr = new_expr(c, EXPR_SLICE, slice_type_of(c, base->type, false), span);
    expr->slice.base = base;
    return expr;
}

const Expr *mutable_slicing(Checker *c, const Expr *slicing, Span span)
{
    if (!is_writable(slicing->slice.base, true))
        return fail_immutable(c, slicing->slice.base, span);
    note_change(c, slicing->slice.base);
    Expr *expr = ARENA_COPY(c->arena, Expr, slicing, 1);
    expr->type = type_slice(c->types, slicing->type->element, true);
    return expr;
}

const Expr *fail_not_place(Checker *c, Span span, const char *action)
{
    return FAIL(c, ERROR_PLACE_REQUIRED, span, "only a place can be %s; bind this value to a local first",
                action);
}

const Expr *check_borrow(Checker *c, const AstExpr *ast)
{
    bool is_mutable = ast->unary.op == UNARY_BORROW_MUT;
    const Expr *operand = check_expr(c, ast->unary.operand, NULL);
    if (is_faulty(operand))
        return operand;
    if (operand->kind == EXPR_SLICE)
        return is_mutable ? mutable_slicing(c, operand, ast->span) : operand;
    if (!is_named_place(operand))
        return fail_not_place(c, ast->span, "borrowed");
    if (is_reference_or_slice(operand->type))
        return FAIL(c, ERROR_SCOPED_NOT_ALLOWED, ast->span,
                    "'%s' is a reference already, and cannot be borrowed",
                    span_excerpt(c->arena, operand->span));
    return borrow_place(c, operand, is_mutable, ast->span);
}

const Expr *check_move(Checker *c, const AstExpr *ast)
{
    const Expr *operand = check_expr(c, ast->unary.operand, NULL);
    if (is_faulty(operand))
        return operand;
    if (!is_named_place(operand))
        return fail_not_place(c, ast->span, "moved");
    if (operand->type->is_mutable)
        note_change(c, operand);
    else if (!operand->type->is_copy && is_faulty(as_value(c, operand)))
        return error_expr(c, ast->span);
    return new_unary(c, EXPR_MOVE, operand->type, operand, ast->span);
}

static const Expr *check_sequence(Checker *c, const AstExpr *ast, bool is_indexed)
{
    const Expr *base = through_references_and_boxes(c, check_expr(c, ast, NULL));
    if (is_faulty(base) || is_sequence(base->type) ||
        (is_indexed && find_implicit_method(c, base->type, "elementAt")))
        return as_place(c, base);
    return FAIL(c, ERROR_TYPE_MISMATCH, ast->span, "'%s' has no elements to index or slice",
                show(c, base->type));
}

static const Expr *check_position(Checker *c, const AstExpr *ast)
{
    return ast ? expect_expr(c, ast, primitive(c, PRIMITIVE_USIZE)) : NULL;
}

const Expr *check_index(Checker *c, const AstExpr *ast)
{
    const Expr *base = check_sequence(c, ast->index.base, true);
    const Expr *index = check_position(c, ast->index.index);
    if (is_faulty(base))
        return error_expr(c, ast->span);
    if (!is_sequence(base->type)) {
        const Expr *call = call_implicit_method(c, find_implicit_method(c, base->type, "elementAt"), base,
                                                index, ast->index.index->span);
        return new_unary(c, EXPR_REFERENT, call->type->element, as_place(c, call), ast->span);
    }
    Expr *expr = new_expr(c, EXPR_INDEX, base->type->element, ast->span);
    expr->index.base = base;
    expr->index.index = index;
    expr->index.inside = ast->index.index->span;
    return expr;
}

const Expr *check_slicing(Checker *c, const AstExpr *ast)
{
    const Expr *base = check_sequence(c, ast->slice.base, false);
    const Expr *low = check_position(c, ast->slice.low);
    const Expr *high = check_position(c, ast->slice.high);
    if (is_faulty(base))
        return error_expr(c, ast->span);
    if (!is_named_place(base))
        return fail_not_place(c, ast->span, "sliced");
    if (is_error(require_unscoped(c, base->type->element, ast->span, "a slice")))
        return error_expr(c, ast->span);
    Expr *expr = new_slicing(c, base, ast->span);
    expr->slice.low = low;
    expr->slice.high = high;
    return expr;
}
