/* Resolves the types that stand for something elsewhere: references, pointers, functions and `dyn`. */
#include "frontend/types/checker.h"

#include <string.h>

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

const Type *resolve_reference(Checker *c, const AstType *ast, TypeContext context)
{
    const AstType *target = ast->reference.target;
    bool is_mutable = ast->reference.is_mutable;
    bool is_closure = target->kind == AST_TYPE_FUNCTION && !target->function.abi.span.file;
    const Type *referent =
        is_closure ? resolve_function_type(c, target, (Type){.kind = TYPE_CALLABLE, .can_write = is_mutable})
                   : resolve_stored(c, target, context);
    if (context != IN_RESULT && !check_sources(c, ast))
        return c->error;
    if (is_reference_or_slice(referent))
        return refuse(c, ERROR_SCOPED_NOT_ALLOWED, ast->span,
                      "'%s' is a reference already, and cannot be borrowed", show(c, referent));
    return type_reference(c->types, referent, is_mutable);
}

const Type *resolve_pointer(Checker *c, const AstType *ast)
{
    const AstType *target = ast->reference.target;
    const Type *pointee = resolve_any(c, target, IN_VALUE);
    if (type_is_unsized(pointee) || (pointee->is_scoped && !c->current->is_library))
        return refuse(c, ERROR_BAD_POINTEE, target->span, "a pointer cannot point to '%s'", show(c, pointee));
    return type_pointer(c->types, pointee, ast->reference.is_mutable);
}

const Type *checked_signature_type(Checker *c, Type shape, Span span)
{
    const Type *type = type_from_shape(c->types, shape);
    if (is_error(type))
        return type;
    uint32_t scoped_count = 0;
    LIST_EACH (parameter, &type->arguments)
        scoped_count += (*parameter)->is_scoped;

    /* Generic code must know whether the result borrows, and from which argument. */
    if (!type->result->is_scoped)
        mark_unscoped(c, type->result);
    else if (scoped_count == 0)
        LIST_EACH (parameter, &type->arguments)
            mark_unscoped(c, *parameter);

    if (!type->result->is_scoped || scoped_count == 1 || (scoped_count == 0 && is_static_text(type->result)))
        return type;
    return refuse(c, ERROR_WRONG_SOURCES, span,
                  "a function value with a scoped result needs exactly one scoped parameter");
}

const Type *resolve_function_type(Checker *c, const AstType *ast, Type shape)
{
    const AstAbi *abi = &ast->function.abi;
    shape.is_foreign = abi->span.file != NULL;
    if (shape.is_foreign && (shape.kind != TYPE_FUNCTION || strcmp(abi->name.bytes, "C") != 0))
        return refuse(c, ERROR_BAD_ATTRIBUTE, abi->span,
                      "only 'extern \"C\" fn' is known, and it is no closure");
    Attributes attributes = read_attributes(c, &ast->function.attributes, ON_BODILESS);
    shape.effects = listed_effects(c, &attributes);

    LIST_EACH (parameter, &ast->function.parameters) {
        const Type *type = resolve_type(c, *parameter);
        LIST_PUSH(c->arena, &shape.arguments,
                  !shape.is_foreign || check_crosses_to_c(c, type, (*parameter)->span) ? type : c->error);
    }
    const AstType *result = ast->function.result;
    shape.result = result ? resolve_result_type(c, result) : primitive(c, PRIMITIVE_VOID);
    if (result && shape.is_foreign && !check_crosses_to_c(c, shape.result, result->span))
        return c->error;
    return checked_signature_type(c, shape, ast->span);
}

static bool check_fit_for_dyn(Checker *c, const AstType *ast)
{
    const Declaration *interface = find_global(c, ast->named.path.items[0].text);
    LIST_EACH (method, &interface->members) {
        if ((*method)->ast->function.receiver == AST_RECEIVER_VALUE) {
            refuse(c, ERROR_UNFIT_FOR_DYN, ast->span,
                   "'%s' cannot be used with 'dyn', since '%s' takes 'this' by value", interface->name,
                   (*method)->name);
            return false;
        }
    }
    return true;
}

const Type *resolve_dyn(Checker *c, const AstType *ast)
{
    const AstType *target = ast->dyn.target;
    Type shape = {.kind = TYPE_CALLABLE, .can_write = ast->dyn.is_mutable, .is_send = ast->dyn.is_send};
    if (target->kind == AST_TYPE_FUNCTION)
        return resolve_function_type(c, target, shape);

    /* Any unscoped type will do as the subject, for the sake of the interface's own bounds. */
    Bound bound = resolve_bound(c, target, primitive(c, PRIMITIVE_U8));
    if (!bound.interface || !check_fit_for_dyn(c, target))
        return c->error;
    shape.kind = TYPE_DYN;
    shape.interface = bound.interface;
    shape.arguments = (TypeList){.items = bound.arguments.items + 1, .count = bound.arguments.count - 1};
    return type_from_shape(c->types, shape);
}

Bound bound_of_dyn(Checker *c, const Type *dyn, const Type *subject)
{
    Bound bound = {.interface = dyn->interface};
    LIST_PUSH(c->arena, &bound.arguments, subject);
    LIST_EACH (argument, &dyn->arguments)
        LIST_PUSH(c->arena, &bound.arguments, *argument);
    return bound;
}
