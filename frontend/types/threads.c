/* `Thread.spawn`, which takes a closure literal or a box, and whose result may be `void`. */
#include "frontend/types/body.h"

/* What the thread is expected to give; null if that is left to its closure. */
static const Type *expected_outcome(Checker *c, const AstExpr *ast, const Declaration *thread,
                                    const Type *hint)
{
    const AstExpr *base = ast->call.callee->member.base;
    const Type *type = base->name.type_arguments.count
                           ? resolve_named_type(c, base->name.name, base->name.type_arguments)
                           : success_hint(c, hint);
    if (hint_of_nominal(type, find_library_item(c, "VoidThread")->nominal) && !is_error(type))
        return primitive(c, PRIMITIVE_VOID);
    type = hint_of_nominal(type, thread->nominal);
    return type && !is_error(type) ? type->arguments.items[0] : type;
}

static Type body_shape(const Type *outcome)
{
    return (Type){
        .kind = TYPE_CALLABLE, .result = outcome, .can_write = true, .is_send = true, .effects = EFFECTS_ALL};
}

/* `Box.create` of the literal's captures. */
static const Expr *box_literal(Checker *c, const AstExpr *literal, const Type **outcome)
{
    Type signature = body_shape(*outcome);
    c->body->boxed = (BoxedValue){literal, &signature};
    const Expr *environment = check_closure(c, literal, NULL);
    c->body->boxed = (BoxedValue){0};
    if (is_faulty(environment))
        return environment;
    *outcome = environment->type->nominal->closure->result;
    Callee callee = {.inference = inference_begin(c, c->library_functions.items[INTRINSIC_BOX_CREATE])};
    callee.inference.arguments.items[0] = environment->type;
    LIST_PUSH(c->arena, &callee.receivers, environment);
    return new_call(c, callee, literal->span);
}

static const Expr *check_box(Checker *c, const AstExpr *ast, const Type **outcome)
{
    const Expr *box = check_expr(
        c, ast, *outcome ? type_box(c->types, type_from_shape(c->types, body_shape(*outcome))) : NULL);
    const Type *signature = box->type->kind == TYPE_BOX ? box->type->element : box->type;
    if (!*outcome)
        *outcome = signature->result ? signature->result : primitive(c, PRIMITIVE_VOID);
    return box;
}

const Expr *check_spawn(Checker *c, const AstExpr *ast, Declaration *thread, const Type *hint)
{
    const Type *outcome = expected_outcome(c, ast, thread, hint);
    if ((outcome && is_error(outcome)) || !check_argument_count(c, ast, "spawn", 1))
        return abandon_call(c, ast);
    const AstArgument *argument = &ast->call.arguments.items[0];
    const AstExpr *value = without_parentheses(argument->value);
    bool is_literal = value->kind == AST_EXPR_CLOSURE;
    const Expr *body = (is_literal ? box_literal : check_box)(c, value, &outcome);
    if (is_faulty(body) || !outcome)
        return error_expr(c, ast->span);
    if (!is_send(c, outcome))
        return FAIL(c, ERROR_NOT_SEND, argument->span, "this thread's result '%s' is not 'Send'",
                    show(c, outcome));

    const Declaration *owner = outcome->kind == TYPE_VOID ? find_library_item(c, "VoidThread") : thread;
    Callee callee = {
        .inference = inference_begin(c, find_member(c, owner->nominal, intern_name(c, "spawn"))->function)};
    if (owner == thread)
        callee.inference.arguments.items[0] = outcome;
    const Type *attempt = type_substitute(c->types, callee.inference.generic->function->locals.items[0]->type,
                                          callee.inference.arguments);
    body = pass_argument(c, body, is_literal ? attempt : attempt->arguments.items[VARIANT_OK], argument);
    LIST_PUSH(c->arena, &callee.receivers, is_literal ? body : new_variant(c, attempt, VARIANT_OK, body));
    return new_call(c, callee, ast->span);
}
