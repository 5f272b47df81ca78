/* `in-place`, of a constructor: its store becomes stores of its parts. The parts are values that exist before
 * the first of those stores, so none can see the destination half written. */
#include "backend-c/apply/in_place.h"

static void write_tag(Construction *c, ValueId target, ValueId constructor)
{
    const Inst *inst = mir_inst(c->residence.editor.original->function, constructor);
    if (inst->op == OP_VARIANT && !c->is_written[constructor.n])
        MIR_EMIT(&c->residence.editor.builder, ((Inst){.op = OP_STORE_TAG, .variant = inst->variant}),
                 target);
    c->is_written[constructor.n] = true;
}

ValueId emit_part_address(Construction *c, ValueId target, ValueId constructor, uint32_t index)
{
    MirBuilder *builder = &c->residence.editor.builder;
    MirTypes *types = builder->program->types;
    const Inst *inst = mir_inst(c->residence.editor.original->function, constructor);
    if (inst->type->kind == MIR_ARRAY) {
        const MirType *pointer = mir_pointer_type(types, inst->type->element);
        const ValueId first = MIR_OP(builder, OP_FIRST, pointer, target);
        return inst->op == OP_REPEAT
                   ? first
                   : MIR_OP(builder, OP_ELEMENT, pointer, first, mir_const(builder, types->u64, index));
    }
    write_tag(c, target, constructor);
    const bool is_variant = inst->op == OP_VARIANT;
    const MirFields *fields =
        is_variant ? &inst->type->variants.items[inst->variant].fields : &inst->type->fields;
    const Inst address = {.op = is_variant ? OP_PAYLOAD_AT : OP_FIELD,
                          .type = mir_pointer_type(types, fields->items[index].type),
                          .variant = is_variant ? inst->variant : 0,
                          .field = index};
    return MIR_EMIT(builder, address, target);
}

/* An earlier edit may have replaced it, or added it. */
static bool is_intact_constructor(const Editor *editor, ValueId value)
{
    const MirFunction *original = editor->original->function;
    return value.n < original->insts.count && mir_is_constructor(mir_inst(original, value)) &&
           mir_is_constructor(mir_inst(editor->builder.function, value));
}

void store_in_parts(Construction *c, ValueId target, ValueId value)
{
    Editor *editor = &c->residence.editor;
    MirBuilder *builder = &editor->builder;
    const Inst inst = *mir_inst(builder->function, value);
    if (!is_intact_constructor(editor, value)) {
        if (!residence_of(&c->residence, value).n)
            MIR_OP(builder, OP_STORE, NULL, target, value);
        return;
    }
    if (inst.op == OP_REPEAT) {
        const ValueId first = emit_part_address(c, target, value, 0);
        MIR_OP(builder, OP_FILL, NULL, first, inst.operands.items[0],
               mir_const(builder, builder->program->types->u64, inst.type->count));
        return;
    }
    write_tag(c, target, value);
    for (uint32_t i = 0; i < inst.operands.count; i++) {
        const ValueId part = inst.operands.items[i];
        const ValueId address = emit_part_address(c, target, value, i);

        /* A part that is used elsewhere too is built anyway, and taking it apart each time could double the
         * code at every level. */
        if (is_intact_constructor(editor, part) && editor->original->users[part.n].count > 1)
            MIR_OP(builder, OP_STORE, NULL, address, part);
        else
            store_in_parts(c, address, part);
    }
    c->is_written[value.n] = false;
}
