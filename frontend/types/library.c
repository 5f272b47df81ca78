/* Calls and properties of the library. `intrinsics.h` has the signatures; here are the rules that a signature
 * cannot state. */
#include "frontend/types/body.h"

#include <string.h>

static bool is_named(AstName name, const char *text)
{
    return strcmp(name.text, text) == 0;
}

/* Calls a function whose one argument is read as an operand is, and gives the type argument that is open. */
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

    LIST_EACH (open, &callee.inference.arguments)
        if (!*open)
            *open = type;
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
    Declaration *chosen = find_library_function(c, OWNER_NONE, function->name, ast->call.arguments.count);
    Callee callee = {.inference = inference_begin(c, chosen)};
    if (chosen->parameters.count)
        return check_number_conversion(c, ast, callee);
    if (!check_no_type_arguments(c, ast->call.callee->name.name, ast->call.callee->name.type_arguments))
        return abandon_call(c, ast);
    return finish_call(c, ast, callee);
}

/* A number's functions take its type, and the unsigned integer of its width. */
static void infer_from_number(Checker *c, Inference *inference, const Type *number)
{
    inference->arguments.items[0] = number;
    if (inference->arguments.count > 1)
        inference->arguments.items[1] = primitive(c, number->bits == 32 ? PRIMITIVE_U32 : PRIMITIVE_U64);
}

/* The type that a static function is to make; null if that is left to its arguments. */
static const Type *constructed_type(Checker *c, const AstExpr *ast, const Declaration *owner,
                                    const Function *function, const Type *hint)
{
    const AstExpr *base = ast->call.callee->member.base;
    if (base->name.type_arguments.count)
        return resolve_named_type(c, base->name.name, base->name.type_arguments);
    const Type *expected = hint_of_kind(success_hint(c, hint), owner->built_in);
    if (owner->type)
        return owner->built_in == TYPE_STRING && expected ? expected : owner->type;
    if (!expected && owner->built_in == TYPE_VECTOR)
        return refuse(c, ERROR_NEEDS_EXPECTED_TYPE, ast->span,
                      "the element type is not known; write 'Vector<T>.%s(..)'", function->name);
    if (!expected && function->intrinsic == INTRINSIC_BOX_FROM_RAW)
        return refuse(c, ERROR_TYPE_MISMATCH, ast->span,
                      "'Box.fromRaw' can stand only where a box is expected");
    return expected;
}

static Declaration *find_static(Checker *c, const AstExpr *ast, const Declaration *owner)
{
    AstName name = ast->call.callee->member.name;
    Declaration *function = owner->owner == OWNER_NONE ? NULL
                                                       : find_library_function(c, owner->owner, name.text,
                                                                               ast->call.arguments.count);
    if (function ? function->function->has_receiver
                 : owner->type && find_user_method(c, owner->type, name.text))
        refuse(c, ERROR_STATIC_METHOD_CONFUSED, name.span, "'%s' is a method; call it on a value", name.text);
    else if (!function)
        refuse(c, ERROR_UNKNOWN_NAME, name.span, "'%s' has no function '%s'%s", owner->name, name.text,
               suggest_member(c, NULL, owner->owner, name.text));
    else if (function->is_hosted && !owner->is_hosted && c->options.is_freestanding &&
             !c->current->is_library)
        refuse(c, ERROR_HOSTED_ONLY, ast->span, "'%s.%s' does not exist in a freestanding build", owner->name,
               name.text);
    else if (check_no_type_arguments(c, name, ast->call.callee->member.type_arguments))
        return function;
    return NULL;
}

static void require_allocator_argument(Checker *c, const Expr *call, bool is_for_box)
{
    const Expr *allocator = call->call.arguments.items[0];
    require(c, (Requirement){is_for_box ? MUST_ALLOCATE_BOXES : MUST_BE_BUILT_IN_ALLOCATOR, allocator->type,
                             allocator->span});
}

/* `Box.create` or `createIn`. A value keeps its own type in a `dyn` box, which is converted afterwards. */
static const Expr *check_new_box(Checker *c, const AstExpr *ast, Callee callee, const Type *box)
{
    bool is_erased = box && type_is_unsized(box->element);
    if (box && !is_erased)
        callee.inference.arguments.items[0] = box->element;
    if (ast->call.arguments.count)
        c->body->boxed = (BoxedValue){without_parentheses(LIST_LAST(&ast->call.arguments).value),
                                      is_erased ? signature_in(box) : NULL};
    const Expr *call = finish_call(c, ast, callee);
    if (is_intrinsic_call(call, INTRINSIC_BOX_CREATE_IN))
        require_allocator_argument(c, call, true);
    return call;
}

static const Expr *check_namespace_call(Checker *c, const AstExpr *ast, Callee callee)
{
    const AstExpr *base = ast->call.callee->member.base;
    if (!check_no_type_arguments(c, base->name.name, base->name.type_arguments))
        return abandon_call(c, ast);
    const Declaration *function = callee.inference.generic;
    bool prints_value = function->owner == OWNER_CONSOLE && function->parameters.count;
    return prints_value ? call_with_operand(c, ast, callee, is_printable) : finish_call(c, ast, callee);
}

const Expr *check_library_static(Checker *c, const AstExpr *ast, const Declaration *owner, const Type *hint)
{
    Declaration *declaration = find_static(c, ast, owner);
    if (!declaration)
        return abandon_call(c, ast);
    Callee callee = {.inference = inference_begin(c, declaration)};
    if (owner->kind != DECLARATION_BUILT_IN_TYPE)
        return check_namespace_call(c, ast, callee);

    const Function *function = declaration->function;
    const Type *type = constructed_type(c, ast, owner, function, hint);
    if (type && is_error(type))
        return abandon_call(c, ast);
    if (function->intrinsic == INTRINSIC_BOX_CREATE || function->intrinsic == INTRINSIC_BOX_CREATE_IN)
        return check_new_box(c, ast, callee, type);
    if (type && is_number(type))
        infer_from_number(c, &callee.inference, type);
    else if (type)
        infer_from_type(c, &callee.inference, success_hint(c, function->result), type);

    const Expr *call = finish_call(c, ast, callee);
    if (is_intrinsic_call(call, INTRINSIC_ARENA_CREATE))
        require_allocator_argument(c, call, false);
    return call;
}

static const Expr *check_view_method(Checker *c, const AstExpr *ast, const Expr *receiver, bool is_mutable)
{
    const AstExpr *member = ast->call.callee;
    if (!check_no_type_arguments(c, member->member.name, member->member.type_arguments) ||
        !check_argument_count(c, ast, member->member.name.text, 0))
        return abandon_call(c, ast);
    if (is_error(require_unscoped(c, receiver->type->element, ast->span, "a slice")))
        return error_expr(c, ast->span);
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
        return NULL;

    const Function *function = method->function;
    const Type *self = function->locals.items[0]->type;
    Span span = ast->call.callee->member.base->span;
    if (is_address(type) && !check_pointer_method(c, function, type, ast->span))
        return abandon_call(c, ast);
    if (type->kind == TYPE_INTEGER && !type->is_signed && function->intrinsic == INTRINSIC_INTEGER_ABS)
        receiver = FAIL(c, ERROR_UNDEFINED_OPERATION, ast->span, "'abs' is not defined for '%s'", type->name);
    else if (type->kind == TYPE_SLICE && !type->is_mutable && self->is_mutable)
        receiver = receiver->kind == EXPR_SLICE ? mutable_slicing(c, receiver, span)
                                                : FAIL(c, ERROR_IMMUTABLE_WRITE, span,
                                                       "'%s' writes, but this is a shared slice", name.text);
    if (is_faulty(receiver))
        return abandon_call(c, ast);

    Inference inference = inference_begin(c, method);
    if (is_number(type))
        infer_from_number(c, &inference, type);
    else
        infer_from_type(c, &inference, self, type);
    return call_method(c, ast, inference, receiver);
}

const Expr *finish_library_method(Checker *c, const AstExpr *ast, Callee callee)
{
    switch (callee.inference.generic->function->intrinsic) {
    case INTRINSIC_STRING_APPEND_NUMBER: return call_with_operand(c, ast, callee, is_number);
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
    if (is_sequence(type) && is_named(name, "length"))
        return new_unary(c, EXPR_LENGTH, size, as_place(c, base), ast->span);
    if ((type->kind == TYPE_VECTOR || type->kind == TYPE_STRING) && is_named(name, "capacity"))
        return new_unary(c, EXPR_CAPACITY, size, as_place(c, base), ast->span);
    if ((type->kind == TYPE_SLICE || type->kind == TYPE_STRING_VIEW) && is_named(name, "ptr"))
        return data_pointer(c, base, ast->span);

    if (find_library_method(c, type, name.text))
        return FAIL(c, ERROR_NOT_CALLABLE_OR_VALUE, name.span, "'%s' is a method, and must be called",
                    name.text);
    return FAIL(c, is_sequence(type) ? ERROR_UNKNOWN_FIELD : ERROR_NO_MEMBERS, name.span,
                "'%s' has no field '%s'%s", show(c, type), name.text,
                suggest_member(c, type, OWNER_NONE, name.text));
}
