/* The move check. A forward analysis finds the conditions that each path may be in, and each use is judged by
 * them. A temporary is moved at most once by construction, so it is followed only if something drops it. */
#include "frontend/ownership/moves.h"

#include "frontend/codes.h"
#include "frontend/ownership/dataflow.h"

/* In a state, a path's conditions are a group of so many numbers. */
enum { PATH_STRIDE = 4 };
_Static_assert((int)CONDITION_COUNT <= PATH_STRIDE, "a path's conditions fit its group");

typedef struct {
    DiagnosticCode code; /* 0 for none */
    Span span;
    const FlowPlace *place;
    const MovePath *culprit;
} Fault;

/* The error of moving out of the place whatever it holds, or 0. */
static DiagnosticCode immovability(const FlowPlace *place)
{
    bool is_in_struct_with_drop = false;
    for (const FlowPlace *step = place; step->base; step = step->base) {
        if (step->kind == PLACE_REFERENT || step->kind == PLACE_ELEMENT)
            return ERROR_MOVE_FROM_REFERENT;
        is_in_struct_with_drop |= step->kind == PLACE_FIELD && step->base->type->nominal->drop;
    }
    if (place->kind == PLACE_CONTENTS || place->root->constant || place->root->is_capture)
        return ERROR_MOVE_FROM_REFERENT;
    if (is_in_struct_with_drop)
        return ERROR_MOVE_FROM_DROP;
    const Local *source = place->root->source;
    return source && source->kind == LOCAL_USING ? ERROR_MOVE_FROM_USING : 0;
}

MovePath *moves_path(const Moves *moves, const FlowPlace *place)
{
    return place->id < moves->by_place.count ? moves->by_place.items[place->id] : NULL;
}

static MovePath *add_path(Moves *moves, const FlowPlace *place)
{
    MovePath *path = moves_path(moves, place);
    if (path)
        return path;
    path = ARENA_NEW(moves->arena, MovePath);
    if (place->base) {
        path->parent = add_path(moves, place->base);
        LIST_PUSH(moves->arena, &path->parent->children, path);
    }
    path->id = moves->paths.count;
    path->place = place;
    LIST_PUSH(moves->arena, &moves->paths, path);
    moves->by_place.items[place->id] = path;
    return path;
}

static void add_moved_path(Moves *moves, const Access *access)
{
    /* A payload is moved only out of a temporary that nothing drops. */
    const FlowPlace *place = access->place;
    if (place->kind == PLACE_PAYLOAD || immovability(place))
        return;
    MovePath *path = add_path(moves, place);
    if (!path->first_move.file)
        path->first_move = access->span;
}

static void find_paths(Moves *moves)
{
    FlowFunction *function = moves->function;
    bool *is_dropped = ARENA_ARRAY(moves->arena, bool, function->locals.count);
    moves->by_place.count = function->places.count;
    moves->by_place.items = ARENA_ARRAY(moves->arena, MovePath *, function->places.count);

    LIST_EACH (block, &function->blocks)
        LIST_EACH (statement, &(*block)->statements)
            if (statement->kind == FLOW_DROP && !statement->place->base)
                is_dropped[statement->place->root->id] = true;
    LIST_EACH (local, &function->locals)
        if ((*local)->is_late || (is_dropped[(*local)->id] && !(*local)->source))
            add_path(moves, (*local)->place);

    LIST_EACH (block, &function->blocks)
        for (uint32_t step = 0; step < step_count(*block); step++) {
            accesses_of_step(moves->arena, &moves->accesses, function, *block, step);
            LIST_EACH (access, &moves->accesses) {
                const FlowLocal *root = access->place->root;
                if (access->kind == ACCESS_MOVE && (root->source || is_dropped[root->id]))
                    add_moved_path(moves, access);
            }
        }
}

static void make_masks(Moves *moves)
{
    Sets *sets = moves->sets = sets_create(moves->arena, moves->paths.count * PATH_STRIDE);
    for (uint32_t id = moves->paths.count; id-- > 0;) {
        MovePath *path = moves->paths.items[id];
        for (Condition c = 0; c < CONDITION_COUNT; c++) {
            path->own[c] = set_of(sets, id * PATH_STRIDE + c);
            set_include(sets, &path->within[c], path->own[c]);
            set_include(sets, &path->all, path->within[c]);
            if (path->parent)
                set_include(sets, &path->parent->within[c], path->within[c]);
        }
    }
}

MovePath *moves_effect(const Moves *moves, const Access *access, Condition *condition)
{
    switch (access->kind) {
    case ACCESS_WRITE: *condition = MAYBE_HELD; break;
    case ACCESS_END: *condition = MAYBE_UNASSIGNED; break;
    case ACCESS_MOVE:
        *condition = MAYBE_MOVED;
        if (moves_path(moves, access->place) && immovability(access->place))
            return NULL;
        break;
    case ACCESS_MEASURE:
    case ACCESS_READ:
    case ACCESS_BORROW:
    case ACCESS_BORROW_MUT:
    case ACCESS_REPLACE: /* a write follows at once */
    case ACCESS_DROP: /* and here the end */ return NULL;
    }
    return moves_path(moves, access->place);
}

Set moves_apply(const Moves *moves, const Access *access, Set state)
{
    Condition condition;
    const MovePath *path = moves_effect(moves, access, &condition);
    if (!path)
        return state;
    if (!path->children.count)
        return set_with_group(moves->sets, state, path->id * PATH_STRIDE, PATH_STRIDE, 1U << condition);
    return set_union(moves->sets, set_difference(moves->sets, state, path->all), path->within[condition]);
}

static Set transfer(void *context, const FlowBlock *block, Set state)
{
    Moves *moves = context;
    for (uint32_t step = 0; step < step_count(block); step++) {
        accesses_of_step(moves->arena, &moves->accesses, moves->function, block, step);
        LIST_EACH (access, &moves->accesses)
            state = moves_apply(moves, access, state);
    }
    return state;
}

static Set entry_state(const Moves *moves)
{
    Set state = {0};
    LIST_EACH (path, &moves->paths) {
        const bool is_parameter = (*path)->place->root->id < moves->function->function->parameter_count;
        set_include(moves->sets, &state, (*path)->own[is_parameter ? MAYBE_HELD : MAYBE_UNASSIGNED]);
    }
    return state;
}

/* A write needs only what is around its target. Any other use needs all of its place. */
static Fault judge_use(const Moves *moves, const Access *access, Set state)
{
    const FlowPlace *needed = access->kind == ACCESS_WRITE ? access->place->base : access->place;
    while (needed && !moves_path(moves, needed))
        needed = needed->base;
    if (!needed)
        return (Fault){0};

    const MovePath *path = moves_path(moves, needed);
    const Set *members = needed == access->place ? path->within : path->own;
    const Set moved = set_intersection(moves->sets, state, members[MAYBE_MOVED]);
    if (!set_is_empty(moved)) {
        const MovePath *culprit = moves->paths.items[set_next(moves->sets, moved, 0) / PATH_STRIDE];
        return (Fault){ERROR_USE_AFTER_MOVE, access->place_span, access->place, culprit};
    }
    if (set_meets(moves->sets, state, members[MAYBE_UNASSIGNED]))
        return (Fault){ERROR_UNASSIGNED, access->place_span, access->place, NULL};
    return (Fault){0};
}

static Fault judge(const Moves *moves, const Access *access, Set state)
{
    const DiagnosticCode code = access->kind == ACCESS_MOVE ? immovability(access->place) : 0;
    if (code)
        return (Fault){code, access->span, access->place, NULL};
    const bool is_use =
        access->kind != ACCESS_REPLACE && access->kind != ACCESS_DROP && access->kind != ACCESS_END;
    return is_use && access->place->root->source ? judge_use(moves, access, state) : (Fault){0};
}

static void report_use_after_move(Arena *arena, Fault fault, Diagnostics *diagnostics)
{
    const MovePath *moved = fault.culprit;
    while (!moved->first_move.file && moved->parent)
        moved = moved->parent;
    diagnose(diagnostics, fault.code, fault.span, "%s is used after %s may have been moved",
             place_text(arena, fault.place),
             moved->place == fault.place ? "it" : place_text(arena, moved->place));
    if (moved->first_move.file)
        diagnose_note(diagnostics, moved->first_move, "%s is first moved here",
                      place_text(arena, moved->place));
}

static void report(Arena *arena, Fault fault, Diagnostics *diagnostics)
{
    const char *place = place_text(arena, fault.place);
    if (fault.code == ERROR_USE_AFTER_MOVE)
        report_use_after_move(arena, fault, diagnostics);
    else if (fault.code == ERROR_UNASSIGNED)
        diagnose(diagnostics, fault.code, fault.span, "%s may be used before it is assigned", place);
    else if (fault.code == ERROR_MOVE_FROM_REFERENT)
        diagnose(diagnostics, fault.code, fault.span,
                 "cannot move a value out of a reference, a capture, a box or an element");
    else if (fault.code == ERROR_MOVE_FROM_DROP)
        diagnose(diagnostics, fault.code, fault.span, "cannot move a field out of a struct that has 'drop'");
    else
        diagnose(diagnostics, fault.code, fault.span, "cannot move %s, which is bound by 'using'", place);
}

/* Each local gets the first of its errors in the source. */
static void check_uses(Moves *moves, Diagnostics *diagnostics)
{
    FlowFunction *function = moves->function;
    Fault *faults = ARENA_ARRAY(moves->arena, Fault, function->locals.count);
    LIST_EACH (block, &function->blocks) {
        Set state = moves->states[(*block)->id];
        for (uint32_t step = 0; step < step_count(*block); step++) {
            accesses_of_step(moves->arena, &moves->accesses, function, *block, step);
            LIST_EACH (access, &moves->accesses) {
                const Fault fault = judge(moves, access, state);
                Fault *first = &faults[access->place->root->id];
                if (fault.code && (!first->code || fault.span.start < first->span.start))
                    *first = fault;
                state = moves_apply(moves, access, state);
            }
        }
    }
    for (uint32_t id = 0; id < function->locals.count; id++)
        if (faults[id].code)
            report(moves->arena, faults[id], diagnostics);
}

Moves *moves_check(Arena *arena, FlowFunction *function, Diagnostics *diagnostics)
{
    Moves *moves = ARENA_NEW(arena, Moves);
    *moves = (Moves){.arena = arena, .function = function};
    find_paths(moves);
    make_masks(moves);
    moves->states =
        dataflow_forward((Dataflow){arena, moves->sets, function, transfer, moves}, entry_state(moves));
    check_uses(moves, diagnostics);
    return moves;
}
