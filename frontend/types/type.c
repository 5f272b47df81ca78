/* Interns types, and answers questions about them. */
#include "frontend/types/table.h"

#include "base/text.h"

#include <assert.h>
#include <inttypes.h>

enum { MAX_TEXT_BYTES = 300 };

typedef struct {
    Type type;
    TypeList *members; /* a struct's fields, or each variant's payloads; made on demand */
    enum { READS_UNKNOWN, READS_LOANS, READS_NOTHING } drop;
    uint32_t last_search;
} Entry;

struct Types {
    Arena *arena;
    Map by_shape;
    LIST(Entry *) entries; /* by id, so each comes after its parts; the primitives first */
    LIST(uintptr_t) key;
    const Nominal *optional;
    uint32_t searches;
};

static void add_part(Type *type, const Type *part)
{
    type->is_scoped |= part->is_scoped;
    type->may_hold_loans |= part->may_hold_loans;
    type->is_generic |= part->is_generic;
    if (type->weight <= TYPE_MAX_WEIGHT)
        type->weight += part->weight;
}

static void derive_from_nominal(Type *type)
{
    const Nominal *nominal = type->nominal;
    type->is_copy = !nominal->is_move_type;
    type->needs_drop = nominal->needs_drop;
    type->is_scoped = nominal->region_count > 0;
    for (uint32_t i = 0; i < type->arguments.count; i++) {
        const Type *argument = type->arguments.items[i];
        add_part(type, argument);
        if (nominal->holds[i]) {
            type->is_copy &= argument->is_copy;
            type->needs_drop |= argument->needs_drop;
        }
    }
}

static void derive_properties(Type *type)
{
    type->is_copy = true;
    type->needs_drop = type->is_scoped = type->may_hold_loans = false;
    type->weight = 1;
    if (type->element)
        add_part(type, type->element);

    switch (type->kind) {
    case TYPE_ERROR:
    case TYPE_NEVER:
    case TYPE_VOID:
    case TYPE_BOOL:
    case TYPE_INTEGER:
    case TYPE_FLOAT:
    case TYPE_POINTER:
    case TYPE_C_CHAR:
    case TYPE_FUNCTION:
    case TYPE_DYN:
    case TYPE_CALLABLE:
    case TYPE_ARRAY: break;
    case TYPE_STRUCT:
    case TYPE_ENUM: derive_from_nominal(type); break;
    case TYPE_REFERENCE:
    case TYPE_SLICE:
    case TYPE_STRING_VIEW:
        type->is_copy = !type->is_mutable;
        type->is_scoped = true;
        break;
    case TYPE_BOX:
    case TYPE_VECTOR:
    case TYPE_STRING:
    case TYPE_ARENA:
        type->is_copy = false;
        type->needs_drop = true;
        break;
    case TYPE_PARAMETER:
        type->is_copy = type->parameter->is_copy;
        type->needs_drop = !type->is_copy;
        type->may_hold_loans = !type->parameter->must_be_unscoped;
        type->is_generic = true;
        break;
    }
    type->may_hold_loans |= type->is_scoped;
}

static const Type *add_type(Types *types, Type shape)
{
    Entry *entry = ARENA_NEW(types->arena, Entry);
    entry->type = shape;
    entry->type.id = types->entries.count;
    derive_properties(&entry->type);
    LIST_PUSH(types->arena, &types->entries, entry);
    return &entry->type;
}

static const Type *intern(Types *types, Type shape)
{
    if (shape.element && shape.element->kind == TYPE_ERROR)
        return shape.element;

    const uintptr_t head[] = {shape.kind,
                              shape.is_mutable,
                              shape.length,
                              (uintptr_t)shape.element,
                              (uintptr_t)shape.nominal,
                              (uintptr_t)shape.parameter,
                              (uintptr_t)shape.pointee,
                              shape.can_write};
    types->key.count = 0;
    for (size_t i = 0; i < COUNT_OF(head); i++)
        LIST_PUSH(types->arena, &types->key, head[i]);
    LIST_EACH (argument, &shape.arguments) {
        if ((*argument)->kind == TYPE_ERROR)
            return *argument;
        LIST_PUSH(types->arena, &types->key, (uintptr_t)*argument);
    }

    size_t size = types->key.count * sizeof(uintptr_t);
    const Type *type = map_get(&types->by_shape, types->key.items, size);
    if (type)
        return type;
    TypeList given = shape.arguments;
    shape.arguments = (TypeList){0};
    LIST_EACH (argument, &given)
        LIST_PUSH(types->arena, &shape.arguments, *argument);
    type = add_type(types, shape);
    map_put(&types->by_shape, types->key.items, size, type);
    return type;
}

Types *types_create(Arena *arena)
{
#define X(id, text, type_kind, width, sign) \
    {.kind = TYPE_##type_kind, .name = (text), .bits = (width), .is_signed = (sign)},
    static const Type primitives[] = {PRIMITIVES(X)};
#undef X
    Types *types = ARENA_NEW(arena, Types);
    types->arena = types->by_shape.arena = arena;
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        Type shape = primitives[i];
        if (shape.kind == TYPE_STRING_VIEW || shape.kind == TYPE_STRING)
            shape.element = type_primitive(types, PRIMITIVE_U8);
        add_type(types, shape);
    }
    return types;
}

void types_set_optional(Types *types, const Nominal *optional)
{
    types->optional = optional;
}

void types_refresh(Types *types)
{
    LIST_EACH (entry, &types->entries)
        derive_properties(&(*entry)->type);
}

const Type *type_primitive(const Types *types, Primitive primitive)
{
    return &types->entries.items[primitive]->type;
}

const Type *type_reference(Types *types, const Type *referent, bool is_mutable)
{
    return intern(types, (Type){.kind = TYPE_REFERENCE, .element = referent, .is_mutable = is_mutable});
}

const Type *type_slice(Types *types, const Type *element, bool is_mutable)
{
    return intern(types, (Type){.kind = TYPE_SLICE, .element = element, .is_mutable = is_mutable});
}

const Type *type_array(Types *types, const Type *element, uint64_t length)
{
    return intern(types, (Type){.kind = TYPE_ARRAY, .element = element, .length = length});
}

const Type *type_box(Types *types, const Type *contents)
{
    return intern(types, (Type){.kind = TYPE_BOX, .element = contents});
}

const Type *type_vector(Types *types, const Type *element)
{
    return intern(types, (Type){.kind = TYPE_VECTOR, .element = element});
}

const Type *type_optional(Types *types, const Type *payload)
{
    return type_instance(types, types->optional, (TypeList){.items = &payload, .count = 1});
}

const Type *type_instance(Types *types, const Nominal *nominal, TypeList arguments)
{
    assert(arguments.count == nominal->parameters.count);
    TypeKind kind = nominal->kind == NOMINAL_STRUCT ? TYPE_STRUCT : TYPE_ENUM;
    return intern(types, (Type){.kind = kind, .nominal = nominal, .arguments = arguments});
}

const Type *type_parameter(Types *types, const TypeParameter *parameter)
{
    return intern(types, (Type){.kind = TYPE_PARAMETER, .parameter = parameter});
}

const Type *type_pointer(Types *types, const Type *pointee, bool can_write)
{
    return intern(types, (Type){.kind = TYPE_POINTER, .pointee = pointee, .can_write = can_write});
}

const Type *type_substitute(Types *types, const Type *type, TypeList arguments)
{
    if (!type->is_generic)
        return type;
    if (type->kind == TYPE_PARAMETER) {
        assert(type->parameter->index < arguments.count);
        return arguments.items[type->parameter->index];
    }
    Type shape = *type;
    if (shape.element)
        shape.element = type_substitute(types, shape.element, arguments);
    shape.arguments = type_list_substitute(types, shape.arguments, arguments);
    return intern(types, shape);
}

TypeList type_list_substitute(Types *types, TypeList list, TypeList arguments)
{
    TypeList result = {0};
    LIST_EACH (type, &list)
        LIST_PUSH(types->arena, &result, type_substitute(types, *type, arguments));
    return result;
}

TypeList type_fields(Types *types, const Type *type)
{
    assert(type->kind == TYPE_STRUCT);
    Entry *entry = types->entries.items[type->id];
    if (!entry->members) {
        entry->members = ARENA_NEW(types->arena, TypeList);
        LIST_EACH (field, &type->nominal->fields)
            LIST_PUSH(types->arena, entry->members, type_substitute(types, field->type, type->arguments));
    }
    return *entry->members;
}

TypeList type_payloads(Types *types, const Type *type, uint32_t variant)
{
    assert(type->kind == TYPE_ENUM && variant < type->nominal->variants.count);
    if (type_is_result(type) && type->arguments.items[variant]->kind == TYPE_VOID)
        return (TypeList){0};

    Entry *entry = types->entries.items[type->id];
    if (!entry->members)
        entry->members = ARENA_ARRAY(types->arena, TypeList, type->nominal->variants.count);
    if (!entry->members[variant].count)
        entry->members[variant] =
            type_list_substitute(types, type->nominal->variants.items[variant].payloads, type->arguments);
    return entry->members[variant];
}

static bool search_for_reader(Types *types, const Type *type);

static bool search_list_for_reader(Types *types, TypeList list)
{
    LIST_EACH (type, &list)
        if (search_for_reader(types, *type))
            return true;
    return false;
}

static bool search_for_reader(Types *types, const Type *type)
{
    Entry *entry = types->entries.items[type->id];
    if (!type->needs_drop || !type->may_hold_loans || entry->last_search == types->searches)
        return false;
    if (entry->drop != READS_UNKNOWN)
        return entry->drop == READS_LOANS;
    entry->last_search = types->searches;

    if (type->kind == TYPE_PARAMETER)
        return true;
    if (type->kind == TYPE_STRUCT)
        return type->nominal->drop || search_list_for_reader(types, type_fields(types, type));
    if (type->kind != TYPE_ENUM)
        return search_for_reader(types, type->element);
    for (uint32_t i = 0; i < type->nominal->variants.count; i++)
        if (search_list_for_reader(types, type_payloads(types, type, i)))
            return true;
    return false;
}

bool type_drop_reads_loans(Types *types, const Type *type)
{
    /* Types may own each other in a cycle, so only the answer for the search's root is final. */
    types->searches++;
    bool reads = search_for_reader(types, type);
    types->entries.items[type->id]->drop = reads ? READS_LOANS : READS_NOTHING;
    return reads;
}

bool type_is_optional(const Type *type)
{
    return type->nominal && type->nominal->kind == NOMINAL_OPTIONAL;
}

bool type_is_result(const Type *type)
{
    return type->nominal && type->nominal->kind == NOMINAL_RESULT;
}

bool type_is_unsized(const Type *type)
{
    return type->kind == TYPE_DYN || type->kind == TYPE_CALLABLE;
}

Wide type_minimum(const Type *type)
{
    return type->is_signed ? -type_maximum(type) - 1 : 0;
}

Wide type_maximum(const Type *type)
{
    assert(type->kind == TYPE_INTEGER);
    return ((Wide)1 << (type->bits - type->is_signed)) - 1;
}

static void write_type(Text *text, const Type *type);

static void write_between(Text *text, const char *before, const Type *type, const char *after)
{
    text_add(text, before);
    write_type(text, type);
    text_add(text, after);
}

static void write_nominal(Text *text, const Type *type)
{
    if (type_is_optional(type)) {
        write_between(text, "", type->arguments.items[0], "?");
        return;
    }
    text_add(text, type->nominal->name);
    for (uint32_t i = 0; i < type->arguments.count; i++)
        write_between(text, i ? ", " : "<", type->arguments.items[i],
                      i + 1 < type->arguments.count ? "" : ">");
}

static void write_type(Text *text, const Type *type)
{
    if (text->size > MAX_TEXT_BYTES)
        return;
    switch (type->kind) {
    case TYPE_STRUCT:
    case TYPE_ENUM: write_nominal(text, type); break;
    case TYPE_ARRAY:
        write_between(text, "[", type->element, "; ");
        text_printf(text, "%" PRIu64 "]", type->length);
        break;
    case TYPE_REFERENCE: {
        bool is_grouped = type_is_optional(type->element);
        text_add(text, type->is_mutable ? "borrow mut " : "borrow ");
        write_between(text, is_grouped ? "(" : "", type->element, is_grouped ? ")" : "");
        break;
    }
    case TYPE_SLICE:
        write_between(text, type->is_mutable ? "SliceMut<" : "Slice<", type->element, ">");
        break;
    case TYPE_BOX: write_between(text, "Box<", type->element, ">"); break;
    case TYPE_VECTOR: write_between(text, "Vector<", type->element, ">"); break;
    case TYPE_PARAMETER: text_add(text, type->parameter->name); break;
    default: text_add(text, type->name); break;
    }
}

const char *type_text(Arena *arena, const Type *type)
{
    Text text = {.arena = arena};
    write_type(&text, type);
    if (text.size <= MAX_TEXT_BYTES)
        return text_string(&text);
    return arena_printf(arena, "%.*s...", MAX_TEXT_BYTES, text_string(&text));
}
