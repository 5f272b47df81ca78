/* Gives every item a declaration and a name, so that items may refer to each other in any order. */
#include "frontend/types/checker.h"

#include <assert.h>
#include <string.h>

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
        if (!generic->is_region && declaration->parent && !declaration->is_library)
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
    declaration->is_library = item->span.file->is_library;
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
    LIST_EACH (parameter, &parent->parameters)
        LIST_PUSH(c->arena, &declaration->parameters, *parameter);
    LIST_EACH (region, &parent->regions)
        LIST_PUSH(c->arena, &declaration->regions, *region);
    LIST_PUSH(c->arena, &parent->members, declaration);
}

static Declaration *declare_function(Checker *c, const AstItem *item, FunctionKind kind, Declaration *parent)
{
    Declaration *declaration = begin_declaration(c, DECLARATION_FUNCTION, item);
    attach_function(c, declaration, kind, parent);
    declare_generics(c, declaration);
    declaration->function->extent = item->span;
    declaration->function->is_unsafe = item->function.is_unsafe || kind == FUNCTION_FOREIGN;
    bool has_code = kind == FUNCTION_DEFINED || kind == FUNCTION_INTRINSIC;
    apply_attributes(c, declaration, !has_code ? ON_BODILESS : parent ? ON_METHOD : ON_FUNCTION);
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

Nominal *add_nominal(Checker *c, Declaration *declaration, NominalKind kind)
{
    Nominal *nominal = declaration->nominal = ARENA_NEW(c->arena, Nominal);
    bool is_void_thread = declaration->is_library && declaration->name == intern_name(c, "VoidThread");
    *nominal = (Nominal){
        .kind = kind,
        .id = c->nominals.count,
        .name = is_void_thread ? "Thread<void>" : declaration->name,
        .span = declaration->span,
        .parameters = declaration->parameters,
        .region_count = declaration->regions.count,
        .holds = ARENA_ARRAY(c->arena, bool, declaration->parameters.count),
    };
    LIST_PUSH(c->arena, &c->nominals, declaration);
    LIST_PUSH(c->arena, &c->program->nominals, nominal);
    return nominal;
}

static Declaration *declare_nominal(Checker *c, const AstItem *item, AttributeSite site)
{
    Declaration *declaration = begin_declaration(c, DECLARATION_NOMINAL, item);
    declare_generics(c, declaration);
    bool is_struct = item->kind == AST_ITEM_STRUCT;
    Nominal *nominal = add_nominal(c, declaration, is_struct ? NOMINAL_STRUCT : NOMINAL_ENUM);
    apply_attributes(c, declaration, site);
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
    apply_attributes(c, declaration, ON_INTERFACE);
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
    apply_attributes(c, declaration, ON_CONSTANT);
    return declaration;
}

static void name_library_item(Checker *c, Declaration *declaration)
{
    if (has_attribute(declaration, ATTRIBUTE_METHOD) || has_attribute(declaration, ATTRIBUTE_MEMBER))
        return;
    assert(!name_get(&c->library_items, declaration->name));
    name_put(&c->library_items, declaration->name, declaration);
    if (declaration->ast->modifiers.visibility == AST_PUBLIC) {
        declaration->is_reserved = !has_attribute(declaration, ATTRIBUTE_EXTENSION);
        name_put(&c->library, declaration->name, declaration);
    }
}

static void name_item(Checker *c, Declaration *declaration, bool is_hosted)
{
    declaration->is_hosted = is_hosted;
    const Declaration *other = name_get(&c->items, declaration->name);
    const Declaration *library = name_get(&c->library, declaration->name);
    if (declaration->is_library) {
        name_library_item(c, declaration);
    } else if (library && library->is_reserved) {
        refuse(c, ERROR_NAME_TAKEN, declaration->span, "the name '%s' is reserved", declaration->name);
    } else if (other) {
        refuse(c, ERROR_NAME_TAKEN, declaration->span, "'%s' is already declared", declaration->name);
        diagnose_note(c->diagnostics, other->span, "the earlier declaration is here");
    } else {
        name_put(&c->items, declaration->name, declaration);
    }
}

Declaration *declare_item(Checker *c, const AstItem *item, FunctionKind kind)
{
    if (item->kind == AST_ITEM_FUNCTION)
        return declare_function(c, item, kind, NULL);
    if (item->kind == AST_ITEM_STRUCT || item->kind == AST_ITEM_ENUM)
        return declare_nominal(c, item, item->kind == AST_ITEM_STRUCT ? ON_STRUCT : ON_ENUM);
    if (item->kind == AST_ITEM_INTERFACE)
        return declare_interface(c, item);
    if (item->kind == AST_ITEM_CONSTANT)
        return declare_constant(c, item);
    Declaration *impl = begin_declaration(c, DECLARATION_IMPL, item);
    apply_attributes(c, impl, ON_OTHER);
    declare_methods(c, impl, &item->impl.functions, FUNCTION_DEFINED, NULL);
    return impl;
}

static Declaration *declare_foreign_function(Checker *c, const AstItem *item, FunctionKind kind)
{
    Declaration *declaration = declare_function(c, item, kind, NULL);
    if (item->function.body.block || item->function.body.value || item->generics.count)
        refuse(c, ERROR_BAD_ATTRIBUTE, item->name.span,
               "an 'extern' function has no body and is not generic");
    else
        declaration->function->symbol = declaration->name;
    return declaration;
}

static Declaration *declare_imported_struct(Checker *c, const AstItem *item, bool has_header)
{
    Declaration *declaration = declare_nominal(c, item, ON_IMPORTED_STRUCT);
    Nominal *nominal = declaration->nominal;
    nominal->c_type = attribute_text(declaration->attributes.of[ATTRIBUTE_CTYPE],
                                     arena_printf(c->arena, "struct %s", nominal->name));
    nominal->is_pinned = nominal->is_move_type = true;
    if (!has_header)
        refuse(c, ERROR_BAD_ATTRIBUTE, item->name.span,
               "to import a struct, the 'extern' block needs a '@header'");
    return declaration;
}

static void add_headers(Checker *c, const AstAttribute *header)
{
    LIST_EACH (argument, &header->arguments) {
        const char *name = argument->string.bytes;
        if (argument->string.size && strcspn(name, "\"<>\\\r\n") == argument->string.size)
            LIST_PUSH(c->arena, &c->program->headers, name);
        else
            refuse(c, ERROR_BAD_ATTRIBUTE, argument->span, "this cannot be the name of a C header");
    }
}

static void collect_extern(Checker *c, const AstItem *block, bool is_hosted)
{
    const AstAbi *abi = &block->foreign.abi;
    bool is_runtime = abi->span.file->is_library && strcmp(abi->name.bytes, "nova") == 0;
    if (!is_runtime && strcmp(abi->name.bytes, "C") != 0)
        refuse(c, ERROR_BAD_ATTRIBUTE, abi->span, "only 'extern \"C\"' is known");
    const AstAttribute *header =
        read_attributes(c, &block->modifiers.attributes, ON_EXTERN).of[ATTRIBUTE_HEADER];
    if (header)
        add_headers(c, header);

    FunctionKind kind = is_runtime ? FUNCTION_RUNTIME : FUNCTION_FOREIGN;
    LIST_EACH (item, &block->foreign.items)
        name_item(c,
                  (*item)->kind == AST_ITEM_FUNCTION ? declare_foreign_function(c, *item, kind)
                                                     : declare_imported_struct(c, *item, header != NULL),
                  is_hosted);
}

void collect_file(Checker *c, const AstFile *file, bool is_hosted)
{
    LIST_EACH (import, &file->imports)
        refuse(c, ERROR_NOT_A_DEPENDENCY, import->package.span, "'%s' is not a dependency of this package",
               import->package.text);

    LIST_EACH (item, &file->items) {
        if ((*item)->kind == AST_ITEM_EXTERN)
            collect_extern(c, *item, is_hosted);
        else if ((*item)->kind == AST_ITEM_IMPL)
            declare_item(c, *item, FUNCTION_DEFINED);
        else
            name_item(c, declare_item(c, *item, FUNCTION_DEFINED), is_hosted);
    }
}
