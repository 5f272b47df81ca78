/* Finds the instances of functions, and gives each its name, its MIR signature and its ghosts. They are
 * numbered as calls to them are met, starting from `main` and the exports. */
#include "frontend/lower/lowering.h"

#include "base/text.h"

#include <string.h>

static const char *instance_name(const Lowering *l, const Function *function, TypeList arguments)
{
    /* The arguments of `Stack.push` belong to `Stack`. */
    const size_t owner_size = strcspn(function->full_name, ".");
    if (!arguments.count)
        return function->full_name;
    Text name = {.arena = l->program->arena};
    text_append(&name, function->full_name, owner_size);
    LIST_EACH (argument, &arguments)
        text_printf(&name, "%s%s", argument == arguments.items ? "<" : ", ", type_text(l->arena, *argument));
    text_printf(&name, ">%s", function->full_name + owner_size);
    return text_string(&name);
}

bool is_direct(const Function *function, TypeList arguments)
{
    return function->kind == FUNCTION_DEFINED ||
           (function->kind == FUNCTION_REQUIRED && arguments.items[0]->kind != TYPE_DYN);
}

Instance *instance_of(Lowering *l, const Function *function, TypeList arguments)
{
    if (function->kind == FUNCTION_REQUIRED)
        return instance_of(l, program_implementation(l->checked->program, function, arguments),
                           (TypeList){0});

    uint32_t *key = ARENA_ARRAY(l->draft->arena, uint32_t, arguments.count + 1);
    const size_t key_size = (arguments.count + 1) * sizeof *key;
    for (uint32_t i = 0; i < arguments.count; i++)
        key[i] = arguments.items[i]->id;
    key[arguments.count] = function->id;
    Instance *instance = map_get(&l->instances, key, key_size);
    if (!instance) {
        instance = ARENA_NEW(l->arena, Instance);
        *instance = (Instance){.body = l->checked->bodies[function->id],
                               .arguments = arguments,
                               .name = instance_name(l, function, arguments),
                               .result = type_substitute(l->types, function->result, arguments)};
        for (uint32_t i = 0; i < function->parameter_count; i++)
            LIST_PUSH(l->arena, &instance->parameters,
                      type_substitute(l->types, function->locals.items[i]->type, arguments));
        map_put(&l->instances, key, key_size, instance);
    }
    return instance;
}

Instance *destructor_of(Lowering *l, const Type *type)
{
    Instance *instance = map_get(&l->destructors, &type->id, sizeof type->id);
    if (!instance) {
        instance = ARENA_NEW(l->arena, Instance);
        *instance =
            (Instance){.kind = INSTANCE_DESTRUCTOR,
                       .subject = type,
                       .result = type_primitive(l->types, PRIMITIVE_VOID),
                       .name = arena_printf(l->program->arena, "drop<%s>", type_text(l->arena, type))};
        LIST_PUSH(l->arena, &instance->parameters,
                  type->kind == TYPE_BOX ? type : type_reference(l->types, type, true));
        map_put(&l->destructors, &type->id, sizeof type->id, instance);
    }
    return instance;
}

/* The text of a long type is cut short, so two instances may read alike. */
static const char *unique_name(Lowering *l, const char *name)
{
    uint32_t *uses = map_get(&l->function_names, name, strlen(name));
    if (!uses) {
        uses = ARENA_NEW(l->arena, uint32_t);
        map_put(&l->function_names, name, strlen(name), uses);
    }
    return ++*uses == 1 ? name : arena_printf(l->program->arena, "%s#%u", name, *uses);
}

static void add_parameter(Lowering *l, MirFunction *function, const char *name, const Type *type)
{
    Arena *arena = l->program->arena;
    const MirType *layout = layout_of(l, type);
    const Access lent = type->is_mutable ? ACCESS_EXCLUSIVE : ACCESS_SHARED;
    if (layout->kind != MIR_SLICE) {
        LIST_PUSH(arena, &function->params,
                  (MirParam){name, layout, is_plain_reference(type) ? lent : ACCESS_OWNED});
        return;
    }
    LIST_PUSH(arena, &function->params, (MirParam){name, layout->fields.items[MIR_DATA].type, lent});
    LIST_PUSH(arena, &function->params,
              (MirParam){arena_printf(arena, "%s.length", name), l->program->types->length, ACCESS_OWNED});
}

static void add_ghosts(Lowering *l, Ghosts *ghosts, Ghost ghost, const MirType *type)
{
    if (type->kind == MIR_INT && ghosts->count < MAX_GHOSTS)
        LIST_PUSH(l->arena, ghosts, ghost);
    if (ghost.depth == MAX_GHOST_DEPTH || type->is_cell)
        return;
    ghost.depth++;
    for (uint32_t i = 0; i < type->fields.count && i < MAX_GHOST_FIELDS && ghosts->count < MAX_GHOSTS; i++) {
        ghost.fields[ghost.depth - 1] = i;
        if (type->kind == MIR_STRUCT || i == MIR_LENGTH)
            add_ghosts(l, ghosts, ghost, type->fields.items[i].type);
    }
}

/* An integer or a slice that is passed as it is needs no ghost. */
static void find_ghosts(Lowering *l, Instance *instance)
{
    const MirType *result = instance->function->result;
    if (result->kind != MIR_INT)
        add_ghosts(l, &instance->outputs, (Ghost){.parameter = GHOST_OF_RESULT}, result);
    for (uint32_t i = 0; i < instance->parameters.count; i++) {
        const Type *type = instance->parameters.items[i];
        const MirType *layout = layout_of(l, type);
        const Ghost ghost = {.parameter = i};
        if (layout->kind == MIR_STRUCT || layout->kind == MIR_VECTOR)
            add_ghosts(l, &instance->inputs, ghost, layout);
        if (is_plain_reference(type))
            add_ghosts(l, &instance->inputs, ghost, layout->element);
        if (is_plain_reference(type) && type->is_mutable)
            add_ghosts(l, &instance->outputs, ghost, layout->element);
    }
    instance->function->ghost_inputs = instance->inputs.count;
    instance->function->ghost_outputs = instance->outputs.count;
}

static const char *parameter_name(const Lowering *l, const Instance *instance, uint32_t index)
{
    if (instance->kind == INSTANCE_ENTRY)
        return arena_printf(l->program->arena, "argument%u", index);
    return instance->body ? instance->body->function->locals.items[index]->name : "value";
}

void declare_instance(Lowering *l, Instance *instance)
{
    if (instance->function)
        return;
    const FlowFunction *body = instance->body;
    MirFunction *function =
        mir_add_function(l->program, unique_name(l, instance->name), body ? body->function->span : (Span){0});
    instance->function = function;
    LIST_PUSH(l->arena, &l->called, instance);
    for (uint32_t i = 0; i < instance->parameters.count; i++)
        add_parameter(l, function, parameter_name(l, instance, i), instance->parameters.items[i]);
    function->result = layout_of(l, instance->result);
    function->has_unknown_callers = instance->kind == INSTANCE_ENTRY;
    if (body)
        find_ghosts(l, instance);
}
