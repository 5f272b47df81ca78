/* Raw pointers: their casts, arithmetic and accesses, and the library's raw memory. */
#include "frontend/lower/intrinsics.h"

ValueId emit_address(Draft *draft, ValueId pointer)
{
    return EMIT(draft, OP_ADDRESS, draft->types->u64, pointer);
}

ValueId emit_cast(Lowering *l, const Operand *operand, const Type *type)
{
    const MirType *layout = layout_of(l, type);
    if (operand->type->kind == TYPE_REFERENCE)
        return EMIT(l->draft, OP_EXPOSE, layout, release(l, operand));
    return type_of(l->draft, operand->value) == layout ? operand->value
                                                       : EMIT(l->draft, OP_ADDRESS, layout, operand->value);
}

static ValueId emit_measure(Lowering *l, Op op, const MirType *layout, uint64_t known)
{
    const MirType *type = l->draft->types->u64;
    if (layout->has_foreign_layout)
        return emit_leaf(l->draft, (Inst){.op = op, .type = type, .measured = layout});
    return mir_const(&l->draft->builder, type, known);
}

ValueId emit_block_size(Lowering *l, const Type *type)
{
    const MirType *layout = layout_of(l, type);
    return emit_measure(l, OP_SIZE_OF, layout, layout->size ? layout->size : 1);
}

ValueId emit_alignment(Lowering *l, const Type *type)
{
    const MirType *layout = layout_of(l, type);
    return emit_measure(l, OP_ALIGN_OF, layout, layout->align);
}

void expand_pointer_is_null(const Expansion *e)
{
    Draft *draft = e->draft;
    const ValueId address = emit_address(draft, e->arguments->value);
    give(e, TEST(draft, OP_EQ, address, mir_const(&draft->builder, draft->types->u64, 0)));
}

void expand_pointer_step(const Expansion *e, Op step)
{
    Draft *draft = e->draft;
    const MirType *word = draft->types->u64;
    ValueId count = e->arguments[1].value;
    if (mir_is_signed(type_of(draft, count)))
        count = EMIT(draft, OP_TRUNCATE, word, count);
    const ValueId distance = EMIT(draft, OP_WRAP_MUL, word, count, emit_block_size(e->l, e->result->pointee));
    const ValueId address = EMIT(draft, step, word, emit_address(draft, e->arguments->value), distance);
    give(e, EMIT(draft, OP_ADDRESS, draft->types->raw, address));
}

Place pointee_place(const Expansion *e)
{
    const MirType *type = mir_pointer_type(e->draft->types, layout_of(e->l, e->arguments->type->pointee));
    return place_behind(e->draft, EMIT(e->draft, OP_FROM_RAW, type, e->arguments->value));
}

void expand_pointer_write(const Expansion *e)
{
    store_operand(e->l, pointee_place(e), &e->arguments[1], false);
    give(e, (ValueId){0});
}

void expand_raw_drop(const Expansion *e)
{
    emit_drop(e->l, pointee_place(e), e->arguments->type->pointee);
    give(e, (ValueId){0});
}

void expand_slice_from_raw(const Expansion *e)
{
    Draft *draft = e->draft;
    const ValueId count = e->arguments[1].value;
    panic_unless(draft, TEST(draft, OP_LE, count, emit_length(draft, MIR_MAX_LENGTH)), PANIC_RANGE);
    const ValueId data = pointee_place(e).address;
    give(e, emit_slice(draft, data, EMIT(draft, OP_CONVERT, draft->types->length, count)));
}

void expand_data_pointer(const Expansion *e)
{
    const ValueId data = emit_extract(e->draft, e->arguments->value, MIR_DATA);
    place_expose(e->draft, data);
    give(e, EMIT(e->draft, OP_EXPOSE, e->draft->types->raw, data));
}

ValueId emit_is_failing(const Expansion *e)
{
    return mir_const(&e->draft->builder, e->draft->types->boolean,
                     is_failing_allocator(e->l, e->types.items[0]));
}
