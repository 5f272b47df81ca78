/* Invents types, and declares those that need it. */
#include "tests/fuzz/generator/generator.h"

static const Type *new_integer(Generator *g)
{
    const Type *type =
        integer_type(g, one_of(g, "u8 u8 u16 u32 u32 u64 u64 usize usize i8 i16 i32 i64 isize"));
    if (chance(g, 55))
        return type;
    const Wide most = chance(g, 60) ? 1 + below(g, 20) : ((Wide)2 << below(g, type->count - 1)) - below(g, 2);
    return ranged(g, type, chance(g, 50) ? 0 : -most, most);
}

static const Type *favourite(Generator *g, bool (*suits)(const Type *))
{
    for (uint32_t i = 0; i < 6 && g->favourites.count; i++) {
        const Type *type = ANY_OF(g, g->favourites);
        if (suits(type))
            return type;
    }
    return new_integer(g);
}

static bool is_integer(const Type *type)
{
    return type->kind == KIND_INTEGER;
}

static bool is_copy(const Type *type)
{
    return type->is_copy;
}

const Type *any_integer(Generator *g)
{
    return chance(g, 90) ? favourite(g, is_integer) : new_integer(g);
}

const Type *any_scalar(Generator *g)
{
    return favourite(g, is_scalar);
}

const Type *any_copy_type(Generator *g)
{
    return favourite(g, is_copy);
}

const Type *any_type(Generator *g)
{
    return favourite(g, can_make);
}

/* Newer types are the larger ones, and so are preferred as parts. */
static const Type *part_type(Generator *g)
{
    return chance(g, 35) ? LIST_LAST(&g->favourites) : any_type(g);
}

static Type *begin_declaration(Generator *g, Kind kind)
{
    Declaration *declaration = ARENA_NEW(g->arena, Declaration);
    declaration->name = fresh_name(g, kind == KIND_STRUCT ? "S" : "E");
    declaration->source.arena = g->arena;
    LIST_PUSH(g->arena, &g->declarations, declaration);
    return ARENA_COPY(g->arena, Type,
                      (&(Type){.kind = kind, .name = declaration->name, .declaration = declaration}), 1);
}

static void make_generic(Generator *g, Type *type)
{
    type->inner = type_parameter(g, false);
    type->name = TEXT(g, "%s<T>", type->name);
    type->is_open = true;
    type->declaration->generic_form = type;
}

static Variant new_variant(Generator *g, const Type *type, const char *name, uint32_t member_count)
{
    Variant variant = {.name = name};
    for (uint32_t i = 0; i < member_count; i++) {
        const Type *member = chance(g, 50) ? any_scalar(g) : part_type(g);
        if (type->is_open && i == 0)
            member = chance(g, 70) ? type->inner : wrapped(g, KIND_OPTIONAL, type->inner);
        LIST_PUSH(g->arena, &variant.members, member);
    }
    return variant;
}

static void add_links(Generator *g, const Type *type, Variant *variant)
{
    const Type *box = wrapped(g, KIND_BOX, type);
    const Type *link = has(g, WITH_VECTORS) && chance(g, 15) ? wrapped(g, KIND_VECTOR, type)
                       : type->kind == KIND_STRUCT           ? wrapped(g, KIND_OPTIONAL, box)
                                                             : box;
    for (uint32_t links = 1 + chance(g, 40); links; links--)
        LIST_PUSH(g->arena, &variant->members, link);
    LIST_PUSH(g->arena, &g->favourites, link);
}

static void write_drop_block(Generator *g, const Type *type)
{
    const Scope scope = scope_open(g);
    g->context = (Context){.out = &type->declaration->source, .repeats = 1, .is_pure = true};
    line(g, "drop {");
    Variable *receiver = declare(g, "this", lent(g, KIND_REFERENCE, type, true), true);
    line(g, "Console.write(\"~%s \");", type->declaration->name);
    if (chance(g, 30))
        accumulation(g);
    const Place field = FIND_PLACE(g, .kinds = SCALARS);
    if (field.root == receiver)
        observe(g, field);
    line(g, "}");
    scope_close(g, scope);
}

static void write_members(const Type *type)
{
    Text *out = &type->declaration->source;
    text_printf(out, "%s %s%s {\n", type->kind == KIND_STRUCT ? "struct" : "enum", type->name,
                type->is_scoped ? "<region r>" : "");
    for (uint32_t v = 0; v < type->variants.count; v++) {
        const Types members = type->variants.items[v].members;
        if (type->kind == KIND_ENUM) {
            text_printf(out, "V%u", v);
            for (uint32_t i = 0; i < members.count; i++)
                text_printf(out, "%s%s", i ? ", " : "(", members.items[i]->name);
            text_add(out, members.count ? "),\n" : ",\n");
            continue;
        }
        for (uint32_t i = 0; i < members.count; i++) {
            const Type *member = members.items[i];
            if (member->kind == KIND_SLICE)
                text_printf(out, "f%u: Slice%s<r, %s>;\n", i, member->is_mutable ? "Mut" : "",
                            member->inner->name);
            else
                text_printf(out, "f%u: %s%s;\n", i, member->name, member->is_scoped ? "<r>" : "");
        }
    }
}

static const Type *finish_declaration(Generator *g, Type *type)
{
    type->is_copy = !type->declaration->has_drop_block;
    LIST_EACH (variant, &type->variants)
        LIST_EACH (member, &variant->members)
            type->is_copy &= (*member)->is_copy;
    write_members(type);
    if (type->declaration->has_drop_block)
        write_drop_block(g, type);
    if (!type->is_open)
        return type;
    LIST_PUSH(g->arena, &g->favourites, substituted(g, type, any_type(g)));
    return substituted(g, type, any_type(g));
}

/* An enum's first variant never holds the enum itself. */
static const Type *new_aggregate(Generator *g, Kind kind, bool is_recursive)
{
    Type *type = begin_declaration(g, kind);
    type->declaration->is_recursive = is_recursive;
    if (!is_recursive && has(g, WITH_GENERICS) && chance(g, 40))
        make_generic(g, type);
    if (kind == KIND_STRUCT) {
        type->declaration->has_drop_block = has(g, WITH_DROPS) && chance(g, is_recursive ? 30 : 70);
        LIST_PUSH(g->arena, &type->variants, new_variant(g, type, "", 1 + below(g, is_recursive ? 2 : 4)));
    }
    for (uint32_t v = 0, count = 2 + below(g, 2); kind == KIND_ENUM && v < count; v++)
        LIST_PUSH(g->arena, &type->variants,
                  new_variant(g, type, TEXT(g, "%s.V%u", type->declaration->name, v), below(g, 3)));
    if (is_recursive)
        add_links(g, type, &LIST_LAST(&type->variants));
    return finish_declaration(g, type);
}

const Type *declare_holder(Generator *g, const Type *slice)
{
    Type *type = begin_declaration(g, KIND_STRUCT);
    type->is_scoped = true;
    Variant fields = {0};
    LIST_PUSH(g->arena, &fields.members, slice);
    LIST_PUSH(g->arena, &fields.members, index_type(g, 1 + below(g, 20)));
    LIST_PUSH(g->arena, &type->variants, fields);
    return finish_declaration(g, type);
}

static const Type *new_float(Generator *g)
{
    return float_type(g, chance(g, 50) ? 32 : 64);
}

static const Type *new_bool(Generator *g)
{
    return simple_type(g, KIND_BOOL);
}

static const Type *new_struct(Generator *g)
{
    return new_aggregate(g, KIND_STRUCT, false);
}

static const Type *new_enum(Generator *g)
{
    return new_aggregate(g, KIND_ENUM, false);
}

static const Type *new_recursive(Generator *g)
{
    return new_aggregate(g, chance(g, 70) ? KIND_STRUCT : KIND_ENUM, true);
}

static const Type *new_optional(Generator *g)
{
    /* An optional function needs parentheses, which type arguments in an expression cannot have. */
    const bool is_optional = chance(g, 60);
    const Type *payload = part_type(g);
    return is_optional && payload->kind != KIND_FUNCTION ? wrapped(g, KIND_OPTIONAL, payload)
                                                         : result_of(g, payload);
}

/* The lengths lie about the sizes in the rules: 16, 64, 128, 512 and 4096 bytes. */
static const Type *new_array(Generator *g)
{
    if (chance(g, 25))
        return array_of(g, any_copy_type(g), 1 + below(g, 4));
    const uint32_t count = chance(g, 50) ? 1 + below(g, 20) : (16u << below(g, 6)) + below(g, 2);
    return array_of(g, chance(g, 85) ? any_integer(g) : any_scalar(g), count);
}

static const Type *new_vector(Generator *g)
{
    return wrapped(g, KIND_VECTOR, chance(g, 60) ? any_integer(g) : part_type(g));
}

static const Type *new_box(Generator *g)
{
    return wrapped(g, KIND_BOX, part_type(g));
}

static const Type *new_string(Generator *g)
{
    return simple_type(g, KIND_STRING);
}

static const Type *new_map(Generator *g)
{
    const Type *key = ranged(g, any_integer(g), 0, 7);
    return map_of(g, key, any_type(g));
}

static const Type *new_dyn_box(Generator *g)
{
    return wrapped(g, KIND_BOX, simple_type(g, KIND_DYN));
}

/* Only scalars are passed, so that no function can be handed itself. */
static const Type *new_callable(Generator *g)
{
    const Type *argument = any_scalar(g), *result = any_scalar(g);
    if (chance(g, 35))
        return callable(g, KIND_FUNCTION, argument, result, false);
    return wrapped(g, KIND_BOX, callable(g, KIND_CLOSURE, argument, result, chance(g, 50)));
}

void choose_favourites(Generator *g)
{
    static const struct {
        Odds odds;
        const Type *(*make)(Generator *);
    } forms[] = {
        {{1, ALWAYS}, new_bool},
        {{4, WITH_FLOATS}, new_float},
        {{8, WITH_STRUCTS}, new_struct},
        {{4, WITH_DROPS}, new_struct},
        {{5, WITH_ENUMS}, new_enum},
        {{4, WITH_RECURSION}, new_recursive},
        {{5, WITH_OPTIONALS}, new_optional},
        {{9, WITH_ARRAYS}, new_array},
        {{9, WITH_VECTORS}, new_vector},
        {{3, WITH_KERNELS}, new_array},
        {{3, WITH_KERNELS}, new_vector},
        {{7, WITH_BOXES}, new_box},
        {{4, WITH_TEXT}, new_string},
        {{2, WITH_LIBRARY}, new_map},
        {{6, WITH_DYN}, new_dyn_box},
        {{6, WITH_CLOSURES}, new_callable},
    };
    for (uint32_t count = 1 + below(g, 2); count; count--)
        LIST_PUSH(g->arena, &g->favourites, new_integer(g));
    for (uint32_t count = 2 + below(g, 4); count; count--)
        LIST_PUSH(g->arena, &g->favourites, DRAW(g, forms).make(g));
}
