/* Decides which types may be sent to another thread, or shared with one. */
#include "frontend/types/checker.h"

typedef struct {
    Checker *checker;
    TypeParameters *shared; /* null if the value is only sent */
    Map seen;               /* the declarations whose members are being, or have been, searched */
} Search;

/* In a declaration's members a parameter passes, since each argument is tested by itself. */
static bool is_safe(Search *s, const Type *type, bool is_member);

static bool are_safe(Search *s, TypeList types, bool is_member)
{
    LIST_EACH (type, &types)
        if (!is_safe(s, *type, is_member))
            return false;
    return true;
}

static bool are_members_safe(Search *s, const Nominal *nominal)
{
    const Declaration *declaration = s->checker->nominals.items[nominal->id];
    if (has_attribute(declaration, ATTRIBUTE_SEND))
        return !s->shared;
    if (map_get(&s->seen, &nominal->id, sizeof nominal->id))
        return true;
    map_put(&s->seen, &nominal->id, sizeof nominal->id, nominal);
    LIST_EACH (field, &nominal->fields)
        if (!is_safe(s, field->type, true))
            return false;
    LIST_EACH (variant, &nominal->variants)
        if (!are_safe(s, variant->payloads, true))
            return false;
    return !nominal->c_type;
}

static bool is_parameter_safe(Search *s, TypeParameter *parameter)
{
    if (s->shared && parameter->is_send && !parameter->is_share) {
        parameter->is_share = true;
        LIST_PUSH(s->checker->arena, s->shared, parameter);
    }
    return parameter->is_send || parameter->is_share || parameter->is_allocator;
}

static bool is_safe(Search *s, const Type *type, bool is_member)
{
    if (type->is_scoped || (type->allocator && !is_built_in_allocator(s->checker, type->allocator)))
        return false;
    switch (type->kind) {
    case TYPE_POINTER:
    case TYPE_ARENA: return false;
    case TYPE_DYN:
    case TYPE_CALLABLE: return type->is_send;
    case TYPE_PARAMETER:
        return is_member || is_parameter_safe(s, s->checker->type_parameters.items[type->parameter->id]);
    case TYPE_STRUCT:
    case TYPE_ENUM:
        /* Its own bounds say what it needs of its arguments. */
        if (has_attribute(s->checker->nominals.items[type->nominal->id], ATTRIBUTE_THREAD_SAFE))
            return true;
        return are_safe(s, type->arguments, is_member) && are_members_safe(s, type->nominal);
    default: return !type->element || is_safe(s, type->element, is_member);
    }
}

static bool search(Checker *c, const Type *type, TypeParameters *shared)
{
    Search search = {.checker = c, .shared = shared, .seen.arena = c->scratch};
    return is_safe(&search, type, false);
}

bool is_send(Checker *c, const Type *type)
{
    return search(c, type, NULL);
}

bool require_share(Checker *c, const Type *type, TypeParameters *marked)
{
    return search(c, type, marked);
}
