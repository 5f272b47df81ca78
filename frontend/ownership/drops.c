/* Elaborates drops. A drop of what is surely gone is removed, a drop of what is partly moved is opened into
 * drops of the parts, and a drop of what is held on some paths only is guarded by a flag. A path's flag is
 * true just while the path holds its value.
 *
 * The first sweep plans each drop, and so finds the paths that need flags. The second rewrites the blocks. */
#include "frontend/ownership/drops.h"

#include <assert.h>

typedef struct {
    FlowStatementKind kind; /* a drop, or the freeing of a box */
    const FlowPlace *place;
    const FlowLocal *flag; /* or null */
} Action;

typedef LIST(Action) Plan;

typedef struct {
    Moves *moves;
    FlowFunction *function;
    LIST(Plan) plans; /* one for each drop, in order */
    uint32_t plans_used;
    const FlowLocal **flags; /* by path */
    bool *has_flag_within;   /* by path */
    FlowBlock *block;        /* the one being rewritten */
} Elaborator;

static bool may_be(const Elaborator *e, Set state, const Set *members, Condition condition)
{
    return set_meets(e->moves->sets, state, members[condition]);
}

static bool may_be_missing(const Elaborator *e, Set state, const Set *members)
{
    return may_be(e, state, members, MAYBE_MOVED) || may_be(e, state, members, MAYBE_UNASSIGNED);
}

static const FlowLocal *flag_of(Elaborator *e, const MovePath *path)
{
    if (!e->flags[path->id]) {
        e->flags[path->id] = flow_add_local(e->function, type_primitive(e->function->types, PRIMITIVE_BOOL));
        for (const MovePath *around = path; around; around = around->parent)
            e->has_flag_within[around->id] = true;
    }
    return e->flags[path->id];
}

/* Plans an action that is due just if the path itself holds its value. */
static void plan_guarded(Elaborator *e, Set state, const MovePath *path, FlowStatementKind kind,
                         const FlowPlace *place)
{
    if (!may_be(e, state, path->own, MAYBE_HELD))
        return;
    const FlowLocal *flag = may_be_missing(e, state, path->own) ? flag_of(e, path) : NULL;
    LIST_PUSH(e->moves->arena, &LIST_LAST(&e->plans), (Action){kind, place, flag});
}

static void plan_path(Elaborator *e, Set state, const MovePath *path)
{
    const FlowPlace *place = path->place;
    if (!place->type->needs_drop || !may_be(e, state, path->within, MAYBE_HELD))
        return;
    if (path->children.count == 0 || !may_be_missing(e, state, path->within)) {
        plan_guarded(e, state, path, FLOW_DROP, place);
    } else if (place->type->kind == TYPE_BOX) {
        plan_path(e, state, path->children.items[0]);
        plan_guarded(e, state, path, FLOW_FREE_BOX, place);
    } else {
        for (uint32_t i = 0; i < place->type->nominal->fields.count; i++) {
            const FlowPlace *field = flow_field(e->function, place, i);
            const MovePath *child = moves_path(e->moves, field);
            if (child)
                plan_path(e, state, child);
            else if (field->type->needs_drop)
                plan_guarded(e, state, path, FLOW_DROP, field);
        }
    }
}

static void plan_block(Elaborator *e, const FlowBlock *block)
{
    Moves *moves = e->moves;
    Set state = moves->states[block->id];
    for (uint32_t step = 0; step < block->statements.count; step++) {
        const FlowStatement *statement = &block->statements.items[step];
        if (statement->kind == FLOW_DROP) {
            LIST_PUSH(moves->arena, &e->plans, (Plan){0});

            /* A place that is no path is never moved, and the move check has seen that it is there. */
            const MovePath *path = moves_path(moves, statement->place);
            if (path)
                plan_path(e, state, path);
            else
                LIST_PUSH(moves->arena, &LIST_LAST(&e->plans), (Action){FLOW_DROP, statement->place, NULL});
        }
        accesses_of_step(moves->arena, &moves->accesses, e->function, block, step);
        LIST_EACH (access, &moves->accesses)
            state = moves_apply(moves, access, state);
    }
}

static void emit(Elaborator *e, FlowStatement statement)
{
    LIST_PUSH(e->moves->arena, &e->block->statements, statement);
}

static void set_flags(Elaborator *e, const MovePath *path, bool is_held, Span span)
{
    if (!e->has_flag_within[path->id])
        return;
    const FlowLocal *flag = e->flags[path->id];
    if (flag) {
        FlowValue value = flow_unary(e->function, VALUE_USE, flow_bool(e->function, is_held));
        value.span = span;
        emit(e, (FlowStatement){.kind = FLOW_ASSIGN, .span = span, .place = flag->place, .value = value});
    }
    LIST_EACH (child, &path->children)
        set_flags(e, *child, is_held, span);
}

static void emit_action(Elaborator *e, FlowStatement drop, const Action *action)
{
    drop.kind = action->kind;
    drop.place = action->place;
    if (!action->flag) {
        emit(e, drop);
        return;
    }
    FlowBlock *held = flow_add_block(e->function);
    FlowBlock *after = flow_add_block(e->function);
    e->block->exit = flow_branch(flow_copy(action->flag->place, drop.span), held, after);
    held->exit = flow_jump(after);
    e->block = held;
    emit(e, drop);
    e->block = after;
}

static void set_initial_flags(Elaborator *e)
{
    const Function *function = e->function->function;
    LIST_EACH (path, &e->moves->paths)
        if (!(*path)->parent)
            set_flags(e, *path, (*path)->place->root->id < function->parameter_count, function->span);
}

static void rewrite_block(Elaborator *e, FlowBlock *block)
{
    Moves *moves = e->moves;
    const FlowBlock old = *block;
    *block = (FlowBlock){.id = old.id};
    e->block = block;
    if (old.id == 0)
        set_initial_flags(e);

    for (uint32_t step = 0; step < old.statements.count; step++) {
        const FlowStatement *statement = &old.statements.items[step];
        if (statement->kind == FLOW_DROP) {
            assert(e->plans_used < e->plans.count);
            const Plan *plan = &e->plans.items[e->plans_used++];
            LIST_EACH (action, plan)
                emit_action(e, *statement, action);
            continue;
        }
        emit(e, *statement);
        accesses_of_step(moves->arena, &moves->accesses, e->function, &old, step);
        LIST_EACH (access, &moves->accesses) {
            Condition condition;
            const MovePath *path = moves_effect(moves, access, &condition);
            if (path)
                set_flags(e, path, condition == MAYBE_HELD, statement->span);
        }
    }
    e->block->exit = old.exit;
}

void drops_elaborate(Moves *moves)
{
    if (moves->paths.count == 0)
        return;
    FlowFunction *function = moves->function;
    Elaborator e = {.moves = moves,
                    .function = function,
                    .flags = ARENA_ARRAY(moves->arena, const FlowLocal *, moves->paths.count),
                    .has_flag_within = ARENA_ARRAY(moves->arena, bool, moves->paths.count)};
    const uint32_t block_count = function->blocks.count;
    for (uint32_t id = 0; id < block_count; id++)
        plan_block(&e, function->blocks.items[id]);
    for (uint32_t id = 0; id < block_count; id++)
        rewrite_block(&e, function->blocks.items[id]);
    flow_order_blocks(function, moves->arena);
}
