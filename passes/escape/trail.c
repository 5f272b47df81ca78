/* Follows boxes, a buffer or the pointers into them through a function, breadth first, so that the way of
 * escape that it reports is a shortest one. Untrusted. */
#include "passes/escape/escape.h"

#include <stdlib.h>

enum { OPERANDS_PER_STEP = 16 };

typedef struct {
    ValueId value;
    uint32_t from; /* the visit that led here */
    bool is_holder;
} Visit;

typedef struct {
    Escape *escape;
    Arena *scratch;
    Quarry quarry;
    const MirFunction *function;
    LIST(Visit) visits;
    Map lent, held;
    Trail trail;
} Tracker;

static bool is_in(const Map *set, ValueId value)
{
    return map_get(set, &value, sizeof value) != NULL;
}

static void visit(Tracker *t, ValueId value, uint32_t from, bool is_holder)
{
    if (is_in(&t->held, value) || (!is_holder && is_in(&t->lent, value)))
        return;
    map_put(is_holder ? &t->held : &t->lent, &value, sizeof value, t);
    LIST_PUSH(t->scratch, &t->visits, (Visit){value, from, is_holder});
}

static bool takes_owner(const Tracker *t, const Inst *user, Visit from)
{
    if (user->op == OP_AGGREGATE && user->type == t->quarry.vector)
        return true;
    for (uint32_t i = 0; from.is_holder && i < user->operands.count; i++)
        if (user->operands.items[i].n == from.value.n &&
            holding_binds(t->escape->holding, t->quarry.carriers, t->function, user, i))
            return true;
    return false;
}

static bool is_way_out(const Tracker *t, const Inst *inst, bool is_holder)
{
    if (t->quarry.vector && inst->op == OP_STORE &&
        mir_types_agree(mir_operand(t->function, inst, 1)->type,
                        t->quarry.vector->fields.items[MIR_DATA].type))
        return true;
    return is_holder && !holding_is_local(inst->op) && !(inst->op == OP_RETURN && t->quarry.may_return);
}

/* The instruction to blame, or none. */
static ValueId guard_at(const Tracker *t, ValueId value)
{
    const Holding *holding = t->escape->holding;
    const CallGraph *calls = t->escape->workshop->calls;
    const Inst *inst = mir_inst(t->function, value);
    if (holding_guards(holding, t->function, inst) & t->quarry.guards)
        return value;
    if (calls->nodes[t->function->id.n].guards & t->quarry.guards &&
        holding_may_keep_pointer(holding, t->function, inst))
        EACH_VALUE (other, t->function)
            if (call_graph_guards(calls, mir_inst(t->function, other)) & t->quarry.guards)
                return other;
    return (ValueId){0};
}

static void note_route(Tracker *t, uint32_t last)
{
    Values backward = {0};
    for (uint32_t i = last; i; i = t->visits.items[i].from)
        LIST_PUSH(t->scratch, &backward, t->visits.items[i].value);
    while (backward.count)
        LIST_PUSH(t->scratch, &t->trail.route, LIST_POP(&backward));
}

static void step_from(Tracker *t, uint32_t index)
{
    const Visit here = t->visits.items[index];
    const Inst *inst = mir_inst(t->function, here.value);
    const ValueId guarded = t->trail.guarded.n ? t->trail.guarded : guard_at(t, here.value);
    t->trail.guarded = guarded;
    if (is_way_out(t, inst, here.is_holder)) {
        if (!t->trail.route.count && guarded.n != here.value.n)
            note_route(t, index);
        return;
    }
    const bool passes_on = !index || holding_may_point(t->escape->holding, inst->type) ||
                           (here.is_holder && t->quarry.carriers[inst->type->number]);
    if (passes_on)
        LIST_EACH (user, &t->quarry.graph->users[here.value.n])
            visit(t, *user, index, takes_owner(t, mir_inst(t->function, *user), here));
    for (uint32_t i = 0; here.is_holder && i < inst->operands.count; i++)
        if (holding_binds(t->escape->holding, t->quarry.carriers, t->function, inst, i))
            visit(t, inst->operands.items[i], index, true);
}

static int compare_values(const void *a, const void *b)
{
    return (((const ValueId *)a)->n > ((const ValueId *)b)->n) -
           (((const ValueId *)a)->n < ((const ValueId *)b)->n);
}

static bool is_stored_first(const Graph *graph, ValueId slot)
{
    const Values *users = &graph->users[slot.n];
    const ValueId first = users->items[0];
    LIST_EACH (user, users)
        if (user != users->items && !graph_precedes(graph, first, *user))
            return false;
    return mir_inst(graph->function, first)->op == OP_STORE &&
           mir_inst(graph->function, first)->operands.items[0].n == slot.n;
}

/* The last instruction, other than a phi, that comes before every member or is the first of them. */
static void find_anchor(Tracker *t)
{
    const Graph *graph = t->quarry.graph;
    ValueId anchor = {0};
    LIST_EACH (member, &t->trail.members) {
        const Inst *inst = mir_inst(t->function, *member);
        if (inst->op == OP_SLOT)
            continue;
        if (!anchor.n)
            anchor = inst->op == OP_PHI ? mir_block_end(t->function, graph->blocks[inst->block.n].dominator)
                                        : *member;
        while (anchor.n != member->n && !graph_precedes(graph, anchor, *member))
            anchor =
                mir_block_end(t->function, graph->blocks[mir_inst(t->function, anchor)->block.n].dominator);
    }
    t->trail.witness->value = anchor;
    t->trail.is_anchored = true;
    if (graph->blocks[mir_inst(t->function, anchor)->block.n].loop.n)
        LIST_EACH (member, &t->trail.members)
            t->trail.is_anchored &=
                mir_inst(t->function, *member)->op != OP_SLOT || is_stored_first(graph, *member);
}

static void list_members(Tracker *t)
{
    Arena *arena = t->escape->workshop->arena;
    Trail *trail = &t->trail;
    LIST_EACH (visit, &t->visits)
        if (visit->is_holder || !is_in(&t->held, visit->value))
            LIST_PUSH(t->scratch, &trail->members, visit->value);
    if (trail->members.count)
        qsort(trail->members.items, trail->members.count, sizeof(ValueId), compare_values);
    LIST_EACH (member, &trail->members)
        if (is_in(&t->held, *member))
            LIST_PUSH(t->scratch, &trail->holders, *member);
    if (!trail_is_clear(trail))
        return;
    trail->witness = step_create(arena, (Step){.kind = STEP_CIRCLE});
    LIST_EACH (member, &trail->members)
        LIST_PUSH(arena, &trail->witness->parts,
                  step_create(arena, (Step){.kind = is_in(&t->held, *member) ? STEP_HOLDER : STEP_LENT,
                                            .value = *member}));
    find_anchor(t);
}

/* Each user's operands are searched, and a phi may have thousands. */
static uint64_t cost_of_visit(const Graph *graph, ValueId value)
{
    uint64_t cost = 1 + mir_inst(graph->function, value)->operands.count / OPERANDS_PER_STEP;
    LIST_EACH (user, &graph->users[value.n])
        cost += 1 + mir_inst(graph->function, *user)->operands.count / OPERANDS_PER_STEP;
    return cost;
}

Trail trail_follow(Escape *escape, Quarry quarry)
{
    Arena *scratch = escape->scratch;
    Tracker t = {escape,
                 scratch,
                 quarry,
                 quarry.graph->function,
                 .lent = {.arena = scratch},
                 .held = {.arena = scratch}};
    uint64_t *budget = &escape->budgets[t.function->id.n];
    visit(&t, quarry.start, 0, quarry.carriers != NULL);
    for (uint32_t i = 0; i < t.visits.count && !t.trail.is_tangled; i++) {
        const ValueId value = t.visits.items[i].value;
        const uint64_t cost =
            *budget > quarry.graph->users[value.n].count ? cost_of_visit(quarry.graph, value) : UINT64_MAX;
        t.trail.is_tangled = i == quarry.limit || *budget < cost;
        if (t.trail.is_tangled)
            break;
        *budget -= cost;
        step_from(&t, i);
    }
    list_members(&t);
    return t.trail;
}
