/* Makes the function that runs a trace for one block of trips. Its loop has no branch, and its pointers do
 * not alias, so a C compiler can vectorise it. */
#include "backend-c/apply/blocks.h"

enum { WIDTH_COUNT = 4 };

typedef struct {
    Arena *arena;
    const Trace *trace;
    MirBuilder builder;
    MirTypes *types;
    bool *is_needed; /* by NodeId */
    ValueId *values; /* the same */
    ValueId *staged; /* the same: the first element of an array that has the node's value on each trip */
    ValueId trips, first;
    Values streams, homes;
    ValueId raised[WIDTH_COUNT]; /* phis: for 8, 16, 32 and 64 bits, nonzero once an alarm has been raised */
} Writer;

ValueId emit_parameter(MirBuilder *builder, const char *name, const MirType *type, Access access)
{
    const uint32_t index = builder->function->params.count;
    LIST_PUSH(builder->program->arena, &builder->function->params, (MirParam){name, type, access});
    return mir_emit(builder, (Inst){.op = OP_PARAM, .type = type, .index = index}, NULL, 0);
}

ValueId emit_node(MirBuilder *builder, const Node *node, const ValueId *values)
{
    Inst inst = {.op = node->op, .type = node->type};
    if (node->op == OP_CONST)
        inst.integer = node->integer;
    else if (node->op == OP_FLOAT)
        inst.real = node->real;
    else if (node->op == OP_FIELD)
        inst.field = node->field;
    else if (node->op == OP_SELECT)
        inst.choosing = CHOOSE_BY_MASK;
    ValueId operands[COUNT_OF(node->operands)];
    uint32_t count = 0;
    for (; count < COUNT_OF(operands) && node->operands[count].n; count++)
        operands[count] = values[node->operands[count].n];
    builder->span = node->span;
    return mir_emit(builder, inst, operands, count);
}

ValueId emit_counter_after(MirBuilder *builder, ValueId first, ValueId trips)
{
    const MirType *type = mir_inst(builder->function, first)->type;
    return MIR_OP(builder, OP_WRAP_ADD, type, first, MIR_OP(builder, OP_TRUNCATE, type, trips));
}

ValueId emit_advance(MirBuilder *builder, ValueId element, ValueId trips, int64_t stride, int64_t offset)
{
    const MirType *u64 = builder->program->types->u64;
    ValueId index =
        stride == 1 ? trips : MIR_OP(builder, OP_MUL, u64, trips, mir_const(builder, u64, stride));
    if (offset)
        index = MIR_OP(builder, OP_ADD, u64, index, mir_const(builder, u64, offset));
    return MIR_OP(builder, OP_ELEMENT, mir_inst(builder->function, element)->type, element, index);
}

static bool is_literal(const Node *node)
{
    return node->op == OP_CONST || node->op == OP_FLOAT;
}

static bool comes_from_caller(const Node *node)
{
    return node->varies == VARIES_NEVER && !is_literal(node) && !node->stream;
}

static void find_needed(Writer *w)
{
    const Trace *trace = w->trace;
    LIST_EACH (alarm, &trace->alarms)
        w->is_needed[alarm->raised.n] = true;
    LIST_EACH (alarm, &trace->start_alarms)
        w->is_needed[alarm->n] = true;
    LIST_EACH (carried, &trace->carried)
        w->is_needed[carried->next.n] = true;
    LIST_EACH (slow, &trace->slow)
        w->is_needed[slow->n] = true;
    for (NodeId id = {trace->nodes.count - 1}; id.n; id.n--) {
        const Node *node = trace_node(trace, id);
        w->is_needed[id.n] |= node->op == OP_STORE;
        if (w->is_needed[id.n] && !node->stream && !comes_from_caller(node))
            for (size_t i = 0; i < COUNT_OF(node->operands); i++)
                w->is_needed[node->operands[i].n] = true;
    }
}

static void take_parameters(Writer *w, Kernel *kernel)
{
    const Trace *trace = w->trace;
    LIST_EACH (stream, &trace->streams)
        LIST_PUSH(w->arena, &w->streams,
                  emit_parameter(&w->builder, "elements", trace_node(trace, stream->lowest)->type,
                                 stream->is_written ? ACCESS_NO_ALIAS : ACCESS_READ_ONLY));
    LIST_EACH (carried, &trace->carried)
        LIST_PUSH(w->arena, &w->homes,
                  emit_parameter(&w->builder, "carried",
                                 mir_pointer_type(w->types, trace_node(trace, carried->phi)->type),
                                 ACCESS_EXCLUSIVE));
    for (NodeId id = {1}; id.n < trace->nodes.count; id.n++)
        if (w->is_needed[id.n] && comes_from_caller(trace_node(trace, id))) {
            w->values[id.n] = emit_parameter(&w->builder, "fixed", trace_node(trace, id)->type, ACCESS_OWNED);
            LIST_PUSH(w->arena, &kernel->fixed, id);
        }
}

/* What is computed for nothing is dropped by compaction. */
static void emit_trip(Writer *w, ValueId trip, bool stores)
{
    const Trace *trace = w->trace;
    for (NodeId id = {1}; id.n < trace->nodes.count; id.n++) {
        const Node *node = trace_node(trace, id);
        if (!w->is_needed[id.n] || node->op == OP_PHI || comes_from_caller(node) ||
            (node->op == OP_STORE && !stores))
            continue;
        if (w->staged[id.n].n) {
            w->values[id.n] = MIR_OP(&w->builder, OP_LOAD, node->type,
                                     emit_advance(&w->builder, w->staged[id.n], trip, 1, 0));
            continue;
        }
        if (!node->stream) {
            w->values[id.n] = emit_node(&w->builder, node, w->values);

            /* The trips of a block with stages run one by one, and there a branch costs less. */
            if (node->op == OP_SELECT && trace->slow.count)
                mir_edit(&w->builder, w->values[id.n])->choosing = CHOOSE_FREELY;
            continue;
        }
        const Node *lowest = trace_index(trace, trace->streams.items[node->stream - 1].lowest);
        w->values[id.n] = emit_advance(&w->builder, w->streams.items[node->stream - 1], trip, lowest->stride,
                                       trace_index(trace, id)->offset - lowest->offset);
    }
}

static const MirType *width_type(const Writer *w, unsigned width)
{
    return mir_int_type(w->types, 8U << width, false);
}

/* Its second operand is given by `close_phi`. */
static ValueId open_phi(Writer *w, ValueId first)
{
    return MIR_OP(&w->builder, OP_PHI, mir_inst(w->builder.function, first)->type, first, first);
}

static void close_phi(Writer *w, ValueId phi, ValueId next)
{
    mir_edit(&w->builder, phi)->operands.items[1] = next;
}

typedef struct {
    BlockId header, end;
    ValueId trip, counter;
} Loop;

/* More phis may follow, before `enter_body`. */
static Loop open_loop(Writer *w)
{
    MirBuilder *b = &w->builder;
    const ValueId zero = mir_const(b, w->types->u64, 0);
    Loop loop = {.header = mir_add_block(b)};
    loop.end = mir_add_block(b);
    mir_jump(b, loop.header);
    b->block = loop.header;
    loop.trip = open_phi(w, zero);
    loop.counter = w->values[w->trace->counter.n] = open_phi(w, w->first);
    return loop;
}

static void enter_body(Writer *w, const Loop *loop)
{
    MirBuilder *b = &w->builder;
    const BlockId body = mir_add_block(b);
    mir_branch(b, MIR_OP(b, OP_LT, w->types->boolean, loop->trip, w->trips), body, loop->end);
    b->block = body;
}

static void close_loop(Writer *w, const Loop *loop)
{
    MirBuilder *b = &w->builder;
    const ValueId one = mir_const(b, w->types->u64, 1);
    close_phi(w, loop->trip, MIR_OP(b, OP_ADD, w->types->u64, loop->trip, one));
    close_phi(w, loop->counter, emit_counter_after(b, loop->counter, one));
    mir_jump(b, loop->header);
    b->block = loop->end;
}

/* A loop that computes these nodes for each trip, and keeps them for the later loops. */
static void emit_stage(Writer *w, const Nodes *nodes)
{
    if (!nodes->count)
        return;
    MirBuilder *b = &w->builder;
    ValueId *arrays = ARENA_ARRAY(w->arena, ValueId, nodes->count);
    for (uint32_t i = 0; i < nodes->count; i++) {
        const MirType *type = trace_node(w->trace, nodes->items[i])->type;
        const MirType *array = mir_array_type(w->types, type, w->trace->block_trips);
        const Inst slot = {.op = OP_SLOT, .type = mir_pointer_type(w->types, array), .name = "staged"};
        arrays[i] = MIR_OP(b, OP_FIRST, mir_pointer_type(w->types, type), mir_emit(b, slot, NULL, 0));
    }
    const Loop loop = open_loop(w);
    enter_body(w, &loop);
    emit_trip(w, loop.trip, false);
    for (uint32_t i = 0; i < nodes->count; i++) {
        MIR_OP(b, OP_STORE, NULL, emit_advance(b, arrays[i], loop.trip, 1, 0), w->values[nodes->items[i].n]);
        w->staged[nodes->items[i].n] = arrays[i];
    }
    close_loop(w, &loop);
    b->function->has_placed_memory = true;
}

static void gather_alarms(Writer *w)
{
    for (unsigned width = 0; width < WIDTH_COUNT; width++) {
        const MirType *type = width_type(w, width);
        ValueId any = {0};
        LIST_EACH (alarm, &w->trace->alarms) {
            const ValueId raised = w->values[alarm->raised.n];
            if (alarm->bits == type->bits)
                any = any.n ? MIR_OP(&w->builder, OP_OR, w->types->boolean, any, raised) : raised;
        }
        if (any.n)
            close_phi(w, w->raised[width],
                      MIR_OP(&w->builder, OP_OR, type, w->raised[width],
                             MIR_OP(&w->builder, OP_CONVERT, type, any)));
    }
}

/* Each is a function of one phi, and is computed here for that phi's first value. */
static ValueId emit_at_start(Writer *w, NodeId id)
{
    const Node *node = trace_node(w->trace, id);
    if (node->op == OP_PHI)
        return w->values[id.n];
    for (size_t i = 0; i < COUNT_OF(node->operands) && node->operands[i].n; i++)
        emit_at_start(w, node->operands[i]);
    return w->values[id.n] = emit_node(&w->builder, node, w->values);
}

static void emit_return(Writer *w, ValueId is_quiet)
{
    MirBuilder *b = &w->builder;
    for (unsigned width = 0; width < WIDTH_COUNT; width++) {
        const ValueId zero = mir_const(b, width_type(w, width), 0);
        is_quiet = MIR_OP(b, OP_AND, w->types->boolean, is_quiet,
                          MIR_OP(b, OP_EQ, w->types->boolean, w->raised[width], zero));
    }
    for (uint32_t i = 0; i < w->homes.count; i++) {
        const ValueId last = w->values[w->trace->carried.items[i].phi.n];
        const MirType *type = mir_inst(b->function, last)->type;
        const ValueId first = mir_inst(b->function, last)->operands.items[0];
        MIR_OP(b, OP_STORE, NULL, w->homes.items[i], MIR_OP(b, OP_SELECT, type, is_quiet, last, first));
    }
    MIR_OP(b, OP_RETURN, NULL, is_quiet);
}

Kernel kernel_create(Application *application, const Trace *trace, const char *name, Span span)
{
    Arena *arena = application->arena;
    MirTypes *types = application->program->types;
    Kernel kernel = {.function = mir_add_function(application->program, name, span)};
    kernel.function->result = types->boolean;
    Writer w = {.arena = arena,
                .trace = trace,
                .builder = {application->program, kernel.function, ENTRY_BLOCK, span},
                .types = types,
                .is_needed = ARENA_ARRAY(arena, bool, trace->nodes.count),
                .values = ARENA_ARRAY(arena, ValueId, trace->nodes.count),
                .staged = ARENA_ARRAY(arena, ValueId, trace->nodes.count)};
    MirBuilder *b = &w.builder;
    find_needed(&w);
    w.trips = emit_parameter(b, "trips", types->u64, ACCESS_OWNED);
    w.first = emit_parameter(b, "first", trace_node(trace, trace->counter)->type, ACCESS_OWNED);
    take_parameters(&w, &kernel);

    for (uint32_t i = 0; i < w.homes.count; i++) {
        const NodeId phi = trace->carried.items[i].phi;
        w.values[phi.n] = MIR_OP(b, OP_LOAD, trace_node(trace, phi)->type, w.homes.items[i]);
    }
    ValueId is_quiet = mir_const(b, types->boolean, true);
    LIST_EACH (alarm, &trace->start_alarms)
        is_quiet = MIR_OP(b, OP_AND, types->boolean, is_quiet,
                          MIR_OP(b, OP_NOT, types->boolean, emit_at_start(&w, *alarm)));
    for (unsigned width = 0; width < WIDTH_COUNT; width++)
        w.raised[width] = mir_const(b, width_type(&w, width), 0);
    emit_stage(&w, &trace->gathered);
    emit_stage(&w, &trace->slow);

    const Loop loop = open_loop(&w);
    LIST_EACH (carried, &trace->carried)
        w.values[carried->phi.n] = open_phi(&w, w.values[carried->phi.n]);
    for (unsigned width = 0; width < WIDTH_COUNT; width++)
        w.raised[width] = open_phi(&w, w.raised[width]);
    enter_body(&w, &loop);
    emit_trip(&w, loop.trip, true);
    b->span = span;
    gather_alarms(&w);
    LIST_EACH (carried, &trace->carried)
        close_phi(&w, w.values[carried->phi.n], w.values[carried->next.n]);
    close_loop(&w, &loop);
    emit_return(&w, is_quiet);
    return kernel;
}
