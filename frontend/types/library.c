/* Calls and properties of the library. `intrinsics.h` has the signatures; here are the rules that a signature
 * cannot state. */
#include "frontend/types/body.h"

#include <string.h>

static const struct {
    IntrinsicOwner owner;
    const char *name;
} planned_members[] = {
    {OWNER_CONSOLE, "read"},     {OWNER_CONSOLE, "readLine"},     {OWNER_PROCESS, "argumentCount"},
    {OWNER_PROCESS, "argument"}, {OWNER_PROCESS, "run"},          {OWNER_BOX, "intoRaw"},
    {OWNER_BOX, "fromRaw"},      {OWNER_SLICE, "fromRaw"},        {OWNER_SLICE, "ptr"},
    {OWNER_SLICE, "sortBy"},     {OWNER_SLICE, "forEach"},        {OWNER_SLICE, "any"},
    {OWNER_SLICE, "all"},        {OWNER_SLICE, "parseInt"},       {OWNER_VECTOR, "retain"},
    {OWNER_VECTOR, "sortBy"},    {OWNER_VECTOR, "forEach"},       {OWNER_VECTOR, "any"},
    {OWNER_VECTOR, "all"},       {OWNER_STRING_VIEW, "parseInt"}, {OWNER_STRING_VIEW, "ptr"},
    {OWNER_STRING, "parseInt"},
};

static bool is_named(AstName name, const char *text)
{
    return strcmp(name.text, text) == 0;
}

static bool refuse_if_planned(Checker *c, IntrinsicOwner owner, AstName name)
{
    for (size_t i = 0; i < COUNT_OF(planned_members); i++) {
        if (planned_members[i].owner == owner && is_named(name, planned_members[i].name)) {
            refuse_unsupported(c, name.span, arena_printf(c->arena, "'%s'", name.text));
            return true;
        }
    }
    return false;
}

/* Calls a function whose one argument is read as an operand is, and gives the last type argument. */
static const Expr *call_with_operand(Checker *c, const AstExpr *ast, Callee callee,
                                     bool (*accepts)(const Type *))
{
    const char *name = callee.inference.generic->name;
    if (!check_argument_count(c, ast, name, 1))
        return abandon_call(c, ast);
    const AstArgument *argument = &ast->call.arguments.items[0];
    const Expr *operand = through_references_and_boxes(c, check_expr(c, argument->value, NULL));
    const Type *type = operand->type;
    if (is_faulty(operand) || type->kind == TYPE_NEVER)
        return as_value(c, operand);
    if (type->kind == TYPE_STRING)
        type = primitive(c, PRIMITIVE_STRING_VIEW);
    if (!accepts(type))
        return FAIL(c, ERROR_UNDEFINED_OPERATION, argument->span, "'%s' cannot take a value of type '%s'",
                    name, show(c, operand->type));

    LIST_LAST(&callee.inference.arguments) = type;
    Expr *call = new_call(c, callee, ast->span);
    LIST_PUSH(c->arena, &call->call.arguments, pass_argument(c, operand, type, argument));
    return call;
}

static bool is_float(const Type *type)
{
    return type->kind == TYPE_FLOAT;
}

static bool is_printable(const Type *type)
{
    return is_number(type) || type->kind == TYPE_BOOL || type->kind == TYPE_STRING_VIEW;
}

static const Expr *check_number_conversion(Checker *c, const AstExpr *ast, Callee callee)
{
    AstName name = ast->call.callee->name.name;
    AstTypes written = ast->call.callee->name.type_arguments;
    if (written.count != 1) {
        refuse(c, ERROR_UNSUPPORTED, name.span, "'%s' takes exactly one type argument", name.text);
        return abandon_call(c, ast);
    }
    Intrinsic intrinsic = callee.inference.generic->function->intrinsic;
    bool is_round = intrinsic == INTRINSIC_ROUND;
    const Type *target = resolve_type(c, written.items[0]);
    if (!is_error(target) && target->kind != (is_round ? TYPE_FLOAT : TYPE_INTEGER))
        target =
            refuse(c, ERROR_UNDEFINED_OPERATION, written.items[0]->span, "'%s' converts to %s, not to '%s'",
                   name.text, is_round ? "a float" : "an integer", show(c, target));
    if (is_error(target))
        return abandon_call(c, ast);
    callee.inference.arguments.items[0] = target;
    return call_with_operand(c, ast, callee,
                             is_round || intrinsic == INTRINSIC_TRUNCATE ? is_number : is_float);
}

const Expr *check_library_function(Checker *c, const AstExpr *ast, const Declaration *function)
{
    Declaration *chosen = find_intrinsic(c, OWNER_NONE, function->name, ast->call.arguments.count);
    Callee callee = {.inference = inference_begin(c, chosen)};
    if (chosen->parameters.count)
        return check_number_conversion(c, ast, callee);
    if (!check_no_type_arguments(c, ast->call.callee->name.name, ast->call.callee->name.type_arguments))
        return abandon_call(c, ast);
    return finish_call(c, ast, callee);
}

/* Binds the type arguments that follow from the type whose member is called. */
static Inference infer_from_owner(Checker *c, Declaration *function, const Type *owner)
{
    Inference inference = inference_begin(c, function);
    const Type **arguments = inference.arguments.items;
    if (is_number(owner)) {
        arguments[0] = owner;
        if (inference.arguments.count > 1)
            arguments[1] = primitive(c, owner->bits == 32 ? PRIMITIVE_U32 : PRIMITIVE_U64);
    } else if (owner->kind == TYPE_BOX || owner->kind == TYPE_VECTOR || owner->kind == TYPE_SLICE) {
        arguments[0] = owner->element;
    }
    return inference;
}

/* The box or collection type that a constructor is to make; null if that is left to its argument. */
static const Type *constructed_type(Checker *c, const AstExpr *ast, const Declaration *owner,
                                    const Type *hint)
{
    const AstExpr *base = ast->call.callee->member.base;
    if (owner->type || base->name.type_arguments.count)
        return resolve_named_type(c, base->name.name, base->name.type_arguments);

    const Type *result = hint_of_nominal(hint, c->result);
    const Type *type =
        hint_of_kind(result && !is_error(result) ? result->arguments.items[0] : hint, owner->built_in);
    if (type || owner->built_in == TYPE_BOX)
        return type;
    return refuse(c, ERROR_NEEDS_EXPECTED_TYPE, ast->span,
                  "the element type is not known; write '%s<T>.%s(..)'", owner->name,
                  ast->call.callee->member.name.text);
}

static Declaration *find_static(Checker *c, const AstExpr *ast, const Declaration *owner)
{
    AstName name = ast->call.callee->member.name;
    Declaration *function = owner->owner == OWNER_NONE
                                ? NULL
                                : find_intrinsic(c, owner->owner, name.text, ast->call.arguments.count);
    if (function ? function->function->has_receiver
                 : owner->type && find_user_method(c, owner->type, name.text))
        refuse(c, ERROR_STATIC_METHOD_CONFUSED, name.span, "'%s' is a method; call it on a value", name.text);
    else if (function)
        return check_no_type_arguments(c, name, ast->call.callee->member.type_arguments) ? function : NULL;
    else if (!refuse_if_planned(c, owner->owner, name))
        refuse(c, ERROR_UNKNOWN_NAME, name.span, "'%s' has no function '%s'", owner->name, name.text);
    return NULL;
}

const Expr *check_library_static(Checker *c, const AstExpr *ast, const Declaration *owner, const Type *hint)
{
    Declaration *function = find_static(c, ast, owner);
    if (!function)
        return abandon_call(c, ast);
    Callee callee = {.inference = inference_begin(c, function)};
    if (owner->kind == DECLARATION_NAMESPACE) {
        const AstExpr *base = ast->call.callee->member.base;
        if (!check_no_type_arguments(c, base->name.name, base->name.type_arguments))
            return abandon_call(c, ast);
        return function->parameters.count ? call_with_operand(c, ast, callee, is_printable)
                                          : finish_call(c, ast, callee);
    }

    const Type *type = constructed_type(c, ast, owner, hint);
    if (type && is_error(type))
        return abandon_call(c, ast);
    if (type)
        callee.inference = infer_from_owner(c, function, type);
    return finish_call(c, ast, callee);
}

static const Expr *check_view_method(Checker *c, const AstExpr *ast, const Expr *receiver, bool is_mutable)
{
    const AstExpr *member = ast->call.callee;
    if (!check_no_type_arguments(c, member->member.name, member->member.type_arguments) ||
        !check_argument_count(c, ast, member->member.name.text, 0))
        return abandon_call(c, ast);
    return view_place(c, as_place(c, receiver), is_mutable, ast->span);
}

const Expr *check_library_method(Checker *c, const AstExpr *ast, const Expr *receiver)
{
    AstName name = ast->call.callee->member.name;
    const Type *type = receiver->type;
    if ((type->kind == TYPE_VECTOR || type->kind == TYPE_STRING) && is_named(name, "view"))
        return check_view_method(c, ast, receiver, false);
    if (type->kind == TYPE_VECTOR && is_named(name, "viewMut"))
        return check_view_method(c, ast, receiver, true);

    Declaration *method = find_library_method(c, type, name.text);
    if (!method)
        return type->kind != TYPE_BOX && refuse_if_planned(c, intrinsic_owner(type->kind), name)
                   ? abandon_call(c, ast)
                   : NULL;

    Span span = ast->call.callee->member.base->span;
    if (method->function->intrinsic == INTRINSIC_INTEGER_ABS && !type->is_signed) {
        receiver = FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "'abs' is not defined for '%s'", type->name);
    } else if (type->kind == TYPE_SLICE && !type->is_mutable &&
               method->function->locals.items[0]->type->is_mutable) {
        receiver = receiver->kind == EXPR_SLICE ? mutable_slicing(c, receiver, span)
                                                : FAIL(c, ERROR_IMMUTABLE_WRITE, span,
                                                       "'%s' writes, but this is a shared slice", name.text);
    }
    if (is_faulty(receiver))
        return abandon_call(c, ast);
    return call_method(c, ast, infer_from_owner(c, method, type), receiver);
}

static const Expr *check_region_value(Checker *c, const Expr *call)
{
    if (is_faulty(call))
        return call;
    const Expr *value = LIST_LAST(&call->call.arguments);
    if (!value->type->needs_drop && !is_reference_or_slice(value->type))
        return call;
    /* The call's own bounds would only repeat this error. */
    c->current->instantiations.count--;
    return FAIL(c, ERROR_UNFIT_FOR_REGION, value->span, "an arena cannot hold '%s', which %s",
                show(c, value->type), value->type->needs_drop ? "needs drop" : "is a reference");
}

const Expr *finish_library_method(Checker *c, const AstExpr *ast, Callee callee)
{
    switch (callee.inference.generic->function->intrinsic) {
    case INTRINSIC_STRING_APPEND_NUMBER: return call_with_operand(c, ast, callee, is_number);
    case INTRINSIC_ARENA_ALLOC:
    case INTRINSIC_ARENA_ALLOC_ARRAY: return check_region_value(c, finish_call(c, ast, callee));
    case INTRINSIC_SLICE_COPY_FROM:
    case INTRINSIC_SLICE_FILL: callee.is_two_phase = false; break;
    default: break;
    }
    return finish_call(c, ast, callee);
}

const Expr *check_library_property(Checker *c, const AstExpr *ast, const Expr *base)
{
    AstName name = ast->member.name;
    const Type *type = base->type, *size = primitive(c, PRIMITIVE_USIZE);
    if (type->kind == TYPE_ARRAY && is_named(name, "length")) {
        if (!is_named_place(base))
            return FAIL(c, ERROR_UNSUPPORTED, ast->span,
                        "to take an array's length, bind it to a local first");
        return new_integer(c, size, type->length, ast->span);
    }
    if (type->element && is_named(name, "length"))
        return new_unary(c, EXPR_LENGTH, size, as_place(c, base), ast->span);
    if ((type->kind == TYPE_VECTOR || type->kind == TYPE_STRING) && is_named(name, "capacity"))
        return new_unary(c, EXPR_CAPACITY, size, as_place(c, base), ast->span);

    if (refuse_if_planned(c, intrinsic_owner(type->kind), name))
        return error_expr(c, ast->span);
    if (find_library_method(c, type, name.text))
        return FAIL(c, ERROR_NOT_CALLABLE_OR_VALUE, name.span, "'%s' is a method, and must be called",
                    name.text);
    return FAIL(c, type->element ? ERROR_UNKNOWN_FIELD : ERROR_NO_MEMBERS, name.span,
                "'%s' has no field '%s'", show(c, type), name.text);
}
