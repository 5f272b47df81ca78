/* From the syntax of a type to the type. Regions are checked here, and then erased. */
#include "frontend/types/checker.h"

#include <string.h>

static const uint64_t max_array_length = (UINT64_C(1) << 48) - 1;

typedef enum { IN_VALUE, IN_RESULT } TypeContext;

static const Type *resolve_any(Checker *c, const AstType *ast, TypeContext context);

static const Type *resolve_value(Checker *c, const AstType *ast, TypeContext context)
{
    const Type *type = resolve_any(c, ast, context);
    if (type->kind == TYPE_VOID)
        return refuse(c, ERROR_MISPLACED_VOID, ast->span,
                      "'void' is allowed only as a result type or as the first argument of 'Result'");
    return type;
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

static bool check_allocator(Checker *c, const AstType *ast)
{
    const Type *type = resolve_type(c, ast);
    if (!is_error(type) && type->nominal != c->system_heap)
        refuse(c, ERROR_NOT_ALLOCATOR, ast->span, "'%s' is not an allocator", show(c, type));
    return type->nominal == c->system_heap;
}

static const Type *resolve_built_in(Checker *c, const Declaration *declaration, AstName name,
                                    AstTypes arguments, TypeContext context)
{
    TypeKind kind = declaration->built_in;
    Arity arity = {.regions = kind == TYPE_SLICE || kind == TYPE_STRING_VIEW,
                   .types = !declaration->type,
                   .takes_allocator = kind == TYPE_BOX || kind == TYPE_VECTOR || kind == TYPE_STRING};
    if (!strip_regions(c, name, arity, &arguments))
        return c->error;
    if (arguments.count > arity.types && !check_allocator(c, LIST_LAST(&arguments)))
        return c->error;
    if (declaration->type)
        return declaration->type;

    const Type *element = resolve_value(c, arguments.items[0], context);
    Span span = arguments.items[0]->span;
    if (kind == TYPE_VECTOR)
        return type_vector(c->types, element);
    if (kind == TYPE_BOX)
        return type_box(c->types, require_unscoped(c, element, span, "a box"));
    return type_slice(c->types, require_unscoped(c, element, span, "a slice"),
                      strcmp(name.text, "SliceMut") == 0);
}

static const Type *resolve_nominal(Checker *c, Declaration *declaration, AstName name, AstTypes arguments,
                                   TypeContext context)
{
    const Nominal *nominal = declaration->nominal;
    if (!strip_regions(c, name, (Arity){.regions = nominal->region_count, .types = nominal->parameters.count},
                       &arguments))
        return c->error;

    TypeList types = {0};
    LIST_EACH (argument, &arguments) {
        bool may_be_void = nominal == c->result && types.count == 0;
        LIST_PUSH(c->arena, &types, (may_be_void ? resolve_any : resolve_value)(c, *argument, context));
    }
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

    Declaration *declaration = find_global(c, name.text);
    if (!declaration)
        return refuse(c, ERROR_UNKNOWN_TYPE, name.span, "unknown type '%s'", name.text);
    switch (declaration->kind) {
    case DECLARATION_NOMINAL: return resolve_nominal(c, declaration, name, arguments, context);
    case DECLARATION_BUILT_IN_TYPE: return resolve_built_in(c, declaration, name, arguments, context);
    case DECLARATION_FAULTY: return c->error;
    case DECLARATION_UNSUPPORTED:
        return refuse_unsupported(c, name.span, arena_printf(c->arena, "'%s'", name.text));
    default: return refuse(c, ERROR_UNKNOWN_TYPE, name.span, "'%s' is not a type", name.text);
    }
}

static const Type *refuse_dotted(Checker *c, const AstType *ast)
{
    return refuse(c, ERROR_UNSUPPORTED, ast->span, "'%s' is not a dependency, so it cannot qualify a type",
                  ast->named.path.items[0].text);
}

/* In a result, a source may also be a parameter: `loan_flow.c` checks those. */
static bool check_sources(Checker *c, const AstType *ast)
{
    LIST_EACH (source, &ast->reference.sources) {
        if (strcmp(source->text, "static") == 0 || names_contain(c->current->regions, source->text))
            continue;
        if (c->current->regions.count)
            refuse(c, ERROR_BAD_REGION_ARGUMENT, source->span, "unknown region '%s'", source->text);
        else
            refuse(c, ERROR_SCOPED_NOT_ALLOWED, ast->span,
                   "no region is in scope, and only a result type may name a parameter as its source");
        return false;
    }
    return true;
}

static const Type *resolve_reference(Checker *c, const AstType *ast, TypeContext context)
{
    const Type *referent = resolve_value(c, ast->reference.target, context);
    if (context != IN_RESULT && !check_sources(c, ast))
        return c->error;
    if (is_reference_or_slice(referent))
        return refuse(c, ERROR_SCOPED_NOT_ALLOWED, ast->span,
                      "'%s' is a reference already, and cannot be borrowed", show(c, referent));
    return type_reference(c->types, referent, ast->reference.is_mutable);
}

static const Type *resolve_any(Checker *c, const AstType *ast, TypeContext context)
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
    case AST_TYPE_POINTER: return refuse_unsupported(c, ast->span, "a raw pointer");
    case AST_TYPE_FUNCTION: return refuse_unsupported(c, ast->span, "a function type");
    case AST_TYPE_DYN: return refuse_unsupported(c, ast->span, "'dyn'");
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
    return limit_weight(c, resolve_any(c, ast, IN_RESULT), ast->span);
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
    if (declaration && declaration->kind == DECLARATION_UNSUPPORTED) {
        resolve_type(c, ast);
        return (Bound){0};
    }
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
