/* Locals and places: which locals need memory, where a place is, and how it is read and assigned. */
#include "frontend/lower/frame.h"

#include <assert.h>

/* `place` is read or written in place, not just as the value of a whole local. */
static void use_in_place(LocalUse *uses, const FlowPlace *place)
{
    while (place->base && place->base->base)
        place = place->base;
    if (place->kind != PLACE_REFERENT)
        uses[place->root->id].needs_memory = true;
}

static void use_operand(LocalUse *uses, const FlowOperand *operand)
{
    if (flow_operand_is_place(operand) && operand->place->base)
        use_in_place(uses, operand->place);
}

static void use_assignment(LocalUse *uses, bool *is_assigned, const FlowStatement *statement)
{
    const FlowValue *value = &statement->value;
    LIST_EACH (operand, &value->operands)
        use_operand(uses, operand);
    if (value->place)
        use_in_place(uses, value->place);

    const FlowPlace *target = statement->place;
    if (!target)
        return;
    const uint32_t id = target->root->id;
    if (target->base || is_assigned[id])
        use_in_place(uses, target);
    is_assigned[id] |= !target->base;
    uses[id].is_flag &= value->kind == VALUE_USE && value->operands.items[0].kind == OPERAND_INTEGER;
}

const LocalUse *local_uses(Lowering *l, const FlowFunction *body)
{
    const LocalUse **known = &l->local_uses[body->function->id];
    if (*known)
        return *known;

    LocalUse *uses = ARENA_ARRAY(l->arena, LocalUse, body->locals.count);
    bool *is_assigned = ARENA_ARRAY(l->draft->arena, bool, body->locals.count);
    LIST_EACH (local, &body->locals) {
        is_assigned[(*local)->id] = (*local)->id < body->function->parameter_count;
        uses[(*local)->id].is_flag = !(*local)->source;
    }
    LIST_EACH (block, &body->blocks) {
        LIST_EACH (statement, &(*block)->statements) {
            if (statement->kind == FLOW_ASSIGN)
                use_assignment(uses, is_assigned, statement);
            else if (statement->kind != FLOW_END && statement->kind != FLOW_INSPECT)
                use_in_place(uses, statement->place);
        }
        if ((*block)->exit.kind == EXIT_BRANCH)
            use_operand(uses, &(*block)->exit.condition);
        if ((*block)->exit.kind == EXIT_TEST)
            use_in_place(uses, (*block)->exit.place);
    }
    return *known = uses;
}

static const char *local_name(const FlowLocal *local)
{
    return local->source ? local->source->name : NULL;
}

static const Constant *constant_at(const FlowPlace *place)
{
    return place->base ? NULL : place->root->constant;
}

/* Whether the place is a whole local that stands for its value. */
static bool is_bound(const Frame *frame, const FlowPlace *place)
{
    return !place->base && !place->root->constant && !frame->bindings[place->root->id].needs_memory;
}

/* Its static holds one element, which stands for all. */
static bool is_uniform(const Constant *constant)
{
    return constant && constant->values.count != constant->type->length;
}

static void copy_constant(Frame *frame, Place target, const Constant *constant)
{
    Draft *draft = frame->draft;
    const ValueId first = emit_first(draft, target);
    const ValueId data = emit_constant_data(frame->l, constant);
    const ValueId length = emit_length(draft, constant->type->length);
    if (is_uniform(constant))
        EMIT(draft, OP_FILL, NULL, first, place_read(draft, place_behind(draft, data)), length);
    else
        EMIT(draft, OP_COPY, NULL, first, data, length);
}

static Place local_place(Frame *frame, const FlowLocal *local)
{
    Binding *binding = &frame->bindings[local->id];
    assert(binding->needs_memory || local->constant);
    if (!binding->slot.address.n)
        binding->slot = place_slot(frame->draft, layout_of(frame->l, concrete(frame, local->place->type)),
                                   local_name(local));
    if (local->constant)
        copy_constant(frame, binding->slot, local->constant);
    return binding->slot;
}

static Place element_place(Frame *frame, const FlowPlace *place)
{
    Draft *draft = frame->draft;
    const Constant *constant = constant_at(place->base);
    if (is_uniform(constant))
        return place_behind(draft, emit_constant_data(frame->l, constant));
    const ValueId data = sequence_data(frame, place->base);
    return place_behind(draft, emit_element(draft, data, read_index(frame, place)));
}

Place lower_place(Frame *frame, const FlowPlace *place)
{
    Draft *draft = frame->draft;
    switch (place->kind) {
    case PLACE_LOCAL: return local_place(frame, place->root);
    case PLACE_FIELD: return place_field(draft, lower_place(frame, place->base), place->field);
    case PLACE_PAYLOAD:
        return place_payload(draft, lower_place(frame, place->base), place->variant, place->field);
    case PLACE_REFERENT: return read_place(frame, place->base).referent;
    case PLACE_CONTENTS: return place_target(draft, lower_place(frame, place->base));
    case PLACE_ELEMENT: break;
    }
    return element_place(frame, place);
}

Operand read_place(Frame *frame, const FlowPlace *place)
{
    const Type *type = concrete(frame, place->type);
    if (is_bound(frame, place)) {
        Operand operand = frame->bindings[place->root->id].value;
        assert(operand.value.n || is_pinned(type));
        operand.type = type;
        return operand;
    }
    const Place holder = lower_place(frame, place);
    if (is_plain_reference(type))
        return reference_to(place_target(frame->draft, holder), type);
    return operand_of(frame->l, place_read(frame->draft, holder), type);
}

ValueId read_index(Frame *frame, const FlowPlace *element)
{
    return element->index ? read_place(frame, element->index->place).value
                          : mir_const(&frame->draft->builder, frame->draft->types->u64, *element->literal);
}

ValueId sequence_data(Frame *frame, const FlowPlace *sequence)
{
    const Constant *constant = constant_at(sequence);
    if (constant && !is_uniform(constant))
        return emit_constant_data(frame->l, constant);
    const Place place = lower_place(frame, sequence);
    return sequence->type->kind == TYPE_ARRAY ? emit_first(frame->draft, place)
                                              : place_read_field(frame->draft, place, MIR_DATA);
}

ValueId sequence_length(Frame *frame, const FlowPlace *sequence)
{
    if (sequence->type->kind == TYPE_ARRAY)
        return emit_length(frame->draft, sequence->type->length);
    return place_read_field(frame->draft, lower_place(frame, sequence), MIR_LENGTH);
}

/* A reference goes on standing for its referent's path, unless that path could come to mean another place
 * while the reference lives. Then it lets go of the path, and is followed as a root of its own. */
static void bind(Frame *frame, const FlowLocal *local, Operand value, bool is_brief)
{
    const Place referent = value.referent;
    const bool keeps_path =
        referent.path && !referent.in_enum && (is_brief || !referent.path->can_be_repointed);
    if (value.value.n)
        name_value(frame->draft, value.value, local_name(local));
    if (is_plain_reference(value.type) && !keeps_path)
        value.referent = place_at_root(frame->draft, release(frame->l, &value), local_name(local));
    frame->bindings[local->id].value = value;
}

void assign_place(Frame *frame, const FlowPlace *place, Operand value, bool is_brief)
{
    if (is_bound(frame, place)) {
        bind(frame, place->root, value, is_brief);
        return;
    }
    const Place target = lower_place(frame, place);
    store_operand(frame->l, target, &value, false);
    if (draft_inst(frame->draft, value.value)->op == OP_CALL)
        learn_result(frame->l, value.value, target);
}

bool copy_in_memory(Frame *frame, const FlowPlace *target, const FlowPlace *source)
{
    Draft *draft = frame->draft;
    const Constant *constant = constant_at(source);
    if (is_bound(frame, target) || is_bound(frame, source) ||
        (!constant && layout_of(frame->l, concrete(frame, source->type))->size <= LARGE_VALUE_SIZE))
        return false;

    const Place to = lower_place(frame, target);
    if (constant) {
        copy_constant(frame, to, constant);
    } else {
        const Place from = lower_place(frame, source);
        EMIT(draft, OP_COPY, NULL, to.address, from.address, emit_length(draft, 1));
    }
    place_reload(draft, to);
    return true;
}
