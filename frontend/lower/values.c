/* The operands and the right-hand sides of a body's statements. */
#include "frontend/lower/frame.h"

#include <assert.h>

static ValueId lower_literal(Frame *frame, const FlowOperand *literal)
{
    Draft *draft = frame->draft;
    const MirType *type = layout_of(frame->l, literal->type);
    if (literal->kind == OPERAND_INTEGER)
        return mir_const(&draft->builder, type, literal->integer);
    if (literal->kind == OPERAND_FLOAT)
        return emit_leaf(draft, (Inst){.op = OP_FLOAT, .type = type, .real = literal->real});
    const ValueId data = emit_text_data(frame->l, literal->string.bytes, literal->string.size);
    return emit_slice(draft, data, emit_length(draft, literal->string.size));
}

Operand lower_operand(Frame *frame, const FlowOperand *operand)
{
    if (operand->kind == OPERAND_ZERO)
        return (Operand){.type = operand->type};
    Operand lowered = flow_operand_is_place(operand)
                          ? read_place(frame, operand->place)
                          : operand_of(frame->l, lower_literal(frame, operand), operand->type);
    lowered.span = operand->span;
    return lowered;
}

Operand *lower_operands(Frame *frame, const FlowOperands *operands)
{
    Operand *lowered = ARENA_ARRAY(frame->draft->arena, Operand, operands->count);
    for (uint32_t i = 0; i < operands->count; i++)
        lowered[i] = lower_operand(frame, &operands->items[i]);
    return lowered;
}

/* In an exposer any slice may become a raw pointer, which reaches all that lies around an array. */
static ValueId lent_data(Frame *frame, const FlowPlace *sequence)
{
    const ValueId data = sequence_data(frame, sequence);
    if (frame->l->is_exposer && sequence->type->kind == TYPE_ARRAY)
        place_expose(frame->draft, data);
    return data;
}

static ValueId lower_view(Frame *frame, const FlowValue *value)
{
    const ValueId data = lent_data(frame, value->place);
    return emit_slice(frame->draft, data, sequence_length(frame, value->place));
}

static ValueId lower_slice(Frame *frame, const FlowValue *value, const Operand *bounds, const Type *type)
{
    Lowering *l = frame->l;
    Draft *draft = frame->draft;
    const ValueId data = lent_data(frame, value->place);
    const ValueId length = sequence_length(frame, value->place);
    const bool has_high = value->operands.count == 2;
    const ValueId low = bounds[0].value;
    const ValueId high = has_high ? bounds[1].value : length;

    const char *whole_text = length_text(l, value->place_span);
    const char *low_text = bounds[0].span.file ? source_text(l, bounds[0].span) : "0";
    const char *high_text = has_high ? source_text(l, bounds[1].span) : whole_text;
    const Site *range = check_site(l, SITE_RANGE, value->span, low_text, high_text, whole_text);
    EMIT_INST(draft, ((Inst){.op = OP_RANGE, .site = range}), low, high, length);
    if (type->kind == TYPE_STRING_VIEW) {
        Site *site =
            check_site(l, SITE_UTF8, value->span, source_text(l, value->place_span), whole_text, low_text);
        site->operands[3] = high_text;
        EMIT_INST(draft, ((Inst){.op = OP_BOUNDARY, .site = site}), data, length, low, high);
    }
    const ValueId first = emit_element(draft, data, low);
    return emit_slice(draft, first, EMIT(draft, OP_SUB, draft->types->length, high, low));
}

static ValueId construct(Frame *frame, Inst constructor, const Operand *parts, uint32_t count)
{
    ValueId *values = ARENA_ARRAY(frame->draft->arena, ValueId, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = release(frame->l, &parts[i]);
    return mir_emit(&frame->draft->builder, constructor, values, count);
}

static ValueId compute(Frame *frame, const FlowValue *value, const Operand *operands, const Type *type)
{
    Lowering *l = frame->l;
    Draft *draft = frame->draft;
    const MirType *layout = layout_of(l, type);
    const uint32_t count = value->operands.count;
    switch (value->kind) {
    case VALUE_VIEW: return lower_view(frame, value);
    case VALUE_SLICE: return lower_slice(frame, value, operands, type);
    case VALUE_LENGTH: return sequence_length(frame, value->place);
    case VALUE_CAPACITY: return place_read_field(draft, lower_place(frame, value->place), MIR_CAPACITY);
    case VALUE_NEGATE: return emit_negation(l, operands, value->span);
    case VALUE_NOT: return TEST(draft, OP_NOT, operands->value);
    case VALUE_BINARY: return emit_binary(l, value->op, &operands[0], &operands[1], value->span);
    case VALUE_INCREMENT:
        return EMIT(draft, OP_ADD, layout, operands->value, mir_const(&draft->builder, layout, 1));
    case VALUE_WIDEN: return emit_widening(l, operands->value, layout);
    case VALUE_CAST: return emit_cast(l, operands, type);
    case VALUE_ERASE: return emit_erasure(l, operands, type);
    case VALUE_FUNCTION:
        return emit_function_value(
            l, value->call->function,
            type_list_substitute(l->types, value->call->type_arguments, frame->instance->arguments), type);
    case VALUE_STRUCT:
    case VALUE_ARRAY: return construct(frame, (Inst){.op = OP_AGGREGATE, .type = layout}, operands, count);
    case VALUE_REPEAT: return construct(frame, (Inst){.op = OP_REPEAT, .type = layout}, operands, count);
    case VALUE_VARIANT:
        return construct(frame, (Inst){.op = OP_VARIANT, .type = layout, .variant = value->variant}, operands,
                         count);
    case VALUE_USE:
    case VALUE_BORROW:
    case VALUE_CALL: break;
    }
    assert(false);
    return (ValueId){0};
}

static Operand lower_borrow(Frame *frame, const FlowPlace *place, const Type *type)
{
    if (!is_erased(type))
        return reference_to(lower_place(frame, place), type);
    const Operand holder = read_place(frame, place->base);
    return operand_of(frame->l, emit_erased_borrow(frame->l, &holder, type), type);
}

Operand lower_value(Frame *frame, const FlowValue *value, const Type *type)
{
    const Operand *operands = lower_operands(frame, &value->operands);
    if (value->kind == VALUE_USE)
        return *operands;
    if (value->kind == VALUE_BORROW)
        return lower_borrow(frame, value->place, type);
    if (is_pinned(type))
        return (Operand){.type = type, .fields = operands};
    return operand_of(frame->l, compute(frame, value, operands, type), type);
}
