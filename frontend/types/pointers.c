/* Unsafe code: where it is allowed, and the casts and methods of raw pointers. */
#include "frontend/types/body.h"

#include <string.h>

void require_unsafe(Checker *c, const Function *function, Span span)
{
    if (function->is_unsafe && !c->body->is_in_unsafe && !c->current->is_library)
        refuse(c, ERROR_NEEDS_UNSAFE, span, "calling '%s' needs an 'unsafe' block", function->name);
}

void note_unsafe(Checker *c, Span span)
{
    if (!span.file->is_library)
        LIST_PUSH(c->arena, &c->program->unsafe_code, span);
}

bool enter_unsafe(Checker *c, Span span)
{
    note_unsafe(c, span);
    bool was_in_unsafe = c->body->is_in_unsafe;
    c->body->is_in_unsafe = c->body->has_unsafe = true;
    return was_in_unsafe;
}

void require_safety_comment(Checker *c, const Declaration *function)
{
    static const char label[] = "Safety:";
    if (!function->ast || function->is_library)
        return;
    LIST_EACH (line, &function->ast->modifiers.doc_lines)
        if (strncmp(*line, label, sizeof label - 1) == 0)
            return;
    refuse(c, ERROR_MISSING_SAFETY_DOC, function->span,
           "'%s' is or contains unsafe code, so it needs a '/// Safety:' line that says why that is sound",
           function->name);
}

bool is_address(const Type *type)
{
    return type->kind == TYPE_POINTER || type->is_foreign;
}

static bool is_address_cast(const Checker *c, const Type *source, const Type *target)
{
    const Type *size = primitive(c, PRIMITIVE_USIZE);
    if (is_address(source) && is_address(target))
        return source == target || c->current->is_library || (!source->is_foreign && !target->is_foreign);
    return (is_address(source) && target == size) || (source == size && is_address(target));
}

const Expr *try_address_cast(Checker *c, const Expr *operand, const Type *target, Span span)
{
    const Expr *value = NULL;
    if (operand->type->kind == TYPE_REFERENCE && target->kind == TYPE_POINTER)
        value = try_convert(c, operand, type_reference(c->types, target->pointee, target->can_write));
    if (!value) {
        const Expr *source = through_references_and_boxes(c, operand);
        /* `borrow n as *T` is a mistake, and not a way to turn the number in `n` into an address. */
        if (operand->kind == EXPR_BORROW || !is_address_cast(c, source->type, target))
            return NULL;
        value = as_value(c, source);
    }
    return value->type == target ? value : new_unary(c, EXPR_CAST, target, value, span);
}

bool check_pointer_method(Checker *c, const Function *method, const Type *pointer, Span span)
{
    const Type *self = method->locals.items[0]->type;
    bool is_access = self->kind == TYPE_POINTER;
    if (method->intrinsic == INTRINSIC_POINTER_IS_NULL)
        return true;
    if (pointer->is_foreign || pointer->pointee->kind == TYPE_VOID ||
        (is_access && pointer->pointee->kind == TYPE_C_CHAR))
        refuse(c, ERROR_POINTER_FORBIDS, span, "'%s' is not possible through a '%s'; cast the pointer first",
               method->name, show(c, pointer));
    else if (self->can_write && !pointer->can_write)
        refuse(c, ERROR_POINTER_FORBIDS, span, "'%s' needs a '*mut' pointer, not '%s'", method->name,
               show(c, pointer));
    else if (is_access && !pointer->pointee->is_copy)
        refuse(c, ERROR_POINTER_FORBIDS, span, "'%s' needs a Copy type, and '%s' is not", method->name,
               show(c, pointer->pointee));
    else
        return true;
    return false;
}

const Expr *data_pointer(Checker *c, const Expr *sequence, Span span)
{
    const Type *type = sequence->type;
    const Expr *value = as_value(c, sequence);
    Callee callee = {.inference = inference_begin(c, c->library_functions.items[INTRINSIC_DATA_POINTER])};
    callee.inference.arguments.items[0] = type;
    callee.inference.arguments.items[1] = type_pointer(c->types, type->element, type->is_mutable);
    LIST_PUSH(c->arena, &callee.receivers, value);
    return new_call(c, callee, span);
}
