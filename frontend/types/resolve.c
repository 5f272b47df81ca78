/* From the syntax of a type to the type. Regions are checked here, and then erased. */
#include "frontend/types/checker.h"

#include <string.h>

static const uint64_t max_array_length = (UINT64_C(1) << 48) - 1;

const Type *resolve_stored(Checker *c, const AstType *ast, TypeContext context)
{
    const Type *type = resolve_any(c, ast, context);
    if (type->kind == TYPE_C_CHAR)
        return refuse(c, ERROR_BAD_POINTEE, ast->span, "'CChar' exists only behind a pointer");
    if (type->kind == TYPE_VOID)
        return refuse(c, ERROR_MISPLACED_VOID, ast->span,
                      "'void' is allowed only as a result type or as the first argument of 'Result'");
    return type;
}

const Type *require_sized(Checker *c, const Type *type, Span span)
{
    if (type_is_unsized(type))
        return refuse(c, ERROR_BARE_DYN, span, "'%s' can stand only behind a reference or in a box",
                      show(c, type));
    return type;
}

static const Type *resolve_value(Checker *c, const AstType *ast, TypeContext context)
{
    const Type *type = require_sized(c, resolve_stored(c, ast, context), ast->span);
    if (type->kind == TYPE_STRUCT)
        require(c, (Requirement){MUST_BE_MOVABLE, type, ast->span});
    return type;
}

static bool is_void(const AstType *ast)
{
    return ast->kind == AST_TYPE_NAMED && strcmp(ast->named.path.items[0].text, "void") == 0;
}

static const Type *resolve_outcome(Checker *c, const AstType *ast, TypeContext context)
{
    return (is_void(ast) ? resolve_any : resolve_value)(c, ast, context);
}

const TypeParameter *find_type_parameter(const Checker *c, const char *name)
{
    LIST_EACH (parameter, &c->current->parameters)
        if ((*parameter)->name == name)
            return *parameter;
    return NULL;
}

/* A method's own type parameters were refused where it declares them. */
static bool is_refused_parameter(const Checker *c, const char *name)
{
    if (!c->current->parent || !c->current->ast)
        return false;
    LIST_EACH (generic, &c->current->ast->generics)
        if (!generic->is_region && generic->name.text == name)
            return true;
    return false;
}

const char *region_named_by(Checker *c, const AstType *ast)
{
    if (ast->kind == AST_TYPE_STATIC)
        return intern_name(c, "static");
    if (ast->kind != AST_TYPE_NAMED || ast->named.path.count != 1 || ast->named.arguments.count)
        return NULL;
    const char *name = ast->named.path.items[0].text;
    return names_contain(c->current->regions, name) ? name : NULL;
}

const Type *require_unscoped(Checker *c, const Type *type, Span span, const char *holder)
{
    if (type->is_scoped)
        return refuse(c, ERROR_SCOPED_NOT_ALLOWED, span, "%s cannot hold '%s', which is scoped", holder,
                      show(c, type));
    mark_unscoped(c, type);
    return type;
}

uint64_t resolve_array_length(Checker *c, const AstExpr *ast)
{
    if (ast->kind != AST_EXPR_INTEGER ||
        (ast->integer.suffix != SUFFIX_NONE && ast->integer.suffix != SUFFIX_USIZE))
        refuse(c, ERROR_BAD_ARRAY, ast->span, "an array's length must be an integer literal of type 'usize'");
    else if (ast->integer.value == 0 || ast->integer.value > max_array_length)
        refuse(c, ERROR_BAD_ARRAY, ast->span, "an array's length must be from 1 to 2^48 - 1");
    else
        return ast->integer.value;
    return 0;
}

const Type *checked_array_type(Checker *c, const Type *element, uint64_t length, Span element_span,
                               Span length_span)
{
    element = require_unscoped(c, element, element_span, "an array");
    if (is_error(element) || length == 0)
        return c->error;
    const Type *type = type_array(c->types, element, length);
    LIST_PUSH(c->arena, &c->current->arrays,
              (ArrayUse){.type = type, .element = element_span, .length = length_span});
    return type;
}

/* What a name takes between `<` and `>`. */
typedef struct {
    uint32_t regions, types;
    bool takes_allocator;
} Arity;

/* Checks the regions and the count, and leaves only the types in `arguments`. */
static bool strip_regions(Checker *c, AstName name, Arity arity, AstTypes *arguments)
{
    uint32_t regions = 0;
    while (regions < arguments->count && region_named_by(c, arguments->items[regions]))
        regions++;
    uint32_t types = arguments->count - regions;

    if (regions < arity.regions && arguments->count == arity.regions + arity.types) {
        refuse(c, ERROR_BAD_REGION_ARGUMENT, arguments->items[regions]->span, "unknown region '%s'",
               span_excerpt(c->arena, arguments->items[regions]->span));
        return false;
    }
    if (regions ? regions != arity.regions : arity.regions && types > arity.types) {
        refuse(c, ERROR_BAD_REGION_ARGUMENT, name.span, "'%s' takes %u region%s", name.text, arity.regions,
               plural(arity.regions));
        return false;
    }
    if (types != arity.types && types != arity.types + arity.takes_allocator) {
        refuse(c, ERROR_UNKNOWN_TYPE, name.span, "'%s' takes %u type argument%s, not %u", name.text,
               arity.types, plural(arity.types), types);
        return false;
    }
    if (regions)
        *arguments = (AstTypes){.items = arguments->items + regions, .count = types};
    return true;
}

/* Null for the default. */
static const Type *resolve_allocator(Checker *c, const Declaration *container, Arity arity,
                                     AstTypes arguments)
{
    if (strcmp(container->name, "PoolBox") == 0)
        return find_library_item(c, "PoolSlots")->type;
    if (arguments.count == arity.types)
        return NULL;
    const AstType *ast = LIST_LAST(&arguments);
    const Type *type = resolve_type(c, ast);
    require(c,
            (Requirement){container->built_in == TYPE_BOX ? MUST_ALLOCATE_BOXES : MUST_BE_BUILT_IN_ALLOCATOR,
                          type, ast->span});
    return type;
}

static const Type *resolve_element(Checker *c, TypeKind container, const AstType *ast, TypeContext context)
{
    if (container == TYPE_BOX)
        return require_unscoped(c, resolve_stored(c, ast, context), ast->span, "a box");
    const Type *element = resolve_value(c, ast, context);
    return container == TYPE_SLICE ? require_unscoped(c, element, ast->span, "a slice")
                                   : refuse_if_local(c, element, ast->span);
}

static const Type *resolve_built_in(Checker *c, const Declaration *declaration, AstName name,
                                    AstTypes arguments, TypeContext context)
{
    TypeKind kind = declaration->built_in;
    Arity arity = {.regions = kind == TYPE_SLICE || kind == TYPE_STRING_VIEW,
                   .types = !declaration->type,
                   .takes_allocator =
                       strcmp(name.text, "Box") == 0 || kind == TYPE_VECTOR || kind == TYPE_STRING};
    if (!strip_regions(c, name, arity, &arguments))
        return c->error;
    if (declaration->type && !arguments.count)
        return declaration->type;

    Type shape = declaration->type ? *declaration->type : (Type){.kind = kind};
    if (arity.types)
        shape.element = resolve_element(c, kind, arguments.items[0], context);
    shape.allocator = resolve_allocator(c, declaration, arity, arguments);
    if (kind == TYPE_BOX && !shape.allocator && c->options.is_freestanding && !c->current->is_library)
        refuse(c, ERROR_HOSTED_ONLY, name.span,
               "a box of 'SystemHeap' does not exist in a freestanding build; name its allocator");
    shape.is_mutable = declaration->owner == OWNER_SLICE_MUT;
    return type_from_shape(c->types, shape);
}

static const Type *resolve_nominal(Checker *c, Declaration *declaration, AstName name, AstTypes arguments,
                                   TypeContext context)
{
    const Nominal *nominal = declaration->nominal;
    uint32_t count = nominal->parameters.count;
    bool takes_allocator = count && LIST_LAST(&nominal->parameters)->is_allocator;
    if (!strip_regions(c, name, (Arity){nominal->region_count, count - takes_allocator, takes_allocator},
                       &arguments))
        return c->error;
    if (count && is_void(arguments.items[0]) && declaration == find_library_item(c, "Thread"))
        return find_library_item(c, "VoidThread")->type;

    TypeList types = {0};
    LIST_EACH (argument, &arguments) {
        bool may_be_void = nominal == c->result && types.count == 0;
        LIST_PUSH(c->arena, &types, (may_be_void ? resolve_outcome : resolve_value)(c, *argument, context));
    }
    if (types.count < count)
        LIST_PUSH(c->arena, &types, type_instance(c->types, c->system_heap, (TypeList){0}));
    record_instantiation(c, declaration, types, name.span);
    return type_instance(c->types, nominal, types);
}

static const Type *resolve_name(Checker *c, AstName name, AstTypes arguments, TypeContext context)
{
    const TypeParameter *parameter = find_type_parameter(c, name.text);
    if (parameter)
        return strip_regions(c, name, (Arity){0}, &arguments) ? type_parameter(c->types, parameter)
                                                              : c->error;
    if (is_refused_parameter(c, name.text))
        return c->error;

    Declaration *declaration = use_global(c, name);
    if (!declaration)
        return refuse(c, ERROR_UNKNOWN_TYPE, name.span, "unknown type '%s'%s", name.text,
                      suggest_name(c, name.text, true));
    switch (declaration->kind) {
    case DECLARATION_NOMINAL: return resolve_nominal(c, declaration, name, arguments, context);
    case DECLARATION_BUILT_IN_TYPE: return resolve_built_in(c, declaration, name, arguments, context);
    default: return refuse(c, ERROR_UNKNOWN_TYPE, name.span, "'%s' is not a type", name.text);
    }
}

static const Type *refuse_dotted(Checker *c, const AstType *ast)
{
    return refuse(c, ERROR_UNSUPPORTED, ast->span, "'%s' is not a dependency, so it cannot qualify a type",
                  ast->named.path.items[0].text);
}

const Type *resolve_any(Checker *c, const AstType *ast, TypeContext context)
{
    switch (ast->kind) {
    case AST_TYPE_NAMED:
        if (ast->named.path.count > 1)
            return refuse_dotted(c, ast);
        return resolve_name(c, ast->named.path.items[0], ast->named.arguments, context);
    case AST_TYPE_OPTIONAL: return type_optional(c->types, resolve_value(c, ast->optional, context));
    case AST_TYPE_ARRAY: {
        const Type *element = resolve_value(c, ast->array.element, context);
        return checked_array_type(c, element, resolve_array_length(c, ast->array.length),
                                  ast->array.element->span, ast->array.length->span);
    }
    case AST_TYPE_BORROW: return resolve_reference(c, ast, context);
    case AST_TYPE_STATIC:
        return refuse(c, ERROR_BAD_REGION_ARGUMENT, ast->span, "'static' is a region, not a type");
    case AST_TYPE_POINTER: return resolve_pointer(c, ast);
    case AST_TYPE_FUNCTION: return resolve_function_type(c, ast, (Type){.kind = TYPE_FUNCTION});
    case AST_TYPE_DYN: return resolve_dyn(c, ast);
    }
    return c->error;
}

const Type *limit_weight(Checker *c, const Type *type, Span span)
{
    if (type->weight <= TYPE_MAX_WEIGHT)
        return type;
    return refuse(c, ERROR_UNSUPPORTED, span, "this type has more than %d parts", TYPE_MAX_WEIGHT);
}

const Type *resolve_type(Checker *c, const AstType *ast)
{
    return limit_weight(c, resolve_value(c, ast, IN_VALUE), ast->span);
}

const Type *resolve_result_type(Checker *c, const AstType *ast)
{
    return limit_weight(c, resolve_outcome(c, ast, IN_RESULT), ast->span);
}

const Type *resolve_named_type(Checker *c, AstName name, AstTypes arguments)
{
    return limit_weight(c, resolve_name(c, name, arguments, IN_VALUE), name.span);
}

Bound resolve_bound(Checker *c, const AstType *ast, const Type *subject)
{
    if (ast->kind == AST_TYPE_NAMED && ast->named.path.count > 1) {
        refuse_dotted(c, ast);
        return (Bound){0};
    }
    Declaration *declaration =
        ast->kind == AST_TYPE_NAMED ? find_global(c, ast->named.path.items[0].text) : NULL;
    if (!declaration || declaration->kind != DECLARATION_INTERFACE) {
        refuse(c, ERROR_UNKNOWN_TYPE, ast->span, "'%s' is not an interface",
               span_excerpt(c->arena, ast->span));
        return (Bound){0};
    }

    AstTypes arguments = ast->named.arguments;
    if (!strip_regions(c, ast->named.path.items[0], (Arity){.types = declaration->parameters.count - 1},
                       &arguments))
        return (Bound){0};
    Bound bound = {.interface = declaration->interface};
    LIST_PUSH(c->arena, &bound.arguments, subject);
    LIST_EACH (argument, &arguments)
        LIST_PUSH(c->arena, &bound.arguments, resolve_type(c, *argument));
    LIST_EACH (argument, &bound.arguments)
        if (is_error(*argument))
            return (Bound){0};
    record_instantiation(c, declaration, bound.arguments, ast->span);
    return bound;
}
