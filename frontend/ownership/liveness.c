/* A holder is live where it may be used before it is overwritten. Drops are elaborated by now, so a value
 * that is surely moved is not kept live by its drop. */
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

Set liveness_before(Liveness *liveness, const FlowBlock *block, uint32_t step, Set after)
{
    const Loans *loans = liveness->loans;
    Set live = after;
    accesses_of_step(loans->arena, &liveness->accesses, loans->function, block, step);
    for (uint32_t i = liveness->accesses.count; i-- > 0;) {
        const Access *access = &liveness->accesses.items[i];
        const FlowLocal *root = access->place->root;
        if (!is_holder(liveness, root))
            continue;
        if (uses_root(liveness, access))
            live = set_union(loans->sets, live, set_of(loans->sets, root->id));
        else if (access->kind == ACCESS_END || (access->kind == ACCESS_WRITE && !access->place->base))
            live = set_difference(loans->sets, live, set_of(loans->sets, root->id));
    }
    return live;
}

static Set transfer(void *context, const FlowBlock *block, Set live)
{
    for (uint32_t step = step_count(block); step-- > 0;)
        live = liveness_before(context, block, step, live);
    return live;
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
    liveness->at_end = dataflow_backward((Dataflow){loans->arena, loans->sets, function, transfer, liveness});
    return liveness;
}

static const Access *use_in_step(Liveness *liveness, const FlowBlock *block, uint32_t step, Set holders,
                                 uint32_t loan)
{
    const Loans *loans = liveness->loans;
    accesses_of_step(loans->arena, &liveness->accesses, loans->function, block, step);
    LIST_EACH (access, &liveness->accesses) {
        const uint32_t root = access->place->root->id;
        if (set_has(loans->sets, holders, root) &&
            set_has(loans->sets, liveness->held.of_member[root], loan) && uses_root(liveness, access))
            return access;
    }
    return NULL;
}

Span liveness_next_use(Liveness *liveness, const FlowBlock *block, uint32_t step, Set holders, uint32_t loan,
                       bool *is_drop)
{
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
