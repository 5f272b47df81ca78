/* Both sides of a call that is not inlined.
 *
 * The checker trusts that a ghost equals the integer that the other side reads. An input is read just before
 * the call and again on entry, and an output just before the return and again after the call, with no store
 * between the two reads. */
#include "frontend/lower/lowering.h"

static Place ghost_place(Draft *draft, Place place, const Ghost *ghost)
{
    for (uint32_t i = 0; i < ghost->depth; i++)
        place = place_field(draft, place, ghost->fields[i]);
    return place;
}

static ValueId ghost_in_value(Draft *draft, ValueId value, const Ghost *ghost)
{
    for (uint32_t i = 0; i < ghost->depth; i++)
        value = emit_extract(draft, value, ghost->fields[i]);
    return value;
}

/* Wraps the integer at the place in an `input`, or in an `output` of the call. */
static void learn_ghost(Draft *draft, Place place, uint32_t index, ValueId call_or_none)
{
    if (!place.path)
        return;
    const ValueId operands[] = {place_read(draft, place), call_or_none};
    const Inst inst = {
        .op = call_or_none.n ? OP_OUTPUT : OP_INPUT, .type = place_type(draft, place), .index = index};
    place_learn(draft, place, mir_emit(&draft->builder, inst, operands, call_or_none.n ? 2 : 1));
}

static void learn_outputs(Lowering *l, ValueId call, uint32_t parameter, Place place)
{
    const Instance *callee = l->called.items[draft_inst(l->draft, call)->callee.n];
    const uint32_t first = callee->function->result->kind != MIR_VOID;
    for (uint32_t i = 0; i < callee->outputs.count; i++)
        if (callee->outputs.items[i].parameter == parameter)
            learn_ghost(l->draft, ghost_place(l->draft, place, &callee->outputs.items[i]), first + i, call);
}

void learn_result(Lowering *l, ValueId call, Place place)
{
    learn_outputs(l, call, GHOST_OF_RESULT, place);
}

void pass_value(Draft *draft, Values *operands, ValueId value)
{
    if (type_of(draft, value)->kind == MIR_SLICE) {
        LIST_PUSH(draft->arena, operands, emit_extract(draft, value, MIR_DATA));
        LIST_PUSH(draft->arena, operands, emit_extract(draft, value, MIR_LENGTH));
    } else {
        LIST_PUSH(draft->arena, operands, value);
    }
}

bool take_back(Lowering *l, const Arguments *arguments, uint32_t index)
{
    const Operand *argument = &arguments->items[index];
    const FlowLending *lending = arguments->lendings ? &arguments->lendings[index] : NULL;
    if (!is_plain_reference(argument->type))
        return false;
    if (arguments->may_be_exposed || !lending || !lending->place || !lending->ends_with_call) {
        release(l, argument);
        return false;
    }
    if (argument->type->is_mutable)
        place_reload(l->draft, argument->referent);
    return argument->type->is_mutable;
}

static Values call_operands(Lowering *l, const Instance *callee, const Operand *arguments)
{
    Draft *draft = l->draft;
    Values operands = {0};
    for (uint32_t i = 0; i < callee->parameters.count; i++)
        pass_value(draft, &operands, arguments[i].value);
    LIST_EACH (ghost, &callee->inputs) {
        const Operand *argument = &arguments[ghost->parameter];
        LIST_PUSH(draft->arena, &operands,
                  is_plain_reference(argument->type)
                      ? place_read(draft, ghost_place(draft, argument->referent, ghost))
                      : ghost_in_value(draft, argument->value, ghost));
    }
    return operands;
}

ValueId emit_call(Lowering *l, Instance *callee, const Arguments *arguments)
{
    Draft *draft = l->draft;
    declare_instance(l, callee);
    const MirType *result = callee->function->result;
    const Values operands = call_operands(l, callee, arguments->items);
    const ValueId call =
        mir_emit(&draft->builder, (Inst){.op = OP_CALL, .type = result, .callee = callee->function->id},
                 operands.items, operands.count);

    for (uint32_t i = 0; i < callee->parameters.count; i++)
        if (take_back(l, arguments, i))
            learn_outputs(l, call, i, arguments->items[i].referent);

    /* A small result is put together again from its outputs. A large one waits until it is stored. */
    const bool has_ghosts = callee->outputs.count && callee->outputs.items[0].parameter == GHOST_OF_RESULT;
    if (!has_ghosts || result->size > LARGE_VALUE_SIZE)
        return call;
    const Place place = place_spill(draft, call);
    learn_result(l, call, place);
    return place_read(draft, place);
}

void call_on_place(Lowering *l, Instance *callee, Place place)
{
    const Type *type = callee->parameters.items[0];
    const Operand argument =
        type->kind == TYPE_BOX ? operand_of(l, place_read(l->draft, place), type) : reference_to(place, type);
    emit_call(l, callee, &(Arguments){.items = &argument, .count = 1});
}

static ValueId emit_parameter(Lowering *l, const Instance *instance, uint32_t index)
{
    const MirParam *param = &instance->function->params.items[index];
    return emit_leaf(l->draft,
                     (Inst){.op = OP_PARAM, .type = param->type, .name = param->name, .index = index});
}

Operand *emit_parameters(Lowering *l, const Instance *instance)
{
    Operand *parameters = ARENA_ARRAY(l->draft->arena, Operand, instance->parameters.count);
    uint32_t next = 0;
    for (uint32_t i = 0; i < instance->parameters.count; i++) {
        const Type *type = instance->parameters.items[i];
        ValueId value = emit_parameter(l, instance, next++);
        if (layout_of(l, type)->kind == MIR_SLICE)
            value = emit_slice(l->draft, value, emit_parameter(l, instance, next++));
        parameters[i] = operand_of(l, value, type);
    }
    return parameters;
}

void learn_inputs(Lowering *l, const Instance *instance, const Place *places)
{
    for (uint32_t i = 0; i < instance->inputs.count; i++) {
        const Ghost *ghost = &instance->inputs.items[i];
        learn_ghost(l->draft, ghost_place(l->draft, places[ghost->parameter], ghost),
                    instance->function->params.count + i, (ValueId){0});
    }
}

void emit_return(Lowering *l, const Instance *instance, const Place *places, ValueId result)
{
    Draft *draft = l->draft;
    Values operands = {0};
    if (result.n)
        LIST_PUSH(draft->arena, &operands, result);
    LIST_EACH (ghost, &instance->outputs)
        LIST_PUSH(draft->arena, &operands,
                  ghost->parameter == GHOST_OF_RESULT
                      ? ghost_in_value(draft, result, ghost)
                      : place_read(draft, ghost_place(draft, places[ghost->parameter], ghost)));
    end_with(draft, (Inst){.op = OP_RETURN}, operands.items, operands.count);
}
