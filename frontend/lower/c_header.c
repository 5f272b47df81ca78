/* Writes Nova's types and exports as C declares them. */
#include "frontend/lower/c_header.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    Text text;
    bool *is_defined; /* by the id of a nominal */
} Header;

static const char *declaration(Arena *arena, const Type *type, const char *qualifiers,
                               const char *declarator);

static bool is_volatile(const Type *type)
{
    return type->nominal && type->nominal->is_interior && strcmp(type->nominal->name, "Volatile") == 0;
}

static const char *integer_name(Arena *arena, const Type *type)
{
    if (strcmp(type->name + 1, "size") == 0)
        return type->is_signed ? "ptrdiff_t" : "size_t";
    return arena_printf(arena, "%sint%u_t", type->is_signed ? "" : "u", type->bits);
}

/* Null unless it is a struct that C knows. */
static const char *struct_name(Arena *arena, const Nominal *nominal)
{
    return nominal->is_repr_c && !nominal->c_type ? arena_printf(arena, "struct %s", nominal->name)
                                                  : nominal->c_type;
}

/* What C has no name for is behind a pointer, and is `void`. */
static const char *specifier(Arena *arena, const Type *type)
{
    const Nominal *nominal = type->nominal;
    const char *name = nominal ? struct_name(arena, nominal) : NULL;
    if (name)
        return name;
    if (nominal && nominal->tag)
        return integer_name(arena, nominal->tag);
    switch (type->kind) {
    case TYPE_INTEGER: return integer_name(arena, type);
    case TYPE_FLOAT: return type->bits == 32 ? "float" : "double";
    case TYPE_BOOL: return "bool";
    case TYPE_C_CHAR: return "char";
    default: return "void";
    }
}

static const char *function_declaration(Arena *arena, TypeList parameters, const Type *result,
                                        const char *name)
{
    Text declarator = {.arena = arena};
    text_printf(&declarator, "%s(%s", name, parameters.count ? "" : "void");
    LIST_EACH (parameter, &parameters)
        text_printf(&declarator, "%s%s", parameter == parameters.items ? "" : ", ",
                    c_type_text(arena, *parameter));
    text_add(&declarator, ")");
    return declaration(arena, result, "", text_string(&declarator));
}

static const char *declaration(Arena *arena, const Type *type, const char *qualifiers, const char *declarator)
{
    if (is_volatile(type))
        return declaration(arena, type->arguments.items[0], arena_printf(arena, "%svolatile ", qualifiers),
                           declarator);
    if (type->kind == TYPE_POINTER)
        return declaration(arena, type->pointee, type->can_write ? "" : "const ",
                           arena_printf(arena, "*%s%s", qualifiers, declarator));
    if (type->is_foreign)
        return function_declaration(arena, type->arguments, type->result,
                                    arena_printf(arena, "(*%s%s)", qualifiers, declarator));
    return arena_printf(arena, "%s%s%s%s", qualifiers, specifier(arena, type), *declarator ? " " : "",
                        declarator);
}

const char *c_type_text(Arena *arena, const Type *type)
{
    return declaration(arena, type, "", "");
}

/* After those that it holds by value. */
static void define_struct(Header *h, const Nominal *nominal)
{
    if (!nominal->is_repr_c || nominal->c_type || h->is_defined[nominal->id])
        return;
    h->is_defined[nominal->id] = true;
    LIST_EACH (field, &nominal->fields) {
        const Type *held = is_volatile(field->type) ? field->type->arguments.items[0] : field->type;
        if (held->nominal)
            define_struct(h, held->nominal);
    }

    text_printf(&h->text, "\nstruct %s {\n%s", nominal->name,
                nominal->fields.count ? "" : "    char unused;\n");
    LIST_EACH (field, &nominal->fields)
        text_printf(&h->text, "    %s;\n", declaration(h->text.arena, field->type, "", field->name));
    if (nominal->align)
        text_printf(&h->text, "} __attribute__((aligned(%u)));\n", nominal->align);
    else
        text_add(&h->text, "};\n");
}

static void define_variants(Header *h, const Nominal *nominal)
{
    text_printf(&h->text, "\n/* %s, which is passed as %s. */\nenum {\n", nominal->name,
                integer_name(h->text.arena, nominal->tag));
    LIST_EACH (variant, &nominal->variants)
        text_printf(&h->text, "    %s_%s,\n", nominal->name, variant->name);
    text_add(&h->text, "};\n");
}

static void declare_constant(Header *h, const Constant *constant)
{
    Arena *arena = h->text.arena;
    const Type *type = constant->type;
    const bool is_array = type->kind == TYPE_ARRAY;
    const char *declarator =
        is_array ? arena_printf(arena, "%s[%s]", constant->symbol, wide_text(type->length).digits)
                 : constant->symbol;
    text_printf(&h->text, "\nextern %s;\n",
                declaration(arena, is_array ? type->element : type, "const ", declarator));
}

static void declare_function(Header *h, const Function *function)
{
    Arena *arena = h->text.arena;
    TypeList parameters = {0};
    for (uint32_t i = 0; i < function->parameter_count; i++)
        LIST_PUSH(arena, &parameters, function->locals.items[i]->type);
    text_printf(&h->text, "\n%s;\n",
                function_declaration(arena, parameters, function->result, function->symbol));
}

/* So that a pointer to any struct can be written first. A name of one word is a header's typedef. */
static const char *tag_declarations(Arena *arena, const Program *program)
{
    Text text = {.arena = arena};
    LIST_EACH (nominal, &program->nominals) {
        const char *name = struct_name(arena, *nominal);
        if (name && strchr(name, ' '))
            text_printf(&text, "%s;\n", name);
    }
    return text_string(&text);
}

const char *c_declarations(Arena *arena, const Program *program)
{
    Header h = {.text = {.arena = arena}, .is_defined = ARENA_ARRAY(arena, bool, program->nominals.count)};
    LIST_EACH (nominal, &program->nominals) {
        define_struct(&h, *nominal);
        if ((*nominal)->tag)
            define_variants(&h, *nominal);
    }
    LIST_EACH (constant, &program->exported_constants)
        declare_constant(&h, *constant);
    LIST_EACH (function, &program->functions)
        if ((*function)->symbol)
            declare_function(&h, *function);
    const char *text = text_string(&h.text);
    return *text ? arena_printf(arena, "%s%s", tag_declarations(arena, program), text) : NULL;
}
