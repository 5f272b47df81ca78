/* Checks type arguments against what their parameters ask: the written bounds, and being unscoped. */
#include "frontend/types/checker.h"

void record_instantiation(Checker *c, Declaration *generic, TypeList arguments, Span span)
{
    LIST_EACH (argument, &arguments)
        if (is_error(*argument))
            return;
    if (arguments.count)
        LIST_PUSH(c->arena, &c->current->instantiations, (Instantiation){generic, arguments, span});
}

/* Adds the parameters that were not yet marked to `marked`. */
static void mark_parameters(Checker *c, const Type *type, TypeParameters *marked)
{
    if (!type->is_generic)
        return;
    if (type->kind == TYPE_PARAMETER && !type->parameter->must_be_unscoped) {
        TypeParameter *parameter = c->type_parameters.items[type->parameter->id];
        parameter->must_be_unscoped = true;
        LIST_PUSH(c->arena, marked, parameter);
    }
    if (type->element)
        mark_parameters(c, type->element, marked);
    LIST_EACH (argument, &type->arguments)
        mark_parameters(c, *argument, marked);
}

void mark_unscoped(Checker *c, const Type *type)
{
    mark_parameters(c, type, &(TypeParameters){0});
}

/* A parameter that is passed for one that must be unscoped must be so too. */
static void spread_unscoped(Checker *c)
{
    TypeList *passed = ARENA_ARRAY(c->scratch, TypeList, c->type_parameters.count);
    LIST_EACH (declaration, &c->declarations)
        LIST_EACH (use, &(*declaration)->instantiations)
            for (uint32_t i = 0; i < use->arguments.count; i++)
                LIST_PUSH(c->scratch, &passed[use->generic->parameters.items[i]->id],
                          use->arguments.items[i]);

    TypeParameters pending = {0};
    LIST_EACH (parameter, &c->type_parameters)
        if ((*parameter)->must_be_unscoped)
            LIST_PUSH(c->arena, &pending, *parameter);
    while (pending.count) {
        const TypeList *arguments = &passed[LIST_POP(&pending)->id];
        LIST_EACH (argument, arguments)
            mark_parameters(c, *argument, &pending);
    }
    types_refresh(c->types);
}

/* Whether the type's own structure or, at any depth, its declaration's members own an arena. */
static bool owns_arena(Checker *c, const Type *type, Map *seen)
{
    if (type->kind == TYPE_ARENA || (type->element && owns_arena(c, type->element, seen)))
        return true;
    LIST_EACH (argument, &type->arguments)
        if (owns_arena(c, *argument, seen))
            return true;

    const Nominal *nominal = type->nominal;
    if (!nominal || !nominal->needs_drop || map_get(seen, &nominal->id, sizeof nominal->id))
        return false;
    map_put(seen, &nominal->id, sizeof nominal->id, nominal);
    LIST_EACH (field, &nominal->fields)
        if (owns_arena(c, field->type, seen))
            return true;
    LIST_EACH (variant, &nominal->variants)
        LIST_EACH (payload, &variant->payloads)
            if (owns_arena(c, *payload, seen))
                return true;
    return false;
}

static bool are_parameters_send(const Type *type)
{
    if (type->kind == TYPE_PARAMETER)
        return type->parameter->is_send;
    LIST_EACH (argument, &type->arguments)
        if (!are_parameters_send(*argument))
            return false;
    return !type->element || are_parameters_send(type->element);
}

static bool is_send(Checker *c, const Type *type)
{
    return !type->is_scoped && are_parameters_send(type) && !owns_arena(c, type, &(Map){.arena = c->scratch});
}

/* The name of a bound that the argument does not meet, or null. */
static const char *unmet_bound(Checker *c, const Instantiation *use, const TypeParameter *parameter)
{
    const Type *argument = use->arguments.items[parameter->index];
    if (argument->kind == TYPE_PARAMETER && argument->parameter->has_faulty_bound)
        return NULL;
    if (parameter->is_copy && !argument->is_copy)
        return "Copy";
    if (parameter->is_send && !is_send(c, argument))
        return "Send";
    LIST_EACH (bound, &parameter->bounds)
        if (!is_bound_met(c, (Bound){bound->interface,
                                     type_list_substitute(c->types, bound->arguments, use->arguments)}))
            return bound->interface->name;
    return NULL;
}

static void check_argument(Checker *c, const Instantiation *use, const TypeParameter *parameter)
{
    const Declaration *generic = use->generic;
    const Type *argument = use->arguments.items[parameter->index];
    const char *unmet = unmet_bound(c, use, parameter);
    bool is_intrinsic = generic->is_library && generic->function;
    if (unmet)
        refuse(c, is_intrinsic ? ERROR_BAD_ARRAY : ERROR_BOUND_NOT_MET, use->span,
               "'%s' does not meet the bound '%s' that '%s' asks for", show(c, argument), unmet,
               generic->name);
    else if (parameter->must_be_unscoped && argument->is_scoped)
        refuse(c, is_intrinsic ? ERROR_SCOPED_NOT_ALLOWED : ERROR_SCOPED_TYPE_ARGUMENT, use->span,
               "'%s' is scoped, but '%s' keeps it in a box, an array or a slice", show(c, argument),
               generic->name);
}

void check_bounds(Checker *c)
{
    arena_clear(c->scratch);
    spread_unscoped(c);
    LIST_EACH (declaration, &c->declarations) {
        /* A member's arguments are those of its struct or interface, and were checked there. */
        LIST_EACH (use, &(*declaration)->instantiations)
            if (!use->generic->parent)
                LIST_EACH (parameter, &use->generic->parameters)
                    check_argument(c, use, *parameter);

        LIST_EACH (array, &(*declaration)->arrays) {
            array->is_refused = !array->type->element->is_copy;
            if (array->is_refused)
                refuse(c, ERROR_BAD_ARRAY, array->element,
                       "an array's elements must be Copy, and '%s' is not", show(c, array->type->element));
        }
    }
}
