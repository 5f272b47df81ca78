/* Functions as values, and calls through a value. */
#include "frontend/types/body.h"

const Type *signature_in(const Type *type)
{
    while (type && (type->kind == TYPE_REFERENCE || type->kind == TYPE_BOX || type_is_optional(type)))
        type = type->element ? type->element : type->arguments.items[0];
    return type && (type->result || is_error(type)) ? type : NULL;
}

Type signature_shape(Checker *c, const Function *function, uint32_t first)
{
    Type shape = {.kind = TYPE_FUNCTION, .result = function->result, .effects = EFFECTS_ALL};
    for (uint32_t i = first; i < function->parameter_count; i++)
        LIST_PUSH(c->arena, &shape.arguments, function->locals.items[i]->type);
    return shape;
}

const Expr *new_function_value(Checker *c, const Function *function, TypeList arguments, const Type *type,
                               Span span)
{
    Expr *expr = new_expr(c, EXPR_FUNCTION, type, span);
    expr->call.function = function;
    expr->call.type_arguments = arguments;
    return expr;
}

/* A function type says nothing of loans stored through a parameter, so an instance must store none. */
static bool could_store_loans(Checker *c, const Function *function, TypeList arguments)
{
    bool has_target = false;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const Type *type = function->locals.items[i]->type;
        has_target |= type->kind == TYPE_REFERENCE && type->is_generic &&
                      (type->is_mutable || type->element->kind != TYPE_PARAMETER);
    }
    for (uint32_t i = 0; has_target && i < arguments.count; i++) {
        if (arguments.items[i]->is_scoped)
            return true;
        mark_unscoped(c, arguments.items[i]);
    }
    return false;
}

/* Why the function cannot be a Nova function value, or null. */
static const char *obstacle(Checker *c, const Declaration *declaration, TypeList arguments)
{
    const Function *function = declaration->function;
    if (function == c->program->main)
        return "it is the program's entry";
    if (function->is_unsafe || function->kind != FUNCTION_DEFINED)
        return "calling it is unsafe";
    if (declaration->regions.count)
        return "it declares a region";
    return could_store_loans(c, function, arguments) ? "it could store the loans of a scoped type argument"
                                                     : NULL;
}

const Expr *check_function_value(Checker *c, const AstExpr *ast, Declaration *declaration, const Type *hint)
{
    const Function *function = declaration->function;
    Inference inference = inference_begin(c, declaration);
    if (!bind_written_arguments(c, &inference, ast->name.name, ast->name.type_arguments))
        return error_expr(c, ast->span);
    const Type *expected = signature_in(hint);
    if (expected && is_error(expected))
        return error_expr(c, ast->span);

    Type shape = signature_shape(c, function, 0);
    shape.arguments = type_list_substitute(c->types, shape.arguments, inference.arguments);
    shape.result = type_substitute(c->types, shape.result, inference.arguments);
    shape.is_foreign = expected && expected->is_foreign;
    if (expected)
        shape.effects = expected->effects;

    const char *reason = shape.is_foreign ? NULL : obstacle(c, declaration, inference.arguments);
    if (reason)
        return FAIL(c, ERROR_FUNCTION_NOT_VALUE, ast->span, "'%s' cannot be a value: %s", function->name,
                    reason);
    if (shape.is_foreign && !function->symbol && !function->is_callback)
        return FAIL(c, ERROR_NOT_A_C_TYPE, ast->span, "C cannot call '%s'; mark it '@callback' or '@export'",
                    function->name);
    record_instantiation(c, declaration, inference.arguments, ast->span);
    return new_function_value(c, function, inference.arguments, checked_signature_type(c, shape, ast->span),
                              ast->span);
}

static Declaration *declare_indirect(Checker *c, const Expr *callee, const Type *signature)
{
    const char *name = span_excerpt(c->arena, callee->span);
    Function *function = ARENA_NEW(c->arena, Function);
    *function = (Function){.kind = FUNCTION_INDIRECT,
                           .name = name,
                           .full_name = name,
                           .span = callee->span,
                           .has_receiver = true,
                           .parameter_count = signature->arguments.count + 1,
                           .result = signature->result,
                           .is_unsafe = signature->is_foreign,
                           .effects = signature->effects,
                           .has_effects_list = true};
    add_local(c, function, LOCAL_LET, (AstName){"callee", callee->span}, callee->type);
    LIST_EACH (parameter, &signature->arguments)
        add_local(c, function, LOCAL_LET, (AstName){"argument", callee->span}, *parameter);
    LIST_PUSH(c->arena, &c->anonymous_functions, (AnonymousFunction){function, true});

    Declaration *declaration = ARENA_NEW(c->arena, Declaration);
    *declaration = (Declaration){.kind = DECLARATION_FUNCTION, .name = name, .function = function};
    return declaration;
}

const Expr *check_indirect_call(Checker *c, const AstExpr *ast, const Expr *callee)
{
    const Expr *target = through_references_and_boxes(c, callee);
    const Type *signature = target->type;
    if (!signature->result)
        return NULL;
    const Expr *value = signature->kind == TYPE_FUNCTION
                            ? as_value(c, target)
                            : borrow_place(c, target, signature->can_write, callee->span);
    if (is_faulty(value))
        return abandon_call(c, ast);
    Callee indirect = {.inference.generic = declare_indirect(c, value, signature),
                       .is_two_phase = signature->can_write && is_named_place(target)};
    LIST_PUSH(c->arena, &indirect.receivers, value);
    return finish_call(c, ast, indirect);
}
