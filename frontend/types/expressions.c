/* Checks an expression by its kind. Names, members, `?` and `!` are handled here. */
#include "frontend/types/body.h"

Declaration *global_named_by(Checker *c, const AstExpr *ast)
{
    if (ast->kind != AST_EXPR_NAME || name_get(&c->body->locals, ast->name.name.text))
        return NULL;
    return use_global(c, ast->name.name);
}

static const Expr *use_constant(Checker *c, Declaration *declaration, Span span)
{
    const Constant *constant = declaration->constant;
    const Type *type = constant->type;
    if (c->body->is_in_constant)
        LIST_PUSH(c->arena, &c->current->dependencies, declaration);

    Expr *expr = new_expr(c, EXPR_CONSTANT, type, span);
    if (c->body->is_in_constant || type->kind == TYPE_ARRAY) {
        expr->constant = constant;
        return expr;
    }
    /* A constant that could not be evaluated still has its type. */
    Scalar value = constant->values.count ? constant->values.items[0] : (Scalar){0};
    if (type->kind != TYPE_FLOAT)
        return new_integer(c, type, value.integer, span);
    expr->kind = EXPR_FLOAT;
    expr->real = value.real;
    return expr;
}

static const Expr *fail_not_value(Checker *c, const AstExpr *ast)
{
    return FAIL(c, ERROR_NOT_CALLABLE_OR_VALUE, ast->span, "'%s' is not a value",
                span_excerpt(c->arena, ast->span));
}

static const Expr *check_name(Checker *c, const AstExpr *ast, const Type *hint)
{
    AstName name = ast->name.name;
    AstTypes arguments = ast->name.type_arguments;
    const Local *local = name_get(&c->body->locals, name.text);
    Declaration *global = global_named_by(c, ast);
    if (local || (global && global->constant)) {
        if (!check_no_type_arguments(c, name, arguments))
            return error_expr(c, ast->span);
        /* No such local ever has a value, so there is nothing to read or to capture. */
        if (local && local->type->kind == TYPE_NEVER)
            return new_expr(c, EXPR_BLOCK, local->type, ast->span);
        return local ? use_local(c, local, ast->span) : use_constant(c, global, ast->span);
    }
    if (!global && !find_type_parameter(c, name.text))
        return FAIL(c, ERROR_UNKNOWN_NAME, ast->span, "unknown name '%s'%s", name.text,
                    suggest_name(c, name.text, false));
    if (global && global->function && !global->is_built_in && (arguments.count || !global->parameters.count))
        return check_function_value(c, ast, global, hint);
    return fail_not_value(c, ast);
}

static const Expr *check_this(Checker *c, Span span)
{
    const Local *receiver = name_get(&c->body->locals, intern_name(c, "this"));
    if (!receiver)
        return FAIL(c, ERROR_MISPLACED_THIS, span, "'this' exists only in a method that takes it");
    return use_local(c, receiver, span);
}

void check_field_access(Checker *c, const Nominal *nominal, uint32_t field, Span span)
{
    if (nominal->fields.items[field].is_private && span.file != nominal->span.file)
        refuse(c, ERROR_PRIVATE_FIELD, span, "the field '%s' is private to the file that declares '%s'",
               nominal->fields.items[field].name, nominal->name);
}

const Expr *check_field(Checker *c, const AstExpr *ast, const Expr *base)
{
    AstName name = ast->member.name;
    const Type *type = base->type;
    Declaration *method = find_user_method(c, type, name.text);
    if (method && has_attribute(method, ATTRIBUTE_PROPERTY))
        return call_implicit_method(c, method, base, NULL, ast->span);
    if (method)
        return FAIL(c, ERROR_UNKNOWN_FIELD, name.span, "'%s' is a method, and must be called", name.text);
    if (!is_member_visible(c, type->nominal, name.text))
        return FAIL(c, ERROR_UNKNOWN_FIELD, name.span, "'%s' has no field '%s'%s", show(c, type), name.text,
                    suggest_member(c, type, OWNER_NONE, name.text));

    uint32_t index = find_member(c, type->nominal, name.text)->index;
    check_field_access(c, type->nominal, index, name.span);
    Expr *expr = new_field(c, as_place(c, base), index, type_fields(c->types, type).items[index], ast->span);
    note_captured_field(c, expr);
    return expr;
}

static const Expr *check_static_member(Checker *c, const AstExpr *ast, Declaration *owner, const Type *hint)
{
    AstName name = ast->member.name;
    if (owner->nominal && owner->nominal->kind != NOMINAL_STRUCT)
        return check_variant(c, owner, ast, NULL, hint);
    if ((owner->nominal && is_member_visible(c, owner->nominal, name.text)) ||
        (owner->owner != OWNER_NONE && find_library_function(c, owner->owner, name.text, 0)))
        return fail_not_value(c, ast);
    return FAIL(c, ERROR_UNKNOWN_NAME, name.span, "'%s' has no member '%s'", owner->name, name.text);
}

bool has_static_members(const Declaration *declaration)
{
    return declaration &&
           (declaration->kind == DECLARATION_NOMINAL || declaration->kind == DECLARATION_NAMESPACE ||
            declaration->kind == DECLARATION_BUILT_IN_TYPE);
}

static const Expr *check_member(Checker *c, const AstExpr *ast, const Type *hint)
{
    Declaration *owner = global_named_by(c, ast->member.base);
    if (has_static_members(owner))
        return check_static_member(c, ast, owner, hint);

    const Expr *base = through_references_and_boxes(c, check_expr(c, ast->member.base, NULL));
    if (is_faulty(base) || !check_no_type_arguments(c, ast->member.name, ast->member.type_arguments))
        return error_expr(c, ast->span);
    return base->type->kind == TYPE_STRUCT ? check_field(c, ast, base) : check_library_property(c, ast, base);
}

/* An expectation passes through `?` and `!` only to these. */
static bool is_library_constructor(Checker *c, const AstExpr *ast)
{
    if (ast->kind != AST_EXPR_CALL || ast->call.callee->kind != AST_EXPR_MEMBER)
        return false;
    const Declaration *owner = global_named_by(c, ast->call.callee->member.base);
    return owner && owner->is_library && (owner->kind == DECLARATION_BUILT_IN_TYPE || owner->nominal);
}

static void check_early_return(Checker *c, const Type *operand, Span span)
{
    const Type *result = c->body->frame.function->result;
    if (c->body->frame.is_in_defer)
        refuse(c, ERROR_JUMP_IN_DEFER, span, "a deferred statement cannot contain '?'");
    else if (!result)
        c->body->frame.function->result =
            refuse(c, ERROR_CLOSURE_NOT_INFERABLE, span,
                   "'?' needs the closure's result type, and nothing here gives it");
    else if (is_error(result))
        return;
    else if (type_is_optional(operand) && !type_is_optional(result))
        refuse(c, ERROR_TRY_RESULT_MISMATCH, span,
               "this '?' may return 'null', but the function returns '%s'", show(c, result));
    else if (type_is_result(operand) &&
             (!type_is_result(result) || LIST_LAST(&result->arguments) != LIST_LAST(&operand->arguments)))
        refuse(c, ERROR_TRY_RESULT_MISMATCH, span,
               "this '?' may return an 'Err' of '%s', but the function returns '%s'; use 'match' to convert "
               "or handle the error",
               show(c, LIST_LAST(&operand->arguments)), show(c, result));
}

static const Expr *check_unwrap(Checker *c, const AstExpr *ast, const Type *hint)
{
    bool is_try = ast->kind == AST_EXPR_TRY;
    bool passes_hint = is_library_constructor(c, without_parentheses(ast->operand));
    const Expr *operand = check_expr(c, ast->operand, passes_hint ? hint : NULL);
    const Type *type = operand->type;
    if (is_faulty(operand))
        return operand;
    if (!type_is_optional(type) && !type_is_result(type))
        return FAIL(c, ERROR_BAD_UNWRAP_OPERAND, ast->span,
                    "'%c' takes an optional or a 'Result', not '%s'%s", is_try ? '?' : '!', show(c, type),
                    type->kind == TYPE_REFERENCE ? "; look through a reference with 'match'" : "");
    if (is_try)
        check_early_return(c, type, ast->span);
    return new_unary(c, is_try ? EXPR_TRY : EXPR_UNWRAP, type->arguments.items[0], as_value(c, operand),
                     ast->span);
}

static const Expr *check_unary(Checker *c, const AstExpr *ast, const Type *hint)
{
    const Type *boolean = primitive(c, PRIMITIVE_BOOL);
    switch (ast->unary.op) {
    case UNARY_NEGATE:
        return (is_integer_literal(ast) ? check_integer_literal : check_negation)(c, ast, hint);
    case UNARY_NOT:
        return new_unary(c, EXPR_NOT, boolean, expect_expr(c, ast->unary.operand, boolean), ast->span);
    case UNARY_MOVE: return check_move(c, ast);
    case UNARY_BORROW:
    case UNARY_BORROW_MUT: break;
    }
    return check_borrow(c, ast);
}

static const Expr *check_string(Checker *c, const AstExpr *ast)
{
    Expr *expr = new_expr(c, EXPR_STRING, primitive(c, PRIMITIVE_STRING_VIEW), ast->span);
    expr->string.bytes = ast->string.bytes;
    expr->string.size = ast->string.size;
    return expr;
}

static const Expr *check_unsafe(Checker *c, const AstExpr *ast, const Type *hint)
{
    bool was_in_unsafe = enter_unsafe(c, ast->span);
    const Expr *expr = check_expr(c, ast->operand, hint);
    c->body->is_in_unsafe = was_in_unsafe;
    return expr;
}

static const Expr *check_by_kind(Checker *c, const AstExpr *ast, const Type *hint)
{
    switch (ast->kind) {
    case AST_EXPR_INTEGER:
    case AST_EXPR_CHARACTER: return check_integer_literal(c, ast, hint);
    case AST_EXPR_FLOAT: return check_float_literal(c, ast, hint);
    case AST_EXPR_STRING: return check_string(c, ast);
    case AST_EXPR_BOOL: return new_integer(c, primitive(c, PRIMITIVE_BOOL), ast->boolean, ast->span);
    case AST_EXPR_NULL: return check_null(c, ast->span, hint);
    case AST_EXPR_THIS: return check_this(c, ast->span);
    case AST_EXPR_NAME: return check_name(c, ast, hint);
    case AST_EXPR_PAREN: return check_expr(c, ast->operand, hint);
    case AST_EXPR_UNARY: return check_unary(c, ast, hint);
    case AST_EXPR_BINARY: return check_binary(c, ast, hint);
    case AST_EXPR_CAST: return check_cast(c, ast);
    case AST_EXPR_CALL: return check_call(c, ast, hint);
    case AST_EXPR_MEMBER: return check_member(c, ast, hint);
    case AST_EXPR_INDEX: return check_index(c, ast);
    case AST_EXPR_SLICE: return check_slicing(c, ast);
    case AST_EXPR_TRY:
    case AST_EXPR_UNWRAP: return check_unwrap(c, ast, hint);
    case AST_EXPR_STRUCT: return check_struct_literal(c, ast, hint);
    case AST_EXPR_ARRAY: return check_array_literal(c, ast, hint);
    case AST_EXPR_REPEAT: return check_repeat(c, ast, hint);
    case AST_EXPR_IF: return check_if_expression(c, ast, hint);
    case AST_EXPR_MATCH: return check_match_expression(c, ast, hint);
    case AST_EXPR_UNSAFE: return check_unsafe(c, ast, hint);
    case AST_EXPR_CLOSURE: break;
    }
    return check_closure(c, ast, signature_in(hint));
}

const Expr *check_expr(Checker *c, const AstExpr *ast, const Type *hint)
{
    const Expr *expr = check_by_kind(c, ast, hint);
    return is_error(limit_weight(c, expr->type, ast->span)) ? error_expr(c, ast->span) : expr;
}

const Expr *expect_expr(Checker *c, const AstExpr *ast, const Type *type)
{
    return convert(c, check_expr(c, ast, type), type, ast->span);
}

const Expr *fail_void(Checker *c, Span span)
{
    return FAIL(c, ERROR_VOID_VALUE, span, "this expression gives no value");
}

const Expr *infer_expr(Checker *c, const AstExpr *ast)
{
    const Expr *expr = check_expr(c, ast, NULL);
    return expr->type->kind == TYPE_VOID ? fail_void(c, ast->span) : as_value(c, expr);
}

void check_orphan(Checker *c, const AstExpr *ast)
{
    check_expr(c, ast, c->error);
}
