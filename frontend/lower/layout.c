/* Gives each concrete type its MIR type, and each text and constant array its static. */
#include "frontend/lower/lowering.h"

#include "frontend/lower/c_header.h"

#include <assert.h>
#include <string.h>

static const MirType *defined_layout(Lowering *l, const Type *type);

static MirType *known_layout(const Lowering *l, const Type *type)
{
    return map_get(&l->layouts, &type->id, sizeof type->id);
}

static const MirType *pair_layout(Lowering *l, const MirType **known, const char *name, const MirType *object,
                                  MirField behaviour)
{
    if (!*known) {
        MirType *pair = mir_declare_type(l->program->types, MIR_STRUCT, name);
        MirFields fields = {0};
        LIST_PUSH(l->program->arena, &fields, (MirField){.name = "object", .type = object});
        LIST_PUSH(l->program->arena, &fields, behaviour);
        mir_define_struct(l->program->types, pair, fields);
        *known = pair;
    }
    return *known;
}

static const MirType *erased_layout(Lowering *l, const Type *type)
{
    MirTypes *types = l->program->types;
    const MirField table = {.name = "table", .type = mir_pointer_type(types, types->code)};
    if (type->kind == TYPE_BOX)
        return pair_layout(l, &l->erased_box, "Box<dyn>", mir_box_type(types, types->none), table);
    const MirType *object = mir_pointer_type(types, types->none);
    if (type->element->kind == TYPE_DYN)
        return pair_layout(l, &l->dyn_reference, "borrow dyn", object, table);
    return pair_layout(l, &l->closure_reference, "borrow fn", object,
                       (MirField){.name = "code", .type = types->code});
}

/* A struct or enum is only declared, so that it can be reached from inside itself. */
static const MirType *declared_layout(Lowering *l, const Type *type)
{
    const MirType *layout = known_layout(l, type);
    if (layout)
        return layout;
    if (is_erased(type))
        return erased_layout(l, type);

    MirTypes *types = l->program->types;
    switch (type->kind) {
    case TYPE_NEVER:
    case TYPE_VOID: layout = types->none; break;
    case TYPE_BOOL: layout = types->boolean; break;
    case TYPE_C_CHAR: layout = types->u8; break;
    case TYPE_POINTER: layout = types->raw; break;
    case TYPE_FUNCTION: layout = types->code; break;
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
    case TYPE_DYN:
    case TYPE_CALLABLE:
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

static void define_struct(Lowering *l, const Type *type)
{
    const Nominal *nominal = type->nominal;
    const MirFields fields = layouts_of(l, type_fields(l->types, type));
    for (uint32_t i = 0; i < fields.count; i++) {
        const Field *field = &nominal->fields.items[i];
        fields.items[i].name = field->name;
        if (nominal->c_type) {
            fields.items[i].c_name = field->c_name ? field->c_name : field->name;
            fields.items[i].c_type = c_type_text(l->program->arena, field->type);
        }
    }
    MirType *layout = known_layout(l, type);
    layout->align = nominal->align;
    layout->origin = nominal->is_repr_c ? ORIGIN_FOR_C : nominal->closure ? ORIGIN_CLOSURE : ORIGIN_DECLARED;
    layout->is_cell = nominal->is_interior;
    layout->c_type = nominal->c_type;
    mir_define_struct(l->program->types, layout, fields);
}

static const MirType *defined_layout(Lowering *l, const Type *type)
{
    const MirType *layout = declared_layout(l, type);
    if (layout->align)
        return layout;

    const Nominal *nominal = type->nominal;
    if (type->kind == TYPE_STRUCT) {
        define_struct(l, type);
        return layout;
    }
    if (nominal->tag)
        known_layout(l, type)->tag = mir_int_type(l->program->types, nominal->tag->bits, false);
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

/* With `count` elements. */
static const MirStatic *add_constant(Lowering *l, const Constant *constant, uint64_t count)
{
    const Type *type = constant->type;
    const MirType *element = layout_of(l, type->kind == TYPE_ARRAY ? type->element : type);
    unsigned char *bytes = arena_allocate(l->draft->arena, count, element->size);
    for (uint64_t i = 0; i < count; i++)
        encode(bytes + i * element->size, element,
               constant->values.items[constant->values.count == 1 ? 0 : i]);
    return mir_add_static(l->program, element, count, bytes);
}

void export_constant(Lowering *l, const Constant *constant)
{
    const uint64_t count = constant->type->kind == TYPE_ARRAY ? constant->type->length : 1;
    LIST_PUSH(l->program->arena, &l->program->interface.constants,
              (MirExport){constant->symbol, add_constant(l, constant, count)});
}

ValueId emit_constant_data(Lowering *l, const Constant *constant)
{
    const MirStatic **data = &l->constants[constant->id];
    if (!*data)
        *data = add_constant(l, constant, constant->values.count);
    const ValueId pointer = emit_static(l, *data);
    name_value(l->draft, pointer, constant->name);
    return pointer;
}
