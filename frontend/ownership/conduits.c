/* Finds the structs and enums that are conduits, or porous. They may hold each other in cycles. */
#include "frontend/ownership/conduits.h"

typedef LIST(const Nominal *) Nominals;
typedef bool Property(Conduits conduits, const Type *type);

static bool some_part_is(Property *property, Conduits conduits, const Type *type)
{
    LIST_EACH (argument, &type->arguments)
        if (property(conduits, *argument))
            return true;
    return type->element && property(conduits, type->element);
}

static bool may_hold_loans(Conduits conduits, const Type *type)
{
    (void)conduits;
    return type->may_hold_loans;
}

bool is_porous(Conduits conduits, const Type *type)
{
    if (!type->may_hold_loans)
        return false;
    if (type->nominal && type->nominal->is_interior)
        return some_part_is(may_hold_loans, conduits, type);
    return (type->nominal && conduits.is_porous[type->nominal->id]) ||
           some_part_is(is_porous, conduits, type);
}

bool is_conduit(Conduits conduits, const Type *type)
{
    if (!type->is_scoped)
        return false;
    if (is_reference_or_slice(type))
        return type->is_mutable ? type->element->may_hold_loans : is_porous(conduits, type->element);
    return (type->nominal && conduits.is_conduit[type->nominal->id]) ||
           some_part_is(is_conduit, conduits, type);
}

typedef struct {
    Arena *arena;
    const Program *program;
    Nominals *holders; /* by a declaration's id: those whose members name it */
    bool sees_through_borrows;
} Search;

static void add_holder(Search *s, const Nominal *owner, const Type *member)
{
    if (!member->may_hold_loans || (is_reference_or_slice(member) && !s->sees_through_borrows))
        return;
    if (member->nominal)
        LIST_PUSH(s->arena, &s->holders[member->nominal->id], owner);
    if (member->element)
        add_holder(s, owner, member->element);
    LIST_EACH (argument, &member->arguments)
        add_holder(s, owner, *argument);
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

/* Marks each declaration with a member that has the property, and each that holds a marked one. */
static void mark(Search s, Property *property, Conduits conduits, bool *marks)
{
    s.holders = ARENA_ARRAY(s.arena, Nominals, s.program->nominals.count);
    Nominals found = {0};
    LIST_EACH (nominal, &s.program->nominals) {
        const TypeList members = members_of(s.arena, *nominal);
        LIST_EACH (member, &members) {
            add_holder(&s, *nominal, *member);
            if (property(conduits, *member))
                LIST_PUSH(s.arena, &found, *nominal);
        }
    }
    while (found.count > 0) {
        const uint32_t id = LIST_POP(&found)->id;
        if (marks[id])
            continue;
        marks[id] = true;
        LIST_EACH (holder, &s.holders[id])
            LIST_PUSH(s.arena, &found, *holder);
    }
}

Conduits conduits_find(Arena *arena, const Program *program)
{
    bool *conduit_marks = ARENA_ARRAY(arena, bool, program->nominals.count);
    bool *porous_marks = ARENA_ARRAY(arena, bool, program->nominals.count);
    const Conduits conduits = {conduit_marks, porous_marks};
    mark((Search){.arena = arena, .program = program, .sees_through_borrows = true}, is_porous, conduits,
         porous_marks);
    mark((Search){.arena = arena, .program = program}, is_conduit, conduits, conduit_marks);
    return conduits;
}
