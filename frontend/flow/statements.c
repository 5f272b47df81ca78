/* Builds statements, and from them a function's graph. */
#include "frontend/flow/build.h"
#include "frontend/flow/builder.h"

static void build_let(Builder *b, const Stmt *statement)
{
    FlowLocal *local = flow_declare(b, statement->let.local);
    Cleanup *scope = b->cleanups;
    if (statement->let.value)
        flow_build_into(b, statement->let.value, local->place);
    else
        local->is_late = true;
    flow_close_scope(b, scope);
    flow_push_cleanup(b, (Cleanup){.local = local, .end = b->block_end});
}

static void write_target(Builder *b, const Stmt *statement, const FlowPlace *target, FlowValue value)
{
    flow_emit(b,
              (FlowStatement){.kind = FLOW_ASSIGN, .span = statement->span, .place = target, .value = value});
}

static void build_assignment(Builder *b, const Stmt *statement)
{
    const FlowPlace *target = flow_build_target(b, statement->assign.target);
    const Type *type = target->type;
    const uint32_t mark = b->mutably_borrowed.count;
    FlowValue value = flow_build_value(b, statement->assign.value);

    /* The value is finished first if anything comes between it and the write. One that may hold loans is too,
     * so that a loan which it makes exists before the write is judged. */
    if (type->needs_drop || type->may_hold_loans || flow_may_be_stale(b, target, mark))
        value = flow_use(b, flow_take(flow_store(b, type, value), value.span));
    flow_recheck(b, statement->assign.target, target, mark);
    if (type->needs_drop)
        flow_emit(b,
                  (FlowStatement){
                      .kind = FLOW_DROP, .span = statement->span, .place = target, .is_overwritten = true});
    write_target(b, statement, target, value);
}

static void build_compound_assignment(Builder *b, const Stmt *statement)
{
    const Span target_span = statement->assign.target->span;
    const FlowPlace *target = flow_build_target(b, statement->assign.target);
    const uint32_t mark = b->mutably_borrowed.count;
    const FlowPlace *old = flow_store(b, target->type, flow_use(b, flow_copy(target, target_span)));
    const FlowOperand right = flow_build_operand(b, statement->assign.value);
    FlowValue value =
        flow_binary(b, statement->assign.op, flow_copy(old, target_span), right, statement->span);

    if (flow_may_be_stale(b, target, mark))
        value = flow_use(b, flow_copy(flow_store(b, target->type, value), statement->span));
    flow_recheck(b, statement->assign.target, target, mark);
    write_target(b, statement, target, value);
}

static FlowBlock *start_loop(Builder *b)
{
    flow_enter_block(b, flow_add_block(b->function));
    return b->block;
}

/* `variable` is null, or takes `value` at the start. The body ends by jumping to `next`. */
static void build_loop_body(Builder *b, const Expr *body, const Local *variable, const FlowValue *value,
                            FlowBlock *next, FlowBlock *after)
{
    const JumpTarget outer_break = b->jumps[JUMP_BREAK], outer_continue = b->jumps[JUMP_CONTINUE];
    Cleanup *scope = b->cleanups;
    b->jumps[JUMP_BREAK] = (JumpTarget){scope, after};
    b->jumps[JUMP_CONTINUE] = (JumpTarget){scope, next};
    if (variable) {
        flow_bind(b, variable, *value);
        b->cleanups->end = body->block.end;
    }
    flow_build_block(b, body);
    flow_close_scope(b, scope);
    b->block->exit = flow_jump(next);
    b->jumps[JUMP_BREAK] = outer_break;
    b->jumps[JUMP_CONTINUE] = outer_continue;
}

static void build_loop(Builder *b, const Stmt *statement)
{
    FlowBlock *header = start_loop(b);
    FlowBlock *after = flow_add_block(b->function);
    if (statement->loop.condition)
        flow_build_condition(b, statement->loop.condition).no->exit = flow_jump(after);
    build_loop_body(b, statement->loop.body, NULL, NULL, header, after);
    b->block = after;
}

/* A `for` loop: its counter runs from its present value up to `limit`. */
typedef struct {
    FlowOperand counter;
    FlowBlock *header, *step, *after;
} Count;

static Count start_count(Builder *b, FlowOperand counter, FlowOperand limit)
{
    Count count = {.counter = counter, .header = start_loop(b)};
    count.step = flow_add_block(b->function);
    count.after = flow_add_block(b->function);
    flow_require(b, flow_binary(b, OPERATOR_LESS, counter, limit, b->statement), count.after);
    return count;
}

static void finish_count(Builder *b, const Count *count)
{
    b->block = count->step;
    flow_assign(b, count->counter.place, flow_unary(b->function, VALUE_INCREMENT, count->counter));
    b->block->exit = flow_jump(count->header);
    b->block = count->after;
}

static void build_for_range(Builder *b, const Stmt *statement)
{
    const Local *variable = statement->range.variable;
    const FlowPlace *counter = flow_store(b, variable->type, flow_build_value(b, statement->range.low));
    const FlowOperand limit = flow_build_held(b, statement->range.high);

    const Count count = start_count(b, flow_copy(counter, variable->span), limit);
    const FlowValue current = flow_use(b, count.counter);
    build_loop_body(b, statement->range.body, variable, &current, count.step, count.after);
    finish_count(b, &count);
}

/* An iterated array is not borrowed, and the loop names its place each time round. But one behind a reference
 * that the body could point elsewhere is reached through a reference of the loop's own. */
static const FlowPlace *pin_array(Builder *b, const FlowPlace *array, Span span)
{
    const FlowPlace *step = array;
    while (step->depth > 1 && !flow_step_is_indirect(step))
        step = step->base;
    if (step->depth <= 1 || (step != array && step->base->type->is_mutable))
        return array;
    const Type *reference = type_reference(b->function->types, array->type, false);
    return flow_pointee(b->function, flow_store(b, reference, flow_of_place(VALUE_BORROW, array, span)));
}

static void build_for_each(Builder *b, const Stmt *statement)
{
    Types *types = b->function->types;
    const Type *usize = type_primitive(types, PRIMITIVE_USIZE);
    const Span span = statement->each.sequence->span;
    const FlowPlace *const named = flow_build_place(b, statement->each.sequence);
    const bool is_array = named->type->kind == TYPE_ARRAY;
    const FlowPlace *sequence = is_array ? pin_array(b, named, span) : named;
    FlowOperand length = flow_integer(usize, sequence->type->length);
    if (!is_array) {
        const Type *view = type_slice(types, sequence->type->element, false);
        sequence = flow_store(b, view, flow_of_place(VALUE_VIEW, sequence, span));
        length = flow_copy(flow_store(b, usize, flow_of_place(VALUE_LENGTH, sequence, span)), span);
    }
    const FlowPlace *index = flow_store(b, usize, flow_use(b, flow_integer(usize, 0)));

    const Count count = start_count(b, flow_copy(index, statement->span), length);
    const FlowPlace *element = flow_element(b->function, sequence, index->root, NULL);
    const FlowValue current = statement->each.by_reference ? flow_of_place(VALUE_BORROW, element, span)
                                                           : flow_use(b, flow_copy(element, span));

    /* The body may shorten or replace a vector that the array is in. */
    if (sequence == named)
        flow_check_again(b, statement->each.sequence, sequence);
    build_loop_body(b, statement->each.body, statement->each.variable, &current, count.step, count.after);
    finish_count(b, &count);
}

static void build_return(Builder *b, const Stmt *statement)
{
    if (statement->expr && b->function->result)
        flow_set_result(b, flow_build_value(b, statement->expr), statement->span);
    else if (statement->expr)
        flow_build_into(b, statement->expr, NULL);
    flow_leave(b, JUMP_RETURN);
}

static void build_statement(Builder *b, const Stmt *statement)
{
    const Span outer = b->statement;
    Cleanup *scope = b->cleanups;
    b->statement = statement->span;
    switch (statement->kind) {
    case STMT_EXPRESSION: flow_build_into(b, statement->expr, NULL); break;
    case STMT_LET: build_let(b, statement); break;
    case STMT_DEFER: flow_push_cleanup(b, (Cleanup){.deferred = statement->deferred}); break;
    case STMT_ASSIGN: build_assignment(b, statement); break;
    case STMT_COMPOUND: build_compound_assignment(b, statement); break;
    case STMT_WHILE:
    case STMT_LOOP: build_loop(b, statement); break;
    case STMT_FOR_RANGE: build_for_range(b, statement); break;
    case STMT_FOR_EACH: build_for_each(b, statement); break;
    case STMT_BREAK: flow_leave(b, JUMP_BREAK); break;
    case STMT_CONTINUE: flow_leave(b, JUMP_CONTINUE); break;
    case STMT_RETURN: build_return(b, statement); break;
    }
    if (statement->kind != STMT_LET && statement->kind != STMT_DEFER)
        flow_close_scope(b, scope);
    b->statement = outer;
}

static void build_scoped(Builder *b, const Stmt *const *statements, uint32_t count, Span end)
{
    const Span outer_end = b->block_end;
    Cleanup *scope = b->cleanups;
    b->block_end = end;
    for (uint32_t i = 0; i < count; i++)
        build_statement(b, statements[i]);
    flow_close_scope(b, scope);
    b->block_end = outer_end;
}

void flow_build_block(Builder *b, const Expr *block)
{
    build_scoped(b, block->block.statements.items, block->block.statements.count, block->block.end);
}

void flow_build_deferred(Builder *b, const Stmt *deferred)
{
    build_scoped(b, &deferred, 1, deferred->span);
}

/* A borrowing closure works on its captures as other functions do on reference parameters. */
static void unpack_captures(Builder *b)
{
    FlowFunction *graph = b->function;
    const Type *first = graph->function->parameter_count > 0 ? graph->locals.items[0]->place->type : NULL;
    if (!first || first->kind != TYPE_REFERENCE || !first->element->is_scoped)
        return;
    const Nominal *nominal = first->element->nominal;
    if (!nominal || nominal->closure != graph->function)
        return;

    const FlowPlace *environment = flow_pointee(graph, graph->locals.items[0]->place);
    LIST_EACH (field, &nominal->fields) {
        const FlowPlace *stored = flow_field(graph, environment, graph->capture_count++);
        const Local source = {.name = field->name, .span = field->span, .type = stored->type};
        FlowLocal *capture = flow_add_local(graph, stored->type);
        capture->source = ARENA_COPY(b->arena, Local, &source, 1);
        capture->is_capture = true;
        flow_assign(b, capture->place, flow_use(b, flow_copy(stored, graph->function->span)));
    }
}

FlowFunction *flow_build(Arena *arena, Arena *scratch, Types *types, const Function *function)
{
    FlowFunction *graph = ARENA_NEW(arena, FlowFunction);
    *graph = (FlowFunction){
        .function = function, .arena = arena, .types = types, .interned_places = {.arena = arena}};
    Builder b = {.function = graph,
                 .arena = arena,
                 .scratch = scratch,
                 .block = flow_add_block(graph),
                 .locals = ARENA_ARRAY(scratch, const FlowLocal *, function->locals.count),
                 .constants = {.arena = scratch},
                 .mentions = ARENA_ARRAY(scratch, uint32_t, function->locals.count),
                 .lookups = {.arena = scratch}};

    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const FlowLocal *parameter = flow_declare(&b, function->locals.items[i]);
        flow_push_cleanup(&b, (Cleanup){.local = parameter, .end = function->body->block.end});
    }
    unpack_captures(&b);
    if (function->result->kind != TYPE_VOID)
        graph->result = flow_add_local(graph, function->result);

    flow_build_block(&b, function->body);
    if (!graph->result)
        flow_leave(&b, JUMP_RETURN);
    flow_order_blocks(graph, scratch);
    return graph;
}
