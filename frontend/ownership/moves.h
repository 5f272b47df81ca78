/* Which parts of each local hold a value at each point, and the errors of using one that may not. */
#pragma once

#include "frontend/ownership/accesses.h"
#include "frontend/ownership/sets.h"

typedef enum { MAYBE_HELD, MAYBE_MOVED, MAYBE_UNASSIGNED, CONDITION_COUNT } Condition;

/* A local, or a part of one that some statement moves out. A state has a member for each condition that each
 * path may be in. A path's own members speak for whatever is in it and in none of its children. */
typedef struct MovePath MovePath;
struct MovePath {
    uint32_t id;
    const FlowPlace *place;
    MovePath *parent;
    LIST(MovePath *) children;
    Set own[CONDITION_COUNT];
    Set within[CONDITION_COUNT]; /* its own members and those of every path beneath it */
    Set all;                     /* `within`, for every condition */
    Span first_move;
};

typedef struct {
    Arena *arena;
    FlowFunction *function;
    Sets *sets;
    LIST(MovePath *) paths;    /* a parent before its children */
    LIST(MovePath *) by_place; /* by a place's id: its path, or null */
    const Set *states;         /* at the start of each block */
    Accesses accesses;         /* scratch */
} Moves;

/* Analyses the function in `arena`, and reports N0212 and N0250 to N0253. */
Moves *moves_check(Arena *arena, FlowFunction *function, Diagnostics *diagnostics);

/* The path that is exactly this place, or null. */
MovePath *moves_path(const Moves *moves, const FlowPlace *place);

/* The path whose condition the access sets, with that condition; or null. */
MovePath *moves_effect(const Moves *moves, const Access *access, Condition *condition);

/* The state after the access. */
Set moves_apply(const Moves *moves, const Access *access, Set state);
