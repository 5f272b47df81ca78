/* Builds a `match` as a chain of tests, one arm after another. An arm binds only once all its tests pass. */
#include "frontend/flow/builder.h"

typedef struct {
    Builder *b;
    MatchMode mode;
    Span span; /* of the scrutinee, which stands for each use of its parts */
} Match;

static bool has_payload_list(const Pattern *pattern)
{
    return pattern->kind == PATTERN_VARIANT && pattern->variant.payloads.count > 0;
}

static const FlowPlace *payload_at(const Match *m, const Pattern *pattern, const FlowPlace *place, uint32_t i)
{
    return flow_payload(m->b->function, place, pattern->variant.index, i);
}

static void test_pattern(const Match *m, const Pattern *pattern, const FlowPlace *place, FlowBlock *otherwise)
{
    if (pattern->kind == PATTERN_INTEGER) {
        const FlowOperand literal = flow_integer(place->type, pattern->integer);
        flow_require(m->b,
                     flow_binary(m->b, OPERATOR_EQUAL, flow_copy(place, m->span), literal, pattern->span),
                     otherwise);
    } else if (pattern->kind == PATTERN_VARIANT) {
        flow_require_variant(m->b, place, pattern->variant.index, otherwise, m->span);
        for (uint32_t i = 0; i < pattern->variant.payloads.count; i++)
            test_pattern(m, pattern->variant.payloads.items[i], payload_at(m, pattern, place, i), otherwise);
    }
}

static void bind_pattern(const Match *m, const Pattern *pattern, const FlowPlace *place)
{
    if (pattern->kind == PATTERN_BINDING) {
        const bool borrows = m->mode == MATCH_BORROW || m->mode == MATCH_BORROW_MUT;
        flow_bind(m->b, pattern->local,
                  borrows ? flow_of_place(VALUE_BORROW, place, m->span)
                          : flow_use(m->b, flow_take(place, m->span)));
    } else if (has_payload_list(pattern)) {
        for (uint32_t i = 0; i < pattern->variant.payloads.count; i++)
            bind_pattern(m, pattern->variant.payloads.items[i], payload_at(m, pattern, place, i));
    }
}

static bool leaves_something_to_drop(const Match *m, const Pattern *pattern, const Type *type)
{
    if (pattern->kind != PATTERN_VARIANT)
        return pattern->kind == PATTERN_ANY && type->needs_drop;
    const TypeList payloads = type_payloads(m->b->function->types, type, pattern->variant.index);
    LIST_EACH (payload, &payloads)
        if ((*payload)->needs_drop)
            return true;
    return false;
}

/* In a consuming match, the arm owns the parts that it does not name, and drops them before its bindings. */
static void adopt_unbound(const Match *m, const Pattern *pattern, const FlowPlace *place)
{
    if (has_payload_list(pattern)) {
        for (uint32_t i = 0; i < pattern->variant.payloads.count; i++)
            adopt_unbound(m, pattern->variant.payloads.items[i], payload_at(m, pattern, place, i));
    } else if (leaves_something_to_drop(m, pattern, place->type)) {
        const FlowPlace *owner = flow_store(m->b, place->type, flow_use(m->b, flow_take(place, m->span)));
        flow_push_cleanup(m->b, (Cleanup){.local = owner->root, .end = m->b->block_end});
    }
}

static void build_arm(const Match *m, const Arm *arm, const FlowPlace *scrutinee, const FlowPlace *target)
{
    Builder *b = m->b;
    Cleanup *scope = b->cleanups;
    const Span outer_end = b->block_end;
    b->block_end = arm->body->kind == EXPR_BLOCK ? arm->body->block.end : arm->body->span;
    bind_pattern(m, arm->pattern, scrutinee);
    if (m->mode == MATCH_CONSUME)
        adopt_unbound(m, arm->pattern, scrutinee);
    b->block_end = outer_end;

    flow_build_into(b, arm->body, target);
    flow_close_scope(b, scope);
}

/* A consumed scrutinee has no cleanup: each arm takes all of it. */
static const FlowPlace *build_scrutinee(const Match *m, const Expr *scrutinee)
{
    Builder *b = m->b;
    if (m->mode == MATCH_CONSUME && scrutinee->kind == EXPR_TEMPORARY)
        return flow_store(b, scrutinee->type, flow_build_value(b, scrutinee->operand));
    const FlowPlace *place = flow_build_place(b, scrutinee);
    if (m->mode == MATCH_CONSUME)
        return flow_store(b, place->type, flow_use(b, flow_take(place, m->span)));
    flow_emit(b, (FlowStatement){.kind = FLOW_INSPECT, .span = m->span, .place = place});
    return place;
}

void flow_build_match(Builder *b, const Expr *expr, const FlowPlace *target)
{
    const Match m = {.b = b, .mode = expr->match.mode, .span = expr->match.scrutinee->span};
    Cleanup *scope = b->cleanups;
    const FlowPlace *scrutinee = build_scrutinee(&m, expr->match.scrutinee);

    FlowBlock *after = flow_add_block(b->function);
    LIST_EACH (arm, &expr->match.arms) {
        FlowBlock *next = flow_add_block(b->function);
        if (arm != &LIST_LAST(&expr->match.arms)) /* the arms cover every value */
            test_pattern(&m, arm->pattern, scrutinee, next);
        build_arm(&m, arm, scrutinee, target);
        b->block->exit = flow_jump(after);
        b->block = next;
    }
    b->block = after;
    flow_close_scope(b, scope);
}
