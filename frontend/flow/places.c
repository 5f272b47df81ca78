/* Evaluates places. A place is no borrow, so what is evaluated between an index and the use of its place can
 * shorten the sequence, as in `v[i] = shrink(mut v)`. The index is then checked again. */
#include "frontend/flow/builder.h"

#include <assert.h>

static const FlowPlace *constant_place(Builder *b, const Constant *constant)
{
    FlowLocal *local = map_get(&b->constants, &constant->id, sizeof constant->id);
    if (!local) {
        local = flow_add_local(b->function, constant->type);
        local->constant = constant;
        map_put(&b->constants, &constant->id, sizeof constant->id, local);
    }
    return local->place;
}

static void check_index(Builder *b, const Expr *expr, const FlowPlace *element)
{
    flow_emit(b, (FlowStatement){.kind = FLOW_CHECK_INDEX,
                                 .span = expr->span,
                                 .place = element,
                                 .check = {expr->index.base->span, expr->index.inside}});
}

static const FlowPlace *build_element(Builder *b, const Expr *expr)
{
    const Expr *index = expr->index.index;
    const FlowPlace *base = flow_build_place(b, expr->index.base);
    const uint32_t mark = b->mutably_borrowed.count;
    const FlowPlace *held = flow_store(b, index->type, flow_build_value(b, index));
    flow_recheck(b, expr->index.base, base, mark);

    const Wide *literal = index->kind == EXPR_INTEGER ? &index->integer : NULL;
    const FlowPlace *element = flow_element(b->function, base, held->root, literal);
    check_index(b, expr, element);
    return element;
}

static const FlowPlace *build_field(Builder *b, const Expr *expr)
{
    const FlowFunction *function = b->function;
    const FlowPlace *base = flow_build_place(b, expr->field.base);
    if (function->capture_count > 0 && base->root->id == 0)
        return function->locals.items[function->function->parameter_count + expr->field.index]->place;
    return flow_field(b->function, base, expr->field.index);
}

static const FlowPlace *build_environment(Builder *b, const Expr *expr)
{
    const FlowPlace *environment = b->locals[expr->environment.local->id]->place;
    flow_build_into(b, expr->environment.value, environment);
    return environment;
}

const FlowPlace *flow_build_place(Builder *b, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_LOCAL: return b->locals[expr->local->id]->place;
    case EXPR_CONSTANT: return constant_place(b, expr->constant);
    case EXPR_ENVIRONMENT: return build_environment(b, expr);
    case EXPR_FIELD: return build_field(b, expr);
    case EXPR_REFERENT:
    case EXPR_CONTENTS: return flow_pointee(b->function, flow_build_place(b, expr->operand));
    case EXPR_INDEX: return build_element(b, expr);
    default: break;
    }
    assert(expr->kind == EXPR_TEMPORARY);
    const FlowPlace *temporary = flow_store(b, expr->type, flow_build_value(b, expr->operand));
    flow_schedule_temporary(b, temporary);
    return temporary;
}

static bool is_element_of_resizable(const FlowPlace *place)
{
    if (place->kind != PLACE_ELEMENT)
        return false;
    const TypeKind kind = place->base->type->kind;
    return kind != TYPE_ARRAY && (kind != TYPE_SLICE || place->base->base);
}

/* Only a mutable borrow of the sequence, or of something around it, can change its length. The borrow check
 * sees to it that none is left over from before the index was checked. */
static bool is_stale_element(const Builder *b, const FlowPlace *place, uint32_t mark)
{
    if (!is_element_of_resizable(place))
        return false;
    const FlowPlace *sequence = place->base;
    for (uint32_t i = mark; i < b->mutably_borrowed.count; i++) {
        const FlowPlace *borrowed = b->mutably_borrowed.items[i];
        if (borrowed->depth <= sequence->depth && flow_places_overlap(borrowed, sequence))
            return true;
    }
    return false;
}

bool flow_may_be_stale(const Builder *b, const FlowPlace *place, uint32_t mark)
{
    for (; place && mark < b->mutably_borrowed.count; place = place->base)
        if (is_stale_element(b, place, mark))
            return true;
    return false;
}

static const Expr *base_of(const Expr *place)
{
    if (place->kind == EXPR_FIELD)
        return place->field.base;
    return place->kind == EXPR_INDEX ? place->index.base : place->operand;
}

void flow_recheck(Builder *b, const Expr *expr, const FlowPlace *place, uint32_t mark)
{
    if (!place->base || mark == b->mutably_borrowed.count)
        return;
    flow_recheck(b, base_of(expr), place->base, mark);
    if (is_stale_element(b, place, mark))
        check_index(b, expr, place);
}

void flow_check_again(Builder *b, const Expr *expr, const FlowPlace *place)
{
    if (!place->base)
        return;
    flow_check_again(b, base_of(expr), place->base);
    if (is_element_of_resizable(place))
        check_index(b, expr, place);
}
