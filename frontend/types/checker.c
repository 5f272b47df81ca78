/* What every step of the checker shares: reports, and the tables of names. */
#include "frontend/types/checker.h"

#include <string.h>

const Type *refuse(Checker *c, DiagnosticCode code, Span span, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnose(c->diagnostics, code, span, "%s", arena_vprintf(c->arena, format, arguments));
    va_end(arguments);
    return c->error;
}

const char *show(Checker *c, const Type *type)
{
    return type_text(c->arena, type);
}

const char *plural(uint32_t count)
{
    return count == 1 ? "" : "s";
}

const char *intern_name(Checker *c, const char *name)
{
    return map_intern(c->names, name, strlen(name));
}

const Type *primitive(const Checker *c, Primitive which)
{
    return type_primitive(c->types, which);
}

bool is_error(const Type *type)
{
    return type->kind == TYPE_ERROR;
}

bool is_number(const Type *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT;
}

bool is_sequence(const Type *type)
{
    return type->element && type->kind != TYPE_REFERENCE && type->kind != TYPE_BOX;
}

bool names_contain(Names names, const char *name)
{
    LIST_EACH (each, &names)
        if (*each == name)
            return true;
    return false;
}

Declaration *declaration_create(Checker *c, DeclarationKind kind, AstName name)
{
    Declaration *declaration = ARENA_NEW(c->arena, Declaration);
    *declaration = (Declaration){.kind = kind,
                                 .name = name.text,
                                 .span = name.span,
                                 .is_library = !name.span.file || name.span.file->is_library};
    LIST_PUSH(c->arena, &c->declarations, declaration);
    return declaration;
}

void *name_get(const Map *map, const char *name)
{
    return map_get(map, (const void *)&name, sizeof name);
}

void name_put(Map *map, const char *name, const void *value)
{
    map_put(map, (const void *)&name, sizeof name, value);
}

Declaration *find_global(const Checker *c, const char *name)
{
    Declaration *item = name_get(c->current->is_library ? &c->library_items : &c->items, name);
    return item ? item : name_get(&c->library, name);
}

Declaration *use_global(Checker *c, AstName name)
{
    Declaration *declaration = find_global(c, name.text);
    if (!declaration || c->current->is_library)
        return declaration;
    if (declaration->is_hosted && c->options.is_freestanding)
        refuse(c, ERROR_HOSTED_ONLY, name.span, "'%s' does not exist in a freestanding build", name.text);
    if (declaration->built_in == TYPE_FLOAT && c->options.forbids_floats)
        refuse(c, ERROR_FLOAT_FORBIDDEN, name.span, "'--no-float' forbids '%s'", name.text);
    return declaration;
}

Declaration *find_library_item(Checker *c, const char *name)
{
    return name_get(&c->library_items, intern_name(c, name));
}

bool is_visible(const Checker *c, const Declaration *declaration)
{
    if (c->current->is_library || !declaration->is_library || declaration->is_built_in)
        return true;
    const Declaration *parent = declaration->parent;
    if (parent && parent->interface)
        return !has_attribute(parent, ATTRIBUTE_SEALED);
    return declaration->ast->modifiers.visibility == AST_PUBLIC;
}

bool is_member_visible(const Checker *c, const void *owner, const char *name)
{
    const Member *member = find_member(c, owner, name);
    return member && (member->function ? is_visible(c, member->function)
                                       : !member->is_hidden || c->current->is_library);
}

const Member *find_member(const Checker *c, const void *owner, const char *name)
{
    return map_get(&c->members, &(MemberKey){owner, name}, sizeof(MemberKey));
}

bool add_member(Checker *c, const void *owner, const char *name, Member member)
{
    const Member *other = find_member(c, owner, name);
    bool is_first = !other || (member.span.file == other->span.file && member.span.start < other->span.start);
    if (other)
        refuse(c, ERROR_REPEATED_MEMBER, is_first ? other->span : member.span,
               "there is already a member named '%s'", name);
    if (!other)
        LIST_PUSH(c->arena, &c->member_keys, (MemberKey){owner, name});
    if (is_first)
        map_put(&c->members, &(MemberKey){owner, name}, sizeof(MemberKey),
                ARENA_COPY(c->arena, Member, &member, 1));
    return is_first;
}

TypeList identity_arguments(Checker *c, const Declaration *declaration)
{
    TypeList arguments = {0};
    LIST_EACH (parameter, &declaration->parameters)
        LIST_PUSH(c->arena, &arguments, type_parameter(c->types, *parameter));
    return arguments;
}
