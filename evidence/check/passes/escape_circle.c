/* Checks a circle: the instructions of one function through which some boxes, or a buffer, can pass. Trusted.
 *
 * Holders are closed in both directions under `holding_binds`, so no owner passes between a holder and
 * anything else. A call is a holder like any other, since what it is given it can only free, return, or leave
 * behind its other operands. No holder is a parameter or a return, and none raises a guard, so neither the
 * caller nor a raw pointer, C or another thread gets or gives an owner.
 *
 * Lent parts are where pointers into that memory go. The borrow check ends those in time; they are listed so
 * that guards are judged on them alone. Once one may be left in memory, the whole function is judged. */
#include "evidence/check/passes/escape.h"

#include <stdlib.h>

static int compare_with_part(const void *value, const void *part)
{
    const uint32_t wanted = ((const ValueId *)value)->n;
    const uint32_t found = (*(const Step *const *)part)->value.n;
    return (wanted > found) - (wanted < found);
}

static const Step *part_of(const Circle *c, ValueId value)
{
    const Steps *parts = &c->witness->parts;
    Step *const *part =
        parts->count ? bsearch(&value, parts->items, parts->count, sizeof(Step *), compare_with_part) : NULL;
    return part ? *part : NULL;
}

bool circle_has(const Circle *c, ValueId value)
{
    return part_of(c, value) != NULL;
}

bool circle_holds(const Circle *c, ValueId value)
{
    const Step *part = part_of(c, value);
    return part && part->kind == STEP_HOLDER;
}

#define REFUSE_ESCAPE(c, value)                                                           \
    checker_refuse_guard((c)->checker, GUARD_ESCAPE, "it may pass through the %s at v%u", \
                         op_infos[mir_inst((c)->graph->function, value)->op].text, (value).n)

static bool check_parts_are_in_order(const Circle *c)
{
    uint32_t last = 0;
    LIST_EACH (part, &c->witness->parts) {
        const bool is_part = (*part)->kind == STEP_LENT || ((*part)->kind == STEP_HOLDER && c->carriers);
        if (!is_part || (*part)->value.n <= last || (*part)->value.n >= c->graph->function->insts.count)
            return checker_refuse(c->checker, REFUSE_WITNESS,
                                  "a circle lists values of its function, in order");
        last = (*part)->value.n;
    }
    return true;
}

static bool check_guards(const Circle *c, ValueId value)
{
    const MirFunction *function = c->graph->function;
    const Inst *inst = mir_inst(function, value);
    GuardSet raised = holding_guards(c->holding, function, inst);
    if (holding_may_keep_pointer(c->holding, function, inst))
        raised |= c->checker->calls->nodes[function->id.n].guards;
    raised &= c->guards;
    return !raised || checker_refuse_guard(c->checker, (GuardKind)__builtin_ctz(raised),
                                           "by way of the %s at v%u", op_infos[inst->op].text, value.n);
}

/* Every user of a holder is listed, so each binding edge is seen here from its user's side. */
static bool check_operands(const Circle *c, ValueId value, bool is_holder)
{
    const MirFunction *function = c->graph->function;
    const Inst *inst = mir_inst(function, value);
    for (uint32_t i = 0; c->carriers && i < inst->operands.count; i++)
        if (holding_binds(c->holding, c->carriers, function, inst, i) &&
            circle_holds(c, inst->operands.items[i]) != is_holder)
            return REFUSE_ESCAPE(c, is_holder ? inst->operands.items[i] : value);
    return true;
}

static bool check_users(const Circle *c, ValueId value, bool is_holder)
{
    const MirType *type = mir_inst(c->graph->function, value)->type;
    if ((is_holder && c->carriers[type->number]) || holding_may_point(c->holding, type))
        LIST_EACH (user, &c->graph->users[value.n])
            if (!circle_has(c, *user))
                return REFUSE_ESCAPE(c, *user);
    return true;
}

bool check_circle(Circle *c)
{
    if (!check_parts_are_in_order(c))
        return false;
    LIST_EACH (part, &c->witness->parts) {
        const ValueId value = (*part)->value;
        const bool is_holder = (*part)->kind == STEP_HOLDER;
        if (!check_guards(c, value) || !check_operands(c, value, is_holder) ||
            !check_users(c, value, is_holder))
            return false;
        const Op op = mir_inst(c->graph->function, value)->op;
        if (is_holder && !holding_is_local(op) && !(op == OP_RETURN && c->may_return))
            return REFUSE_ESCAPE(c, value);
        if (is_holder)
            LIST_PUSH(c->checker->arena, &c->holders, value);
    }
    return true;
}

/* Whether nothing reads what the slot held before its first use. */
static bool starts_afresh(const Circle *c, ValueId slot)
{
    const Values *users = &c->graph->users[slot.n];
    if (!users->count)
        return true;
    const Inst *first = mir_inst(c->graph->function, users->items[0]);
    bool is_fresh = first->op == OP_STORE && first->operands.items[0].n == slot.n;
    for (uint32_t i = 1; i < users->count; i++)
        is_fresh &= graph_precedes(c->graph, users->items[0], users->items[i]);
    return is_fresh;
}

/* A value that the anchor precedes is made anew after each run of the anchor before it is used, and so is
 * what a slot holds if a store comes first. So when the anchor runs, no part of the circle holds anything. */
bool check_circle_is_anchored(const Circle *c)
{
    const MirFunction *function = c->graph->function;
    const ValueId anchor = c->witness->value;
    if (!anchor.n || anchor.n >= function->insts.count || mir_inst(function, anchor)->op == OP_PHI)
        return checker_refuse(c->checker, REFUSE_WITNESS, "an anchor is an instruction other than a phi");
    const bool repeats = c->graph->blocks[mir_inst(function, anchor)->block.n].loop.n != 0;
    LIST_EACH (part, &c->witness->parts) {
        const ValueId value = (*part)->value;
        const bool follows = mir_inst(function, value)->op == OP_SLOT
                                 ? !repeats || starts_afresh(c, value)
                                 : value.n == anchor.n || graph_precedes(c->graph, anchor, value);
        if (!follows)
            return checker_refuse_guard(c->checker, GUARD_ESCAPE, "v%u may hold it from before v%u", value.n,
                                        anchor.n);
    }
    return true;
}
