/* Reads attributes, and records what they say on the declarations. */
#include "frontend/types/checker.h"

#include <string.h>

enum { MAX_ALIGN = 4096 };

#define X(name, text, sites, kind, fewest, most, is_library) \
    {text, sites, AST_ATTRIBUTE_##kind, fewest, most, is_library},
static const struct {
    const char *name;
    unsigned sites, argument_kind;
    uint32_t fewest, most;
    bool is_library;
} forms[] = {ATTRIBUTES(X)};
#undef X

static void refuse_attribute(Checker *c, const AstAttribute *attribute, const char *fault)
{
    refuse(c, ERROR_BAD_ATTRIBUTE, attribute->span, "'@%s' %s", attribute->name.text, fault);
}

static bool has_proper_arguments(const AstAttribute *attribute, Attribute which)
{
    LIST_EACH (argument, &attribute->arguments)
        if (argument->kind != forms[which].argument_kind)
            return false;
    return attribute->arguments.count >= forms[which].fewest &&
           attribute->arguments.count <= forms[which].most;
}

Attributes read_attributes(Checker *c, const AstAttributes *list, AttributeSite site)
{
    Attributes attributes = {0};
    LIST_EACH (attribute, list) {
        Attribute which = 0;
        while (which < ATTRIBUTE_COUNT && strcmp(forms[which].name, attribute->name.text) != 0)
            which++;
        if (which == ATTRIBUTE_COUNT)
            refuse_attribute(c, attribute, "is not an attribute");
        else if (forms[which].is_library && !attribute->span.file->is_library)
            refuse_attribute(c, attribute, "is accepted only in the library");
        else if (!(forms[which].sites & site))
            refuse_attribute(c, attribute, "cannot stand here");
        else if (attributes.of[which])
            refuse_attribute(c, attribute, "is repeated");
        else if (!has_proper_arguments(attribute, which))
            refuse_attribute(c, attribute, "does not take these arguments");
        else
            attributes.of[which] = attribute;
    }
    return attributes;
}

const char *attribute_text(const AstAttribute *attribute, const char *fallback)
{
    if (!attribute || !attribute->arguments.count)
        return fallback;
    const AstAttributeArgument *argument = &attribute->arguments.items[0];
    return argument->kind == AST_ATTRIBUTE_NAME ? argument->name.text : argument->string.bytes;
}

/* Which of two words the attribute lists, as bits 0 and 1. Both, if it lists anything else. */
static uint8_t listed_words(Checker *c, const AstAttribute *attribute, const char *first, const char *second)
{
    uint8_t words = 0;
    LIST_EACH (argument, &attribute->arguments) {
        const char *name = argument->name.text;
        uint8_t word = strcmp(name, first) == 0 ? 1 : strcmp(name, second) == 0 ? 2 : 0;
        if (!word || (words & word)) {
            refuse_attribute(c, attribute,
                             arena_printf(c->arena, "lists '%s' and '%s', each at most once", first, second));
            return 3;
        }
        words |= word;
    }
    return words;
}

Effects listed_effects(Checker *c, const Attributes *attributes)
{
    const AstAttribute *list = attributes->of[ATTRIBUTE_EFFECTS];
    return list ? listed_words(c, list, "sleep", "alloc") : EFFECTS_ALL;
}

static void mark_check_free(Checker *c, Function *function, const AstAttribute *attribute)
{
    uint8_t words = listed_words(c, attribute, "bounds", "overflow");
    function->is_free_of_bounds_checks = words != 2;
    function->is_free_of_overflow_checks = words != 1;
}

static void mark_placed(Checker *c, const Declaration *declaration, const AstAttribute *attribute)
{
    Nominal *owner = declaration->parent->nominal;
    const AstFunction *ast = &declaration->ast->function;
    if (!owner || owner->placed || ast->receiver != AST_RECEIVER_BORROW_MUT || ast->parameters.count ||
        ast->result)
        refuse_attribute(c, attribute, "stands on one 'fn m(borrow mut this)' of a struct");
    else
        owner->placed = declaration->function;
}

static void apply_to_function(Checker *c, const Declaration *declaration)
{
    Function *function = declaration->function;
    const AstAttribute *const *of = declaration->attributes.of;
    function->effects = listed_effects(c, &declaration->attributes);
    function->has_effects_list = of[ATTRIBUTE_EFFECTS] || of[ATTRIBUTE_CONTEXT];
    function->is_callback = of[ATTRIBUTE_CALLBACK] != NULL;
    function->panics_at_caller = of[ATTRIBUTE_PANICS_AT_CALLER] != NULL;

    const char *context = attribute_text(of[ATTRIBUTE_CONTEXT], NULL);
    if (context && strcmp(context, "atomic") == 0)
        function->effects &= EFFECT_ALLOC;
    else if (context && strcmp(context, "irq") == 0)
        function->effects = 0;
    else if (context)
        refuse_attribute(c, of[ATTRIBUTE_CONTEXT], "takes 'atomic' or 'irq'");

    if (of[ATTRIBUTE_CHECKFREE])
        mark_check_free(c, function, of[ATTRIBUTE_CHECKFREE]);
    if (of[ATTRIBUTE_PLACED])
        mark_placed(c, declaration, of[ATTRIBUTE_PLACED]);
    if (!of[ATTRIBUTE_EXPORT])
        return;
    if (declaration->parameters.count || strcmp(function->name, "main") == 0)
        refuse_attribute(c, of[ATTRIBUTE_EXPORT], "cannot stand on a generic function, or on 'main'");
    else
        function->symbol = attribute_text(of[ATTRIBUTE_EXPORT], function->name);
}

static void apply_to_enum(Checker *c, const Declaration *declaration, const AstAttribute *repr)
{
    const Declaration *named = name_get(&c->library, attribute_text(repr, NULL));
    const Type *tag = named && named->built_in == TYPE_INTEGER ? named->type : NULL;
    bool has_payloads = declaration->parameters.count > 0;
    LIST_EACH (variant, &declaration->ast->variants)
        has_payloads |= variant->payloads.count > 0;
    if (!tag || has_payloads)
        refuse_attribute(c, repr, "on an enum takes an integer type, and allows no payloads");
    else if (declaration->ast->variants.count > type_maximum(tag) + 1)
        refuse_attribute(c, repr, "names a type that is too small to number the variants");
    else
        declaration->nominal->tag = tag;
}

static void apply_to_struct(Checker *c, const Declaration *declaration)
{
    Nominal *nominal = declaration->nominal;
    const AstAttribute *const *of = declaration->attributes.of;
    bool is_generic = declaration->ast->generics.count > 0;
    nominal->is_move_type |= of[ATTRIBUTE_NONCOPY] != NULL;
    nominal->is_interior = of[ATTRIBUTE_INTERIOR] != NULL;
    nominal->is_phantom = of[ATTRIBUTE_PHANTOM] != NULL;

    nominal->is_repr_c = !is_generic && strcmp(attribute_text(of[ATTRIBUTE_REPR], ""), "C") == 0;
    if (of[ATTRIBUTE_REPR] && !nominal->is_repr_c)
        refuse_attribute(c, of[ATTRIBUTE_REPR], "on a struct takes 'C', and the struct cannot be generic");
    nominal->is_atomic_context = strcmp(attribute_text(of[ATTRIBUTE_CONTEXT], ""), "atomic") == 0;
    if (of[ATTRIBUTE_CONTEXT] && !nominal->is_atomic_context)
        refuse_attribute(c, of[ATTRIBUTE_CONTEXT], "on a struct takes 'atomic'");

    if (!of[ATTRIBUTE_ALIGN])
        return;
    uint64_t align = of[ATTRIBUTE_ALIGN]->arguments.items[0].integer.value;
    if (is_generic || align == 0 || align > MAX_ALIGN || (align & (align - 1)))
        refuse_attribute(c, of[ATTRIBUTE_ALIGN],
                         "takes a power of two up to 4096, and the struct cannot be generic");
    else
        nominal->align = (uint32_t)align;
}

void apply_attributes(Checker *c, Declaration *declaration, AttributeSite site)
{
    declaration->attributes = read_attributes(c, &declaration->ast->modifiers.attributes, site);
    const AstAttribute *const *of = declaration->attributes.of;
    if (declaration->function)
        apply_to_function(c, declaration);
    else if (site == ON_STRUCT)
        apply_to_struct(c, declaration);
    else if (site == ON_ENUM && of[ATTRIBUTE_REPR])
        apply_to_enum(c, declaration, of[ATTRIBUTE_REPR]);
    else if (site == ON_CONSTANT && of[ATTRIBUTE_EXPORT])
        declaration->constant->symbol = attribute_text(of[ATTRIBUTE_EXPORT], declaration->name);
}

bool has_attribute(const Declaration *declaration, Attribute attribute)
{
    return declaration->attributes.of[attribute] != NULL;
}
