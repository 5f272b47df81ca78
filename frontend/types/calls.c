/* Finds the function that a call means, and builds the call. `library.c` does the library's part. */
#include "frontend/types/body.h"

const Expr *abandon_call(Checker *c, const AstExpr *ast)
{
    LIST_EACH (argument, &ast->call.arguments)
        check_orphan(c, argument->value);
    return error_expr(c, ast->span);
}

bool check_argument_count(Checker *c, const AstExpr *ast, const char *name, uint32_t expected)
{
    uint32_t given = ast->call.arguments.count;
    if (given != expected)
        refuse(c, ERROR_ARGUMENT_COUNT, ast->span, "'%s' takes %u argument%s, not %u", name, expected,
               plural(expected), given);
    return given == expected;
}

bool check_no_type_arguments(Checker *c, AstName name, AstTypes arguments)
{
    if (arguments.count)
        refuse(c, ERROR_UNSUPPORTED, name.span, "'%s' takes no type arguments", name.text);
    return arguments.count == 0;
}

Expr *new_call(Checker *c, Callee callee, Span span)
{
    Declaration *declaration = callee.inference.generic;
    TypeList arguments = callee.inference.arguments;
    record_instantiation(c, declaration, arguments, span);
    Expr *expr =
        new_expr(c, EXPR_CALL, type_substitute(c->types, declaration->function->result, arguments), span);
    expr->call.function = declaration->function;
    expr->call.type_arguments = arguments;
    expr->call.is_two_phase = callee.is_two_phase;
    if (callee.receiver)
        LIST_PUSH(c->arena, &expr->call.arguments, callee.receiver);
    return expr;
}

const Expr *finish_call(Checker *c, const AstExpr *ast, Callee callee)
{
    const Function *function = callee.inference.generic->function;
    uint32_t first = callee.receiver != NULL, count = ast->call.arguments.count;
    if (!function->has_receiver && function->parameter_count > count &&
        function->locals.items[0]->name == intern_name(c, "this"))
        return abandon_call(c, ast); /* the misplaced receiver has been reported */
    if (!check_argument_count(c, ast, function->name, function->parameter_count - first))
        return abandon_call(c, ast);

    Slot *slots = ARENA_ARRAY(c->arena, Slot, count);
    for (uint32_t i = 0; i < count; i++)
        slots[i] = (Slot){.argument = ast->call.arguments.items[i],
                          .declared = function->locals.items[first + i]->type};
    if (!infer_slots(c, &callee.inference, slots, count, SLOTS_OF_CALL, ast->span))
        return error_expr(c, ast->span);

    Expr *expr = new_call(c, callee, ast->span);
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(c->arena, &expr->call.arguments, slots[i].value);
    return expr;
}

static const Expr *check_function_call(Checker *c, const AstExpr *ast, Declaration *function)
{
    AstName name = ast->call.callee->name.name;
    AstTypes written = ast->call.callee->name.type_arguments;
    uint32_t count = function->parameters.count;
    if (count == 0 && !check_no_type_arguments(c, name, written))
        return abandon_call(c, ast);
    if (written.count && written.count != count) {
        refuse(c, ERROR_ARGUMENT_COUNT, name.span, "'%s' takes %u type argument%s, not %u", name.text, count,
               plural(count), written.count);
        return abandon_call(c, ast);
    }
    Callee callee = {.inference = inference_begin(c, function)};
    for (uint32_t i = 0; i < written.count; i++)
        callee.inference.arguments.items[i] = resolve_type(c, written.items[i]);
    return finish_call(c, ast, callee);
}

Declaration *find_user_method(const Checker *c, const Type *type, const char *name)
{
    const Member *member = type->kind == TYPE_STRUCT ? find_member(c, type->nominal, name) : NULL;
    if (!member)
        member = find_member(c, type, name);
    return member ? member->function : NULL;
}

static const Expr *check_static_call(Checker *c, const AstExpr *ast, const Declaration *owner)
{
    const AstExpr *base = ast->call.callee->member.base;
    AstName name = ast->call.callee->member.name;
    bool is_open = owner->parameters.count && !base->name.type_arguments.count;
    const Type *type =
        is_open ? owner->type : resolve_named_type(c, base->name.name, base->name.type_arguments);
    if (is_error(type))
        return abandon_call(c, ast);

    Declaration *function = find_user_method(c, type, name.text);
    if (!function)
        refuse(c, ERROR_UNKNOWN_NAME, name.span, "'%s' has no function '%s'", owner->name, name.text);
    else if (function->function->has_receiver)
        refuse(c, ERROR_STATIC_METHOD_CONFUSED, name.span, "'%s' is a method; call it on a value", name.text);
    else if (is_open)
        refuse(c, ERROR_NOT_INFERABLE, ast->span, "write the type arguments, as in '%s<..>.%s()'",
               owner->name, name.text);
    else if (check_no_type_arguments(c, name, ast->call.callee->member.type_arguments))
        return finish_call(c, ast, (Callee){.inference = {function, type->arguments}});
    return abandon_call(c, ast);
}

const Expr *call_method(Checker *c, const AstExpr *ast, Inference inference, const Expr *receiver)
{
    const AstExpr *member = ast->call.callee;
    const Function *function = inference.generic->function;
    if (!function->has_receiver) {
        refuse(c, ERROR_STATIC_METHOD_CONFUSED, member->member.name.span,
               "'%s' takes no 'this'; call it on the type's name", function->name);
        return abandon_call(c, ast);
    }
    if (!check_no_type_arguments(c, member->member.name, member->member.type_arguments))
        return abandon_call(c, ast);

    const Type *wanted = function->locals.items[0]->type;
    Span span = member->member.base->span;
    Callee callee = {.inference = inference, .is_two_phase = wanted->is_mutable && is_named_place(receiver)};
    if (wanted->kind == TYPE_REFERENCE)
        callee.receiver = borrow_place(c, as_place(c, receiver), wanted->is_mutable, span);
    else if (wanted->element &&
             (wanted->kind != receiver->type->kind || wanted->is_mutable != receiver->type->is_mutable))
        callee.receiver = view_place(c, as_place(c, receiver), wanted->is_mutable, span);
    else
        callee.receiver = as_value(c, receiver);
    if (is_faulty(callee.receiver))
        return abandon_call(c, ast);
    if (function->kind == FUNCTION_INTRINSIC)
        return finish_library_method(c, ast, callee);
    return finish_call(c, ast, callee);
}

/* Null if no bound offers the method. */
static const Expr *check_bound_method(Checker *c, const AstExpr *ast, const Expr *receiver)
{
    AstName name = ast->call.callee->member.name;
    const TypeParameter *parameter = receiver->type->parameter;
    Inference found = {0};
    LIST_EACH (bound, &parameter->bounds) {
        const Member *member = find_member(c, bound->interface, name.text);
        if (member && found.generic) {
            refuse(c, ERROR_BAD_IMPL, name.span, "two bounds of '%s' offer a method named '%s'",
                   parameter->name, name.text);
            return abandon_call(c, ast);
        }
        if (member)
            found = (Inference){member->function, bound->arguments};
    }
    if (found.generic && found.generic->function->has_receiver)
        return call_method(c, ast, found, receiver);
    return found.generic || parameter->has_faulty_bound ? abandon_call(c, ast) : NULL;
}

/* Null if this very type has no such method. */
static const Expr *try_method(Checker *c, const AstExpr *ast, const Expr *receiver)
{
    const Type *type = receiver->type;
    if (type->kind == TYPE_PARAMETER)
        return check_bound_method(c, ast, receiver);
    Declaration *method = find_user_method(c, type, ast->call.callee->member.name.text);
    if (!method)
        return check_library_method(c, ast, receiver);
    return call_method(
        c, ast, (Inference){method, method->parameters.count ? type->arguments : (TypeList){0}}, receiver);
}

static const Expr *check_method_call(Checker *c, const AstExpr *ast)
{
    AstName name = ast->call.callee->member.name;
    const Expr *receiver = check_expr(c, ast->call.callee->member.base, NULL);
    const Type *type = receiver->type;
    while (receiver) {
        type = receiver->type;
        const Expr *call = is_error(type) ? abandon_call(c, ast) : try_method(c, ast, receiver);
        if (call)
            return call;
        receiver = step_inside(c, receiver);
    }
    bool has_methods = type->kind == TYPE_STRUCT || type->kind == TYPE_STRING_VIEW ||
                       type->kind == TYPE_STRING || type->kind == TYPE_VECTOR || type->kind == TYPE_ARENA;
    refuse(c, has_methods ? ERROR_UNKNOWN_NAME : ERROR_NO_MEMBERS, name.span, "'%s' has no method '%s'",
           show(c, type), name.text);
    return abandon_call(c, ast);
}

static bool names_type_parameter(const Checker *c, const AstExpr *ast)
{
    return ast->kind == AST_EXPR_NAME && !name_get(&c->body->locals, ast->name.name.text) &&
           find_type_parameter(c, ast->name.name.text);
}

static const Expr *check_member_call(Checker *c, const AstExpr *ast, const Type *hint)
{
    const AstExpr *base = ast->call.callee->member.base;
    if (names_type_parameter(c, base)) {
        refuse(c, ERROR_NO_MEMBERS, ast->call.callee->member.name.span,
               "a type parameter has no static functions");
        return abandon_call(c, ast);
    }
    Declaration *owner = global_named_by(c, base);
    if (!has_static_members(owner))
        return check_method_call(c, ast);
    if (!owner->nominal)
        return check_library_static(c, ast, owner, hint);
    if (owner->nominal->kind == NOMINAL_STRUCT)
        return check_static_call(c, ast, owner);
    return check_variant(c, owner, ast->call.callee, ast, hint);
}

const Expr *check_call(Checker *c, const AstExpr *ast, const Type *hint)
{
    const AstExpr *callee = ast->call.callee;
    if (callee->kind == AST_EXPR_MEMBER)
        return check_member_call(c, ast, hint);

    Declaration *global = global_named_by(c, callee);
    if (global && global->kind == DECLARATION_CONSTRUCTOR)
        return check_constructor(c, ast, hint);
    if (global && global->function)
        return global->is_library ? check_library_function(c, ast, global)
                                  : check_function_call(c, ast, global);

    const Declaration *inner = global_named_by(c, without_parentheses(callee));
    if ((inner && inner->function) || !is_faulty(check_expr(c, callee, NULL)))
        refuse(c, ERROR_NOT_CALLABLE_OR_VALUE, callee->span, "'%s' cannot be called",
               span_excerpt(c->arena, callee->span));
    return abandon_call(c, ast);
}
