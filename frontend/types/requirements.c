/* Tests of a type that depend on declarations which may come later: that it can move, or is an allocator. */
#include "frontend/types/checker.h"

void require(Checker *c, Requirement requirement)
{
    if (!c->current->is_library && !is_error(requirement.type))
        LIST_PUSH(c->arena, &c->requirements, requirement);
}

bool is_built_in_allocator(const Checker *c, const Type *type)
{
    if (type->kind == TYPE_PARAMETER)
        return type->parameter->is_allocator;
    return type->nominal == c->system_heap || type->nominal == c->program->failing_allocator;
}

static bool is_user_allocator(const Type *type)
{
    return type->kind == TYPE_STRUCT && type->nominal->allocate && !type->arguments.count &&
           !type->nominal->fields.count;
}

static void check_requirement(Checker *c, const Requirement *requirement)
{
    const Type *type = requirement->type;
    if (requirement->kind == MUST_BE_MOVABLE) {
        if (type->nominal->is_pinned)
            refuse(c, ERROR_C_LAYOUT_BY_VALUE, requirement->span,
                   "only C knows the layout of '%s', so it cannot be used by value", show(c, type));
    } else if (is_user_allocator(type)) {
        if (requirement->kind == MUST_BE_BUILT_IN_ALLOCATOR)
            refuse(c, ERROR_NOT_ALLOCATOR, requirement->span,
                   "only a box can use '%s'; this takes a built-in allocator", show(c, type));
    } else if (!is_built_in_allocator(c, type)) {
        refuse(c, ERROR_NOT_ALLOCATOR, requirement->span,
               "'%s' is not an allocator: a struct with no fields that implements 'Allocator', or a built-in "
               "one",
               show(c, type));
    }
}

void check_requirements(Checker *c)
{
    LIST_EACH (requirement, &c->requirements)
        check_requirement(c, requirement);
}

static bool is_local_only(const Checker *c, const Type *type)
{
    if (!type->is_scoped || type->kind == TYPE_REFERENCE)
        return false;
    EACH_PART (part, type)
        if (is_local_only(c, part))
            return true;
    return type->nominal && has_attribute(c->nominals.items[type->nominal->id], ATTRIBUTE_LOCAL);
}

const Type *refuse_if_local(Checker *c, const Type *type, Span span)
{
    if (c->current->is_library || !is_local_only(c, type))
        return type;
    return refuse(c, ERROR_SCOPED_NOT_ALLOWED, span, "'%s' can be only a local, a parameter or a result",
                  show(c, type));
}
