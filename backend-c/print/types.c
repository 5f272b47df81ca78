/* MIR types as C types. An array is wrapped in a struct, so that it can be assigned and passed, and an enum
 * is a tag and a union. The C compiler is asked to confirm each layout. */
#include "backend-c/print/printer.h"

#include <string.h>

static const char *declare_struct(Unit *unit, const MirType *type)
{
    LIST_PUSH(unit->arena, &unit->structs, type);
    if (type->c_type)
        return type->c_type;
    const char *source_name =
        type->kind == MIR_ARRAY ? arena_printf(unit->arena, "Array %s", type->name) : type->name;
    const char *name = struct_name(unit->arena, source_name, unit->structs.count);
    text_printf(&unit->typedefs, "typedef struct %s %s;\n", name, name);
    return name;
}

static const char *spell(Unit *unit, const MirType *type)
{
    switch (type->kind) {
    case MIR_VOID:
    case MIR_BOOL:
    case MIR_FLOAT: return type->name;
    case MIR_INT: return type == unit->program->types->length ? "u64" : type->name;
    case MIR_POINTER:
    case MIR_BOX: return declaration(unit, unit->arena, type->element, "*");
    case MIR_RAW: return "void *";
    case MIR_CODE: return "NovaCode";
    case MIR_ARENA:
        text_printf(&unit->typedefs, "NOVA_LAYOUT(NovaArena, %s, %s);\n", wide_text(type->size).digits,
                    wide_text(type->align).digits);
        return "NovaArena";
    case MIR_ENUM:
        if (type->null_niche)
            return type_name(unit, type->variants.items[1].fields.items[0].type);
        break;
    case MIR_ARRAY:
    case MIR_STRUCT:
    case MIR_SLICE:
    case MIR_VECTOR: break;
    }
    return declare_struct(unit, type);
}

const char *type_name(Unit *unit, const MirType *type)
{
    if (!unit->type_names[type->number])
        unit->type_names[type->number] = spell(unit, type);
    return unit->type_names[type->number];
}

const char *declaration(Unit *unit, Arena *arena, const MirType *type, const char *name)
{
    const char *spelling = type_name(unit, type);
    return arena_printf(arena, "%s%s%s", spelling, spelling[strlen(spelling) - 1] == '*' ? "" : " ", name);
}

static void print_enum_members(Unit *unit, Text *out, const MirType *type)
{
    Text members = {.arena = unit->arena};
    for (uint32_t variant = 0; variant < type->variants.count; variant++) {
        const MirFields *fields = &type->variants.items[variant].fields;
        if (!fields->count)
            continue;
        text_add(&members, "        struct {");
        for (uint32_t i = 0; i < fields->count; i++) {
            const char *name = arena_printf(unit->arena, "f%u", i);
            text_printf(&members, " %s;", declaration(unit, unit->arena, fields->items[i].type, name));
        }
        text_printf(&members, " } %s;\n", variant_name(unit->arena, type, variant));
    }
    text_printf(out, "    %s tag;\n", type_name(unit, type->tag));
    if (members.size)
        text_printf(out, "    union {\n%s    };\n", text_string(&members));
}

static void print_members(Unit *unit, Text *out, const MirType *type)
{
    if (type->kind == MIR_ENUM)
        print_enum_members(unit, out, type);
    else if (type->kind == MIR_ARRAY)
        text_printf(out, "    %s[%s];\n", declaration(unit, unit->arena, type->element, "at"),
                    wide_text(type->count).digits);
    else if (!type->fields.count)
        text_add(out, "    u8 unused;\n");
    for (uint32_t i = 0; i < type->fields.count; i++)
        text_printf(out, "    %s;\n",
                    declaration(unit, unit->arena, type->fields.items[i].type,
                                field_name(unit, unit->arena, type, i)));
}

/* A header defines the struct. It must have the members that Nova believes it has. */
static const char *imported_definition(Unit *unit, const MirType *type)
{
    Text text = {.arena = unit->arena};
    LIST_EACH (field, &type->fields)
        text_printf(&text, "NOVA_MEMBER(%s, %s, %s);\n", type->c_type, field->c_name, field->c_type);
    return text_string(&text);
}

static bool is_overaligned(const MirType *type)
{
    LIST_EACH (field, &type->fields)
        if (field->type->align == type->align)
            return false;
    return type->kind == MIR_STRUCT && type->align > 1;
}

static const char *definition(Unit *unit, const MirType *type)
{
    if (type->c_type)
        return imported_definition(unit, type);
    const char *name = type_name(unit, type);
    const WideText align = wide_text(type->align);
    Text text = {.arena = unit->arena};
    text_printf(&text, "\nstruct %s {\n", name);
    const bool is_packed = unit->packed_types[type->number];
    text_add(&text, is_packed ? "    union { struct {\n" : "");
    print_members(unit, &text, type);
    if (is_packed)
        text_printf(&text, "    }; u%u word[%u]; };\n", 8 * (unsigned)type->align,
                    (unsigned)(type->size / type->align));
    text_printf(&text, is_overaligned(type) ? "} __attribute__((aligned(%s)));\n" : "};\n", align.digits);
    if (!type->has_foreign_layout)
        text_printf(&text, "NOVA_LAYOUT(%s, %s, %s);\n", name, wide_text(type->size).digits, align.digits);
    return text_string(&text);
}

/* After what it holds by value. A definition that has been printed is made empty. */
static void print_in_order(Text *out, const char **definitions, const MirType *type)
{
    const char *text = definitions[type->number];
    if (text && !text[0])
        return;
    definitions[type->number] = "";
    if (type->kind == MIR_ARRAY)
        print_in_order(out, definitions, type->element);
    LIST_EACH (field, &type->fields)
        print_in_order(out, definitions, field->type);
    LIST_EACH (variant, &type->variants)
        LIST_EACH (field, &variant->fields)
            print_in_order(out, definitions, field->type);
    if (text)
        text_add(out, text);
}

/* An instruction looks through at most two pointers: that to a vector, and the vector's own. */
enum { FULL_REACH = 3 };

static void reach_type(Unit *unit, const MirType *type, uint8_t reach)
{
    if (unit->type_reach[type->number] >= reach)
        return;
    unit->type_reach[type->number] = reach;
    if (type->element)
        reach_type(unit, type->element, type->kind == MIR_ARRAY ? reach : reach - 1);
    LIST_EACH (field, &type->fields)
        reach_type(unit, field->type, reach);
    LIST_EACH (variant, &type->variants)
        LIST_EACH (field, &variant->fields)
            reach_type(unit, field->type, reach);
}

void use_type(Unit *unit, const MirType *type)
{
    reach_type(unit, type, FULL_REACH);
}

void print_type_definitions(Unit *unit, Text *out)
{
    const char **definitions = ARENA_ARRAY(unit->arena, const char *, unit->program->types->count);
    LIST_EACH (type, &unit->structs)
        use_type(unit, *type);

    /* Defining one struct may mention more. Those out of reach are only declared. */
    for (uint32_t i = 0; i < unit->structs.count; i++) {
        const MirType *type = unit->structs.items[i];
        if (type->align && unit->type_reach[type->number])
            definitions[type->number] = definition(unit, type);
    }
    LIST_EACH (type, &unit->structs)
        print_in_order(out, definitions, *type);
}
