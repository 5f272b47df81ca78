/* Checks a pattern against the type that it tests, and declares its bindings. */
#include "frontend/types/body.h"

static void check_binding(Checker *c, const AstPattern *ast, Pattern *pattern, PatternContext *context)
{
    const Type *type = pattern->type;
    context->binds = true;
    if (context->is_by_reference)
        type = type_reference(c->types, type, context->is_mutable);
    else
        context->binds_move_type |= !type->is_copy;

    if (ast->binding.is_mutable && is_reference_or_slice(type))
        type = refuse(c, ERROR_SCOPED_NOT_ALLOWED, ast->span, "'%s' is a reference, so it cannot be 'var'",
                      ast->binding.name.text);
    pattern->kind = PATTERN_BINDING;
    pattern->local =
        declare_local(c, ast->binding.is_mutable ? LOCAL_VAR : LOCAL_LET, ast->binding.name, type);
}

static bool refuse_pattern(Checker *c, const AstPattern *ast, const Type *type)
{
    refuse(c, ERROR_TYPE_MISMATCH, ast->span, "this pattern cannot match a value of type '%s'",
           show(c, type));
    return false;
}

static bool check_literal(Checker *c, const AstPattern *ast, Pattern *pattern)
{
    const Type *type = pattern->type;
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_BOOL)
        return refuse_pattern(c, ast, type);
    const Expr *literal = expect_expr(c, ast->literal, type);
    pattern->kind = PATTERN_INTEGER;
    pattern->integer = literal->integer;
    return !is_faulty(literal);
}

/* The enum whose variant the path names. Null after an error. */
static const Nominal *find_enum(Checker *c, const AstPattern *ast, const Type *type)
{
    AstPath path = ast->variant.path;
    AstName head = path.items[0];
    if (path.count == 1) {
        const Declaration *constructor = name_get(&c->library, head.text);
        if (constructor && constructor->kind == DECLARATION_CONSTRUCTOR)
            return find_member(c, c->result, head.text) ? c->result : c->optional;
        refuse(c, ERROR_UNKNOWN_NAME, head.span, "unknown pattern '%s'; a variant is written 'Enum.Variant'",
               head.text);
        return NULL;
    }

    const Declaration *declaration = find_global(c, head.text);
    if (path.count > 2)
        refuse(c, ERROR_UNSUPPORTED, head.span, "'%s' is not a dependency, so it cannot qualify a type",
               head.text);
    else if (!declaration)
        resolve_named_type(c, head, (AstTypes){0});
    else if (declaration->nominal && declaration->nominal->kind == NOMINAL_ENUM)
        return declaration->nominal;
    else
        refuse_pattern(c, ast, type);
    return NULL;
}

/* Finds the variant, and the types of the payloads that the pattern lists. */
static bool find_variant(Checker *c, const AstPattern *ast, Pattern *pattern, TypeList *payloads)
{
    const Nominal *nominal = find_enum(c, ast, pattern->type);
    if (!nominal)
        return false;
    if (nominal != pattern->type->nominal)
        return refuse_pattern(c, ast, pattern->type);
    AstName name = LIST_LAST(&ast->variant.path);
    const Member *member = find_member(c, nominal, name.text);
    if (!member) {
        refuse(c, ERROR_UNKNOWN_NAME, name.span, "'%s' has no variant '%s'%s", nominal->name, name.text,
               suggest_member(c, pattern->type, OWNER_NONE, name.text));
        return false;
    }

    pattern->variant.index = member->index;
    *payloads = type_payloads(c->types, pattern->type, member->index);
    if (!ast->variant.has_payloads || ast->variant.payloads.count == payloads->count)
        return true;
    refuse(c, ERROR_ARGUMENT_COUNT, ast->span, "'%s' has %u payload%s, not %u", name.text, payloads->count,
           plural(payloads->count), ast->variant.payloads.count);
    return false;
}

static bool check_variant_pattern(Checker *c, const AstPattern *ast, Pattern *pattern,
                                  PatternContext *context)
{
    TypeList types = {0};
    bool is_sound = !is_error(pattern->type) && find_variant(c, ast, pattern, &types);
    pattern->kind = PATTERN_VARIANT;
    for (uint32_t i = 0; i < ast->variant.payloads.count; i++)
        LIST_PUSH(
            c->arena, &pattern->variant.payloads,
            check_pattern(c, ast->variant.payloads.items[i], is_sound ? types.items[i] : c->error, context));
    return is_sound;
}

const Pattern *check_pattern(Checker *c, const AstPattern *ast, const Type *type, PatternContext *context)
{
    Pattern *pattern = ARENA_NEW(c->arena, Pattern);
    *pattern = (Pattern){.kind = PATTERN_ANY, .type = type, .span = ast->span};
    bool is_sound = !is_error(type);
    switch (ast->kind) {
    case AST_PATTERN_WILDCARD: break;
    case AST_PATTERN_BINDING: check_binding(c, ast, pattern, context); break;
    case AST_PATTERN_LITERAL: is_sound = is_sound && check_literal(c, ast, pattern); break;
    case AST_PATTERN_VARIANT: is_sound = check_variant_pattern(c, ast, pattern, context); break;
    case AST_PATTERN_NULL:
        is_sound = is_sound && (type_is_optional(type) || refuse_pattern(c, ast, type));
        pattern->kind = PATTERN_VARIANT;
        pattern->variant.index = VARIANT_NULL;
        break;
    }
    context->is_faulty |= !is_sound;
    return pattern;
}
