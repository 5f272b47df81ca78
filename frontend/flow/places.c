/* Evaluates places. A place is no borrow, so what is evaluated between an index and the use of its place can
 * shorten the sequence, as in `v[i] = shrink(mut v)`. The index is then checked again.
 *
 * An element of a library collection is reached through a reference that a method returns. To let it behave
 * as any other place, the reference is given up, and fetched again, if the collection is named in between. */
#include "frontend/flow/builder.h"

#include <assert.h>
#include <string.h>

/* A call of `elementAtMut`, with its arguments evaluated. */
typedef struct {
    const Expr *call;
    const FlowPlace *collection, *reference;
    FlowOperand index;
    bool is_for_assignment;
    uint32_t mark;
    const uint32_t *mentions; /* of the local that the collection is in; null for a temporary */
    uint32_t mentions_then;
} Lookup;

static const FlowPlace *build_place(Builder *b, const Expr *expr, bool is_assigned);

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

static const FlowPlace *build_element(Builder *b, const Expr *expr, bool is_assigned)
{
    const Expr *index = expr->index.index;
    const FlowPlace *base = build_place(b, expr->index.base, is_assigned);
    const uint32_t mark = b->mutably_borrowed.count;
    const FlowPlace *held = flow_store(b, index->type, flow_build_value(b, index));
    flow_recheck(b, expr->index.base, base, mark);

    const Wide *literal = index->kind == EXPR_INTEGER ? &index->integer : NULL;
    const FlowPlace *element = flow_element(b->function, base, held->root, literal);
    check_index(b, expr, element);
    return element;
}

static const FlowPlace *build_field(Builder *b, const Expr *expr, bool is_assigned)
{
    const FlowFunction *function = b->function;
    const FlowPlace *base = build_place(b, expr->field.base, is_assigned);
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

static Lookup *lookup_for(const Builder *b, const FlowPlace *place)
{
    return map_get(&b->lookups, &place->root->id, sizeof place->root->id);
}

static void look_up(Builder *b, Lookup *lookup)
{
    const Expr *call = lookup->call, *receiver = call->call.arguments.items[0];
    flow_recheck(b, receiver->operand, lookup->collection, lookup->mark);
    FlowValue borrow = flow_of_place(VALUE_BORROW, lookup->collection, receiver->span);
    borrow.is_for_assignment = lookup->is_for_assignment;
    const FlowOperand arguments[] = {flow_take(flow_store(b, receiver->type, borrow), receiver->span),
                                     lookup->index};

    const FlowOperands operands = {ARENA_COPY(b->arena, FlowOperand, arguments, 2), 2, 2};
    flow_assign(
        b, lookup->reference,
        (FlowValue){
            .kind = VALUE_CALL, .span = call->span, .operands = operands, .call = flow_name_callee(b, call)});
    lookup->mark = b->mutably_borrowed.count;
    lookup->mentions_then = lookup->mentions ? *lookup->mentions : 0;
}

static const FlowPlace *build_lookup(Builder *b, const Expr *call, bool is_assigned)
{
    Lookup *lookup = ARENA_NEW(b->scratch, Lookup);
    *lookup = (Lookup){.call = call, .is_for_assignment = is_assigned};
    lookup->collection = build_place(b, call->call.arguments.items[0]->operand, is_assigned);
    lookup->mark = b->mutably_borrowed.count;
    lookup->index = flow_build_held(b, call->call.arguments.items[1]);
    lookup->reference = flow_add_local(b->function, call->type)->place;

    const Lookup *outer = lookup_for(b, lookup->collection);
    const Local *source = lookup->collection->root->source;
    if (outer)
        lookup->mentions = outer->mentions;
    else if (source)
        lookup->mentions = &b->mentions[source->id];
    map_put(&b->lookups, &lookup->reference->root->id, sizeof(uint32_t), lookup);
    look_up(b, lookup);
    return lookup->reference;
}

static const FlowPlace *build_temporary(Builder *b, const Expr *value, bool is_assigned)
{
    if (value->kind == EXPR_CALL && value->call.function->span.file->is_library &&
        strcmp(value->call.function->name, "elementAtMut") == 0)
        return build_lookup(b, value, is_assigned);
    const FlowPlace *temporary = flow_store(b, value->type, flow_build_value(b, value));
    flow_schedule_temporary(b, temporary);
    return temporary;
}

static const FlowPlace *build_place(Builder *b, const Expr *expr, bool is_assigned)
{
    switch (expr->kind) {
    case EXPR_LOCAL: b->mentions[expr->local->id]++; return b->locals[expr->local->id]->place;
    case EXPR_CONSTANT: return constant_place(b, expr->constant);
    case EXPR_ENVIRONMENT: return build_environment(b, expr);
    case EXPR_FIELD: return build_field(b, expr, is_assigned);
    case EXPR_REFERENT:
    case EXPR_CONTENTS: return flow_pointee(b->function, build_place(b, expr->operand, is_assigned));
    case EXPR_INDEX: return build_element(b, expr, is_assigned);
    default: assert(expr->kind == EXPR_TEMPORARY); return build_temporary(b, expr->operand, is_assigned);
    }
}

const FlowPlace *flow_build_place(Builder *b, const Expr *expr)
{
    return build_place(b, expr, false);
}

const FlowPlace *flow_build_target(Builder *b, const Expr *expr)
{
    return build_place(b, expr, true);
}

/* The lookup that the place starts from, if it must be made again. */
static Lookup *stale_lookup(const Builder *b, const FlowPlace *place)
{
    Lookup *lookup = lookup_for(b, place);
    return lookup && lookup->mentions && *lookup->mentions != lookup->mentions_then ? lookup : NULL;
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
    if (stale_lookup(b, place))
        return true;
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

static void check_stale_indices(Builder *b, const Expr *expr, const FlowPlace *place, uint32_t mark)
{
    if (!place->base || mark == b->mutably_borrowed.count)
        return;
    check_stale_indices(b, base_of(expr), place->base, mark);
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

void flow_recheck(Builder *b, const Expr *expr, const FlowPlace *place, uint32_t mark)
{
    Lookup *lookup = stale_lookup(b, place);
    if (lookup) {
        look_up(b, lookup);
        flow_check_again(b, expr, place);
    } else {
        check_stale_indices(b, expr, place, mark);
    }
}
