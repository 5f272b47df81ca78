/* Finds the function that a call means, and builds the call. Methods and the library have their own files. */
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
    expr->call.arguments = callee.receivers;
    require_unsafe(c, declaration->function, span);
    return expr;
}

const Expr *finish_call(Checker *c, const AstExpr *ast, Callee callee)
{
    const Function *function = callee.inference.generic->function;
    uint32_t first = callee.receivers.count, count = ast->call.arguments.count;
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
    Callee callee = {.inference = inference_begin(c, function)};
    if (!bind_written_arguments(c, &callee.inference, ast->call.callee->name.name,
                                ast->call.callee->name.type_arguments))
        return abandon_call(c, ast);
    return finish_call(c, ast, callee);
}

static bool mentions(const Type *type, const TypeParameter *parameter)
{
    EACH_PART (part, type)
        if (mentions(part, parameter))
            return true;
    return type->parameter == parameter;
}

static bool is_given_by_arguments(const Function *function, const TypeParameter *parameter)
{
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (mentions(function->locals.items[i]->type, parameter))
            return true;
    return false;
}

/* A static function of a generic struct in the library, with no type arguments written. */
static const Expr *infer_static_call(Checker *c, const AstExpr *ast, Declaration *function, const Type *hint)
{
    Declaration *owner = function->parent;
    const Type *expected = hint_of_nominal(success_hint(c, hint), owner->nominal);
    if (expected)
        return is_error(expected)
                   ? abandon_call(c, ast)
                   : finish_call(c, ast, (Callee){.inference = infer_member(c, function, expected)});

    Inference inference = inference_begin(c, function);
    LIST_EACH (parameter, &owner->parameters) {
        if (is_given_by_arguments(function->function, *parameter))
            continue;
        if (!(*parameter)->is_allocator) {
            refuse(c, ERROR_NEEDS_EXPECTED_TYPE, ast->span,
                   "the type arguments of '%s' are not known; write them, or annotate the result",
                   owner->name);
            return abandon_call(c, ast);
        }
        inference.arguments.items[(*parameter)->index] = c->nominals.items[c->system_heap->id]->type;
    }
    const Expr *call = finish_call(c, ast, (Callee){.inference = inference});
    if (!is_faulty(call))
        record_instantiation(c, owner,
                             (TypeList){.items = inference.arguments.items, .count = owner->parameters.count},
                             ast->span);
    return call;
}

static const Expr *check_static_call(Checker *c, const AstExpr *ast, Declaration *owner, const Type *hint)
{
    const AstExpr *base = ast->call.callee->member.base;
    AstName name = ast->call.callee->member.name;
    if (owner == find_library_item(c, "Thread") && name.text == intern_name(c, "spawn"))
        return check_spawn(c, ast, owner, hint);
    bool is_open = owner->parameters.count && !base->name.type_arguments.count;
    const Type *type =
        is_open ? owner->type : resolve_named_type(c, base->name.name, base->name.type_arguments);
    if (is_error(type))
        return abandon_call(c, ast);

    Declaration *function = find_user_method(c, type, name.text);
    if (!function)
        refuse(c, ERROR_UNKNOWN_NAME, name.span, "'%s' has no function '%s'%s", owner->name, name.text,
               suggest_member(c, type, OWNER_NONE, name.text));
    else if (function->function->has_receiver || has_attribute(function, ATTRIBUTE_SPLIT_RECEIVER))
        refuse(c, ERROR_STATIC_METHOD_CONFUSED, name.span, "'%s' is a method; call it on a value", name.text);
    else if (is_open && !owner->is_library)
        refuse(c, ERROR_NOT_INFERABLE, ast->span, "write the type arguments, as in '%s<..>.%s()'",
               owner->name, name.text);
    else if (check_no_type_arguments(c, name, ast->call.callee->member.type_arguments))
        return is_open ? infer_static_call(c, ast, function, hint)
                       : finish_call(c, ast, (Callee){.inference = infer_member(c, function, type)});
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
    if (!owner->nominal || owner->owner != OWNER_NONE)
        return check_library_static(c, ast, owner, hint);
    if (owner->nominal->kind == NOMINAL_STRUCT)
        return check_static_call(c, ast, owner, hint);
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
        return global->is_built_in && global->owner == OWNER_NONE ? check_library_function(c, ast, global)
                                                                  : check_function_call(c, ast, global);

    const Declaration *inner = global_named_by(c, without_parentheses(callee));
    const Expr *value = inner && inner->function ? NULL : check_expr(c, callee, NULL);
    const Expr *call = value ? check_indirect_call(c, ast, value) : NULL;
    if (call)
        return call;
    if (!value || !is_faulty(value))
        refuse(c, ERROR_NOT_CALLABLE_OR_VALUE, callee->span, "'%s' cannot be called",
               span_excerpt(c->arena, callee->span));
    return abandon_call(c, ast);
}
