/* Gives each concrete type its MIR type, and each text and constant array its static. */
#include "frontend/lower/lowering.h"

#include <assert.h>
#include <string.h>

static const MirType *defined_layout(Lowering *l, const Type *type);

static MirType *known_layout(const Lowering *l, const Type *type)
{
    return map_get(&l->layouts, &type->id, sizeof type->id);
}

/* A struct or enum is only declared, so that it can be reached from inside itself. */
static const MirType *declared_layout(Lowering *l, const Type *type)
{
    const MirType *layout = known_layout(l, type);
    if (layout)
        return layout;

    MirTypes *types = l->program->types;
    switch (type->kind) {
    case TYPE_NEVER:
    case TYPE_VOID: layout = types->none; break;
    case TYPE_BOOL: layout = types->boolean; break;
    case TYPE_INTEGER: layout = mir_int_type(types, type->bits, type->is_signed); break;
    case TYPE_FLOAT: layout = type->bits == 32 ? types->f32 : types->f64; break;
    case TYPE_ARENA: layout = types->region; break;
    case TYPE_ARRAY: layout = mir_array_type(types, defined_layout(l, type->element), type->length); break;
    case TYPE_REFERENCE: layout = mir_pointer_type(types, declared_layout(l, type->element)); break;
    case TYPE_BOX: layout = mir_box_type(types, declared_layout(l, type->element)); break;
    case TYPE_SLICE:
    case TYPE_STRING_VIEW: layout = mir_slice_type(types, declared_layout(l, type->element)); break;
    case TYPE_VECTOR:
    case TYPE_STRING: layout = mir_vector_type(types, declared_layout(l, type->element)); break;
    case TYPE_STRUCT:
    case TYPE_ENUM:
        layout = mir_declare_type(types, type->kind == TYPE_STRUCT ? MIR_STRUCT : MIR_ENUM,
                                  type_text(types->arena, type));
        LIST_PUSH(l->arena, &l->undefined_layouts, type);
        break;
    case TYPE_ERROR:
    case TYPE_PARAMETER: break;
    }
    assert(layout);
    map_put(&l->layouts, &type->id, sizeof type->id, layout);
    return layout;
}

static MirFields layouts_of(Lowering *l, TypeList members)
{
    MirFields fields = {0};
    LIST_EACH (member, &members)
        LIST_PUSH(l->program->arena, &fields, (MirField){.type = defined_layout(l, *member)});
    return fields;
}

static const MirType *defined_layout(Lowering *l, const Type *type)
{
    const MirType *layout = declared_layout(l, type);
    if (layout->align)
        return layout;

    const Nominal *nominal = type->nominal;
    if (type->kind == TYPE_STRUCT) {
        const MirFields fields = layouts_of(l, type_fields(l->types, type));
        for (uint32_t i = 0; i < fields.count; i++)
            fields.items[i].name = nominal->fields.items[i].name;
        mir_define_struct(l->program->types, known_layout(l, type), fields);
        return layout;
    }
    MirVariants variants = {0};
    for (uint32_t i = 0; i < nominal->variants.count; i++)
        LIST_PUSH(
            l->program->arena, &variants,
            (MirVariant){nominal->variants.items[i].name, layouts_of(l, type_payloads(l->types, type, i))});
    mir_define_enum(l->program->types, known_layout(l, type), variants, type_is_optional(type));
    return layout;
}

const MirType *layout_of(Lowering *l, const Type *type)
{
    const MirType *layout = declared_layout(l, type);
    while (l->undefined_layouts.count)
        defined_layout(l, LIST_POP(&l->undefined_layouts));
    return layout;
}

static ValueId emit_static(Lowering *l, const MirStatic *data)
{
    const MirType *type = mir_pointer_type(l->program->types, data->element);
    return emit_leaf(l->draft, (Inst){.op = OP_STATIC, .type = type, .data = data});
}

ValueId emit_text_data(Lowering *l, const char *bytes, uint32_t size)
{
    const MirStatic *data = map_get(&l->texts, bytes, size);
    if (!data) {
        data = mir_add_static(l->program, l->program->types->u8, size, bytes);
        map_put(&l->texts, bytes, size, data);
    }
    return emit_static(l, data);
}

static void encode(unsigned char *out, const MirType *type, Scalar scalar)
{
    uint64_t bits = (uint64_t)scalar.integer;
    if (type->kind == MIR_FLOAT && type->bits == 32) {
        const float narrow = (float)scalar.real;
        uint32_t narrow_bits = 0;
        memcpy(&narrow_bits, &narrow, sizeof narrow);
        bits = narrow_bits;
    } else if (type->kind == MIR_FLOAT) {
        memcpy(&bits, &scalar.real, sizeof bits);
    }
    for (uint64_t i = 0; i < type->size; i++)
        out[i] = (unsigned char)(bits >> (8 * i));
}

ValueId emit_constant_data(Lowering *l, const Constant *constant)
{
    const MirStatic **data = &l->constants[constant->id];
    if (!*data) {
        const MirType *element = layout_of(l, constant->type->element);
        unsigned char *bytes = arena_allocate(l->draft->arena, constant->values.count, element->size);
        for (uint32_t i = 0; i < constant->values.count; i++)
            encode(bytes + i * element->size, element, constant->values.items[i]);
        *data = mir_add_static(l->program, element, constant->values.count, bytes);
    }
    const ValueId pointer = emit_static(l, *data);
    name_value(l->draft, pointer, constant->name);
    return pointer;
}
