/* Builds the graph of actions, and spreads effects from each action to its users. */
#include "frontend/effects/actions.h"

bool is_program_code(const Function *function)
{
    return function && function->kind == FUNCTION_DEFINED && !function->span.file->is_library;
}

Effects allowed_effects(const Function *function)
{
    const Effects own = function->has_effects_list ? function->effects : EFFECTS_ALL;
    return function->required ? own & allowed_effects(function->required) : own;
}

static Action *find_action(Actions *a, const Function *function, TypeList types)
{
    const void *key[types.count + 1];
    key[0] = function;
    for (uint32_t i = 0; i < types.count; i++)
        key[i + 1] = types.items[i];

    Action *action = map_get(&a->by_key, (const void *)key, sizeof key);
    if (!action) {
        action = ARENA_NEW(a->arena, Action);
        *action = (Action){
            .function = function,
            .types = {ARENA_COPY(a->arena, const Type *, types.items, types.count), types.count, types.count},
            .bound = is_program_code(function) ? allowed_effects(function) : EFFECTS_ALL};
        map_put(&a->by_key, (const void *)key, sizeof key, action);
        LIST_PUSH(a->arena, &a->all, action);
    }
    return action;
}

static Action *destruction(Actions *a, const Type *type)
{
    return find_action(a, NULL, (TypeList){&type, 1, 1});
}

static void add_use(Actions *a, Action *user, Action *used)
{
    LIST_PUSH(a->arena, &used->users, user);
}

static void add_destructions(Actions *a, Action *user, TypeList types)
{
    LIST_EACH (type, &types)
        if ((*type)->needs_drop)
            add_use(a, user, destruction(a, *type));
}

/* Null unless the box has a user allocator. */
static const Nominal *user_allocator(const Type *allocator)
{
    return allocator && allocator->nominal && allocator->nominal->allocate ? allocator->nominal : NULL;
}

static Action *freeing(Actions *a, const Type *box)
{
    const Nominal *allocator = user_allocator(box->allocator);
    return allocator ? find_action(a, allocator->deallocate, (TypeList){0}) : NULL;
}

static const Type *instantiate(const Actions *a, const Action *instance, const Type *type)
{
    return type_substitute(a->program->types, type, instance->types);
}

Action *action_of_statement(Actions *a, const Action *instance, const FlowStatement *statement)
{
    if (statement->kind == FLOW_DROP)
        return destruction(a, instantiate(a, instance, statement->place->type));
    if (statement->kind == FLOW_FREE_BOX)
        return freeing(a, instantiate(a, instance, statement->place->type));
    const FlowValue *value = &statement->value;
    if (statement->kind != FLOW_ASSIGN || (value->kind != VALUE_CALL && value->kind != VALUE_FUNCTION))
        return NULL;
    return find_action(a, value->call->function,
                       type_list_substitute(a->program->types, value->call->type_arguments, instance->types));
}

static void expand_destruction(Actions *a, Action *action)
{
    Types *types = a->program->types;
    const Type *type = action->types.items[0];
    if (type->kind == TYPE_STRUCT) {
        if (type->nominal->drop)
            add_use(a, action, find_action(a, type->nominal->drop, type->arguments));
        add_destructions(a, action, type_fields(types, type));
    } else if (type->kind == TYPE_ENUM) {
        for (uint32_t variant = 0; variant < type->nominal->variants.count; variant++)
            add_destructions(a, action, type_payloads(types, type, variant));
    } else if (type->kind == TYPE_BOX || type->kind == TYPE_VECTOR) {
        add_use(a, action, destruction(a, type->element));
        Action *free_block = freeing(a, type);
        if (free_block)
            add_use(a, action, free_block);
    }
}

static void expand_body(Actions *a, Action *instance)
{
    LIST_EACH (block, &a->bodies[instance->function->id]->blocks)
        LIST_EACH (statement, &(*block)->statements) {
            const FlowValue *value = statement->kind == FLOW_ASSIGN ? &statement->value : NULL;
            Action *action = action_of_statement(a, instance, statement);
            if (action && !(value && value->kind == VALUE_FUNCTION))
                add_use(a, instance, action);

            /* Destroying a `dyn` may destroy anything that the program boxes as one. */
            if (value && value->kind == VALUE_ERASE && statement->place->type->kind == TYPE_BOX)
                add_use(a, destruction(a, instantiate(a, instance, statement->place->type->element)),
                        destruction(a, instantiate(a, instance, value->operands.items[0].type->element)));
        }
}

static Effects own_effects(Intrinsic intrinsic)
{
    switch (intrinsic) {
    case INTRINSIC_WRITE:
    case INTRINSIC_WRITE_LINE:
    case INTRINSIC_WRITE_NEWLINE:
    case INTRINSIC_WRITE_BYTES:
    case INTRINSIC_WRITE_ERROR:
    case INTRINSIC_WRITE_ERROR_LINE:
    case INTRINSIC_FLUSH:
    case INTRINSIC_EXIT: return EFFECT_SLEEP;
    case INTRINSIC_BOX_CREATE:
    case INTRINSIC_BOX_CREATE_IN:
    case INTRINSIC_ARENA_CREATE:
    case INTRINSIC_ARENA_ALLOC:
    case INTRINSIC_ARENA_ALLOC_ARRAY:
    case INTRINSIC_VECTOR_WITH_CAPACITY:
    case INTRINSIC_VECTOR_PUSH:
    case INTRINSIC_VECTOR_RESIZE:
    case INTRINSIC_VECTOR_RESERVE:
    case INTRINSIC_VECTOR_EXTEND:
    case INTRINSIC_VECTOR_INSERT:
    case INTRINSIC_STRING_WITH_CAPACITY:
    case INTRINSIC_STRING_FROM:
    case INTRINSIC_STRING_APPEND:
    case INTRINSIC_STRING_APPEND_NUMBER:
    case INTRINSIC_RAW_ALLOCATE:
    case INTRINSIC_RAW_RESIZE: return EFFECT_ALLOC;
    default: return 0;
    }
}

/* Whether it may destroy a value of its first type argument, if only when it fails. */
static bool destroys_values(Intrinsic intrinsic)
{
    return intrinsic == INTRINSIC_BOX_CREATE || intrinsic == INTRINSIC_BOX_CREATE_IN ||
           intrinsic == INTRINSIC_VECTOR_PUSH || intrinsic == INTRINSIC_VECTOR_INSERT ||
           intrinsic == INTRINSIC_VECTOR_CLEAR || intrinsic == INTRINSIC_VECTOR_TRUNCATE ||
           intrinsic == INTRINSIC_RAW_DROP;
}

static void expand_intrinsic(Actions *a, Action *action)
{
    const Intrinsic intrinsic = action->function->intrinsic;
    const Nominal *allocator =
        intrinsic == INTRINSIC_BOX_CREATE_IN ? user_allocator(LIST_LAST(&action->types)) : NULL;
    if (allocator)
        add_use(a, action, find_action(a, allocator->allocate, (TypeList){0}));
    else if (intrinsic != INTRINSIC_BOX_CREATE_IN || !LIST_LAST(&action->types)->is_generic)
        action->effects = own_effects(intrinsic);
    if (destroys_values(intrinsic))
        add_use(a, action, destruction(a, action->types.items[0]));
}

static void expand_required(Actions *a, Action *action)
{
    if (action->types.items[0]->kind == TYPE_DYN) {
        action->effects = allowed_effects(action->function);
        return;
    }
    LIST_EACH (type, &action->types)
        if ((*type)->is_generic)
            return;
    const Function *implementation = program_implementation(a->program, action->function, action->types);
    add_use(a, action, find_action(a, implementation, (TypeList){0}));
}

static void expand(Actions *a, Action *action)
{
    const Function *function = action->function;
    if (!function) {
        expand_destruction(a, action);
        return;
    }
    switch (function->kind) {
    case FUNCTION_DEFINED:
        if (function->has_effects_list && !is_program_code(function))
            action->effects = function->effects;
        else
            expand_body(a, action);
        break;
    case FUNCTION_INTRINSIC: expand_intrinsic(a, action); break;
    case FUNCTION_REQUIRED: expand_required(a, action); break;
    case FUNCTION_FOREIGN:
    case FUNCTION_RUNTIME:
    case FUNCTION_INDIRECT: action->effects = allowed_effects(function); break;
    }
}

static void spread(Actions *a)
{
    LIST(Action *) grown = {0};
    LIST_EACH (action, &a->all)
        if ((*action)->effects)
            LIST_PUSH(a->arena, &grown, *action);

    for (uint32_t next = 0; next < grown.count; next++) {
        const Action *used = grown.items[next];
        LIST_EACH (user, &used->users) {
            const Effects gained = used->effects & (*user)->bound & (Effects) ~(*user)->effects;
            if (gained & EFFECT_SLEEP)
                (*user)->sleeps_by = used;
            if (gained & EFFECT_ALLOC)
                (*user)->allocates_by = used;
            (*user)->effects |= gained;
            if (gained)
                LIST_PUSH(a->arena, &grown, *user);
        }
    }
}

Actions *actions_infer(Arena *arena, const Program *program, FlowFunction *const *bodies)
{
    Actions *a = ARENA_NEW(arena, Actions);
    *a = (Actions){.arena = arena, .program = program, .bodies = bodies, .by_key = {.arena = arena}};
    LIST_EACH (function, &program->functions) {
        if (!is_program_code(*function))
            continue;
        TypeList parameters = {0};
        LIST_EACH (parameter, &(*function)->type_parameters)
            LIST_PUSH(arena, &parameters, type_parameter(program->types, *parameter));
        find_action(a, *function, parameters);
    }
    for (uint32_t next = 0; next < a->all.count; next++)
        expand(a, a->all.items[next]);
    spread(a);
    return a;
}
