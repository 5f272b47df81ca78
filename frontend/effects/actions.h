/* The graph of actions: running an instance of a function, or destroying a value of some type. An action has
 * the effects of all the actions that it leads to. */
#pragma once

#include "frontend/flow/flow.h"

typedef struct Action Action;
struct Action {
    const Function *function; /* null for a destruction */
    TypeList types;           /* the type arguments, or the one type destroyed */
    Effects effects;
    Effects bound; /* those beyond it are reported where they arise, and go no further */
    LIST(Action *) users;

    /* The first action found to give it each effect; null where the effect is its own. */
    const Action *sleeps_by, *allocates_by;
};

typedef struct {
    Arena *arena;
    const Program *program;
    FlowFunction *const *bodies;
    LIST(Action *) all;
    Map by_key;
} Actions;

/* Finds every action that the program's own functions lead to, with its effects. A generic function is also
 * taken as it stands, with type parameters that do nothing. */
Actions *actions_infer(Arena *arena, const Program *program, FlowFunction *const *bodies);

/* What a statement of this instance calls, destroys or takes the address of; or null. */
Action *action_of_statement(Actions *actions, const Action *instance, const FlowStatement *statement);

/* Whether the function is the program's own, and has a body. */
bool is_program_code(const Function *function);

/* The effects that its attributes, or those of its interface's method, allow. */
Effects allowed_effects(const Function *function);
