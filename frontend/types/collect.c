/* Gives every item a declaration and a name, so that items may refer to each other in any order. */
#include "frontend/types/checker.h"

#include <string.h>

static bool is_planned_attribute(const char *name)
{
    static const char *const planned[] = {"export", "callback", "repr",   "align",   "header",
                                          "ctype",  "cname",    "placed", "effects", "context"};
    for (size_t i = 0; i < COUNT_OF(planned); i++)
        if (strcmp(name, planned[i]) == 0)
            return true;
    return false;
}

/* Returns whether `@noncopy` is among them. */
static bool check_attributes(Checker *c, const AstAttributes *attributes, bool is_on_struct)
{
    bool is_noncopy = false;
    LIST_EACH (attribute, attributes) {
        const char *name = attribute->name.text;
        if (is_planned_attribute(name))
            refuse_unsupported(c, attribute->span, arena_printf(c->arena, "'@%s'", name));
        else if (strcmp(name, "noncopy") != 0)
            refuse(c, ERROR_BAD_ATTRIBUTE, attribute->span, "unknown attribute '@%s'", name);
        else if (!is_on_struct || is_noncopy || attribute->arguments.count)
            refuse(c, ERROR_BAD_ATTRIBUTE, attribute->span,
                   "'@noncopy' stands once on a struct, with no arguments");
        else
            is_noncopy = true;
    }
    return is_noncopy;
}

static TypeParameter *add_type_parameter(Checker *c, Declaration *declaration, const char *name)
{
    TypeParameter *parameter = ARENA_NEW(c->arena, TypeParameter);
    parameter->name = name;
    parameter->id = c->type_parameters.count;
    parameter->index = declaration->parameters.count;
    LIST_PUSH(c->arena, &c->type_parameters, parameter);
    LIST_PUSH(c->arena, &declaration->parameters, parameter);
    return parameter;
}

static void declare_generics(Checker *c, Declaration *declaration)
{
    LIST_EACH (generic, &declaration->ast->generics) {
        AstName name = generic->name;
        if (!generic->is_region && declaration->parent)
            refuse(c, ERROR_UNSUPPORTED, name.span, "a method cannot declare type parameters of its own");
        else if (!generic->is_region)
            add_type_parameter(c, declaration, name.text);
        else if (declaration->kind == DECLARATION_INTERFACE)
            refuse(c, ERROR_UNSUPPORTED, name.span, "an interface cannot declare a region");
        else if (names_contain(declaration->regions, name.text))
            refuse(c, ERROR_REPEATED_PARAMETER, name.span, "the region '%s' is already declared", name.text);
        else
            LIST_PUSH(c->arena, &declaration->regions, name.text);
    }
}

static Declaration *begin_declaration(Checker *c, DeclarationKind kind, const AstItem *item)
{
    Declaration *declaration = declaration_create(c, kind, item->name);
    declaration->ast = item;
    return declaration;
}

static void attach_function(Checker *c, Declaration *declaration, FunctionKind kind, Declaration *parent)
{
    Function *function = declaration->function = ARENA_NEW(c->arena, Function);
    *function = (Function){.kind = kind,
                           .name = declaration->name,
                           .full_name = declaration->name,
                           .span = declaration->span,
                           .effects = EFFECTS_ALL};
    if (kind == FUNCTION_DEFINED) {
        function->id = c->program->functions.count;
        LIST_PUSH(c->arena, &c->program->functions, function);
    }
    if (!parent)
        return;
    declaration->parent = parent;
    declaration->parameters = parent->parameters;
    LIST_EACH (region, &parent->regions)
        LIST_PUSH(c->arena, &declaration->regions, *region);
    LIST_PUSH(c->arena, &parent->members, declaration);
}

static Declaration *declare_function(Checker *c, const AstItem *item, FunctionKind kind, Declaration *parent)
{
    Declaration *declaration = begin_declaration(c, DECLARATION_FUNCTION, item);
    attach_function(c, declaration, kind, parent);
    declare_generics(c, declaration);
    check_attributes(c, &item->modifiers.attributes, false);
    return declaration;
}

/* An impl's functions become members only once its target is known, so it passes no `owner`. */
static void declare_methods(Checker *c, Declaration *parent, const AstItems *items, FunctionKind kind,
                            const void *owner)
{
    LIST_EACH (item, items) {
        Declaration *method = declare_function(c, *item, kind, parent);
        if (owner)
            add_member(c, owner, method->name, (Member){.span = method->span, .function = method});
    }
}

static void declare_drop(Checker *c, Declaration *parent, const AstDrop *drop)
{
    Declaration *declaration =
        declaration_create(c, DECLARATION_FUNCTION, (AstName){.text = "drop", .span = drop->keyword});
    declaration->block = drop->body;
    attach_function(c, declaration, FUNCTION_DEFINED, parent);

    Nominal *nominal = parent->nominal;
    if (nominal->drop) {
        refuse(c, ERROR_REPEATED_MEMBER, drop->keyword, "'%s' already has a 'drop' block", nominal->name);
        return;
    }
    nominal->drop = declaration->function;
    nominal->is_move_type = nominal->needs_drop = true;
    c->current = parent;
    record_instantiation(c, declaration, identity_arguments(c, parent), drop->keyword);
}

static Declaration *declare_nominal(Checker *c, const AstItem *item)
{
    Declaration *declaration = begin_declaration(c, DECLARATION_NOMINAL, item);
    declare_generics(c, declaration);

    bool is_struct = item->kind == AST_ITEM_STRUCT;
    Nominal *nominal = declaration->nominal = ARENA_NEW(c->arena, Nominal);
    *nominal = (Nominal){
        .kind = is_struct ? NOMINAL_STRUCT : NOMINAL_ENUM,
        .id = c->nominals.count,
        .name = declaration->name,
        .span = declaration->span,
        .parameters = declaration->parameters,
        .region_count = declaration->regions.count,
        .is_move_type = check_attributes(c, &item->modifiers.attributes, is_struct),
        .holds = ARENA_ARRAY(c->arena, bool, declaration->parameters.count),
    };
    LIST_PUSH(c->arena, &c->nominals, declaration);
    LIST_PUSH(c->arena, &c->program->nominals, nominal);
    declaration->type = type_instance(c->types, nominal, identity_arguments(c, declaration));

    if (is_struct) {
        declare_methods(c, declaration, &item->structure.functions, FUNCTION_DEFINED, nominal);
        LIST_EACH (drop, &item->structure.drops)
            declare_drop(c, declaration, drop);
    }
    return declaration;
}

static Declaration *declare_interface(Checker *c, const AstItem *item)
{
    Declaration *declaration = begin_declaration(c, DECLARATION_INTERFACE, item);
    TypeParameter *receiver = add_type_parameter(c, declaration, "Self");
    receiver->must_be_unscoped = true;
    declaration->type = type_parameter(c->types, receiver);
    declare_generics(c, declaration);

    Interface *interface = declaration->interface = ARENA_NEW(c->arena, Interface);
    *interface = (Interface){
        .name = declaration->name, .span = declaration->span, .parameters = declaration->parameters};
    declare_methods(c, declaration, &item->methods, FUNCTION_REQUIRED, interface);
    LIST_EACH (method, &declaration->members)
        LIST_PUSH(c->arena, &interface->methods, (*method)->function);
    return declaration;
}

static Declaration *declare_constant(Checker *c, const AstItem *item)
{
    Declaration *declaration = begin_declaration(c, DECLARATION_CONSTANT, item);
    declaration->constant = ARENA_NEW(c->arena, Constant);
    *declaration->constant = (Constant){.id = c->program->constant_count++, .name = declaration->name};
    return declaration;
}

static void name_item(Checker *c, Declaration *declaration)
{
    const Declaration *other = find_global(c, declaration->name);
    if (other && other->is_reserved) {
        refuse(c, ERROR_NAME_TAKEN, declaration->span, "the name '%s' is reserved", declaration->name);
    } else if (other && !other->is_library) {
        refuse(c, ERROR_NAME_TAKEN, declaration->span, "'%s' is already declared", declaration->name);
        diagnose_note(c->diagnostics, other->span, "the earlier declaration is here");
    } else {
        name_put(&c->items, declaration->name, declaration);
    }
}

Declaration *declare_item(Checker *c, const AstItem *item, bool is_library)
{
    if (item->kind == AST_ITEM_FUNCTION)
        return declare_function(c, item, is_library ? FUNCTION_INTRINSIC : FUNCTION_DEFINED, NULL);
    if (item->kind == AST_ITEM_STRUCT || item->kind == AST_ITEM_ENUM)
        return declare_nominal(c, item);

    check_attributes(c, &item->modifiers.attributes, false);
    if (item->kind == AST_ITEM_INTERFACE)
        return declare_interface(c, item);
    if (item->kind == AST_ITEM_CONSTANT)
        return declare_constant(c, item);
    Declaration *impl = begin_declaration(c, DECLARATION_IMPL, item);
    declare_methods(c, impl, &item->impl.functions, FUNCTION_DEFINED, NULL);
    return impl;
}

void collect_file(Checker *c, const AstFile *file)
{
    LIST_EACH (import, &file->imports)
        refuse(c, ERROR_NOT_A_DEPENDENCY, import->package.span, "'%s' is not a dependency of this package",
               import->package.text);

    LIST_EACH (each, &file->items) {
        const AstItem *item = *each;
        if (item->kind == AST_ITEM_EXTERN) {
            refuse_unsupported(c, item->span, "an 'extern' block");
            LIST_EACH (foreign, &item->foreign.items)
                name_item(c, declaration_create(c, DECLARATION_FAULTY, (*foreign)->name));
            continue;
        }
        Declaration *declaration = declare_item(c, item, false);
        if (declaration->name)
            name_item(c, declaration);
    }
}
