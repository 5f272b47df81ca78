/* Finds where an instance may hold a value of a `@context(atomic)` struct. */
#include "frontend/effects/atomic.h"

#include "frontend/ownership/accesses.h"
#include "frontend/ownership/dataflow.h"

typedef struct {
    Arena *arena;
    AtomicTypes *atomic;
    FlowFunction *body;
    TypeList type_arguments;
    Sets *sets;
    Set watched; /* the named locals whose type contains one */
    const FlowLocal ***holders;
    Accesses accesses;
} Watch;

static void add_unseen(Arena *arena, TypeList parts, Map *seen, TypeList *found)
{
    LIST_EACH (part, &parts)
        if (!map_get(seen, &(*part)->id, sizeof(*part)->id)) {
            map_put(seen, &(*part)->id, sizeof(*part)->id, *part);
            LIST_PUSH(arena, found, *part);
        }
}

static void add_parts(AtomicTypes *atomic, const Type *type, Map *seen, TypeList *found)
{
    const Type *element = type->element;
    if (type->kind == TYPE_STRUCT)
        add_unseen(atomic->arena, type_fields(atomic->types, type), seen, found);
    else if (type->kind == TYPE_ARRAY || type->kind == TYPE_BOX || type->kind == TYPE_VECTOR)
        add_unseen(atomic->arena, (TypeList){&element, 1, 1}, seen, found);
    else if (type->nominal)
        for (uint32_t variant = 0; variant < type->nominal->variants.count; variant++)
            add_unseen(atomic->arena, type_payloads(atomic->types, type, variant), seen, found);
}

static bool contains_atomic(AtomicTypes *atomic, const Type *type)
{
    static const bool answers[] = {false, true};
    Map seen = {.arena = atomic->arena};
    TypeList found = {0};
    const bool *known = map_get(&atomic->known, &type->id, sizeof type->id);
    if (known)
        return *known;

    LIST_PUSH(atomic->arena, &found, type);
    for (uint32_t next = 0; next < found.count; next++) {
        const Type *part = found.items[next];
        known = map_get(&atomic->known, &part->id, sizeof part->id);
        if (known ? *known : part->nominal && part->nominal->is_atomic_context) {
            map_put(&atomic->known, &type->id, sizeof type->id, &answers[true]);
            return true;
        }
        if (!known)
            add_parts(atomic, part, &seen, &found);
    }
    LIST_EACH (part, &found)
        map_put(&atomic->known, &(*part)->id, sizeof(*part)->id, &answers[false]);
    return false;
}

static bool may_contain(const Watch *w, const Type *type)
{
    return contains_atomic(w->atomic, type_substitute(w->atomic->types, type, w->type_arguments));
}

/* Whether the place has all such values that its local has. */
static bool has_them_all(const Watch *w, const FlowPlace *place)
{
    for (; place->base; place = place->base) {
        if (place->kind == PLACE_CONTENTS)
            continue;
        if (place->kind != PLACE_FIELD || place->base->type->nominal->is_atomic_context)
            return false;
        const TypeList fields = type_fields(w->atomic->types, place->base->type);
        for (uint32_t i = 0; i < fields.count; i++)
            if (i != place->field && may_contain(w, fields.items[i]))
                return false;
    }
    return true;
}

static bool releases(const Watch *w, const Access *access)
{
    return (access->kind == ACCESS_MOVE || access->kind == ACCESS_REPLACE || access->kind == ACCESS_DROP ||
            access->kind == ACCESS_END) &&
           has_them_all(w, access->place);
}

/* Also records the holders, so the last call for a block leaves the final ones. */
static Set transfer(void *context, const FlowBlock *block, Set held)
{
    Watch *w = context;
    for (uint32_t step = 0; step < block->statements.count; step++) {
        Set written = {0};
        accesses_of_step(w->arena, &w->accesses, w->body, block, step);
        LIST_EACH (access, &w->accesses) {
            const uint32_t root = access->place->root->id;
            if (!set_has(w->sets, w->watched, root))
                continue;
            if (releases(w, access))
                held = set_difference(w->sets, held, set_of(w->sets, root));
            else if (access->kind == ACCESS_WRITE && may_contain(w, access->place->type))
                written = set_of(w->sets, root);
        }
        if (!set_is_empty(held))
            w->holders[block->id][step] = w->body->locals.items[set_next(w->sets, held, 0)];
        set_include(w->sets, &held, written);
    }
    return held;
}

const FlowLocal ***atomic_holders(Arena *arena, AtomicTypes *atomic, FlowFunction *body,
                                  TypeList type_arguments)
{
    Watch w = {.arena = arena,
               .atomic = atomic,
               .body = body,
               .type_arguments = type_arguments,
               .sets = sets_create(arena, body->locals.count)};
    Set parameters = {0};
    LIST_EACH (local, &body->locals) {
        if (!(*local)->source || !may_contain(&w, (*local)->place->type))
            continue;
        set_include(w.sets, &w.watched, set_of(w.sets, (*local)->id));
        if ((*local)->id < body->function->parameter_count)
            parameters = w.watched;
    }
    if (set_is_empty(w.watched))
        return NULL;

    w.holders = ARENA_ARRAY(arena, const FlowLocal **, body->blocks.count);
    LIST_EACH (block, &body->blocks)
        w.holders[(*block)->id] = ARENA_ARRAY(arena, const FlowLocal *, (*block)->statements.count);
    dataflow_forward((Dataflow){arena, w.sets, body, transfer, &w}, parameters);
    return w.holders;
}
