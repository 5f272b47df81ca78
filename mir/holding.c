/* Answers questions of reach by walking the graph of types upward. Trusted. */
#include "mir/holding.h"

/* An owner is *common* if more types than this lead to it. The common ones count as one, so that no question
 * walks the whole graph. That only adds carriers, and does not depend on the order of the questions. */
enum { MAX_WALK = 1024 };

struct Holding {
    Arena *arena;
    const MirProgram *program;
    const CallGraph *calls;
    OwnerTypes *parents; /* by number: the types that hold, own or point to it */
    const bool *pointing, *interior;
    bool *is_common;             /* by number */
    bool *of_erased, *of_common; /* what leads to an erased type; and to that or a common owner */
    bool *carriers;              /* one of those two, with `marked` added for the owners last asked about */
    OwnerTypes marked;
    const MirType *only_owner; /* of those, if there was one */
    bool *is_under_open;       /* by FunctionId: a function with unknown callers reaches it */
};

static void add_part(Holding *h, OwnerTypes *all, bool *seen, const MirType *whole, const MirType *part)
{
    OwnerTypes *parents = &h->parents[part->number];
    if (whole && (!parents->count || LIST_LAST(parents) != whole))
        LIST_PUSH(h->arena, parents, whole);
    if (!seen[part->number])
        LIST_PUSH(h->arena, all, part);
    seen[part->number] = true;
}

static OwnerTypes link_types(Holding *h)
{
    OwnerTypes all = {0};
    bool *seen = ARENA_ARRAY(h->arena, bool, h->program->types->count);
    EACH_FUNCTION (id, h->program)
        EACH_VALUE (value, mir_function(h->program, id))
            add_part(h, &all, seen, NULL, mir_inst(mir_function(h->program, id), value)->type);
    for (uint32_t i = 0; i < all.count; i++) {
        const MirType *type = all.items[i];
        if (type->element)
            add_part(h, &all, seen, type, type->element);
        if (type->kind == MIR_VECTOR) /* its data pointer owns */
            continue;
        LIST_EACH (field, &type->fields)
            add_part(h, &all, seen, type, field->type);
        LIST_EACH (variant, &type->variants)
            LIST_EACH (field, &variant->fields)
                add_part(h, &all, seen, type, field->type);
    }
    return all;
}

static void mark(const Holding *h, bool *leads, const MirType *type, OwnerTypes *marked)
{
    if (!leads[type->number])
        LIST_PUSH(h->arena, marked, type);
    leads[type->number] = true;
}

/* Marks the types that lead to a seed, and lists in `marked`, which is empty, those that were not before.
 * Gives up once they are more than `limit`. */
static void mark_leading_to(const Holding *h, bool *leads, const MirType *const *seeds, uint32_t count,
                            uint32_t limit, OwnerTypes *marked)
{
    for (uint32_t i = 0; i < count; i++)
        mark(h, leads, seeds[i], marked);
    for (uint32_t i = 0; i < marked->count; i++)
        LIST_EACH (parent, &h->parents[marked->items[i]->number]) {
            if (marked->count > limit)
                return;
            mark(h, leads, *parent, marked);
        }
}

static void unmark(Holding *h)
{
    while (h->marked.count)
        h->carriers[LIST_POP(&h->marked)->number] = false;
}

static bool *leading_to(const Holding *h, const OwnerTypes *seeds)
{
    bool *leads = ARENA_ARRAY(h->arena, bool, h->program->types->count);
    mark_leading_to(h, leads, seeds->items, seeds->count, UINT32_MAX, &(OwnerTypes){0});
    return leads;
}

/* Adds the common owners to `seeds`. */
static void find_common_owners(Holding *h, const OwnerTypes *all, OwnerTypes *seeds)
{
    LIST_EACH (type, all) {
        if ((*type)->kind != MIR_BOX && (*type)->kind != MIR_VECTOR)
            continue;
        mark_leading_to(h, h->carriers, type, 1, MAX_WALK, &h->marked);
        h->is_common[(*type)->number] = h->marked.count > MAX_WALK;
        if (h->is_common[(*type)->number])
            LIST_PUSH(h->arena, seeds, *type);
        unmark(h);
    }
}

static void find_open_functions(Holding *h)
{
    LIST(FunctionId) pending = {0};
    EACH_FUNCTION (id, h->program)
        if (mir_function(h->program, id)->has_unknown_callers)
            LIST_PUSH(h->arena, &pending, id);
    while (pending.count) {
        const MirFunction *function = mir_function(h->program, LIST_POP(&pending));
        if (h->is_under_open[function->id.n])
            continue;
        h->is_under_open[function->id.n] = true;
        EACH_VALUE (value, function)
            if (mir_inst(function, value)->op == OP_CALL)
                LIST_PUSH(h->arena, &pending, mir_inst(function, value)->callee);
    }
}

Holding *holding_create(Arena *arena, const MirProgram *program, const CallGraph *calls)
{
    Holding *h = ARENA_NEW(arena, Holding);
    *h = (Holding){.arena = arena,
                   .program = program,
                   .calls = calls,
                   .parents = ARENA_ARRAY(arena, OwnerTypes, program->types->count),
                   .is_common = ARENA_ARRAY(arena, bool, program->types->count),
                   .is_under_open = ARENA_ARRAY(arena, bool, program->functions.count)};
    const OwnerTypes all = link_types(h);
    OwnerTypes erased = {0};
    OwnerTypes pointers = {0};
    OwnerTypes interior = {0};
    LIST_EACH (type, &all) {
        if ((*type)->element && (*type)->element->kind == MIR_VOID)
            LIST_PUSH(arena, &erased, *type);
        if ((*type)->kind == MIR_POINTER)
            LIST_PUSH(arena, &pointers, *type);
        if ((*type)->is_interior)
            LIST_PUSH(arena, &interior, *type);
    }
    LIST_EACH (type, &erased)
        LIST_PUSH(arena, &interior, *type);
    h->carriers = h->of_erased = leading_to(h, &erased);
    find_common_owners(h, &all, &erased);
    h->of_common = leading_to(h, &erased);
    h->pointing = leading_to(h, &pointers);
    h->interior = leading_to(h, &interior);
    find_open_functions(h);
    return h;
}

const bool *holding_carriers(Holding *h, const MirType *const *owners, uint32_t count)
{
    if (count == 1 && owners[0] == h->only_owner)
        return h->carriers;
    h->only_owner = count == 1 ? owners[0] : NULL;
    unmark(h);
    h->carriers = h->of_erased;
    for (uint32_t i = 0; i < count; i++)
        if (h->is_common[owners[i]->number])
            h->carriers = h->of_common;
    mark_leading_to(h, h->carriers, owners, count, UINT32_MAX, &h->marked);
    return h->carriers;
}

bool holding_binds(const Holding *h, const bool *carriers, const MirFunction *function, const Inst *user,
                   uint32_t operand)
{
    const Inst *value = mir_operand(function, user, operand);
    if (!carriers[value->type->number] || (value->op == OP_VARIANT && !value->operands.count))
        return false;
    const MirFunction *callee = user->op == OP_CALL ? mir_function(h->program, user->callee) : NULL;
    return !callee || operand >= callee->params.count || h->interior[value->type->number] ||
           value->type->kind != MIR_POINTER || callee->params.items[operand].access != ACCESS_SHARED;
}

bool holding_is_local(Op op)
{
    static const Op known[] = {OP_SLOT,          OP_PHI,      OP_SELECT,    OP_CALL,       OP_OUTPUT,
                               OP_CALL_INDIRECT, OP_CAST,     OP_AGGREGATE, OP_REPEAT,     OP_VARIANT,
                               OP_EXTRACT,       OP_TAG,      OP_PAYLOAD,   OP_PAYLOAD_AT, OP_FIELD,
                               OP_FIRST,         OP_ELEMENT,  OP_LOAD,      OP_LOAD_TAG,   OP_STORE_TAG,
                               OP_STORE,         OP_COPY,     OP_FILL,      OP_BOX_NEW,    OP_IS_NULL,
                               OP_CONTENTS,      OP_BOX_FREE, OP_DANGLING,  OP_RESERVE,    OP_BUFFER_FREE};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i] == op)
            return true;
    return false;
}

bool holding_may_point(const Holding *h, const MirType *type)
{
    return h->pointing[type->number];
}

bool holding_may_keep_pointer(const Holding *h, const MirFunction *function, const Inst *inst)
{
    bool has_room = false;
    LIST_EACH (operand, &inst->operands) {
        const MirType *type = mir_inst(function, *operand)->type;
        has_room |= h->pointing[(type->kind == MIR_POINTER ? type->element : type)->number];
    }
    return has_room && op_infos[inst->op].class == OP_IS_EFFECT;
}

/* The `function` instruction that a call through a constant place in a table enters, or null. */
static const Inst *known_target(const MirFunction *function, const Inst *call)
{
    const Inst *code = mir_operand(function, call, 0);
    const Inst *place = code->op == OP_LOAD ? mir_operand(function, code, 0) : code;
    if (code->op != OP_LOAD || place->op != OP_ELEMENT)
        return NULL;
    const Inst *table = mir_operand(function, place, 0);
    const Inst *index = mir_operand(function, place, 1);
    const bool is_known =
        table->op == OP_TABLE && index->op == OP_CONST && index->integer < table->operands.count;
    return is_known ? mir_operand(function, table, (uint32_t)index->integer) : NULL;
}

GuardSet holding_guards(const Holding *h, const MirFunction *function, const Inst *inst)
{
    const Inst *target = inst->op == OP_CALL_INDIRECT ? known_target(function, inst) : NULL;
    return target ? h->calls->nodes[target->callee.n].guards : call_graph_guards(h->calls, inst);
}

bool holding_may_recurse(const Holding *h, FunctionId function)
{
    const CallNode *node = &h->calls->nodes[function.n];
    return node->is_recursive || (h->is_under_open[function.n] &&
                                  node->guards & (GUARD_BIT(GUARD_DYNAMIC) | GUARD_BIT(GUARD_UNKNOWN)));
}
