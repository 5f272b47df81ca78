/* Judges each call, drop and function value of each instance against what is allowed there. */
#include "frontend/effects/effects.h"

#include "frontend/codes.h"
#include "frontend/effects/actions.h"
#include "frontend/effects/atomic.h"

enum { MAX_NOTES = 4 };

typedef struct {
    Actions *actions;
    Diagnostics *diagnostics;
    Map reported; /* by position: generic code gets an error once, not for each instance */
} Judge;

static const char *describe(const Judge *j, const Action *action)
{
    Arena *arena = j->actions->arena;
    if (!action->function)
        return arena_printf(arena, "destroying a '%s'", type_text(arena, action->types.items[0]));
    if (action->function->kind == FUNCTION_INDIRECT)
        return "a call of a function value";
    return arena_printf(arena, "'%s'", action->function->full_name);
}

static const Action *cause_of(const Action *action, Effect effect)
{
    return effect == EFFECT_SLEEP ? action->sleeps_by : action->allocates_by;
}

/* `rule` says what forbids the effects. */
static void forbid(Judge *j, const Action *action, Effects forbidden, Span span, const char *rule)
{
    const uintptr_t position[] = {(uintptr_t)span.file, span.start};
    if (!(action->effects & forbidden) || map_get(&j->reported, position, sizeof position))
        return;
    map_put(&j->reported, position, sizeof position, action);

    const Effect effect = action->effects & forbidden & EFFECT_SLEEP ? EFFECT_SLEEP : EFFECT_ALLOC;
    const char *verb = effect == EFFECT_SLEEP ? "sleep" : "allocate";
    diagnose(j->diagnostics, ERROR_FORBIDDEN_EFFECT, span, "%s may %s, but %s", describe(j, action), verb,
             rule);
    for (uint32_t notes = 0; notes < MAX_NOTES && cause_of(action, effect); action = cause_of(action, effect))
        if (is_program_code(action->function)) {
            diagnose_note(j->diagnostics, action->function->span, "%s may %s because of %s",
                          describe(j, action), verb, describe(j, cause_of(action, effect)));
            notes++;
        }
}

/* `Thread.spawn` boxes its literal by a call that the source does not show. The spawn is reported for both.
 */
static bool is_implicit_boxing(const FlowStatement *statement)
{
    const FlowValue *value = &statement->value;
    return statement->kind == FLOW_ASSIGN && value->kind == VALUE_CALL &&
           value->call->function->kind == FUNCTION_INTRINSIC &&
           value->call->function->intrinsic == INTRINSIC_BOX_CREATE &&
           value->operands.items[0].span.start == value->span.start;
}

static void judge_statement(Judge *j, const Action *instance, const FlowStatement *statement,
                            const FlowLocal *holder)
{
    const Action *action = action_of_statement(j->actions, instance, statement);
    if (!action || !action->effects || is_implicit_boxing(statement))
        return;
    Arena *arena = j->actions->arena;
    const bool is_assignment = statement->kind == FLOW_ASSIGN;
    const Span span = is_assignment ? statement->value.span : statement->span;
    if (is_assignment && statement->value.kind == VALUE_FUNCTION) {
        const Type *type = statement->place->type;
        if (!type->is_foreign)
            forbid(j, action, (Effects)~type->effects, span,
                   arena_printf(arena, "the type '%s' does not allow that", type_text(arena, type)));
        return;
    }
    if (instance->bound != EFFECTS_ALL)
        forbid(j, action, (Effects)~instance->bound, span,
               arena_printf(arena, "'%s' is not allowed to", instance->function->full_name));
    if (holder)
        forbid(j, action, EFFECT_SLEEP, span,
               arena_printf(arena, "'%s' holds an atomic context here", holder->source->name));
}

static bool has_atomic_context(const Program *program)
{
    LIST_EACH (nominal, &program->nominals)
        if ((*nominal)->is_atomic_context)
            return true;
    return false;
}

static bool has_bound(const FlowFunction *body)
{
    LIST_EACH (place, &body->places)
        if ((*place)->type->kind == TYPE_FUNCTION && (*place)->type->effects != EFFECTS_ALL)
            return true;
    return allowed_effects(body->function) != EFFECTS_ALL;
}

void effects_check(const Program *program, FlowFunction *const *bodies, Diagnostics *diagnostics)
{
    const bool watches_locals = has_atomic_context(program);
    bool is_needed = watches_locals;
    LIST_EACH (function, &program->functions)
        is_needed = is_needed || (is_program_code(*function) && has_bound(bodies[(*function)->id]));
    if (!is_needed)
        return;

    Arena *arena = arena_create(), *scratch = arena_create();
    Judge j = {actions_infer(arena, program, bodies), diagnostics, {.arena = arena}};
    AtomicTypes atomic = {arena, program->types, {.arena = arena}};
    for (uint32_t i = 0; i < j.actions->all.count; i++) {
        const Action *instance = j.actions->all.items[i];
        if (!is_program_code(instance->function))
            continue;
        FlowFunction *body = bodies[instance->function->id];
        const FlowLocal ***holders =
            watches_locals ? atomic_holders(scratch, &atomic, body, instance->types) : NULL;
        LIST_EACH (block, &body->blocks)
            for (uint32_t step = 0; step < (*block)->statements.count; step++)
                judge_statement(&j, instance, &(*block)->statements.items[step],
                                holders ? holders[(*block)->id][step] : NULL);
        arena_clear(scratch);
    }
    arena_destroy(scratch);
    arena_destroy(arena);
}
