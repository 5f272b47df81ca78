/* Makes the function that leads a loop through its blocks, and calls it on an edge into the loop's header.
 *
 * That function tests the guards at both ends of the run, and that no stream which is written meets another.
 * Before each block it saves what the block may write, and after an alarm it puts that back. It returns the
 * counter of the first trip that it has not done. */
#include "backend-c/apply/blocks.h"

#include <assert.h>

typedef enum { AT_FIRST, AT_LAST, END_COUNT } End;

typedef struct {
    Arena *arena;
    const Trace *trace;
    MirBuilder builder;
    MirTypes *types;
    ValueId *values[END_COUNT]; /* by NodeId */
    ValueId trips;
    Values homes; /* of the carried values */
    BlockId give_up;
} Driver;

static ValueId emit_trips(MirBuilder *builder, ValueId first, ValueId limit)
{
    const MirType *u64 = builder->program->types->u64;
    const ValueId low = MIR_OP(builder, OP_TRUNCATE, u64, first);
    return MIR_OP(builder, OP_WRAP_SUB, u64, MIR_OP(builder, OP_TRUNCATE, u64, limit), low);
}

/* On demand, and so after the guards that make it safe. */
static ValueId value_at(Driver *d, End end, NodeId id)
{
    const Node *node = trace_node(d->trace, id);
    if (!d->values[end][id.n].n) {
        for (size_t i = 0; i < COUNT_OF(node->operands) && node->operands[i].n; i++)
            value_at(d, end, node->operands[i]);
        d->values[end][id.n] = emit_node(&d->builder, node, d->values[end]);
    }
    if (node->varies == VARIES_NEVER)
        d->values[AT_FIRST][id.n] = d->values[AT_LAST][id.n] = d->values[end][id.n];
    return d->values[end][id.n];
}

static void go_on_if(MirBuilder *builder, ValueId holds, BlockId otherwise)
{
    const BlockId next = mir_add_block(builder);
    mir_branch(builder, holds, next, otherwise);
    builder->block = next;
}

static void test_guards(Driver *d)
{
    bool *is_tested = ARENA_ARRAY(d->arena, bool, d->trace->nodes.count);
    LIST_EACH (guard, &d->trace->guards) {
        const End ends = trace_node(d->trace, *guard)->varies == VARIES_NEVER ? AT_LAST : END_COUNT;
        for (End end = AT_FIRST; end < ends && !is_tested[guard->n]; end++)
            go_on_if(&d->builder, value_at(d, end, *guard), d->give_up);
        is_tested[guard->n] = true;
    }
}

static ValueId emit_address(Driver *d, ValueId pointer)
{
    return MIR_OP(&d->builder, OP_ADDRESS, d->types->u64,
                  MIR_OP(&d->builder, OP_EXPOSE, d->types->raw, pointer));
}

static void test_streams(Driver *d)
{
    MirBuilder *b = &d->builder;
    const MirType *boolean = d->types->boolean;
    const Stream *streams = d->trace->streams.items;
    const uint32_t count = d->trace->streams.count;
    bool writes = false;
    for (uint32_t i = 0; i < count; i++)
        writes |= streams[i].is_written;
    ValueId *starts = ARENA_ARRAY(d->arena, ValueId, count);
    ValueId *ends = ARENA_ARRAY(d->arena, ValueId, count);
    for (uint32_t i = 0; writes && count > 1 && i < count; i++) {
        starts[i] = emit_address(d, value_at(d, AT_FIRST, streams[i].lowest));
        const ValueId last = value_at(d, AT_LAST, streams[i].highest);
        ends[i] = emit_address(d, emit_advance(b, last, mir_const(b, d->types->u64, 1), 1, 0));
        for (uint32_t k = 0; k < i; k++) {
            if (!streams[i].is_written && !streams[k].is_written)
                continue;
            const ValueId is_before = MIR_OP(b, OP_LE, boolean, ends[i], starts[k]);
            go_on_if(b, MIR_OP(b, OP_OR, boolean, is_before, MIR_OP(b, OP_LE, boolean, ends[k], starts[i])),
                     d->give_up);
        }
    }
}

typedef struct {
    ValueId elements, copy, count;
} Saved;

static Saved save(Driver *d, const Stream *stream, ValueId elements, ValueId trips)
{
    MirBuilder *b = &d->builder;
    const MirType *u64 = d->types->u64;
    const MirType *pointer = trace_node(d->trace, stream->lowest)->type;
    const MirType *array = mir_array_type(d->types, pointer->element,
                                          (uint64_t)trace_reach(d->trace, stream, d->trace->block_trips));
    const ValueId slot = mir_emit(
        b, (Inst){.op = OP_SLOT, .type = mir_pointer_type(d->types, array), .name = "saved"}, NULL, 0);
    const ValueId strides = MIR_OP(b, OP_MUL, u64, MIR_OP(b, OP_SUB, u64, trips, mir_const(b, u64, 1)),
                                   mir_const(b, u64, trace_index(d->trace, stream->lowest)->stride));
    const Saved saved = {
        elements, MIR_OP(b, OP_FIRST, pointer, slot),
        MIR_OP(b, OP_ADD, u64, strides, mir_const(b, u64, trace_reach(d->trace, stream, 1)))};
    MIR_OP(b, OP_COPY, NULL, saved.copy, saved.elements, saved.count);
    b->function->has_placed_memory = true;
    return saved;
}

/* With no alarm and no stages, the whole run is one block. */
static void run_blocks(Driver *d, const Kernel *kernel)
{
    MirBuilder *b = &d->builder;
    const Trace *trace = d->trace;
    const MirType *u64 = d->types->u64;
    LIST_EACH (stream, &trace->streams)
        value_at(d, AT_FIRST, stream->lowest);
    LIST_EACH (fixed, &kernel->fixed)
        value_at(d, AT_FIRST, *fixed);
    const ValueId zero = mir_const(b, u64, 0);
    const BlockId top = mir_add_block(b), undo = mir_add_block(b), finished = mir_add_block(b);
    mir_jump(b, top);
    b->block = top;
    const ValueId done = MIR_OP(b, OP_PHI, u64, zero, zero);
    const ValueId counter = emit_counter_after(b, d->values[AT_FIRST][trace->counter.n], done);
    go_on_if(b, MIR_OP(b, OP_LT, d->types->boolean, done, d->trips), finished);

    ValueId trips = MIR_OP(b, OP_SUB, u64, d->trips, done);
    if (trace_has_alarms(trace) || trace->slow.count)
        trips = MIR_OP(b, OP_MIN, u64, trips, mir_const(b, u64, trace->block_trips));
    Values arguments = {0};
    LIST(Saved) saves = {0};
    LIST_PUSH(d->arena, &arguments, trips);
    LIST_PUSH(d->arena, &arguments, counter);
    LIST_EACH (stream, &trace->streams) {
        LIST_PUSH(d->arena, &arguments,
                  emit_advance(b, d->values[AT_FIRST][stream->lowest.n], done,
                               trace_index(trace, stream->lowest)->stride, 0));
        if (stream->is_written && trace_has_alarms(trace))
            LIST_PUSH(d->arena, &saves, save(d, stream, LIST_LAST(&arguments), trips));
    }
    LIST_EACH (home, &d->homes)
        LIST_PUSH(d->arena, &arguments, *home);
    LIST_EACH (fixed, &kernel->fixed)
        LIST_PUSH(d->arena, &arguments, d->values[AT_FIRST][fixed->n]);
    const Inst call = {.op = OP_CALL, .type = d->types->boolean, .callee = kernel->function->id};
    go_on_if(b, mir_emit(b, call, arguments.items, arguments.count), undo);
    const ValueId more = MIR_OP(b, OP_ADD, u64, done, trips);
    mir_edit(b, done)->operands.items[1] = more;
    mir_jump(b, top);

    b->block = undo;
    LIST_EACH (saved, &saves)
        MIR_OP(b, OP_COPY, NULL, saved->elements, saved->copy, saved->count);
    mir_jump(b, finished);
    b->block = finished;
    MIR_OP(b, OP_RETURN, NULL, counter);
}

/* It takes the counter, a pointer to each carried value, and each value from before the loop. */
static const MirFunction *driver_create(Application *application, const Trace *trace, const Kernel *kernel)
{
    Arena *arena = application->arena;
    MirProgram *program = application->program;
    const MirFunction *block = kernel->function;
    MirFunction *function =
        mir_add_function(program, arena_printf(program->arena, "%ss", block->name), block->span);
    Driver d = {.arena = arena,
                .trace = trace,
                .builder = {program, function, ENTRY_BLOCK, block->span},
                .types = program->types,
                .values = {ARENA_ARRAY(arena, ValueId, trace->nodes.count),
                           ARENA_ARRAY(arena, ValueId, trace->nodes.count)}};
    MirBuilder *b = &d.builder;
    function->result = trace_node(trace, trace->counter)->type;
    const ValueId first = emit_parameter(b, "first", function->result, ACCESS_OWNED);
    LIST_EACH (carried, &trace->carried)
        LIST_PUSH(arena, &d.homes,
                  emit_parameter(b, "carried",
                                 mir_pointer_type(d.types, trace_node(trace, carried->phi)->type),
                                 ACCESS_EXCLUSIVE));
    for (NodeId id = {1}; id.n < trace->nodes.count; id.n++)
        if (trace_node(trace, id)->op == OP_PARAM)
            d.values[AT_FIRST][id.n] = d.values[AT_LAST][id.n] =
                emit_parameter(b, "fixed", trace_node(trace, id)->type, ACCESS_OWNED);

    const ValueId limit = MIR_OP(b, OP_SUB, function->result, value_at(&d, AT_FIRST, trace->limit),
                                 mir_const(b, function->result, trace->margin));
    d.trips = emit_trips(b, first, limit);
    d.values[AT_FIRST][trace->counter.n] = first;
    d.values[AT_LAST][trace->counter.n] =
        MIR_OP(b, OP_SUB, function->result, limit, mir_const(b, function->result, 1));
    d.give_up = mir_add_block(b);
    test_guards(&d);
    test_streams(&d);
    run_blocks(&d, kernel);
    b->block = d.give_up;
    MIR_OP(b, OP_RETURN, NULL, first);
    return function;
}

/* What the edge into the header gives the counter, for 0, or a carried value. */
static ValueId *argument(MirBuilder *b, const Trace *trace, uint32_t edge, uint32_t which)
{
    const NodeId phi = which ? trace->carried.items[which - 1].phi : trace->counter;
    return &mir_edit(b, trace_node(trace, phi)->source)->operands.items[edge];
}

static ValueId emit_is_due(MirBuilder *b, const Trace *trace, ValueId counter)
{
    MirTypes *types = b->program->types;
    const Node *end = trace_node(trace, trace->limit);
    const ValueId limit = end->op == OP_PARAM ? end->source : emit_node(b, end, NULL);
    const ValueId fewest = mir_const(b, types->u64, TRACE_FEWEST_TRIPS);
    const ValueId is_long = MIR_OP(b, OP_LE, types->boolean, fewest, emit_trips(b, counter, limit));
    const ValueId has_trips = MIR_OP(b, OP_LT, types->boolean, counter, limit);
    return MIR_OP(b, OP_AND, types->boolean, has_trips, is_long);
}

/* Returns the new values of the counter and of each carried value. */
static Values emit_call(Arena *arena, MirBuilder *b, const Trace *trace, uint32_t edge,
                        const MirFunction *driver)
{
    Values arguments = {0};
    LIST_PUSH(arena, &arguments, *argument(b, trace, edge, 0));
    for (uint32_t i = 1; i <= trace->carried.count; i++) {
        const Inst slot = {.op = OP_SLOT, .type = driver->params.items[i].type};
        LIST_PUSH(arena, &arguments, mir_emit(b, slot, NULL, 0));
        MIR_OP(b, OP_STORE, NULL, LIST_LAST(&arguments), *argument(b, trace, edge, i));
    }
    LIST_EACH (node, &trace->nodes)
        if (node->op == OP_PARAM)
            LIST_PUSH(arena, &arguments, node->source);
    const Inst call = {.op = OP_CALL, .type = driver->result, .callee = driver->id};
    Values results = {0};
    LIST_PUSH(arena, &results, mir_emit(b, call, arguments.items, arguments.count));
    for (uint32_t i = 1; i <= trace->carried.count; i++)
        LIST_PUSH(arena, &results,
                  MIR_OP(b, OP_LOAD, driver->params.items[i].type->element, arguments.items[i]));
    return results;
}

/* The call has blocks of its own, after all that other edits put on the edge. That is the way in, or if there
 * is a margin the way back, once the loop has done that many trips. */
static void call_driver(Application *application, MirBuilder *b, BlockId header, const Trace *trace,
                        const MirFunction *driver)
{
    const MirType *boolean = b->program->types->boolean;
    const uint32_t edge = trace->margin ? 1 - trace->entry : trace->entry;
    const BlockId from = mir_block(b->function, header)->predecessors.items[edge];
    const BlockId skip = mir_add_block(b), join = mir_add_block(b);
    b->block = mir_add_block(b);
    mir_edit_block(b, from)->successors.items[0] = b->block;
    LIST_PUSH(b->program->arena, &mir_edit_block(b, b->block)->predecessors, from);

    const ValueId counter = *argument(b, trace, edge, 0);
    ValueId is_due = emit_is_due(b, trace, counter);
    if (trace->margin) {
        const ValueId done = emit_trips(b, *argument(b, trace, trace->entry, 0), counter);
        const ValueId margin = mir_const(b, b->program->types->u64, trace->margin);
        is_due = MIR_OP(b, OP_AND, boolean, MIR_OP(b, OP_EQ, boolean, done, margin), is_due);
    }
    go_on_if(b, is_due, skip);
    const Values results = emit_call(application->arena, b, trace, edge, driver);
    mir_jump(b, join);
    b->block = skip;
    mir_jump(b, join);

    b->block = join;
    for (uint32_t i = 0; i < results.count; i++) {
        const ValueId old = *argument(b, trace, edge, i);
        const ValueId value =
            MIR_OP(b, OP_PHI, mir_inst(b->function, results.items[i])->type, results.items[i], old);
        *argument(b, trace, edge, i) = value;
    }
    mir_emit(b, (Inst){.op = OP_JUMP}, NULL, 0);
    LIST_PUSH(b->program->arena, &mir_edit_block(b, join)->successors, header);
    mir_edit_block(b, header)->predecessors.items[edge] = join;
}

typedef struct {
    const Plan *plan;
    FunctionId function;
} Decided;

static bool is_removed(const void *context, ValueId check)
{
    const Decided *decided = context;
    return plan_decision(decided->plan, decided->function, check) == DECISION_REMOVED;
}

void run_in_blocks(Application *application, Editor *editor, BlockId header, bool has_wide_clone)
{
    const MirFunction *original = editor->original->function;
    const Removals removals = {&(Decided){application->plan, original->id}, is_removed};
    const Trace *trace =
        trace_loop(application->arena, application->program->types, editor->original, header, &removals);
    assert(trace && "the checker has found a trace");

    editor->builder.span = mir_inst(original, mir_block_end(original, header))->span;
    const char *name = arena_printf(application->program->arena, "%s b%u block", original->name, header.n);
    const Kernel kernel = kernel_create(application, trace, name, editor->builder.span);
    kernel.function->has_wide_clone = has_wide_clone;
    call_driver(application, &editor->builder, header, trace, driver_create(application, trace, &kernel));
}
