/* The generator's model of types. */
#include "tests/fuzz/generator/generator.h"

#include <stdlib.h>
#include <string.h>

static Type *new_type(Generator *g, Type type)
{
    type.is_open |= type.inner && type.inner->is_open;
    return ARENA_COPY(g->arena, Type, &type, 1);
}

static void add_variant(Generator *g, Type *type, const char *name, const Type *payload)
{
    Variant variant = {.name = name};
    if (payload)
        LIST_PUSH(g->arena, &variant.members, payload);
    LIST_PUSH(g->arena, &type->variants, variant);
}

bool same_type(const Type *a, const Type *b)
{
    return a && b && a->kind == b->kind && strcmp(a->name, b->name) == 0;
}

bool is_scalar(const Type *type)
{
    return SCALARS >> type->kind & 1;
}

bool is_sum(const Type *type)
{
    return SUMS >> type->kind & 1;
}

bool is_sequence(const Type *type)
{
    return SEQUENCES >> type->kind & 1;
}

bool can_make(const Type *type)
{
    return !type->is_scoped && type->kind != KIND_ARENA && type->kind != KIND_CLOSURE &&
           type->kind != KIND_DYN &&
           (!type->is_open || type->kind == KIND_OPTIONAL || type->kind == KIND_VECTOR);
}

Wide type_minimum(const Type *integer)
{
    return integer->is_signed ? -((Wide)1 << (integer->count - 1)) : 0;
}

Wide type_maximum(const Type *integer)
{
    return ((Wide)1 << (integer->count - integer->is_signed)) - 1;
}

const Type *integer_type(Generator *g, const char *name)
{
    const uint32_t bits = name[1] == 's' ? 64 : (uint32_t)strtoul(name + 1, NULL, 10);
    return unranged(
        g,
        &(Type){
            .kind = KIND_INTEGER, .name = name, .count = bits, .is_signed = *name == 'i', .is_copy = true});
}

static Wide clamped(const Type *integer, Wide value)
{
    const Wide least = type_minimum(integer), most = type_maximum(integer);
    return value < least ? least : value > most ? most : value;
}

const Type *ranged(Generator *g, const Type *integer, Wide least, Wide most)
{
    Type *type = new_type(g, *integer);
    type->least = clamped(integer, least);
    type->most = clamped(integer, most < least ? least : most);
    return type;
}

const Type *unranged(Generator *g, const Type *integer)
{
    return ranged(g, integer, type_minimum(integer), type_maximum(integer));
}

const Type *index_type(Generator *g, Wide most)
{
    return ranged(g, integer_type(g, "usize"), 0, most);
}

const Type *simple_type(Generator *g, Kind kind)
{
    static const char *const names[] = {[KIND_BOOL] = "bool",
                                        [KIND_STRING] = "String",
                                        [KIND_ARENA] = "Arena",
                                        [KIND_DYN] = "dyn Counter",
                                        [KIND_VIEW] = "StringView"};
    return new_type(g, (Type){.kind = kind,
                              .name = names[kind],
                              .inner = TEXTS >> kind & 1 ? integer_type(g, "u8") : NULL,
                              .is_copy = kind == KIND_BOOL || kind == KIND_VIEW,
                              .is_scoped = kind == KIND_VIEW});
}

const Type *float_type(Generator *g, uint32_t bits)
{
    return new_type(g,
                    (Type){.kind = KIND_FLOAT, .name = TEXT(g, "f%u", bits), .count = bits, .is_copy = true});
}

const Type *type_parameter(Generator *g, bool is_copy)
{
    return new_type(g, (Type){.kind = KIND_PARAMETER, .name = "T", .is_copy = is_copy, .is_open = true});
}

/* A `?` or a source list would otherwise take in too much or too little. */
static const char *enclosed(Generator *g, const Type *type)
{
    const bool is_loose = type->kind == KIND_OPTIONAL || type->kind == KIND_FUNCTION;
    return is_loose ? TEXT(g, "(%s)", type->name) : type->name;
}

const Type *wrapped(Generator *g, Kind kind, const Type *inner)
{
    Type *type = new_type(g, (Type){.kind = kind, .inner = inner});
    if (kind == KIND_OPTIONAL) {
        type->name = TEXT(g, "%s?", inner->kind == KIND_OPTIONAL ? inner->name : enclosed(g, inner));
        type->is_copy = inner->is_copy;
        add_variant(g, type, "null", NULL);
        add_variant(g, type, "Some", inner);
    } else if (inner->kind == KIND_CLOSURE) {
        type->name = TEXT(g, "Box<dyn %s%s>", inner->is_mutable ? "mut " : "", inner->name);
    } else {
        type->name = TEXT(g, "%s<%s>", kind == KIND_BOX ? "Box" : "Vector", inner->name);
    }
    return type;
}

const Type *lent(Generator *g, Kind kind, const Type *inner, bool is_mutable)
{
    const char *name = kind == KIND_SLICE
                           ? TEXT(g, "Slice%s<%s>", is_mutable ? "Mut" : "", inner->name)
                           : TEXT(g, "borrow %s%s", is_mutable ? "mut " : "", enclosed(g, inner));
    return new_type(g, (Type){.kind = kind,
                              .name = name,
                              .inner = inner,
                              .is_mutable = is_mutable,
                              .is_copy = !is_mutable,
                              .is_scoped = true});
}

const Type *array_of(Generator *g, const Type *element, uint32_t count)
{
    return new_type(g, (Type){.kind = KIND_ARRAY,
                              .name = TEXT(g, "[%s; %u]", element->name, count),
                              .inner = element,
                              .count = count,
                              .is_copy = true});
}

/* All have one type of error, so that `?` fits wherever a result is returned. */
const Type *result_of(Generator *g, const Type *payload)
{
    Type *type = new_type(g, (Type){.kind = KIND_RESULT,
                                    .name = TEXT(g, "Result<%s, u8>", payload->name),
                                    .inner = payload,
                                    .is_copy = payload->is_copy});
    add_variant(g, type, "Err", integer_type(g, "u8"));
    add_variant(g, type, "Ok", payload);
    return type;
}

const Type *map_of(Generator *g, const Type *key, const Type *value)
{
    return new_type(g, (Type){.kind = KIND_MAP,
                              .name = TEXT(g, "HashMap<%s, %s>", key->name, value->name),
                              .inner = value,
                              .argument = key});
}

const Type *callable(Generator *g, Kind kind, const Type *argument, const Type *result, bool is_mutable)
{
    return new_type(g, (Type){.kind = kind,
                              .name = TEXT(g, "fn(%s) -> %s", argument->name, result->name),
                              .inner = result,
                              .argument = argument,
                              .is_mutable = is_mutable,
                              .is_copy = kind == KIND_FUNCTION});
}

static const Type *instance(Generator *g, const Type *generic, const Type *argument)
{
    Type *type = new_type(g, (Type){.kind = generic->kind,
                                    .name = TEXT(g, "%s<%s>", generic->declaration->name, argument->name),
                                    .inner = argument,
                                    .declaration = generic->declaration,
                                    .is_copy = !generic->declaration->has_drop_block});
    LIST_EACH (variant, &generic->variants) {
        add_variant(g, type, variant->name, NULL);
        LIST_EACH (member, &variant->members) {
            const Type *actual = substituted(g, *member, argument);
            type->is_copy &= actual->is_copy;
            LIST_PUSH(g->arena, &LIST_LAST(&type->variants).members, actual);
        }
    }
    return type;
}

const Type *substituted(Generator *g, const Type *type, const Type *argument)
{
    if (!type || !type->is_open)
        return type;
    if (type->kind == KIND_PARAMETER)
        return argument;
    const Type *inner = substituted(g, type->inner, argument);
    if (type->declaration)
        return instance(g, type->declaration->generic_form, inner);
    return type->is_scoped ? lent(g, type->kind, inner, type->is_mutable) : wrapped(g, type->kind, inner);
}
