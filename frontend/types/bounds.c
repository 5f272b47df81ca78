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
    if (!type->is_generic || !type_holds_parts(type))
        return;
    if (type->kind == TYPE_PARAMETER && !type->parameter->must_be_unscoped) {
        TypeParameter *parameter = c->type_parameters.items[type->parameter->id];
        parameter->must_be_unscoped = true;
        LIST_PUSH(c->arena, marked, parameter);
    }
    EACH_PART (part, type)
        mark_parameters(c, part, marked);
}

void mark_unscoped(Checker *c, const Type *type)
{
    mark_parameters(c, type, &(TypeParameters){0});
}

/* These work on a vector as on a slice, but only move its elements about, or lend them to a closure. */
static bool tolerates_scoped(const Checker *c, const Declaration *generic)
{
    return generic == c->library_functions.items[INTRINSIC_SLICE_SWAP] ||
           has_attribute(generic, ATTRIBUTE_METHOD);
}

/* What a generic asks of a parameter's arguments because of how it uses them. */
typedef enum { DEMAND_UNSCOPED, DEMAND_SHARE } Demand;

/* A parameter that is passed for one with the demand makes the same demand. */
static void spread_demand(Checker *c, Demand demand)
{
    TypeList *passed = ARENA_ARRAY(c->scratch, TypeList, c->type_parameters.count);
    LIST_EACH (declaration, &c->declarations)
        LIST_EACH (use, &(*declaration)->instantiations)
            for (uint32_t i = 0; i < use->arguments.count && !tolerates_scoped(c, use->generic); i++)
                LIST_PUSH(c->scratch, &passed[use->generic->parameters.items[i]->id],
                          use->arguments.items[i]);

    TypeParameters pending = {0};
    LIST_EACH (parameter, &c->type_parameters)
        if (demand == DEMAND_UNSCOPED ? (*parameter)->must_be_unscoped : (*parameter)->is_share)
            LIST_PUSH(c->arena, &pending, *parameter);
    while (pending.count) {
        const TypeList *arguments = &passed[LIST_POP(&pending)->id];
        LIST_EACH (argument, arguments)
            if (demand == DEMAND_UNSCOPED)
                mark_parameters(c, *argument, &pending);
            else
                require_share(c, *argument, &pending);
    }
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
    if (parameter->is_share && !require_share(c, argument, &(TypeParameters){0}))
        return "Share";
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
    bool is_element_rule =
        generic->is_library && generic->function && parameter->is_copy && !parameter->bounds.count;
    if (parameter->is_allocator && !is_built_in_allocator(c, argument))
        refuse(c, ERROR_NOT_ALLOCATOR, use->span, "'%s' is not a built-in allocator", show(c, argument));
    else if (parameter->is_region_value && (argument->needs_drop || is_reference_or_slice(argument)))
        refuse(c, ERROR_UNFIT_FOR_REGION, use->span, "region memory cannot hold '%s', which %s",
               show(c, argument), argument->needs_drop ? "needs drop" : "is a reference");
    else if (unmet)
        refuse(c, is_element_rule ? ERROR_BAD_ARRAY : ERROR_BOUND_NOT_MET, use->span,
               "'%s' does not meet the bound '%s' that '%s' asks for", show(c, argument), unmet,
               generic->name);
    else if (parameter->must_be_unscoped && argument->is_scoped && !tolerates_scoped(c, generic))
        refuse(c, generic->is_library ? ERROR_SCOPED_NOT_ALLOWED : ERROR_SCOPED_TYPE_ARGUMENT, use->span,
               "'%s' is scoped, but '%s' needs a type that can be boxed, or be an element of an array or a "
               "slice",
               show(c, argument), generic->name);
    else if (!generic->is_built_in && (generic->nominal || !generic->is_library))
        refuse_if_local(c, argument, use->span);
}

static void check_instantiation(Checker *c, const Instantiation *use)
{
    /* The arguments that a member has from its struct or interface were checked there. */
    const Declaration *generic = use->generic;
    for (uint32_t i = generic->parent ? generic->parent->parameters.count : 0; i < generic->parameters.count;
         i++)
        check_argument(c, use, generic->parameters.items[i]);
}

void check_bounds(Checker *c)
{
    arena_clear(c->scratch);
    spread_demand(c, DEMAND_UNSCOPED);
    spread_demand(c, DEMAND_SHARE);
    types_refresh(c->types);
    LIST_EACH (declaration, &c->declarations) {
        c->current = *declaration;
        if (!c->current->is_library)
            LIST_EACH (use, &c->current->instantiations)
                check_instantiation(c, use);

        LIST_EACH (array, &(*declaration)->arrays) {
            array->is_refused = !array->type->element->is_copy;
            if (array->is_refused)
                refuse(c, ERROR_BAD_ARRAY, array->element,
                       "an array's elements must be Copy, and '%s' is not", show(c, array->type->element));
        }
    }
}
