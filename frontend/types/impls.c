/* Checks each impl against its interface, and keeps the table of which type implements what. */
#include "frontend/types/checker.h"

#include <assert.h>
#include <string.h>

/* The table maps an interface, or one of its methods, and a list of types. It is a trie, with a step for each
 * type, so that a key has a fixed size. */
typedef struct {
    const void *node;
    const Type *type;
} Step;

typedef struct {
    const void *value;
} Node;

static const void *table_get(const Map *table, const void *root, TypeList types)
{
    const Node *node = root;
    for (uint32_t i = 0; node && i < types.count; i++)
        node = map_get(table, &(Step){node, types.items[i]}, sizeof(Step));
    return node ? node->value : NULL;
}

static void table_put(Map *table, const void *root, TypeList types, const void *value)
{

    Node *node = NULL;
    LIST_EACH (type, &types) {
        Step step = {node ? node : root, *type};
        node = map_get(table, &step, sizeof step);
        if (!node) {
            node = ARENA_NEW(table->arena, Node);
            map_put(table, &step, sizeof step, node);
        }
    }
    assert(node);
    node->value = value;
}

const Function *program_implementation(const Program *program, const Function *required, TypeList arguments)
{
    const Function *function = table_get(&program->implementations, required, arguments);
    assert(function);
    return function;
}

bool is_bound_met(Checker *c, Bound bound)
{
    const Type *subject = bound.arguments.items[0];
    if (subject->kind != TYPE_PARAMETER)
        return table_get(&c->program->implementations, bound.interface, bound.arguments) != NULL;
    LIST_EACH (given, &subject->parameter->bounds)
        if (given->interface == bound.interface &&
            memcmp((const void *)given->arguments.items, (const void *)bound.arguments.items,
                   bound.arguments.count * sizeof(const Type *)) == 0)
            return true;
    return false;
}

static bool is_same_type(Checker *c, const Type *defined, const Type *required, TypeList arguments)
{
    required = type_substitute(c->types, required, arguments);
    return defined == required || is_error(defined) || is_error(required);
}

static bool is_same_signature(Checker *c, const Function *defined, const Function *required,
                              TypeList arguments)
{
    if (defined->is_unsafe != required->is_unsafe || defined->has_receiver != required->has_receiver ||
        defined->parameter_count != required->parameter_count)
        return false;
    for (uint32_t i = 0; i < defined->parameter_count; i++)
        if (!is_same_type(c, defined->locals.items[i]->type, required->locals.items[i]->type, arguments))
            return false;
    return is_same_type(c, defined->result, required->result, arguments);
}

/* A program's own method wins over these. */
static bool is_extension(const Declaration *method)
{
    if (!method->is_built_in)
        return has_attribute(method, ATTRIBUTE_EXTENSION);
    Intrinsic intrinsic = method->function->intrinsic;
    return (intrinsic >= INTRINSIC_INTEGER_MIN && intrinsic <= INTRINSIC_INTEGER_ABS) ||
           (intrinsic >= INTRINSIC_VECTOR_RESIZE && intrinsic <= INTRINSIC_VECTOR_SWAP_REMOVE);
}

static void add_method(Checker *c, const Type *target, Declaration *method)
{
    const Member *own = target->kind == TYPE_STRUCT ? find_member(c, target->nominal, method->name) : NULL;
    const Declaration *built_in = find_library_method(c, target, method->name);
    if (own && !is_member_visible(c, target->nominal, method->name))
        own = NULL;
    if (own)
        refuse(c, ERROR_REPEATED_MEMBER, own->span, "an impl also gives '%s' a member named '%s'",
               show(c, target), method->name);
    else if (built_in && !is_extension(built_in))
        refuse(c, ERROR_REPEATED_MEMBER, method->span, "'%s' has a built-in method named '%s'",
               show(c, target), method->name);
    else
        add_member(c, target, method->name, (Member){.span = method->span, .function = method});
}

static void match_method(Checker *c, Declaration *method, Bound bound)
{
    const Member *member = find_member(c, bound.interface, method->name);
    if (!member) {
        refuse(c, ERROR_BAD_IMPL, method->span, "'%s' has no method named '%s'", bound.interface->name,
               method->name);
        return;
    }
    const Function *required = member->function->function;
    table_put(&c->program->implementations, required, bound.arguments, method->function);
    if (is_same_signature(c, method->function, required, bound.arguments)) {
        method->required = member->function;
        method->function->required = required;
        method->function->effects &= required->effects;
        method->function->has_effects_list |= required->has_effects_list;
    } else if (required->has_receiver) {
        refuse(c, ERROR_BAD_IMPL, method->span, "'%s' does not have the signature that '%s' gives it",
               method->name, bound.interface->name);
        diagnose_note(c->diagnostics, required->span, "the interface declares it here");
    }
}

static void check_complete(Checker *c, const Declaration *impl, Bound bound)
{
    LIST_EACH (method, &bound.interface->methods) {
        const Function *required = find_member(c, bound.interface, (*method)->name)->function->function;
        if (required->has_receiver && !table_get(&c->program->implementations, required, bound.arguments)) {
            refuse(c, ERROR_BAD_IMPL, impl->ast->span, "this impl lacks the method '%s' of '%s'",
                   required->name, bound.interface->name);
            return;
        }
    }
}

static void note_allocator(Checker *c, const Type *type, Bound bound)
{
    const Declaration *allocator = find_library_item(c, "Allocator");
    if (!allocator || bound.interface != allocator->interface || type->kind != TYPE_STRUCT)
        return;
    Nominal *nominal = c->program->nominals.items[type->nominal->id];
    nominal->allocate =
        table_get(&c->program->implementations, bound.interface->methods.items[0], bound.arguments);
    nominal->deallocate =
        table_get(&c->program->implementations, bound.interface->methods.items[1], bound.arguments);
}

/* Whether there is room for this impl. */
static bool check_is_open(Checker *c, const Declaration *impl, Bound bound)
{
    const Declaration *library = find_library_item(c, bound.interface->name);
    if (is_bound_met(c, bound))
        refuse(c, ERROR_BAD_IMPL, impl->ast->span, "'%s' already implements '%s'", show(c, impl->type),
               bound.interface->name);
    else if (!impl->is_library && library && library->interface == bound.interface &&
             has_attribute(library, ATTRIBUTE_SEALED))
        refuse(c, ERROR_BOUND_NOT_MET, impl->ast->span, "only the library's own types meet '%s'",
               bound.interface->name);
    else
        return true;
    return false;
}

void check_impl(Checker *c, Declaration *impl)
{
    c->current = impl;
    Bound bound = resolve_bound(c, impl->ast->impl.interface, impl->type);
    if (bound.interface && !check_is_open(c, impl, bound)) {
        LIST_EACH (method, &impl->members) {
            (*method)->kind = DECLARATION_FAULTY;
            (*method)->function = NULL;
        }
        return;
    }
    if (is_error(impl->type))
        return;

    LIST_EACH (method, &impl->members) {
        if (!impl->is_library)
            add_method(c, impl->type, *method);
        if (bound.interface)
            match_method(c, *method, bound);
    }
    if (bound.interface) {
        table_put(&c->program->implementations, bound.interface, bound.arguments, impl);
        check_complete(c, impl, bound);
        note_allocator(c, impl->type, bound);
    }
}
