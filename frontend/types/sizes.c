/* Refuses arrays, structs and enums that are too large. */
#include "frontend/types/checker.h"

static const uint64_t max_array_bytes = INT32_MAX;
static const uint64_t max_type_bytes = UINT64_C(1) << 40;

typedef struct {
    uint64_t size, align;
    bool has_excess_part; /* which is reported in its own right */
} Layout;

static Layout layout_of(Checker *c, Map *layouts, const Type *type);

static uint64_t round_up(uint64_t size, uint64_t align)
{
    return (size + align - 1) / align * align;
}

static bool is_excessive(const Type *type, Layout layout)
{
    return layout.size > (type->kind == TYPE_ARRAY ? max_array_bytes : max_type_bytes);
}

/* An excessive part counts as one byte, so no sum can overflow. */
static Layout layout_of_part(Checker *c, Map *layouts, const Type *type)
{
    Layout layout = layout_of(c, layouts, type);
    return is_excessive(type, layout) ? (Layout){.size = 1, .align = 1, .has_excess_part = true} : layout;
}

static Layout append(Layout whole, Layout part)
{
    return (Layout){.size = round_up(whole.size, part.align) + part.size,
                    .align = whole.align > part.align ? whole.align : part.align,
                    .has_excess_part = whole.has_excess_part || part.has_excess_part};
}

static Layout padded(Layout layout)
{
    layout.size = layout.size ? round_up(layout.size, layout.align) : 1;
    return layout;
}

static Layout layout_of_members(Checker *c, Map *layouts, TypeList members)
{
    Layout layout = {.align = 1};
    LIST_EACH (member, &members)
        layout = append(layout, layout_of_part(c, layouts, *member));
    return layout;
}

static Layout layout_of_enum(Checker *c, Map *layouts, const Type *type)
{
    uint32_t count = type->nominal->variants.count;
    Layout payloads = {.align = 1};
    for (uint32_t i = 0; i < count; i++) {
        Layout variant = layout_of_members(c, layouts, type_payloads(c->types, type, i));
        uint64_t largest = payloads.size > variant.size ? payloads.size : variant.size;
        payloads = append(payloads, variant);
        payloads.size = largest;
    }
    uint64_t tag = count <= 1U << 8 ? 1 : count <= 1U << 16 ? 2 : 4;
    return padded(append((Layout){.size = tag, .align = tag}, payloads));
}

static Layout compute_layout(Checker *c, Map *layouts, const Type *type)
{
    enum { WORD = 8 };
    switch (type->kind) {
    case TYPE_BOOL:
    case TYPE_INTEGER:
    case TYPE_FLOAT: return (Layout){.size = type->bits / 8, .align = type->bits / 8};
    case TYPE_POINTER:
    case TYPE_FUNCTION: return (Layout){.size = WORD, .align = WORD};
    case TYPE_REFERENCE:
    case TYPE_BOX: return (Layout){.size = type_is_unsized(type->element) ? 2UL * WORD : WORD, .align = WORD};
    case TYPE_SLICE:
    case TYPE_STRING_VIEW: return (Layout){.size = 2UL * WORD, .align = WORD};
    case TYPE_VECTOR:
    case TYPE_STRING:
    case TYPE_ARENA: return (Layout){.size = 3UL * WORD, .align = WORD};
    case TYPE_STRUCT: {
        Layout layout = layout_of_members(c, layouts, type_fields(c->types, type));
        if (layout.align < type->nominal->align)
            layout.align = type->nominal->align;
        return padded(layout);
    }
    case TYPE_ENUM: return layout_of_enum(c, layouts, type);
    case TYPE_ARRAY: {
        Layout layout = layout_of_part(c, layouts, type->element);
        if (__builtin_mul_overflow(layout.size, type->length, &layout.size))
            layout.size = UINT64_MAX;
        return layout;
    }
    default: return (Layout){.size = 1, .align = 1};
    }
}

static Layout layout_of(Checker *c, Map *layouts, const Type *type)
{
    const Layout *known = map_get(layouts, &type->id, sizeof type->id);
    if (known)
        return *known;
    Layout layout = compute_layout(c, layouts, type);
    map_put(layouts, &type->id, sizeof type->id, ARENA_COPY(layouts->arena, Layout, &layout, 1));
    return layout;
}

static bool is_first_excess(Checker *c, Map *layouts, const Type *type)
{
    Layout layout = layout_of(c, layouts, type);
    return is_excessive(type, layout) && !layout.has_excess_part;
}

void check_sizes(Checker *c, Map *layouts, Declaration *declaration, TypeList arguments)
{
    LIST_EACH (array, &declaration->arrays) {
        const Type *type = type_substitute(c->types, array->type, arguments);
        if (!array->is_refused && is_first_excess(c, layouts, type)) {
            array->is_refused = true;
            refuse(c, ERROR_BAD_ARRAY, array->length, "'%s' is larger than the limit of 2^31 - 1 bytes",
                   show(c, type));
        }
    }
    if (!declaration->nominal || declaration->is_library)
        return;
    const Type *type = type_instance(c->types, declaration->nominal, arguments);
    if (is_first_excess(c, layouts, type))
        refuse(c, ERROR_UNSUPPORTED, declaration->span, "'%s' is larger than the limit of 2^40 bytes",
               declaration->name);
}
