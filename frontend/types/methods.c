/* Finds the method that `e.m(..)` means, looking through references and boxes, and passes the receiver. */
#include "frontend/types/body.h"

Declaration *find_user_method(const Checker *c, const Type *type, const char *name)
{
    if (type->kind == TYPE_STRUCT && is_member_visible(c, type->nominal, name))
        return find_member(c, type->nominal, name)->function;
    return is_member_visible(c, type, name) ? find_member(c, type, name)->function : NULL;
}

Inference infer_member(Checker *c, Declaration *member, const Type *type)
{
    Inference inference = inference_begin(c, member);
    for (uint32_t i = 0; member->parent && i < member->parent->parameters.count; i++)
        inference.arguments.items[i] = type->arguments.items[i];
    return inference;
}

Declaration *find_implicit_method(Checker *c, const Type *type, const char *name)
{
    if (type->kind != TYPE_STRUCT || !type->nominal->span.file->is_library)
        return NULL;
    const Member *member = find_member(c, type->nominal, intern_name(c, name));
    return member ? member->function : NULL;
}

const Expr *call_implicit_method(Checker *c, Declaration *method, const Expr *receiver, const Expr *argument,
                                 Span span)
{
    bool is_mutable = method->function->locals.items[0]->type->is_mutable;
    Callee callee = {.inference = infer_member(c, method, receiver->type), .is_two_phase = is_mutable};
    LIST_PUSH(c->arena, &callee.receivers,
              new_unary(c, EXPR_BORROW, type_reference(c->types, receiver->type, is_mutable),
                        as_place(c, receiver), receiver->span));
    if (argument)
        LIST_PUSH(c->arena, &callee.receivers, argument);
    return new_call(c, callee, span);
}

static const Expr *pass_receiver(Checker *c, const Expr *receiver, const Type *wanted, Span span)
{
    const Type *type = receiver->type;
    if (wanted->kind == TYPE_REFERENCE)
        return borrow_place(c, as_place(c, receiver), wanted->is_mutable, span);
    if (is_sequence(wanted) && (wanted->kind != type->kind || wanted->is_mutable != type->is_mutable))
        receiver = view_place(c, as_place(c, receiver), wanted->is_mutable, span);
    return convert(c, receiver, wanted, span);
}

/* Borrows the fields that the leading parameters are named after. */
static bool pass_fields(Checker *c, Callee *callee, const Expr *receiver, Span span)
{
    if (!is_named_place(receiver)) {
        fail_not_place(c, span, "the receiver of this method");
        return false;
    }
    const Function *function = callee->inference.generic->function;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const Local *parameter = function->locals.items[i];
        const Member *member = find_member(c, receiver->type->nominal, parameter->name);
        if (!member || member->function)
            break;
        const Expr *field = new_field(c, receiver, member->index, parameter->type->element, span);
        LIST_PUSH(c->arena, &callee->receivers, borrow_place(c, field, parameter->type->is_mutable, span));
    }
    return true;
}

const Expr *call_method(Checker *c, const AstExpr *ast, Inference inference, const Expr *receiver)
{
    AstName name = ast->call.callee->member.name;
    Span span = ast->call.callee->member.base->span;
    const Declaration *method = inference.generic;
    Callee callee = {.inference = inference};
    if (!bind_written_arguments(c, &inference, name, ast->call.callee->member.type_arguments))
        return abandon_call(c, ast);
    if (has_attribute(method, ATTRIBUTE_SPLIT_RECEIVER))
        return pass_fields(c, &callee, receiver, span) ? finish_call(c, ast, callee) : abandon_call(c, ast);
    if (!method->function->has_receiver) {
        refuse(c, ERROR_STATIC_METHOD_CONFUSED, name.span, "'%s' takes no 'this'; call it on the type's name",
               name.text);
        return abandon_call(c, ast);
    }

    const Type *wanted =
        type_substitute(c->types, method->function->locals.items[0]->type, inference.arguments);
    callee.is_two_phase = wanted->is_mutable && is_named_place(receiver);
    LIST_PUSH(c->arena, &callee.receivers, pass_receiver(c, receiver, wanted, span));
    if (is_faulty(callee.receivers.items[0]))
        return abandon_call(c, ast);
    return (method->is_built_in ? finish_library_method : finish_call)(c, ast, callee);
}

/* Null if the interface has no such method. */
static const Expr *call_through_bound(Checker *c, const AstExpr *ast, Bound bound, const Expr *receiver)
{
    const Member *member = find_member(c, bound.interface, ast->call.callee->member.name.text);
    if (!member)
        return NULL;
    if (!member->function->function->has_receiver)
        return abandon_call(c, ast);
    return call_method(c, ast, (Inference){member->function, bound.arguments}, receiver);
}

/* Null if no bound offers the method. */
static const Expr *check_bound_method(Checker *c, const AstExpr *ast, const Expr *receiver)
{
    AstName name = ast->call.callee->member.name;
    const TypeParameter *parameter = receiver->type->parameter;
    const Bound *found = NULL;
    LIST_EACH (bound, &parameter->bounds) {
        if (!is_member_visible(c, bound->interface, name.text))
            continue;
        if (found) {
            refuse(c, ERROR_BAD_IMPL, name.span, "two bounds of '%s' offer a method named '%s'",
                   parameter->name, name.text);
            return abandon_call(c, ast);
        }
        found = bound;
    }
    if (found)
        return call_through_bound(c, ast, *found, receiver);
    return parameter->has_faulty_bound ? abandon_call(c, ast) : NULL;
}

/* Null if the struct has no such field, or the field holds no function. */
static const Expr *call_field(Checker *c, const AstExpr *ast, const Expr *receiver)
{
    const AstExpr *member = ast->call.callee;
    if (!is_member_visible(c, receiver->type->nominal, member->member.name.text) ||
        member->member.type_arguments.count)
        return NULL;
    const Expr *field = check_field(c, member, receiver);
    return is_faulty(field) ? abandon_call(c, ast) : check_indirect_call(c, ast, field);
}

/* Null if this very type has no such method. */
static const Expr *try_method(Checker *c, const AstExpr *ast, const Expr *receiver)
{
    const Type *type = receiver->type;
    if (type->kind == TYPE_PARAMETER)
        return check_bound_method(c, ast, receiver);
    if (type->kind == TYPE_DYN)
        return call_through_bound(c, ast, bound_of_dyn(c, type, type), receiver);
    Declaration *method = find_user_method(c, type, ast->call.callee->member.name.text);
    if (method && !has_attribute(method, ATTRIBUTE_PROPERTY))
        return call_method(c, ast, infer_member(c, method, type), receiver);
    return (type->kind == TYPE_STRUCT ? call_field : check_library_method)(c, ast, receiver);
}

const Expr *check_method_call(Checker *c, const AstExpr *ast)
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
    refuse(c, has_methods ? ERROR_UNKNOWN_NAME : ERROR_NO_MEMBERS, name.span, "'%s' has no method '%s'%s",
           show(c, type), name.text, suggest_member(c, type, intrinsic_owner(type), name.text));
    return abandon_call(c, ast);
}
