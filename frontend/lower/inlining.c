/* Decides which functions are lowered in place of their calls: the small ones whose direct calls are all to
 * others of their kind. Then accessors hide no facts, and one careless caller does not spoil a helper for the
 * rest. A function with a loop, or with `@checkfree`, stays whole, so that its reasons are in its own names.
 * The exception is one that visits a small window of a grid: its caller's loop can run in blocks only if it
 * calls nothing.
 *
 * A function is weighed together with all that it calls, and each call weighs something, so a recursive one
 * is always too heavy. The weighing stops at the limit, and takes constant time. */
#include "frontend/lower/intrinsics.h"

/* The weight counts about one for each instruction that costs something at run time. */
enum { MAX_WEIGHT = 40, MAX_WINDOW_WEIGHT = 120, MAX_STATEMENTS = 400 };

enum { WIDEST_WINDOW = 7 };

enum { ELEMENT_WEIGHT = 2, SLICE_WEIGHT = 3, MEMORY_INTRINSIC_WEIGHT = 7 };

typedef struct {
    Lowering *l;
    uint32_t weight, statements;
    bool has_window;
} Scales;

static bool fits(Scales *scales, const Instance *instance);

static bool within_limits(const Scales *scales)
{
    return scales->weight <= (scales->has_window ? MAX_WINDOW_WEIGHT : MAX_WEIGHT) &&
           scales->statements <= MAX_STATEMENTS;
}

static bool call_fits(Scales *scales, const Instance *caller, const FlowCall *call)
{
    Lowering *l = scales->l;
    if (call->function->kind == FUNCTION_INTRINSIC) {
        scales->weight += manages_memory(call->function->intrinsic) ? MEMORY_INTRINSIC_WEIGHT : 1;
        return true;
    }
    scales->weight++;
    const TypeList arguments = type_list_substitute(l->types, call->type_arguments, caller->arguments);
    if (!is_direct(call->function, arguments)) {
        scales->weight += call->function->parameter_count;
        return true;
    }
    return within_limits(scales) && fits(scales, instance_of(l, call->function, arguments));
}

static uint32_t value_weight(const FlowValue *value)
{
    switch (value->kind) {
    case VALUE_USE:
    case VALUE_BORROW:
    case VALUE_VIEW:
    case VALUE_LENGTH:
    case VALUE_CAPACITY:
    case VALUE_NOT:
    case VALUE_WIDEN:
    case VALUE_CAST:
    case VALUE_FUNCTION:
    case VALUE_CALL: return 0;
    case VALUE_NEGATE:
    case VALUE_BINARY:
    case VALUE_INCREMENT:
    case VALUE_ERASE:
    case VALUE_VARIANT:
    case VALUE_REPEAT: return 1;
    case VALUE_SLICE: return SLICE_WEIGHT;
    case VALUE_STRUCT:
    case VALUE_ARRAY: break;
    }
    return value->operands.count;
}

static bool statement_fits(Scales *scales, const Instance *instance, const FlowStatement *statement)
{
    Lowering *l = scales->l;
    scales->statements++;
    if (statement->kind == FLOW_ASSIGN) {
        scales->weight += value_weight(&statement->value) + (statement->place && statement->place->base);
        if (statement->value.kind == VALUE_CALL && !call_fits(scales, instance, statement->value.call))
            return false;
    } else if (statement->kind == FLOW_CHECK_INDEX) {
        scales->weight += ELEMENT_WEIGHT;
    } else if (statement->kind == FLOW_DROP || statement->kind == FLOW_FREE_BOX) {
        scales->weight +=
            drop_cost(l, type_substitute(l->types, statement->place->type, instance->arguments));
    }
    return within_limits(scales);
}

/* A slot lasts for the whole call, so a large one would swell the frame of each caller. */
static bool has_large_local(Lowering *l, const Instance *instance)
{
    LIST_EACH (local, &instance->body->locals)
        if (!(*local)->constant &&
            layout_of(l, type_substitute(l->types, (*local)->place->type, instance->arguments))->size >
                LARGE_VALUE_SIZE)
            return true;
    return false;
}

bool is_loop_header(const FlowBlock *block)
{
    LIST_EACH (from, &block->predecessors)
        if ((*from)->id >= block->id)
            return true;
    return false;
}

static bool counts_to_few(const FlowBlock *header)
{
    const FlowStatement *test = header->statements.count == 1 ? header->statements.items : NULL;
    if (!test || test->kind != FLOW_ASSIGN || test->value.kind != VALUE_BINARY ||
        test->value.op != OPERATOR_LESS)
        return false;
    const FlowOperand *limit = &test->value.operands.items[1];
    return limit->kind == OPERAND_INTEGER && limit->integer <= WIDEST_WINDOW;
}

/* Whether it has just two loops, and both are short. */
static bool visits_window(const FlowFunction *body)
{
    uint32_t loops = 0, short_loops = 0;
    for (uint32_t i = 0; i < body->blocks.count && i < MAX_STATEMENTS; i++) {
        const bool is_header = is_loop_header(body->blocks.items[i]);
        loops += is_header;
        short_loops += is_header && counts_to_few(body->blocks.items[i]);
    }
    return loops == 2 && short_loops == 2;
}

static bool fits(Scales *scales, const Instance *instance)
{
    const Function *function = instance->body->function;
    if (function->is_free_of_bounds_checks || function->is_free_of_overflow_checks)
        return false;
    const bool is_window = visits_window(instance->body);
    scales->has_window |= is_window;
    LIST_EACH (block, &instance->body->blocks) {
        if (is_loop_header(*block) && !is_window)
            return false;
        scales->statements++;
        scales->weight += (*block)->exit.target_count == 2;
        if (!within_limits(scales))
            return false;
        LIST_EACH (statement, &(*block)->statements)
            if (!statement_fits(scales, instance, statement))
                return false;
    }
    return instance->body->locals.count <= MAX_STATEMENTS && !has_large_local(scales->l, instance);
}

bool is_inlined(Lowering *l, Instance *instance)
{
    if (instance->inlining == INLINING_UNDECIDED)
        instance->inlining = fits(&(Scales){.l = l}, instance) ? INLINING_ALWAYS : INLINING_NEVER;
    return instance->inlining == INLINING_ALWAYS;
}
