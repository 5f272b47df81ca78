/* Resolves what declarations say outside their bodies: bounds, fields, payloads, parameters and results. */
#include "frontend/types/checker.h"

#include <string.h>

static bool is_built_in_bound(const Checker *c, const AstType *ast, const char *name)
{
    if (ast->kind != AST_TYPE_NAMED || ast->named.path.count != 1 || ast->named.arguments.count)
        return false;
    const char *written = ast->named.path.items[0].text;
    return strcmp(written, name) == 0 && !find_global(c, written);
}

static void add_bound(Checker *c, TypeParameter *parameter, const AstType *ast)
{
    if (is_built_in_bound(c, ast, "Copy")) {
        parameter->is_copy = true;
    } else if (is_built_in_bound(c, ast, "Send")) {
        parameter->is_send = true;
    } else if (is_built_in_bound(c, ast, "Share")) {
        parameter->is_share = true;
    } else if (c->current->is_library && is_built_in_bound(c, ast, "BuiltInAllocator")) {
        parameter->is_allocator = parameter->is_copy = parameter->must_be_unscoped = true;
    } else if (c->current->is_library && is_built_in_bound(c, ast, "RegionValue")) {
        parameter->is_region_value = true;
    } else {
        Bound bound = resolve_bound(c, ast, type_parameter(c->types, parameter));
        if (!bound.interface)
            parameter->has_faulty_bound = true;
        else if (!is_bound_met(c, bound))
            LIST_PUSH(c->arena, &parameter->bounds, bound);
    }
}

void resolve_generics(Checker *c, Declaration *declaration)
{
    if (!declaration->ast || (declaration->parent && !declaration->is_library))
        return;
    c->current = declaration;
    uint32_t next = declaration->parent ? declaration->parent->parameters.count
                                        : declaration->kind == DECLARATION_INTERFACE;
    LIST_EACH (generic, &declaration->ast->generics) {
        if (generic->is_region)
            continue;
        TypeParameter *parameter = declaration->parameters.items[next++];
        const Declaration *global = find_global(c, parameter->name);
        if (find_type_parameter(c, parameter->name) != parameter ||
            names_contain(declaration->regions, parameter->name) ||
            (global && (global->is_reserved || !global->is_library)))
            refuse(c, ERROR_NAME_TAKEN, generic->name.span, "the name '%s' is already taken",
                   parameter->name);
        LIST_EACH (bound, &generic->bounds)
            add_bound(c, parameter, *bound);
    }
}

static const Type *resolve_member_type(Checker *c, const Nominal *nominal, const AstType *ast)
{
    const Type *type = nominal->kind == NOMINAL_STRUCT
                           ? require_sized(c, resolve_stored(c, ast, IN_VALUE), ast->span)
                           : resolve_type(c, ast);
    type = refuse_if_local(c, limit_weight(c, type, ast->span), ast->span);
    if (!type->is_scoped || nominal->region_count)
        return type;
    return refuse(c, ERROR_MEMBER_WITHOUT_REGION, ast->span,
                  "'%s' is scoped, so '%s' must declare a region, as in '%s<region r>'", show(c, type),
                  nominal->name, nominal->name);
}

static void resolve_fields(Checker *c, Nominal *nominal, const AstStruct *ast)
{
    LIST_EACH (field, &ast->fields) {
        Field resolved = {.name = field->name.text,
                          .span = field->name.span,
                          .type = resolve_member_type(c, nominal, field->type),
                          .is_private = field->modifiers.visibility == AST_PRIVATE,
                          .is_public = field->modifiers.visibility == AST_PUBLIC};
        if (nominal->c_type) {
            Attributes attributes = read_attributes(c, &field->modifiers.attributes, ON_IMPORTED_FIELD);
            resolved.c_name = attribute_text(attributes.of[ATTRIBUTE_CNAME], resolved.name);
        }
        Member member = {.span = resolved.span,
                         .index = nominal->fields.count,
                         .is_hidden = c->current->is_library && !resolved.is_public};
        if (add_member(c, nominal, resolved.name, member))
            LIST_PUSH(c->arena, &nominal->fields, resolved);
    }
}

static void resolve_variants(Checker *c, Nominal *nominal, const AstItem *ast)
{
    LIST_EACH (variant, &ast->variants) {
        Variant resolved = {.name = variant->name.text, .span = variant->name.span};
        LIST_EACH (payload, &variant->payloads)
            LIST_PUSH(c->arena, &resolved.payloads, resolve_member_type(c, nominal, *payload));
        if (add_member(c, nominal, resolved.name,
                       (Member){.span = resolved.span, .index = nominal->variants.count}))
            LIST_PUSH(c->arena, &nominal->variants, resolved);
    }
}

Local *add_local(Checker *c, Function *function, LocalKind kind, AstName name, const Type *type)
{
    Local *local = ARENA_NEW(c->arena, Local);
    *local = (Local){
        .id = function->locals.count, .kind = kind, .name = name.text, .span = name.span, .type = type};
    LIST_PUSH(c->arena, &function->locals, local);
    return local;
}

static void add_receiver(Checker *c, const Declaration *declaration, AstReceiver receiver, Span span)
{
    const Type *type = declaration->parent
                           ? declaration->parent->type
                           : refuse(c, ERROR_MISPLACED_THIS, span, "only a method can take 'this'");
    if (receiver != AST_RECEIVER_VALUE)
        type = type_reference(c->types, type, receiver == AST_RECEIVER_BORROW_MUT);
    add_local(c, declaration->function, LOCAL_LET, (AstName){intern_name(c, "this"), span}, type);
    declaration->function->has_receiver = declaration->parent != NULL;
}

static void resolve_parameters(Checker *c, Function *function, const AstParameters *parameters)
{
    arena_clear(c->scratch);
    Map seen = {.arena = c->scratch};
    LIST_EACH (parameter, parameters) {
        AstName name = parameter->name;
        if (name_get(&seen, name.text))
            refuse(c, ERROR_REPEATED_PARAMETER, name.span, "there is already a parameter named '%s'",
                   name.text);
        name_put(&seen, name.text, add_local(c, function, LOCAL_LET, name, resolve_type(c, parameter->type)));
    }
}

static void resolve_written_signature(Checker *c, const Declaration *declaration)
{
    const AstFunction *ast = &declaration->ast->function;
    Function *function = declaration->function;
    if (ast->receiver != AST_RECEIVER_NONE)
        add_receiver(c, declaration, ast->receiver, ast->receiver_span);
    else if (function->kind == FUNCTION_REQUIRED)
        refuse(c, ERROR_BAD_IMPL, declaration->span, "an interface's method must take 'this'");
    resolve_parameters(c, function, &ast->parameters);
    if (ast->result)
        function->result = resolve_result_type(c, ast->result);

    if (declaration->is_library && !declaration->parent && function->locals.count)
        function->has_receiver = strcmp(function->locals.items[0]->name, "self") == 0;
    if (ast->is_unsafe && function->kind != FUNCTION_FOREIGN && strcmp(function->full_name, "main") != 0)
        require_safety_comment(c, declaration);
}

static void resolve_signature(Checker *c, const Declaration *declaration)
{
    Function *function = declaration->function;
    function->type_parameters = declaration->parameters;
    function->result = primitive(c, PRIMITIVE_VOID);
    if (declaration->ast)
        resolve_written_signature(c, declaration);
    else
        add_receiver(c, declaration, AST_RECEIVER_BORROW_MUT, declaration->span);
    function->parameter_count = function->locals.count;

    const Declaration *parent = declaration->parent;
    if (!parent)
        return;
    const char *owner = parent->nominal ? parent->nominal->name : parent->name;
    function->full_name =
        arena_printf(c->arena, "%s.%s", owner ? owner : show(c, parent->type), function->name);
}

static const Type *resolve_constant_type(Checker *c, const AstType *ast)
{
    const Type *type = resolve_type(c, ast);
    const Type *scalar = type->kind == TYPE_ARRAY ? type->element : type;
    if (is_error(type) || is_number(scalar) || scalar->kind == TYPE_BOOL)
        return type;
    if (type->is_scoped)
        return refuse(c, ERROR_SCOPED_NOT_ALLOWED, ast->span, "a constant cannot have the scoped type '%s'",
                      show(c, type));
    return refuse(c, ERROR_UNSUPPORTED, ast->span,
                  "a constant must be a number, a 'bool' or an array of those, not '%s'", show(c, type));
}

static const Type *resolve_impl_target(Checker *c, const AstType *ast)
{
    const Type *type = resolve_type(c, ast);
    if (type->is_scoped && !c->current->is_library)
        return refuse(c, ERROR_BAD_IMPL, ast->span, "the scoped type '%s' cannot implement an interface",
                      show(c, type));
    return type;
}

static void resolve_item(Checker *c, Declaration *declaration, const AstItem *ast)
{
    if (ast->kind == AST_ITEM_STRUCT)
        resolve_fields(c, declaration->nominal, &ast->structure);
    else if (ast->kind == AST_ITEM_ENUM)
        resolve_variants(c, declaration->nominal, ast);
    else if (ast->kind == AST_ITEM_CONSTANT)
        declaration->constant->type = resolve_constant_type(c, ast->constant.type);
    else if (ast->kind == AST_ITEM_IMPL)
        declaration->type = resolve_impl_target(c, ast->impl.target);
}

void resolve_declaration(Checker *c, Declaration *declaration)
{
    c->current = declaration;
    if (declaration->function) {
        resolve_signature(c, declaration);
        add_library_member(c, declaration);
    } else if (declaration->ast) {
        resolve_item(c, declaration, declaration->ast);
    }
}

void check_main(Checker *c)
{
    const Declaration *declaration = name_get(&c->items, intern_name(c, "main"));
    if (!declaration || !declaration->function || declaration->function->kind != FUNCTION_DEFINED)
        return;
    const Function *function = c->program->main = declaration->function;
    const AstItem *ast = declaration->ast;
    const Type *result = function->result;
    if (c->options.is_freestanding)
        refuse(c, ERROR_HOSTED_ONLY, function->span,
               "a freestanding build has no 'main'; enter through '@export'");
    else if (ast->function.parameters.count || ast->generics.count || ast->function.is_unsafe)
        refuse(c, ERROR_BAD_MAIN, function->span,
               "'main' takes no parameters, and is neither generic nor 'unsafe'");
    else if (!is_error(result) && result->kind != TYPE_VOID && result != primitive(c, PRIMITIVE_I32))
        refuse(c, ERROR_BAD_MAIN, function->span, "'main' must return 'void' or 'i32', not '%s'",
               show(c, result));
}
