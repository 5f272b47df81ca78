/* Makes the parts of a control-flow graph, and answers questions about places. */
#include "frontend/flow/graph.h"

#include <assert.h>

static const FlowPlace *add_place(FlowFunction *function, FlowPlace place)
{
    place.id = function->places.count;
    const FlowPlace *added = ARENA_COPY(function->arena, FlowPlace, &place, 1);
    LIST_PUSH(function->arena, &function->places, added);
    return added;
}

FlowLocal *flow_add_local(FlowFunction *function, const Type *type)
{
    FlowLocal *local = ARENA_NEW(function->arena, FlowLocal);
    local->id = function->locals.count;
    local->place = add_place(function, (FlowPlace){.kind = PLACE_LOCAL, .type = type, .root = local});
    LIST_PUSH(function->arena, &function->locals, local);
    return local;
}

/* The base's type settles the kind of step, so the key leaves it out. */
static const FlowPlace *project(FlowFunction *function, const FlowPlace *base, FlowPlace step)
{
    const uint32_t key[] = {base->id, step.variant, step.index ? step.index->id + 1 : step.field};
    const FlowPlace *place = map_get(&function->interned_places, key, sizeof key);
    if (!place) {
        step.base = base;
        step.root = base->root;
        step.depth = base->depth + 1;
        place = add_place(function, step);
        map_put(&function->interned_places, key, sizeof key, place);
    }
    return place;
}

const FlowPlace *flow_field(FlowFunction *function, const FlowPlace *base, uint32_t field)
{
    const Type *type = type_fields(function->types, base->type).items[field];
    return project(function, base, (FlowPlace){.kind = PLACE_FIELD, .type = type, .field = field});
}

const FlowPlace *flow_payload(FlowFunction *function, const FlowPlace *base, uint32_t variant, uint32_t field)
{
    const Type *type = type_payloads(function->types, base->type, variant).items[field];
    return project(function, base,
                   (FlowPlace){.kind = PLACE_PAYLOAD, .type = type, .variant = variant, .field = field});
}

const FlowPlace *flow_pointee(FlowFunction *function, const FlowPlace *base)
{
    const FlowPlaceKind kind = base->type->kind == TYPE_BOX ? PLACE_CONTENTS : PLACE_REFERENT;
    return project(function, base, (FlowPlace){.kind = kind, .type = base->type->element});
}

const FlowPlace *flow_element(FlowFunction *function, const FlowPlace *base, const FlowLocal *index,
                              const Wide *literal)
{
    const Type *type = base->type->element;
    return project(function, base,
                   (FlowPlace){.kind = PLACE_ELEMENT, .type = type, .index = index, .literal = literal});
}

bool flow_step_is_indirect(const FlowPlace *place)
{
    if (!place->base)
        return false;
    const TypeKind kind = place->base->type->kind;
    return kind == TYPE_REFERENCE || kind == TYPE_SLICE || kind == TYPE_STRING_VIEW;
}

bool flow_places_overlap(const FlowPlace *a, const FlowPlace *b)
{
    if (a->root != b->root)
        return false;
    while (a->depth > b->depth)
        a = a->base;
    while (b->depth > a->depth)
        b = b->base;
    for (; a != b; a = a->base, b = b->base) {
        if (a->variant == b->variant && a->field != b->field)
            return false;
        if (a->literal && b->literal && *a->literal != *b->literal)
            return false;
    }
    return true;
}

FlowOperand flow_copy(const FlowPlace *place, Span span)
{
    return (FlowOperand){.kind = OPERAND_COPY, .type = place->type, .span = span, .place = place};
}

FlowOperand flow_integer(const Type *type, Wide value)
{
    return (FlowOperand){.kind = OPERAND_INTEGER, .type = type, .integer = value};
}

FlowOperand flow_bool(const FlowFunction *function, bool value)
{
    return flow_integer(type_primitive(function->types, PRIMITIVE_BOOL), value);
}

FlowValue flow_unary(FlowFunction *function, FlowValueKind kind, FlowOperand operand)
{
    const FlowOperands operands = {ARENA_COPY(function->arena, FlowOperand, &operand, 1), 1, 1};
    return (FlowValue){.kind = kind, .span = operand.span, .operands = operands};
}

FlowBlock *flow_add_block(FlowFunction *function)
{
    FlowBlock *block = ARENA_NEW(function->arena, FlowBlock);
    block->id = function->blocks.count;
    LIST_PUSH(function->arena, &function->blocks, block);
    return block;
}

FlowExit flow_jump(FlowBlock *target)
{
    return (FlowExit){.kind = EXIT_JUMP, .target_count = 1, .targets = {target}};
}

FlowExit flow_branch(FlowOperand condition, FlowBlock *yes, FlowBlock *no)
{
    return (FlowExit){.kind = EXIT_BRANCH,
                      .span = condition.span,
                      .condition = condition,
                      .target_count = 2,
                      .targets = {yes, no}};
}

static void link_to_targets(Arena *arena, FlowBlock *block)
{
    for (uint32_t i = 0; i < block->exit.target_count; i++) {
        FlowBlock *target = block->exit.targets[i];
        assert(target);
        LIST_PUSH(arena, &target->predecessors, block);
    }
}

void flow_keep_blocks(FlowFunction *function)
{
    LIST_EACH (block, &function->blocks) {
        LIST_CLONE(function->arena, &(*block)->statements);
        LIST_CLONE(function->arena, &(*block)->predecessors);
    }
}

void flow_order_blocks(FlowFunction *function, Arena *arena)
{
    bool *is_seen = ARENA_ARRAY(arena, bool, function->blocks.count);
    LIST(FlowBlock *) path = {0}, finished = {0};
    LIST_PUSH(arena, &path, function->blocks.items[0]);
    while (path.count > 0) {
        /* The last target is searched first, so that the first comes first in the end. */
        const FlowExit *exit = &LIST_LAST(&path)->exit;
        uint32_t unseen = exit->target_count;
        while (unseen > 0 && is_seen[exit->targets[unseen - 1]->id])
            unseen--;
        if (unseen == 0) {
            LIST_PUSH(arena, &finished, LIST_POP(&path));
        } else {
            is_seen[exit->targets[unseen - 1]->id] = true;
            LIST_PUSH(arena, &path, exit->targets[unseen - 1]);
        }
    }

    function->blocks.count = finished.count;
    for (uint32_t id = 0; id < function->blocks.count; id++) {
        FlowBlock *block = LIST_POP(&finished);
        block->id = id;
        block->predecessors.count = 0;
        function->blocks.items[id] = block;
    }
    LIST_EACH (block, &function->blocks)
        link_to_targets(arena, *block);
}
