/* `in-place`: the store of a constructor becomes stores of its parts. The parts are values that exist before
 * the first of those stores, so none can see the destination half written. */
#include "backend-c/apply/editor.h"

static void store_parts(Editor *editor, ValueId target, ValueId constructor);

/* A part that is used elsewhere too is built anyway, and taking it apart each time could double the code at
 * every level. */
static void store_part(Editor *editor, ValueId target, ValueId part)
{
    const Graph *original = editor->original;
    if (mir_is_constructor(mir_inst(original->function, part)) && original->users[part.n].count == 1)
        store_parts(editor, target, part);
    else
        MIR_OP(&editor->builder, OP_STORE, NULL, target, part);
}

static void store_elements(Editor *editor, ValueId target, const Inst *array)
{
    MirBuilder *builder = &editor->builder;
    MirTypes *types = builder->program->types;
    const MirType *pointer = mir_pointer_type(types, array->type->element);
    const ValueId first = MIR_OP(builder, OP_FIRST, pointer, target);
    if (array->op == OP_REPEAT) {
        const ValueId count = mir_const(builder, types->u64, array->type->count);
        MIR_OP(builder, OP_FILL, NULL, first, array->operands.items[0], count);
        return;
    }
    for (uint32_t i = 0; i < array->operands.count; i++) {
        const ValueId index = mir_const(builder, types->u64, i);
        store_part(editor, MIR_OP(builder, OP_ELEMENT, pointer, first, index), array->operands.items[i]);
    }
}

static void store_fields(Editor *editor, ValueId target, const Inst *record, Inst address,
                         const MirFields *fields)
{
    for (address.field = 0; address.field < fields->count; address.field++) {
        address.type = mir_pointer_type(editor->builder.program->types, fields->items[address.field].type);
        store_part(editor, MIR_EMIT(&editor->builder, address, target),
                   record->operands.items[address.field]);
    }
}

static void store_parts(Editor *editor, ValueId target, ValueId constructor)
{
    const Inst *inst = mir_inst(editor->original->function, constructor);
    if (inst->type->kind == MIR_ARRAY) {
        store_elements(editor, target, inst);
    } else if (inst->op == OP_VARIANT) {
        MIR_EMIT(&editor->builder, ((Inst){.op = OP_STORE_TAG, .variant = inst->variant}), target);
        store_fields(editor, target, inst, (Inst){.op = OP_PAYLOAD_AT, .variant = inst->variant},
                     &inst->type->variants.items[inst->variant].fields);
    } else {
        store_fields(editor, target, inst, (Inst){.op = OP_FIELD}, &inst->type->fields);
    }
}

static void edit(Application *application, Editor *editor, ValueId store, Order order)
{
    (void)application, (void)order;
    const Inst *inst = mir_inst(editor->original->function, store);
    editor_before(editor, store);
    store_parts(editor, inst->operands.items[0], inst->operands.items[1]);
    mir_delete(&editor->builder, store);
}

void apply_construction(Application *application)
{
    apply_to_sites(application, PASS_CONSTRUCTION, edit);
}
