/* Interns types, and answers questions about them. */
#include "frontend/types/table.h"

#include <assert.h>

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
    const Nominal *optional, *system_heap;
    uint32_t searches;
};

const Type *type_part(const Type *type, uint32_t index)
{
    if (index < type->arguments.count)
        return type->arguments.items[index];
    const Type *const others[] = {type->element, type->allocator, type->pointee, type->result};
    index -= type->arguments.count;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (others[i] && index-- == 0)
            return others[i];
    return NULL;
}

bool type_holds_parts(const Type *type)
{
    return !type->pointee && !type->result && !type->interface &&
           !(type->nominal && type->nominal->is_phantom);
}

static void derive_from_parts(Type *type)
{
    bool holds_parts = type_holds_parts(type);
    EACH_PART (part, type) {
        type->is_scoped |= holds_parts && part->is_scoped;
        type->may_hold_loans |= holds_parts && part->may_hold_loans;
        type->is_generic |= part->is_generic;
        if (type->weight <= TYPE_MAX_WEIGHT)
            type->weight += part->weight;
    }
}

static void derive_from_nominal(Type *type)
{
    const Nominal *nominal = type->nominal;
    type->is_copy = !nominal->is_move_type;
    type->needs_drop = nominal->needs_drop;
    type->is_scoped |= nominal->region_count > 0;
    for (uint32_t i = 0; i < type->arguments.count; i++) {
        const Type *argument = type->arguments.items[i];

        if (nominal->holds[i]) {
            type->is_copy &= argument->is_copy;
            type->needs_drop |= argument->needs_drop;
        }
    }
}

static void derive_properties(Type *type)
{
    type->is_copy = true;
    type->needs_drop = type->is_scoped = type->may_hold_loans = type->is_generic = false;
    type->weight = 1;
    derive_from_parts(type);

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
    case TYPE_DYN:
    case TYPE_CALLABLE:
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

const Type *type_from_shape(Types *types, Type shape)
{
    EACH_PART (part, &shape)
        if (part->kind == TYPE_ERROR)
            return part;
    if (shape.allocator && shape.allocator->nominal == types->system_heap)
        shape.allocator = NULL;
    if (shape.kind == TYPE_STRING && !shape.allocator)
        return type_primitive(types, PRIMITIVE_STRING);

    const uintptr_t head[] = {shape.kind,
                              shape.length,
                              shape.is_mutable,
                              shape.can_write,
                              shape.is_foreign,
                              shape.is_send,
                              shape.effects,
                              (uintptr_t)shape.element,
                              (uintptr_t)shape.allocator,
                              (uintptr_t)shape.pointee,
                              (uintptr_t)shape.result,
                              (uintptr_t)shape.nominal,
                              (uintptr_t)shape.interface,
                              (uintptr_t)shape.parameter};
    types->key.count = 0;
    for (size_t i = 0; i < COUNT_OF(head); i++)
        LIST_PUSH(types->arena, &types->key, head[i]);
    LIST_EACH (argument, &shape.arguments)
        LIST_PUSH(types->arena, &types->key, (uintptr_t)*argument);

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

void types_set_built_ins(Types *types, const Nominal *optional, const Nominal *system_heap)
{
    types->optional = optional;
    types->system_heap = system_heap;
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
    return type_from_shape(types,
                           (Type){.kind = TYPE_REFERENCE, .element = referent, .is_mutable = is_mutable});
}

const Type *type_slice(Types *types, const Type *element, bool is_mutable)
{
    return type_from_shape(types, (Type){.kind = TYPE_SLICE, .element = element, .is_mutable = is_mutable});
}

const Type *type_array(Types *types, const Type *element, uint64_t length)
{
    return type_from_shape(types, (Type){.kind = TYPE_ARRAY, .element = element, .length = length});
}

const Type *type_box(Types *types, const Type *contents)
{
    return type_from_shape(types, (Type){.kind = TYPE_BOX, .element = contents});
}

const Type *type_optional(Types *types, const Type *payload)
{
    return type_instance(types, types->optional, (TypeList){.items = &payload, .count = 1});
}

const Type *type_instance(Types *types, const Nominal *nominal, TypeList arguments)
{
    assert(arguments.count == nominal->parameters.count);
    TypeKind kind = nominal->kind == NOMINAL_STRUCT ? TYPE_STRUCT : TYPE_ENUM;
    return type_from_shape(types, (Type){.kind = kind, .nominal = nominal, .arguments = arguments});
}

const Type *type_parameter(Types *types, const TypeParameter *parameter)
{
    return type_from_shape(types, (Type){.kind = TYPE_PARAMETER, .parameter = parameter});
}

const Type *type_pointer(Types *types, const Type *pointee, bool can_write)
{
    return type_from_shape(types, (Type){.kind = TYPE_POINTER, .pointee = pointee, .can_write = can_write});
}

const Type *type_substitute(Types *types, const Type *type, TypeList arguments)
{
    if (!type->is_generic || !arguments.count)
        return type;
    if (type->kind == TYPE_PARAMETER) {
        assert(type->parameter->index < arguments.count);
        return arguments.items[type->parameter->index];
    }
    Type shape = *type;
    const Type **const parts[] = {&shape.element, &shape.allocator, &shape.pointee, &shape.result};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (*parts[i])
            *parts[i] = type_substitute(types, *parts[i], arguments);
    shape.arguments = type_list_substitute(types, shape.arguments, arguments);
    return type_from_shape(types, shape);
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

    if (type->kind == TYPE_PARAMETER || (type->allocator && type->allocator->is_scoped))
        return true;
    /* The `drop` of a library collection only destroys its elements. */
    if (type->kind == TYPE_STRUCT && type->nominal->span.file->is_library && !type->nominal->region_count)
        return search_list_for_reader(types, type->arguments);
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

const Type *type_sole_reference(const Type *type)
{
    while (type_is_optional(type) ||
           (type_is_result(type) && !type->arguments.items[VARIANT_ERR]->may_hold_loans))
        type = type->arguments.items[0];
    return type->kind == TYPE_REFERENCE ? type : NULL;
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
