/* Destroys values. What is short is spelled out where it happens, so that a local box or vector is freed from
 * its SSA values; the rest calls a destructor that is generated for the type. */
#include "frontend/lower/lowering.h"

enum { MAX_INLINE_COST = 12, CALL_COST = 2 };

/* Enums that nest could make the walk to a list's tail exponential. Past this many steps it calls instead. */
enum { MAX_TAIL_STEPS = 1 << 16 };

/* The destructor of a box loops, where the last thing that its contents destroy is a box of the same type. */
typedef struct {
    const Type *box;
    Place current; /* the box in hand */
    Label top;
    uint32_t steps;
} Tail;

static void destroy(Lowering *l, Place place, const Type *type, Tail *tail);

static uint32_t variant_count(const Type *type)
{
    return type->kind == TYPE_ENUM ? type->nominal->variants.count : type->kind == TYPE_STRUCT;
}

/* A struct counts as an enum of one variant. */
static TypeList members_of(const Lowering *l, const Type *type, uint32_t variant)
{
    return type->kind == TYPE_ENUM ? type_payloads(l->types, type, variant) : type_fields(l->types, type);
}

/* The members up to the last one that needs drop. */
static TypeList destroyed_members(const Lowering *l, const Type *type, uint32_t variant)
{
    TypeList members = members_of(l, type, variant);
    while (members.count && !LIST_LAST(&members)->needs_drop)
        members.count--;
    return members;
}

static uint32_t inline_cost(Lowering *l, const Type *type)
{
    if (!type->needs_drop)
        return 0;
    if (!variant_count(type))
        return CALL_COST;
    uint32_t *cost = map_get(&l->drop_costs, &type->id, sizeof type->id);
    if (cost)
        return *cost;

    cost = ARENA_NEW(l->arena, uint32_t);
    *cost = type->nominal->drop ? CALL_COST : 0;
    for (uint32_t variant = 0; variant < variant_count(type); variant++) {
        const TypeList members = destroyed_members(l, type, variant);
        *cost += members.count != 0;
        LIST_EACH (member, &members)
            *cost += drop_cost(l, *member);
    }
    map_put(&l->drop_costs, &type->id, sizeof type->id, cost);
    return *cost;
}

/* Types reach themselves only through boxes and vectors, so spelling out always ends. */
static bool is_spelled_out(Lowering *l, const Type *type)
{
    if (type->kind == TYPE_BOX || type->kind == TYPE_VECTOR)
        return is_erased(type) || !type->element->needs_drop;
    return inline_cost(l, type) <= MAX_INLINE_COST;
}

uint32_t drop_cost(Lowering *l, const Type *type)
{
    return is_spelled_out(l, type) ? inline_cost(l, type) : CALL_COST;
}

static bool leads_to_tail(const Lowering *l, const Type *type, Tail *tail)
{
    if (tail->steps++ >= MAX_TAIL_STEPS)
        return false;
    for (uint32_t variant = 0; variant < variant_count(type); variant++) {
        const TypeList members = destroyed_members(l, type, variant);
        if (members.count &&
            (LIST_LAST(&members) == tail->box || leads_to_tail(l, LIST_LAST(&members), tail)))
            return true;
    }
    return false;
}

static void destroy_struct(Lowering *l, Place place, const Type *type, Tail *tail)
{
    if (type->nominal->drop)
        call_on_place(l, instance_of(l, type->nominal->drop, type->arguments), place);
    const TypeList fields = destroyed_members(l, type, 0);
    for (uint32_t i = 0; i < fields.count; i++)
        if (fields.items[i]->needs_drop)
            destroy(l, place_field(l->draft, place, i), fields.items[i], i + 1 == fields.count ? tail : NULL);
}

static void destroy_enum(Lowering *l, Place place, const Type *type, Tail *tail)
{
    Draft *draft = l->draft;
    const ValueId tag = place_read_tag(draft, place);
    Label done = {0};
    for (uint32_t variant = 0; variant < variant_count(type); variant++) {
        const TypeList payloads = destroyed_members(l, type, variant);
        if (!payloads.count)
            continue;
        Label other = {0};
        branch_unless(draft, emit_foldable_test(draft, tag, variant), &other);
        for (uint32_t i = 0; i < payloads.count; i++)
            destroy(l, place_payload(draft, place, variant, i), payloads.items[i],
                    i + 1 == payloads.count ? tail : NULL);
        go_to(draft, &done);
        place_label(draft, &other);
    }
    place_label(draft, &done);
}

void emit_drop_elements(Lowering *l, Place vector, const Type *element, ValueId start, ValueId end)
{
    if (!element->needs_drop)
        return;
    Draft *draft = l->draft;
    const ValueId data = place_read_field(draft, vector, MIR_DATA);
    CountedLoop loop = loop_open(draft, start, end);
    destroy(l, place_behind(draft, emit_element(draft, data, loop.index)), element, NULL);
    loop_close(draft, &loop);
}

static void destroy_vector(Lowering *l, Place place, const Type *type)
{
    Draft *draft = l->draft;
    const ValueId start = emit_length(draft, 0);
    emit_drop_elements(l, place, type->element, start, place_read_field(draft, place, MIR_LENGTH));
    const ValueId data = place_read_field(draft, place, MIR_DATA);
    EMIT(draft, OP_BUFFER_FREE, NULL, data, place_read_field(draft, place, MIR_CAPACITY));
}

static void destroy_box(Lowering *l, Place place, const Type *type, Tail *tail)
{
    const ValueId box = place_read(l->draft, place);
    if (is_erased(type)) {
        emit_erased_drop(l, box, type);
        return;
    }
    destroy(l, place_behind(l->draft, box), type->element, tail);
    if (is_reachable(l->draft))
        emit_box_free(l, box, type);
}

static void spell_out(Lowering *l, Place place, const Type *type, Tail *tail)
{
    if (type->kind == TYPE_STRUCT)
        destroy_struct(l, place, type, tail);
    else if (type->kind == TYPE_ENUM)
        destroy_enum(l, place, type, tail);
    else if (type->kind == TYPE_BOX)
        destroy_box(l, place, type, tail);
    else if (type->kind == TYPE_ARENA)
        EMIT(l->draft, OP_ARENA_RESET, NULL, place.address);
    else
        destroy_vector(l, place, type);
}

/* `tail` is null unless nothing is left to do afterwards but to free its box. */
static void destroy(Lowering *l, Place place, const Type *type, Tail *tail)
{
    Draft *draft = l->draft;
    if (!type->needs_drop)
        return;
    if (tail && type == tail->box) {
        const ValueId next = place_read(draft, place);
        emit_box_free(l, place_read(draft, tail->current), type);
        place_write(draft, tail->current, next);
        go_to(draft, &tail->top);
    } else if (tail && leads_to_tail(l, type, tail)) {
        spell_out(l, place, type, tail);
    } else if (is_spelled_out(l, type)) {
        spell_out(l, place, type, NULL);
    } else {
        call_on_place(l, destructor_of(l, type), place);
    }
}

void emit_drop(Lowering *l, Place place, const Type *type)
{
    /* A box that is passed to no destructor may yet be placed in the frame. */
    if (type->kind == TYPE_BOX)
        destroy_box(l, place, type, NULL);
    else
        destroy(l, place, type, NULL);
}

/* A pinned struct that has not reached its box does not exist yet, so only its fields are destroyed. */
void emit_drop_operand(Lowering *l, const Operand *operand)
{
    if (!is_pinned(operand->type) && operand->type->needs_drop)
        emit_drop(l, place_spill(l->draft, operand->value), operand->type);
    for (uint32_t i = 0; operand->fields && i < operand->type->nominal->fields.count; i++)
        emit_drop_operand(l, &operand->fields[i]);
}

void lower_destructor(Lowering *l, const Instance *instance)
{
    Draft *draft = l->draft;
    const Type *type = instance->subject;
    const Operand *parameter = emit_parameters(l, instance);
    if (type->kind == TYPE_BOX) {
        Tail tail = {.box = type, .current = place_spill(draft, parameter->value)};
        place_loop_label(draft, &tail.top);
        destroy_box(l, tail.current, type, &tail);
    } else {
        spell_out(l, place_at_root(draft, parameter->value, NULL), type, NULL);
    }
    if (is_reachable(draft))
        emit_return(l, instance, NULL, (ValueId){0});
}
