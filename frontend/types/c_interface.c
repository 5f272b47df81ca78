/* Checks what crosses to C: names, signatures, and the layout of structs. */
#include "frontend/types/checker.h"

#include <string.h>

static const char identifier_bytes[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

static bool is_c_keyword(const char *name)
{
    static const char *const keywords[] = {
        "auto",    "bool",   "break",    "case",   "char",     "const",  "continue", "default",
        "do",      "double", "else",     "enum",   "extern",   "false",  "float",    "for",
        "goto",    "if",     "inline",   "int",    "long",     "NULL",   "register", "restrict",
        "return",  "short",  "signed",   "sizeof", "static",   "struct", "switch",   "true",
        "typedef", "union",  "unsigned", "void",   "volatile", "while",  "asm",      "typeof",
    };
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcmp(name, keywords[i]) == 0)
            return true;
    return false;
}

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool has_capital_after(const char *name, const char *prefix)
{
    return starts_with(name, prefix) && name[strlen(prefix)] >= 'A' && name[strlen(prefix)] <= 'Z';
}

static bool is_identifier(const char *name)
{
    return name[0] > '9' && name[strspn(name, identifier_bytes)] == '\0';
}

static bool is_reserved_in_c(const char *name)
{
    return is_c_keyword(name) || strcmp(name, "main") == 0 || starts_with(name, "__") ||
           has_capital_after(name, "_") || starts_with(name, "nova_") || starts_with(name, "nv_") ||
           starts_with(name, "NV_") || has_capital_after(name, "nv");
}

static void check_symbol(Checker *c, Map *symbols, const Declaration *declaration, const char *symbol)
{
    const AstAttribute *export = declaration->attributes.of[ATTRIBUTE_EXPORT];
    Span span = export && export->arguments.count ? export->arguments.items[0].span : declaration->span;
    const Declaration *other = map_get(symbols, symbol, strlen(symbol));
    if (!is_identifier(symbol) || is_reserved_in_c(symbol))
        refuse(c, ERROR_BAD_C_NAME, span, "%s cannot be a C name", span_excerpt(c->arena, span));
    else if (other && other->name != declaration->name)
        refuse(c, ERROR_BAD_C_NAME, span, "the C name '%s' is already taken", symbol);
    map_put(symbols, symbol, strlen(symbol), declaration);
}

static bool is_c_data(const Type *type)
{
    /* An enum's value is checked as it crosses, which a pointer would go round. */
    for (const Type *target = type->pointee; target; target = target->pointee)
        if (target->nominal && target->nominal->tag)
            return false;
    return is_error(type) || is_number(type) || type->kind == TYPE_BOOL || type->kind == TYPE_POINTER ||
           type->is_foreign || (type->nominal && (type->nominal->is_repr_c || type->nominal->c_type));
}

bool check_crosses_to_c(Checker *c, const Type *type, Span span)
{
    if (is_c_data(type) || type->kind == TYPE_VOID || (type->nominal && type->nominal->tag))
        return true;
    refuse(c, ERROR_NOT_A_C_TYPE, span, "'%s' cannot cross to C", show(c, type));
    return false;
}

static void check_signature_type(Checker *c, const Type *type, Span span)
{
    if (check_crosses_to_c(c, type, span) && type->is_generic)
        refuse(c, ERROR_NOT_A_C_TYPE, span, "a signature that C calls cannot name a type parameter");
}

static void check_signature(Checker *c, const Declaration *declaration)
{
    const AstFunction *ast = &declaration->ast->function;
    const Function *function = declaration->function;
    uint32_t first = function->parameter_count - ast->parameters.count;
    for (uint32_t i = 0; i < ast->parameters.count; i++)
        check_signature_type(c, function->locals.items[first + i]->type, ast->parameters.items[i].type->span);
    if (ast->result)
        check_signature_type(c, function->result, ast->result->span);
}

static bool is_c_field(Checker *c, const Type *type)
{
    const Declaration *cell = name_get(&c->library, intern_name(c, "Volatile"));
    return is_c_data(cell && type->nominal == cell->nominal ? type->arguments.items[0] : type);
}

static void check_fields(Checker *c, const Declaration *declaration)
{
    const Nominal *nominal = declaration->nominal;
    LIST_EACH (ast, &declaration->ast->structure.fields) {
        const Member *member = find_member(c, nominal, ast->name.text);
        if (member->function)
            continue;
        const Field *field = &nominal->fields.items[member->index];
        const char *name = field->c_name ? field->c_name : field->name;
        if (!is_c_field(c, field->type))
            refuse(c, ERROR_NOT_A_C_TYPE, ast->type->span, "'%s' cannot be a field of a struct that C sees",
                   show(c, field->type));
        else if (!is_identifier(name) || is_c_keyword(name))
            refuse(c, ERROR_BAD_C_NAME, field->span, "this field's name cannot be used in C");
    }
}

/* The spelling goes into the emitted C as it is, so it may hold nothing but words. */
static void check_c_type(Checker *c, const Declaration *declaration)
{
    const char *rest = declaration->nominal->c_type;
    if (starts_with(rest, "struct ") || starts_with(rest, "union "))
        rest = strchr(rest, ' ') + 1;
    if (!is_identifier(rest) || is_c_keyword(rest))
        refuse(c, ERROR_BAD_C_NAME, declaration->span, "the C spelling of '%s' is not the name of a C type",
               declaration->name);
}

static void check_constant_export(Checker *c, Map *symbols, const Declaration *declaration)
{
    check_symbol(c, symbols, declaration, declaration->constant->symbol);
    LIST_PUSH(c->arena, &c->program->exported_constants, declaration->constant);
}

void check_c_interface(Checker *c)
{
    arena_clear(c->scratch);
    Map symbols = {.arena = c->scratch};
    LIST_EACH (each, &c->declarations) {
        const Declaration *declaration = *each;
        const Function *function = declaration->function;
        const Nominal *nominal = declaration->nominal;
        if (declaration->is_library)
            continue;
        if (function && function->symbol)
            check_symbol(c, &symbols, declaration, function->symbol);
        if (function && (function->symbol || function->is_callback))
            check_signature(c, declaration);
        if (nominal && nominal->c_type)
            check_c_type(c, declaration);
        if (nominal && (nominal->is_repr_c || nominal->c_type))
            check_fields(c, declaration);
        if (declaration->constant && declaration->constant->symbol)
            check_constant_export(c, &symbols, declaration);
    }
}
