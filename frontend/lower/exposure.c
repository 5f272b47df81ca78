/* Finds the *exposers*: the functions that may turn a reference or slice into a raw pointer, or call one that
 * does.
 *
 * Such a pointer may write its target after the call has returned and the loan has ended, so a caller must
 * not follow what it lends to one. The library keeps no pointer to what it is lent. */
#include "frontend/lower/lowering.h"

typedef LIST(uint32_t) Indices;

/* The nodes are the functions, and one more that stands for whatever a call leaves open: it may be any. */
typedef struct {
    Arena *arena;
    uint32_t any;
    Indices *callers;
    bool *exposes;
    Indices pending;
} Search;

static bool is_exposure(const FlowFunction *body, const FlowValue *value)
{
    if (body->function->span.file->is_library)
        return false;
    if (value->kind == VALUE_CALL)
        return value->call->function->kind == FUNCTION_INTRINSIC &&
               value->call->function->intrinsic == INTRINSIC_DATA_POINTER &&
               value->operands.items[0].type->kind == TYPE_SLICE;
    return value->kind == VALUE_CAST && value->operands.items[0].type->kind == TYPE_REFERENCE;
}

static void mark(Search *s, uint32_t node)
{
    if (!s->exposes[node])
        LIST_PUSH(s->arena, &s->pending, node);
    s->exposes[node] = true;
}

static void read_value(Search *s, const FlowFunction *body, const FlowValue *value)
{
    const uint32_t id = body->function->id;
    if (is_exposure(body, value)) {
        mark(s, id);
        mark(s, s->any);
    }
    if (value->kind != VALUE_CALL)
        return;
    const Function *callee = value->call->function;
    if (callee->kind == FUNCTION_DEFINED)
        LIST_PUSH(s->arena, &s->callers[callee->id], id);
    else if (callee->kind == FUNCTION_REQUIRED || callee->kind == FUNCTION_INDIRECT)
        LIST_PUSH(s->arena, &s->callers[s->any], id);
}

const bool *find_exposers(Arena *arena, const CheckedProgram *checked)
{
    const uint32_t count = checked->program->functions.count;
    Search s = {.arena = arena,
                .any = count,
                .callers = ARENA_ARRAY(arena, Indices, count + 1),
                .exposes = ARENA_ARRAY(arena, bool, count + 1)};
    for (uint32_t id = 0; id < count; id++)
        LIST_EACH (block, &checked->bodies[id]->blocks)
            LIST_EACH (statement, &(*block)->statements)
                if (statement->kind == FLOW_ASSIGN)
                    read_value(&s, checked->bodies[id], &statement->value);
    while (s.pending.count) {
        const Indices *callers = &s.callers[LIST_POP(&s.pending)];
        LIST_EACH (caller, callers)
            mark(&s, *caller);
    }
    return s.exposes[s.any] ? s.exposes : NULL;
}
