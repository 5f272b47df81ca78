/* Checks arguments, payloads and field values against their declared types, and infers type arguments from
 * them. A parameter keeps its first binding, and literals wait for the other values. */
#include "frontend/types/body.h"

Inference inference_begin(Checker *c, Declaration *generic)
{
    uint32_t count = generic->parameters.count;
    return (Inference){generic, {.items = ARENA_ARRAY(c->arena, const Type *, count), .count = count}};
}

static bool is_open(const Inference *inference, const Type *declared)
{
    if (!declared->is_generic || !inference->arguments.count)
        return false;
    if (declared->kind == TYPE_PARAMETER)
        return !inference->arguments.items[declared->parameter->index];
    EACH_PART (part, declared)
        if (is_open(inference, part))
            return true;
    return false;
}

bool bind_written_arguments(Checker *c, Inference *inference, AstName name, AstTypes written)
{
    uint32_t open = 0;
    LIST_EACH (argument, &inference->arguments)
        open += !*argument;
    if (!open || !written.count)
        return check_no_type_arguments(c, name, written);
    if (written.count != open) {
        refuse(c, ERROR_ARGUMENT_COUNT, name.span, "'%s' takes %u type argument%s, not %u", name.text, open,
               plural(open), written.count);
        return false;
    }
    uint32_t next = 0;
    bool is_sound = true;
    LIST_EACH (argument, &inference->arguments) {
        if (!*argument)
            *argument = resolve_type(c, written.items[next++]);
        is_sound &= !is_error(*argument);
    }
    return is_sound;
}

/* Binds what is open in `declared` to the matching part of `actual`. The error type matches every part. */
static void unify(Checker *c, Inference *inference, const Type *declared, const Type *actual)
{
    if (!declared || !declared->is_generic)
        return;
    if (declared->kind == TYPE_PARAMETER) {
        const Type **argument = &inference->arguments.items[declared->parameter->index];
        if (!*argument && actual->kind != TYPE_VOID && actual->kind != TYPE_NEVER &&
            actual->kind != TYPE_C_CHAR && !type_is_unsized(actual))
            *argument = actual;
        return;
    }
    if (is_error(actual)) {
        EACH_PART (part, declared)
            unify(c, inference, part, actual);
        return;
    }
    bool is_same_sort = declared->result ? actual->result != NULL : declared->kind == actual->kind;
    if (!is_same_sort || declared->nominal != actual->nominal ||
        declared->arguments.count != actual->arguments.count)
        return;
    unify(c, inference, declared->element, actual->element);
    unify(c, inference, declared->pointee, actual->pointee);
    unify(c, inference, declared->result, actual->result);
    if (declared->allocator)
        unify(c, inference, declared->allocator,
              actual->allocator ? actual->allocator : c->nominals.items[c->system_heap->id]->type);
    for (uint32_t i = 0; i < declared->arguments.count; i++)
        unify(c, inference, declared->arguments.items[i], actual->arguments.items[i]);
}

static const Type *read_towards(const Type *type, TypeKind kind)
{
    while (type->kind != kind && (type->kind == TYPE_REFERENCE || type->kind == TYPE_BOX))
        type = type->element;
    return type;
}

/* Whether a box that is lent for `borrow T` should stand for T itself, and not lend its contents. */
static bool box_suits(Checker *c, const Type *box, const TypeParameter *parameter)
{
    LIST_EACH (bound, &parameter->bounds)
        LIST_EACH (method, &bound->interface->methods)
            if (!find_member(c, box, (*method)->name))
                return false;
    return !parameter->is_copy;
}

void infer_from_type(Checker *c, Inference *inference, const Type *declared, const Type *actual)
{
    if (declared->kind == TYPE_REFERENCE) {
        declared = declared->element;
        if (actual->kind == TYPE_REFERENCE)
            actual = actual->element;
        while (declared->kind == TYPE_PARAMETER && actual->kind == TYPE_BOX &&
               !type_is_unsized(actual->element) && !box_suits(c, actual, declared->parameter))
            actual = actual->element;
    }
    const Type *inner = declared->kind == TYPE_PARAMETER ? actual : read_towards(actual, declared->kind);

    if (declared->kind == TYPE_SLICE && (inner->kind == TYPE_SLICE || inner->kind == TYPE_VECTOR))
        unify(c, inference, declared->element, inner->element);
    else if (type_is_optional(declared) && !type_is_optional(inner) && !is_error(inner))
        infer_from_type(c, inference, declared->arguments.items[0], actual);
    else
        unify(c, inference, declared, inner);
}

/* When a value is checked, if its declared type is still open. */
typedef enum { TURN_FIRST, TURN_LITERAL, TURN_LAST } Turn;

static bool lacks_parameter_types(const AstExpr *closure)
{
    LIST_EACH (parameter, &closure->closure.parameters)
        if (!parameter->type)
            return true;
    return false;
}

static Turn turn_of(Checker *c, const AstExpr *ast)
{
    ast = without_parentheses(ast);
    if (ast->kind == AST_EXPR_NULL || (ast->kind == AST_EXPR_CLOSURE && lacks_parameter_types(ast)))
        return TURN_LAST;
    if (ast->kind == AST_EXPR_ARRAY)
        return turn_of(c, ast->elements.items[0]);
    if (ast->kind == AST_EXPR_REPEAT)
        return turn_of(c, ast->repeat.value);
    if (ast->kind != AST_EXPR_CALL)
        return is_flexible(c, ast) ? TURN_LITERAL : TURN_FIRST;

    const Declaration *callee = global_named_by(c, ast->call.callee);
    if (!callee || callee->kind != DECLARATION_CONSTRUCTOR)
        return TURN_FIRST;
    bool is_some = callee->name == intern_name(c, "Some") && ast->call.arguments.count == 1;
    return is_some ? turn_of(c, ast->call.arguments.items[0].value) : TURN_LAST;
}

/* Whether the branches of an `if` or a `match` may be left to set its type. */
static bool has_typed_branches(Checker *c, const AstExpr *ast)
{
    const AstExpr *first = NULL;
    if (ast->kind == AST_EXPR_IF)
        first = ast->conditional.then.value ? ast->conditional.then.value : ast->conditional.otherwise.value;
    for (uint32_t i = 0; ast->kind == AST_EXPR_MATCH && !first && i < ast->match.arms.count; i++)
        first = ast->match.arms.items[i].body.value;
    return first && turn_of(c, first) == TURN_FIRST;
}

/* An argument for `borrow T` is expected to be a T, which the call borrows. Branches may give either. */
static const Type *argument_hint(Checker *c, const AstExpr *ast, const Type *target)
{
    if (target->kind != TYPE_REFERENCE || target->is_mutable || type_is_unsized(target->element))
        return target;
    return has_typed_branches(c, without_parentheses(ast)) ? NULL : target->element;
}

static const Expr *convert_slot(Checker *c, const Slot *slot, const Expr *expr, const Type *target,
                                SlotUse use)
{
    if (use == SLOTS_OF_CALL || slot->argument.is_mutable)
        return pass_argument(c, expr, target, &slot->argument);
    return convert(c, expr, target, slot->argument.span);
}

static const Expr *check_closed_slot(Checker *c, const Inference *inference, const Slot *slot, SlotUse use)
{
    const AstExpr *ast = slot->argument.value;
    const Type *target = type_substitute(c->types, slot->declared, inference->arguments);
    const Expr *expr = check_expr(c, ast, use == SLOTS_OF_CALL ? argument_hint(c, ast, target) : target);
    if (has_attribute(inference->generic, ATTRIBUTE_TAKES_ARRAY) && slot->argument.is_mutable) {
        const Expr *array = through_references_and_boxes(c, expr);
        if (array->type->kind == TYPE_ARRAY && is_named_place(array))
            expr = new_slicing(c, array, ast->span);
    }
    return convert_slot(c, slot, expr, target, use);
}

/* What is known so far of a signature. The parts that are still open are null. */
static const Type *partial_signature(Checker *c, const Inference *inference, const Type *declared)
{
    Type *signature = ARENA_COPY(c->arena, Type, declared, 1);
    signature->arguments = (TypeList){0};
    EACH_PART (part, declared) {
        const Type *known =
            is_open(inference, part) ? NULL : type_substitute(c->types, part, inference->arguments);
        if (signature->arguments.count < declared->arguments.count)
            LIST_PUSH(c->arena, &signature->arguments, known);
        else
            signature->result = known;
    }
    return signature;
}

static const Expr *check_unexpected(Checker *c, const Inference *inference, const Slot *slot)
{
    const AstExpr *ast = without_parentheses(slot->argument.value);
    const Type *signature = signature_in(slot->declared);
    if (signature && ast->kind == AST_EXPR_CLOSURE)
        return check_closure(c, ast, partial_signature(c, inference, signature));
    /* A named function takes only the effects and the calling convention from its hint. */
    const Declaration *named = global_named_by(c, ast);
    return check_expr(c, slot->argument.value, named && named->function ? signature : NULL);
}

/* Null if the value tells nothing of its type. */
static const Expr *check_open_slot(Checker *c, Inference *inference, const Slot *slot, SlotUse use)
{
    const AstExpr *ast = slot->argument.value;
    if (without_parentheses(ast)->kind == AST_EXPR_NULL && type_is_optional(slot->declared))
        return NULL;
    const Expr *expr = check_unexpected(c, inference, slot);
    infer_from_type(c, inference, slot->declared, expr->type);
    if (!is_open(inference, slot->declared))
        return convert_slot(c, slot, expr, type_substitute(c->types, slot->declared, inference->arguments),
                            use);
    if (expr->type->kind == TYPE_NEVER)
        return NULL;

    unify(c, inference, slot->declared, c->error);
    if (expr->type->kind == TYPE_VOID)
        return fail_void(c, ast->span);
    if (type_is_result(slot->declared) && type_is_result(expr->type) &&
        expr->type->arguments.items[VARIANT_OK]->kind == TYPE_VOID &&
        slot->declared->arguments.items[VARIANT_OK]->kind == TYPE_PARAMETER)
        return FAIL(c, ERROR_TYPE_MISMATCH, slot->argument.span,
                    "expected '%s', found '%s'; a type parameter cannot stand for 'void'",
                    show(c, slot->declared), show(c, expr->type));
    return fail_mismatch(c, slot->argument.span, slot->declared, expr->type);
}

static bool check_all_bound(Checker *c, const Inference *inference, const Slot *slots, uint32_t count,
                            Span span)
{
    const Declaration *generic = inference->generic;
    const TypeParameter *open = NULL;
    for (uint32_t i = inference->arguments.count; i-- > 0;) {
        if (!inference->arguments.items[i])
            open = generic->parameters.items[i];
        else if (is_error(inference->arguments.items[i]))
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (open && is_error(slots[i].declared))
            return false;
        if (!open && !slots[i].value)
            open = generic->parameters.items[0];
    }
    if (open)
        refuse(c, ERROR_NOT_INFERABLE, span,
               "the type argument '%s' of '%s' cannot be inferred; write it out", open->name,
               generic->nominal == c->optional ? "Some" : generic->name);
    return !open;
}

bool infer_slots(Checker *c, Inference *inference, Slot *slots, uint32_t count, SlotUse use, Span span)
{
    for (Turn turn = TURN_FIRST; turn <= TURN_LAST; turn++) {
        for (Slot *slot = slots; slot < slots + count; slot++) {
            if (slot->value)
                continue;
            if (!is_open(inference, slot->declared))
                slot->value = check_closed_slot(c, inference, slot, use);
            else if (turn_of(c, slot->argument.value) == turn)
                slot->value = check_open_slot(c, inference, slot, use);
        }
    }
    return check_all_bound(c, inference, slots, count, span);
}
