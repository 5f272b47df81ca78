/* Calls of C and of the runtime. An enum crosses to C as an integer, and is checked on its way back. */
#include "frontend/lower/lowering.h"

const Type *type_for_c(const Type *type)
{
    return type->kind == TYPE_ENUM ? type->nominal->tag : type;
}

ValueId emit_to_c(Lowering *l, ValueId value, const Type *type)
{
    if (type->kind != TYPE_ENUM)
        return value;
    const ValueId tag = EMIT(l->draft, OP_TAG, layout_of(l, type)->tag, value);
    return EMIT(l->draft, OP_TRUNCATE, layout_of(l, type_for_c(type)), tag);
}

ValueId emit_from_c(Lowering *l, ValueId value, const Type *type)
{
    if (type->kind != TYPE_ENUM)
        return value;
    Draft *draft = l->draft;
    const MirType *layout = layout_of(l, type);
    const ValueId tag = EMIT(draft, OP_TRUNCATE, layout->tag, value);
    const ValueId last = mir_const(&draft->builder, layout->tag, layout->variants.count - 1);
    panic_unless(draft, TEST(draft, OP_LE, tag, last), PANIC_ENUM);
    return EMIT(draft, OP_FROM_TAG, layout, tag);
}

ValueId emit_foreign_call(Lowering *l, const Function *function, const Arguments *arguments,
                          const Type *result)
{
    Values operands = {0};
    for (uint32_t i = 0; i < arguments->count; i++)
        pass_value(l->draft, &operands, emit_to_c(l, arguments->items[i].value, arguments->items[i].type));
    Inst inst = {.op = function->kind == FUNCTION_FOREIGN ? OP_FOREIGN : OP_FOREIGN_INDIRECT,
                 .type = layout_of(l, type_for_c(result)),
                 .symbol = function->symbol};
    if (function->kind == FUNCTION_RUNTIME) {
        inst.op = OP_RUNTIME;
        inst.runtime = RUNTIME_NAMED;
    }
    return emit_from_c(l, mir_emit(&l->draft->builder, inst, operands.items, operands.count), result);
}
