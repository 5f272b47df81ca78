/* A holder is live where it may have a value, and may be used before it is overwritten. The first matters
 * for a drop behind a flag, which is no use on the paths where the flag is false. */
#include "frontend/ownership/liveness.h"

#include "frontend/ownership/dataflow.h"

enum { MAX_SEARCHED_STEPS = 2000 }; /* for a note */

static bool is_holder(const Liveness *liveness, const FlowLocal *local)
{
    return !set_is_empty(liveness->held.of_member[local->id]);
}

static bool uses_root(const Liveness *liveness, const Access *access)
{
    switch (access->kind) {
    case ACCESS_MEASURE:
    case ACCESS_READ:
    case ACCESS_BORROW:
    case ACCESS_BORROW_MUT:
    case ACCESS_MOVE: return true;
    case ACCESS_WRITE: return indirect_depth(access->place) > 0;
    case ACCESS_REPLACE:
    case ACCESS_DROP: return type_drop_reads_loans(liveness->loans->function->types, access->place->type);
    case ACCESS_END: break;
    }
    return false;
}

static bool is_whole(const Access *access, AccessKind kind)
{
    return access->kind == kind && !access->place->base;
}

static Set with_root(const Liveness *liveness, Set holders, const Access *access, bool is_member)
{
    const FlowLocal *root = access->place->root;
    return is_holder(liveness, root) ? set_with_group(liveness->loans->sets, holders, root->id, 1, is_member)
                                     : holders;
}

static void list_accesses(Liveness *liveness, const FlowBlock *block, uint32_t step)
{
    accesses_of_step(liveness->loans->arena, &liveness->accesses, liveness->loans->function, block, step);
}

/* Records, for each step, the holders that may be used from there on. */
static Set transfer_used(void *context, const FlowBlock *block, Set used)
{
    Liveness *liveness = context;
    Set *points = liveness->live[block->id];
    points[step_count(block)] = used;
    for (uint32_t step = step_count(block); step-- > 0;) {
        list_accesses(liveness, block, step);
        for (uint32_t i = liveness->accesses.count; i-- > 0;) {
            const Access *access = &liveness->accesses.items[i];
            if (uses_root(liveness, access))
                used = with_root(liveness, used, access, true);
            else if (is_whole(access, ACCESS_END) || is_whole(access, ACCESS_WRITE))
                used = with_root(liveness, used, access, false);
        }
        points[step] = used;
    }
    return used;
}

/* A holder that nothing will use is left out, which keeps these sets small. */
static Set filled_after(Liveness *liveness, const FlowBlock *block, uint32_t step, Set filled)
{
    list_accesses(liveness, block, step);
    LIST_EACH (access, &liveness->accesses)
        if (is_whole(access, ACCESS_WRITE))
            filled = with_root(liveness, filled, access, true);
        else if (is_whole(access, ACCESS_END) || is_whole(access, ACCESS_MOVE))
            filled = with_root(liveness, filled, access, false);
    return set_intersection(liveness->loans->sets, filled, liveness->live[block->id][step + 1]);
}

static Set transfer_filled(void *context, const FlowBlock *block, Set filled)
{
    for (uint32_t step = 0; step < step_count(block); step++)
        filled = filled_after(context, block, step, filled);
    return filled;
}

static void keep_only_filled(Liveness *liveness)
{
    const Loans *loans = liveness->loans;
    Set parameters = {0};
    for (uint32_t i = 0; i < loans->function->function->parameter_count; i++)
        set_include(loans->sets, &parameters, set_of(loans->sets, i));
    const Set *at_start = dataflow_forward(
        (Dataflow){loans->arena, loans->sets, loans->function, transfer_filled, liveness}, parameters);

    LIST_EACH (block, &loans->function->blocks) {
        Set *points = liveness->live[(*block)->id];
        points[0] = set_intersection(loans->sets, points[0], at_start[(*block)->id]);
        for (uint32_t step = 0; step < step_count(*block); step++)
            points[step + 1] = filled_after(liveness, *block, step, points[step]);
    }
}

Liveness *liveness_find(const Loans *loans)
{
    const FlowFunction *function = loans->function;
    Set *held = ARENA_ARRAY(loans->arena, Set, function->locals.count);
    LIST_EACH (local, &function->locals)
        held[(*local)->id] =
            set_difference(loans->sets, loans_in(loans, holdings_at((*local)->place)), loans->stand_ins);

    Liveness *liveness = ARENA_NEW(loans->arena, Liveness);
    *liveness = (Liveness){.loans = loans, .held = {loans->sets, held, {.arena = loans->arena}}};
    liveness->live = ARENA_ARRAY(loans->arena, Set *, function->blocks.count);
    LIST_EACH (block, &function->blocks)
        liveness->live[(*block)->id] = ARENA_ARRAY(loans->arena, Set, step_count(*block) + 1);
    dataflow_backward((Dataflow){loans->arena, loans->sets, function, transfer_used, liveness});
    keep_only_filled(liveness);
    return liveness;
}

static const Access *use_in_step(Liveness *liveness, const FlowBlock *block, uint32_t step, Set holders,
                                 uint32_t loan)
{
    const Loans *loans = liveness->loans;
    list_accesses(liveness, block, step);
    LIST_EACH (access, &liveness->accesses) {
        const uint32_t root = access->place->root->id;
        if (set_has(loans->sets, holders, root) &&
            set_has(loans->sets, liveness->held.of_member[root], loan) && uses_root(liveness, access))
            return access;
    }
    return NULL;
}

Span liveness_next_use(Liveness *liveness, const FlowBlock *block, uint32_t step, uint32_t loan,
                       bool *is_drop)
{
    const Set holders = liveness->live[block->id][step];
    Arena *arena = arena_create();
    Map seen = {.arena = arena};
    LIST(const FlowBlock *) queue = {0};
    LIST_PUSH(arena, &queue, block);

    const Access *use = NULL;
    for (uint32_t next = 0, budget = MAX_SEARCHED_STEPS; !use && next < queue.count && budget > 0; next++) {
        block = queue.items[next];
        for (; !use && step < step_count(block) && budget > 0; step++, budget--)
            use = use_in_step(liveness, block, step, holders, loan);
        step = 0;
        for (uint32_t i = 0; i < block->exit.target_count; i++) {
            const FlowBlock *target = block->exit.targets[i];
            if (!map_get(&seen, &target->id, sizeof target->id)) {
                map_put(&seen, &target->id, sizeof target->id, target);
                LIST_PUSH(arena, &queue, target);
            }
        }
    }
    arena_destroy(arena);
    *is_drop = use && (use->kind == ACCESS_DROP || use->kind == ACCESS_REPLACE);
    return use ? use->span : (Span){0};
}
