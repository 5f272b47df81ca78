/* Finds the structs and enums that are conduits. They may hold each other in cycles, through vectors. */
#include "frontend/ownership/conduits.h"

typedef LIST(const Nominal *) Nominals;

static bool is_borrow(const Type *type)
{
    return type->kind == TYPE_REFERENCE || type->kind == TYPE_SLICE;
}

bool is_conduit(Conduits conduits, const Type *type)
{
    if (!type->is_scoped || type->is_copy)
        return false;
    if (is_borrow(type))
        return type->element->may_hold_loans;
    if (type->element)
        return is_conduit(conduits, type->element);
    LIST_EACH (argument, &type->arguments)
        if (is_conduit(conduits, *argument))
            return true;
    return type->nominal && conduits.by_nominal[type->nominal->id];
}

/* Lists `owner` among the holders of each declaration that its member's type holds. */
static void add_holder(Arena *arena, Nominals *holders, const Nominal *owner, const Type *member)
{
    if (!member->is_scoped || is_borrow(member))
        return;
    if (member->nominal)
        LIST_PUSH(arena, &holders[member->nominal->id], owner);
    if (member->element)
        add_holder(arena, holders, owner, member->element);
    LIST_EACH (argument, &member->arguments)
        add_holder(arena, holders, owner, *argument);
}

static TypeList members_of(Arena *arena, const Nominal *nominal)
{
    TypeList members = {0};
    LIST_EACH (field, &nominal->fields)
        LIST_PUSH(arena, &members, field->type);
    LIST_EACH (variant, &nominal->variants)
        LIST_EACH (payload, &variant->payloads)
            LIST_PUSH(arena, &members, *payload);
    return members;
}

Conduits conduits_find(Arena *arena, const Program *program)
{
    bool *by_nominal = ARENA_ARRAY(arena, bool, program->nominals.count);
    Nominals *holders = ARENA_ARRAY(arena, Nominals, program->nominals.count);
    const Conduits conduits = {by_nominal};

    Nominals found = {0};
    LIST_EACH (nominal, &program->nominals) {
        const TypeList members = members_of(arena, *nominal);
        LIST_EACH (member, &members) {
            add_holder(arena, holders, *nominal, *member);
            if (is_conduit(conduits, *member))
                LIST_PUSH(arena, &found, *nominal);
        }
    }
    while (found.count > 0) {
        const uint32_t id = LIST_POP(&found)->id;
        if (by_nominal[id])
            continue;
        by_nominal[id] = true;
        LIST_EACH (holder, &holders[id])
            LIST_PUSH(arena, &found, *holder);
    }
    return conduits;
}
