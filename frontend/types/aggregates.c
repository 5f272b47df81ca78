/* Struct literals, enum values and array literals. */
#include "frontend/types/body.h"

/* One use of a struct's or an enum's name to build a value. */
typedef struct {
    Inference inference;
    bool is_inferred;
} Construction;

/* Takes the type arguments from those written, or else from the hint. False if they are faulty. */
static bool begin_construction(Checker *c, Construction *construction, Declaration *declaration, AstName name,
                               AstTypes written, const Type *hint)
{
    const Type *known = written.count ? resolve_named_type(c, name, written) : NULL;
    if (!known && declaration->parameters.count)
        known = hint_of_nominal(hint, declaration->nominal);
    *construction = (Construction){.inference = inference_begin(c, declaration), .is_inferred = !known};
    if (known)
        construction->inference.arguments = known->arguments;
    return !known || !is_error(known);
}

static const Type *finish_construction(Checker *c, Construction *construction, Slot *slots, uint32_t count,
                                       Span span)
{
    Inference *inference = &construction->inference;
    if (!infer_slots(c, inference, slots, count, SLOTS_OF_AGGREGATE, span))
        return c->error;
    if (construction->is_inferred)
        record_instantiation(c, inference->generic, inference->arguments, span);
    return type_instance(c->types, inference->generic->nominal, inference->arguments);
}

static const Expr *abandon_struct_literal(Checker *c, const AstExpr *ast)
{
    LIST_EACH (field, &ast->structure.fields)
        check_orphan(c, field->value);
    return error_expr(c, ast->span);
}

static Declaration *find_struct(Checker *c, const AstType *ast)
{
    AstName name = ast->named.path.items[0];
    Declaration *declaration = ast->named.path.count == 1 ? use_global(c, name) : NULL;
    if (declaration && declaration->nominal && declaration->nominal->kind == NOMINAL_STRUCT)
        return declaration;
    if (declaration || !is_error(resolve_type(c, ast)))
        refuse(c, ERROR_NO_MEMBERS, name.span, "'%s' is not a struct", name.text);
    return NULL;
}

/* Fills in which field each value is for. False unless every field is given once. */
static bool match_fields(Checker *c, const AstExpr *ast, const Nominal *nominal, Expr *expr, Slot *slots)
{
    arena_clear(c->scratch);
    bool *is_given = ARENA_ARRAY(c->scratch, bool, nominal->fields.count);
    bool is_exact = true;
    LIST_EACH (field, &ast->structure.fields) {
        AstName name = field->name;
        const Member *member = find_member(c, nominal, name.text);
        Slot *slot = slots++;
        *slot = (Slot){.argument = {.span = field->value->span, .value = field->value}, .declared = c->error};
        if (!is_member_visible(c, nominal, name.text) || member->function) {
            refuse(c, ERROR_UNKNOWN_FIELD, name.span, "'%s' has no field '%s'%s", nominal->name, name.text,
                   suggest_member(c, c->nominals.items[nominal->id]->type, OWNER_NONE, name.text));
            is_exact = false;
        } else if (is_given[member->index]) {
            refuse(c, ERROR_REPEATED_FIELD, name.span, "the field '%s' is given twice", name.text);
            is_exact = false;
        } else {
            is_given[member->index] = true;
            check_field_access(c, nominal, member->index, name.span);
            slot->declared = nominal->fields.items[member->index].type;
            LIST_PUSH(c->arena, &expr->fields, (FieldValue){.field = member->index});
        }
    }
    for (uint32_t i = 0; is_exact && i < nominal->fields.count; i++) {
        const Nominal *held = nominal->fields.items[i].type->nominal;
        is_exact = is_given[i] || (held && held->c_type);
        if (!is_exact && !is_member_visible(c, nominal, nominal->fields.items[i].name))
            refuse(c, ERROR_MISSING_FIELD, ast->span, "only the library can make a '%s'", nominal->name);
        else if (!is_exact)
            refuse(c, ERROR_MISSING_FIELD, ast->span, "this '%s' lacks the field '%s'", nominal->name,
                   nominal->fields.items[i].name);
    }
    return is_exact;
}

/* A field of a boxed literal is built in its final place too. */
static void check_pinned_field(Checker *c, Slot *slot)
{
    const Type *type = slot->declared;
    if (type->kind != TYPE_STRUCT || !type->nominal->is_pinned || type->is_generic)
        return;
    c->body->boxed = (BoxedValue){.value = without_parentheses(slot->argument.value)};
    slot->value = expect_expr(c, slot->argument.value, type);
}

const Expr *check_struct_literal(Checker *c, const AstExpr *ast, const Type *hint)
{
    const AstType *written = ast->structure.type;
    Declaration *declaration = find_struct(c, written);
    Construction construction;
    if (!declaration || !begin_construction(c, &construction, declaration, written->named.path.items[0],
                                            written->named.arguments, hint))
        return abandon_struct_literal(c, ast);

    const Nominal *nominal = declaration->nominal;
    bool is_boxed = c->body->boxed.value == ast;
    if (nominal->c_type || (nominal->is_pinned && !is_boxed)) {
        refuse(c, ERROR_C_LAYOUT_BY_VALUE, ast->span,
               nominal->c_type ? "only C can make a '%s'; leave such a field out"
                               : "'%s' never moves, so its literal must be given straight to 'Box.create'",
               nominal->name);
        return abandon_struct_literal(c, ast);
    }

    uint32_t count = ast->structure.fields.count;
    Slot *slots = ARENA_ARRAY(c->arena, Slot, count);
    Expr *expr = new_expr(c, EXPR_STRUCT, c->error, ast->span);
    if (!match_fields(c, ast, declaration->nominal, expr, slots) && construction.is_inferred &&
        declaration->parameters.count)
        return abandon_struct_literal(c, ast);
    for (uint32_t i = 0; nominal->is_pinned && i < count; i++)
        check_pinned_field(c, &slots[i]);
    expr->type = finish_construction(c, &construction, slots, count, ast->span);
    for (uint32_t i = 0; i < expr->fields.count; i++)
        expr->fields.items[i].value = slots[i].value;
    return expr;
}

/* `ast` is a call, or else the variant's name alone. */
static const Expr *build_variant(Checker *c, const AstExpr *ast, Construction *construction, uint32_t index)
{
    const Nominal *nominal = construction->inference.generic->nominal;
    const Variant *variant = &nominal->variants.items[index];
    TypeList payloads = variant->payloads;
    const Type *success = nominal == c->result ? construction->inference.arguments.items[0] : NULL;
    if (index == VARIANT_OK && success && success->kind == TYPE_VOID)
        payloads.count = 0;

    bool is_call = ast->kind == AST_EXPR_CALL;
    uint32_t count = is_call ? ast->call.arguments.count : 0;
    if (count != payloads.count) {
        refuse(c, ERROR_ARGUMENT_COUNT, ast->span, "'%s' has %u payload%s, not %u", variant->name,
               payloads.count, plural(payloads.count), count);
        return is_call ? abandon_call(c, ast) : error_expr(c, ast->span);
    }
    Slot *slots = ARENA_ARRAY(c->arena, Slot, count);
    for (uint32_t i = 0; i < count; i++)
        slots[i] = (Slot){.argument = ast->call.arguments.items[i], .declared = payloads.items[i]};

    Expr *expr =
        new_expr(c, EXPR_VARIANT, finish_construction(c, construction, slots, count, ast->span), ast->span);
    expr->variant.index = index;
    for (uint32_t i = 0; i < count; i++)
        LIST_PUSH(c->arena, &expr->variant.payloads, slots[i].value);
    return expr;
}

const Expr *check_variant(Checker *c, Declaration *enumeration, const AstExpr *member, const AstExpr *call,
                          const Type *hint)
{
    const AstExpr *base = member->member.base;
    AstName name = member->member.name;
    const Member *variant = find_member(c, enumeration->nominal, name.text);
    Construction construction;
    if (!variant && call && find_user_method(c, enumeration->type, name.text))
        refuse(c, ERROR_STATIC_METHOD_CONFUSED, name.span, "'%s' is a method; call it on a value", name.text);
    else if (!variant)
        refuse(c, ERROR_UNKNOWN_NAME, name.span, "'%s' has no variant '%s'%s", enumeration->name, name.text,
               suggest_member(c, enumeration->type, OWNER_NONE, name.text));
    else if (check_no_type_arguments(c, name, member->member.type_arguments) &&
             begin_construction(c, &construction, enumeration, base->name.name, base->name.type_arguments,
                                hint))
        return build_variant(c, call ? call : member, &construction, variant->index);
    return call ? abandon_call(c, call) : error_expr(c, member->span);
}

const Expr *check_constructor(Checker *c, const AstExpr *call, const Type *hint)
{
    AstName name = call->call.callee->name.name;
    const Nominal *nominal = find_member(c, c->result, name.text) ? c->result : c->optional;
    Construction construction;
    if (!check_no_type_arguments(c, name, call->call.callee->name.type_arguments) ||
        !begin_construction(c, &construction, c->nominals.items[nominal->id], name, (AstTypes){0}, hint))
        return abandon_call(c, call);
    if (nominal == c->result && construction.is_inferred) {
        refuse(c, ERROR_NEEDS_EXPECTED_TYPE, call->span, "'%s' can stand only where a 'Result' is expected",
               name.text);
        return abandon_call(c, call);
    }
    return build_variant(c, call, &construction, find_member(c, nominal, name.text)->index);
}

const Expr *check_null(Checker *c, Span span, const Type *hint)
{
    const Type *type = hint_of_nominal(hint, c->optional);
    if (!type)
        return FAIL(c, ERROR_NEEDS_EXPECTED_TYPE, span,
                    "'null' can stand only where an optional is expected");
    Expr *expr = new_expr(c, EXPR_VARIANT, type, span);
    expr->variant.index = VARIANT_NULL;
    return expr;
}

/* `element` is the type that the element must have, or null if it sets the type. */
static const Expr *check_element(Checker *c, const AstExpr *ast, const Type *element)
{
    const Expr *expr = check_expr(c, ast, element);
    if (expr->type->kind == TYPE_VOID)
        return fail_void(c, ast->span);
    return element ? convert(c, expr, element, ast->span) : as_value(c, through_references(c, expr));
}

static const Type *expected_element(const Type *expected)
{
    return expected && !is_error(expected) ? expected->element : expected;
}

/* An expected array type was checked where it is written. */
static const Type *array_type(Checker *c, const Type *expected, const Expr *first, uint64_t length,
                              Span length_span)
{
    if (!expected)
        return checked_array_type(c, first->type, length, first->span, length_span);
    return length ? type_array(c->types, expected_element(expected), length) : c->error;
}

const Expr *check_array_literal(Checker *c, const AstExpr *ast, const Type *hint)
{
    const Type *expected = hint_of_kind(hint, TYPE_ARRAY);
    const Type *element = expected_element(expected);
    Expr *expr = new_expr(c, EXPR_ARRAY, c->error, ast->span);
    LIST_EACH (each, &ast->elements) {
        LIST_PUSH(c->arena, &expr->elements, check_element(c, *each, element));
        if (!element && LIST_LAST(&expr->elements)->type->kind != TYPE_NEVER)
            element = LIST_LAST(&expr->elements)->type;
    }
    if (!expected && expr->elements.items[0]->type->kind == TYPE_NEVER)
        return expr->elements.items[0];
    expr->type = array_type(c, expected, expr->elements.items[0], ast->elements.count, ast->span);
    return expr;
}

const Expr *check_repeat(Checker *c, const AstExpr *ast, const Type *hint)
{
    const Type *expected = hint_of_kind(hint, TYPE_ARRAY);
    const Expr *value = check_element(c, ast->repeat.value, expected_element(expected));
    uint64_t length = resolve_array_length(c, ast->repeat.length);
    if (!expected && value->type->kind == TYPE_NEVER)
        return value;
    return new_unary(c, EXPR_REPEAT, array_type(c, expected, value, length, ast->repeat.length->span), value,
                     ast->span);
}
