/* Makes types, and lays them out as C does. */
#include "mir/type.h"

#include <assert.h>

enum { WORD = 8 };

typedef struct {
    uint64_t kind, element, count;
} TypeKey;

static uint64_t round_up(uint64_t size, uint64_t align)
{
    return (size + align - 1) / align * align;
}

static void inherit(MirType *whole, const MirType *part)
{
    whole->is_interior |= part->is_interior;
    whole->has_foreign_layout |= part->has_foreign_layout;
}

static const MirType *define(MirTypes *types, MirType *type, uint64_t size, uint64_t align)
{
    type->size = size;
    type->align = align;
    if (type->kind == MIR_ARRAY)
        inherit(type, type->element);
    LIST_PUSH(types->arena, &types->defined, type);
    return type;
}

/* Places the fields from `start` on. Returns where they end, and raises `align` to theirs. */
static uint64_t place_fields(MirType *whole, MirFields *fields, uint64_t start, uint64_t *align)
{
    uint64_t end = start;
    LIST_EACH (field, fields) {
        assert(field->type->align && "a type is defined after what it holds by value");
        inherit(whole, field->type);
        field->offset = round_up(end, field->type->align);
        end = field->offset + field->type->size;
        if (field->type->align > *align)
            *align = field->type->align;
    }
    return end;
}

MirType *mir_declare_type(MirTypes *types, MirKind kind, const char *name)
{
    MirType *type = ARENA_NEW(types->arena, MirType);
    *type = (MirType){.kind = kind, .number = types->count++, .name = name};
    return type;
}

void mir_define_struct(MirTypes *types, MirType *type, MirFields fields)
{
    uint64_t align = type->align ? type->align : 1;
    type->has_foreign_layout = type->c_type != NULL;
    type->is_cell |= type->has_foreign_layout;
    type->is_interior = type->is_cell;
    type->fields = fields;
    const uint64_t end = place_fields(type, &type->fields, 0, &align);
    define(types, type, end ? round_up(end, align) : 1, align);
}

static bool fits_in_a_pointer(const MirVariants *variants)
{
    return mir_is_pointer_or_box(variants->items[1].fields.items[0].type);
}

void mir_define_enum(MirTypes *types, MirType *type, MirVariants variants, bool is_optional)
{
    const unsigned tag_bits = variants.count <= 1U << 8 ? 8 : variants.count <= 1U << 16 ? 16 : 32;
    type->variants = variants;
    if (!type->tag)
        type->tag = mir_int_type(types, tag_bits, false);
    type->null_niche = is_optional && fits_in_a_pointer(&variants);
    if (type->null_niche) {
        variants.items[1].fields.items[0].offset = 0;
        define(types, type, WORD, WORD);
        return;
    }

    /* The union starts where its most aligned member can, so the first round only finds that. */
    uint64_t align = type->tag->align;
    LIST_EACH (variant, &type->variants)
        place_fields(type, &variant->fields, 0, &align);
    uint64_t size = align;
    LIST_EACH (variant, &type->variants) {
        const uint64_t end = place_fields(type, &variant->fields, align, &align);
        size = end > size ? end : size;
    }
    define(types, type, round_up(size, align), align);
}

static const MirType *scalar_type(MirTypes *types, MirKind kind, const char *name, unsigned bits, Wide min,
                                  Wide max)
{
    MirType *type = mir_declare_type(types, kind, name);
    type->bits = (uint8_t)bits;
    type->min = min;
    type->max = max;
    return define(types, type, bits / 8, bits / 8);
}

const MirType *mir_int_type(MirTypes *types, unsigned bits, bool is_signed)
{
    const TypeKey key = {MIR_INT, is_signed, bits};
    const MirType *type = map_get(&types->interned, &key, sizeof key);
    if (!type) {
        const Wide values = (Wide)1 << bits;
        const Wide min = is_signed ? -values / 2 : 0;
        const char *name = arena_printf(types->arena, "%c%u", is_signed ? 'i' : 'u', bits);
        type = scalar_type(types, MIR_INT, name, bits, min, min + values - 1);
        map_put(&types->interned, &key, sizeof key, type);
    }
    return type;
}

static void define_view(MirTypes *types, MirType *type)
{
    MirFields fields = {0};
    LIST_PUSH(types->arena, &fields,
              (MirField){.name = "data", .type = mir_pointer_type(types, type->element)});
    LIST_PUSH(types->arena, &fields, (MirField){.name = "length", .type = types->length});
    if (type->kind == MIR_VECTOR)
        LIST_PUSH(types->arena, &fields, (MirField){.name = "capacity", .type = types->length});
    mir_define_struct(types, type, fields);
}

static const MirType *type_over(MirTypes *types, MirKind kind, const MirType *element, uint64_t count)
{
    const TypeKey key = {kind, element->number, count};
    const MirType *known = map_get(&types->interned, &key, sizeof key);
    if (known)
        return known;

    MirType *type = mir_declare_type(types, kind, NULL);
    type->element = element;
    type->count = count;
    map_put(&types->interned, &key, sizeof key, type);
    if (kind == MIR_ARRAY) {
        assert(element->align && "an array is made after its element is defined");
        type->name = arena_printf(types->arena, "[%s; %s]", element->name, wide_text(count).digits);
        define(types, type, element->size * count, element->align);
    } else if (kind == MIR_SLICE || kind == MIR_VECTOR) {
        type->name =
            arena_printf(types->arena, kind == MIR_SLICE ? "Slice<%s>" : "Vector<%s>", element->name);
        define_view(types, type);
    } else {
        type->name = arena_printf(types->arena, kind == MIR_BOX ? "Box<%s>" : "*%s", element->name);
        define(types, type, WORD, WORD);
    }
    return type;
}

const MirType *mir_pointer_type(MirTypes *types, const MirType *element)
{
    return type_over(types, MIR_POINTER, element, 0);
}

const MirType *mir_box_type(MirTypes *types, const MirType *element)
{
    return type_over(types, MIR_BOX, element, 0);
}

const MirType *mir_slice_type(MirTypes *types, const MirType *element)
{
    return type_over(types, MIR_SLICE, element, 0);
}

const MirType *mir_vector_type(MirTypes *types, const MirType *element)
{
    return type_over(types, MIR_VECTOR, element, 0);
}

const MirType *mir_array_type(MirTypes *types, const MirType *element, uint64_t count)
{
    return type_over(types, MIR_ARRAY, element, count);
}

void mir_types_init(MirTypes *types, Arena *arena)
{
    *types = (MirTypes){.arena = arena, .interned = {.arena = arena}};
    types->none = define(types, mir_declare_type(types, MIR_VOID, "void"), 0, 1);
    types->boolean = scalar_type(types, MIR_BOOL, "bool", 8, 0, 1);
    types->f32 = scalar_type(types, MIR_FLOAT, "f32", 32, 0, 0);
    types->f64 = scalar_type(types, MIR_FLOAT, "f64", 64, 0, 0);
    types->length = scalar_type(types, MIR_INT, "length", 64, 0, MIR_MAX_LENGTH);
    /* All exist from the start, so that asking for one does not change the numbers of later types. */
    for (unsigned bits = 8; bits <= 64; bits *= 2) {
        mir_int_type(types, bits, false);
        mir_int_type(types, bits, true);
    }
    types->u8 = mir_int_type(types, 8, false);
    types->u64 = mir_int_type(types, 64, false);
    types->i64 = mir_int_type(types, 64, true);
    MirType *region = mir_declare_type(types, MIR_ARENA, "Arena");
    region->is_cell = region->is_interior = true;
    types->region = define(types, region, (uint64_t)4 * WORD, WORD);
    types->raw = define(types, mir_declare_type(types, MIR_RAW, "raw"), WORD, WORD);
    types->code = define(types, mir_declare_type(types, MIR_CODE, "code"), WORD, WORD);
}

bool mir_types_agree(const MirType *a, const MirType *b)
{
    if (a->kind == MIR_POINTER && b->kind == MIR_POINTER)
        return mir_types_agree(a->element, b->element);
    return a == b || (a->kind == MIR_INT && b->kind == MIR_INT && a->bits == b->bits && a->min == b->min);
}
