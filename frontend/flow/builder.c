/* Appends statements and blocks to a graph, and keeps the scopes that jumps must leave in order. */
#include "frontend/flow/builder.h"

/* A jump gets its own copy of its cleanups, which keeps paths apart for the optimiser. Once a function has
 * copied this much, its jumps share them instead, so that the graph stays linear in the source. */
enum { MAX_COPIED_SIZE = 4096 };

void flow_emit(Builder *b, FlowStatement statement)
{
    b->size++;
    LIST_PUSH(b->scratch, &b->block->statements, statement);
}

void flow_assign(Builder *b, const FlowPlace *target, FlowValue value)
{
    if (value.place && target->type->is_mutable)
        LIST_PUSH(b->scratch, &b->mutably_borrowed, value.place);
    flow_emit(b, (FlowStatement){.kind = FLOW_ASSIGN, .span = value.span, .place = target, .value = value});
}

FlowValue flow_use(Builder *b, FlowOperand operand)
{
    return flow_unary(b->function, VALUE_USE, operand);
}

FlowValue flow_binary(Builder *b, Operator op, FlowOperand left, FlowOperand right, Span span)
{
    const FlowOperand both[] = {left, right};
    const FlowOperands operands = {ARENA_COPY(b->arena, FlowOperand, both, 2), 2, 2};
    return (FlowValue){.kind = VALUE_BINARY, .span = span, .operands = operands, .op = op};
}

FlowValue flow_of_place(FlowValueKind kind, const FlowPlace *place, Span span)
{
    return (FlowValue){.kind = kind, .span = span, .place = place, .place_span = span};
}

FlowOperand flow_take(const FlowPlace *place, Span span)
{
    FlowOperand operand = flow_copy(place, span);
    if (!place->type->is_copy)
        operand.kind = OPERAND_MOVE;
    return operand;
}

const FlowPlace *flow_store(Builder *b, const Type *type, FlowValue value)
{
    const FlowPlace *temporary = flow_add_local(b->function, type)->place;
    flow_assign(b, temporary, value);
    return temporary;
}

void flow_finish_block(Builder *b, FlowExit exit)
{
    b->size++;
    b->block->exit = exit;
    b->block = flow_add_block(b->function);
}

void flow_enter_block(Builder *b, FlowBlock *block)
{
    b->block->exit = flow_jump(block);
    b->block = block;
}

FlowLocal *flow_declare(Builder *b, const Local *local)
{
    FlowLocal *declared = flow_add_local(b->function, local->type);
    declared->source = local;
    b->locals[local->id] = declared;
    return declared;
}

void flow_bind(Builder *b, const Local *local, FlowValue value)
{
    const FlowLocal *declared = flow_declare(b, local);
    flow_assign(b, declared->place, value);
    flow_push_cleanup(b, (Cleanup){.local = declared, .end = b->block_end});
}

void flow_push_cleanup(Builder *b, Cleanup cleanup)
{
    cleanup.below = b->cleanups;
    b->cleanups = ARENA_COPY(b->scratch, Cleanup, &cleanup, 1);
}

void flow_schedule_temporary(Builder *b, const FlowPlace *temporary)
{
    flow_push_cleanup(b, (Cleanup){.local = temporary->root, .end = b->statement});
}

/* Pops the top cleanup, and runs it. */
static void run_cleanup(Builder *b)
{
    const Cleanup *cleanup = b->cleanups;
    b->cleanups = cleanup->below;
    if (cleanup->deferred) {
        flow_build_deferred(b, cleanup->deferred);
        return;
    }
    const FlowPlace *place = cleanup->local->place;
    if (place->type->needs_drop)
        flow_emit(b, (FlowStatement){.kind = FLOW_DROP, .span = cleanup->end, .place = place});
    flow_emit(b, (FlowStatement){.kind = FLOW_END, .span = cleanup->end, .place = place});
}

void flow_close_scope(Builder *b, Cleanup *scope)
{
    while (b->cleanups != scope)
        run_cleanup(b);
}

void flow_leave(Builder *b, JumpKind kind)
{
    const JumpTarget target = b->jumps[kind];
    FlowExit exit = target.block ? flow_jump(target.block) : (FlowExit){.kind = EXIT_RETURN};
    Cleanup *const innermost = b->cleanups;
    const bool shares = b->copied_size > MAX_COPIED_SIZE;
    const size_t size_before = b->size;

    while (b->cleanups != target.scope) {
        FlowBlock **shared = &b->cleanups->shared[kind];
        if (*shared) {
            exit = flow_jump(*shared);
            break;
        }
        if (shares) {
            *shared = flow_add_block(b->function);
            flow_enter_block(b, *shared);
        }
        run_cleanup(b);
    }
    flow_finish_block(b, exit);
    b->copied_size += b->size - size_before;
    b->cleanups = innermost;
}

void flow_set_result(Builder *b, FlowValue value, Span span)
{
    const FlowPlace *result = b->function->result->place;

    /* A local has one set of loans, so each return needs a local of its own to be judged by. */
    if (result->type->may_hold_loans)
        value = flow_use(b, flow_take(flow_store(b, result->type, value), span));
    flow_assign(b, result, value);
}
