/* Traces loads and stores, and gathers their addresses into streams. Trusted.
 * A trace stores only plain numbers, so the pointers and lengths that it loads stay as they are. */
#include "mir/trace/tracer.h"

enum { MAX_STREAMS = 24, MAX_STRIDE = 16, MOST_BLOCK_TRIPS = 1024, FEWEST_BLOCK_TRIPS = 32 };

static bool is_plain_number(const Tracer *t, const MirType *type)
{
    return (mir_is_integral(type) && type != t->types->length) || type->kind == MIR_FLOAT;
}

static uint32_t enter_stream(Tracer *t, NodeId element)
{
    const Node *index = trace_index(t->trace, element);
    LIST_EACH (stream, &t->trace->streams) {
        if (node_at(t, stream->lowest)->operands[0].n != node_at(t, element)->operands[0].n ||
            trace_index(t->trace, stream->lowest)->shape.n != index->shape.n)
            continue;
        stream->lowest =
            index->offset < trace_index(t->trace, stream->lowest)->offset ? element : stream->lowest;
        stream->highest =
            index->offset > trace_index(t->trace, stream->highest)->offset ? element : stream->highest;
        return (uint32_t)(stream - t->trace->streams.items) + 1;
    }
    LIST_PUSH(t->arena, &t->trace->streams, (Stream){.lowest = element, .highest = element});
    return t->trace->streams.count;
}

/* The address as fields of an element of a stream. A fixed address is a stream of one element. */
static NodeId stream_address(Tracer *t, NodeId address, Stream **stream)
{
    Node node = *node_at(t, address);
    if (node.op == OP_FIELD && node.varies != VARIES_NEVER) {
        node.operands[0] = stream_address(t, node.operands[0], stream);
        return node_add(t, node);
    }
    if (node.op != OP_ELEMENT)
        address = node_op(t, OP_ELEMENT, node.type, address, node_const(t, t->types->u64, 0));
    const Node *index = trace_index(t->trace, address);
    if (t->has_failed || node_at(t, node_at(t, address)->operands[0])->varies != VARIES_NEVER ||
        index->varies > VARIES_LINEARLY || index->stride < 0 || index->stride > MAX_STRIDE ||
        node.type->element->has_foreign_layout || t->trace->streams.count == MAX_STREAMS)
        return trace_fail(t);
    const uint32_t number = enter_stream(t, address);
    t->trace->nodes.items[address.n].stream = number;
    *stream = &t->trace->streams.items[number - 1];
    return address;
}

/* Loads are equal if no store comes between them. That of a struct is a mark, and only its fields are loaded.
 */
NodeId trace_load(Tracer *t, const MirType *type, NodeId address)
{
    if (type->kind == MIR_STRUCT)
        return node_add(t, (Node){.op = OP_MARK, .type = type, .operands = {address}, .field = t->stores});
    const MirType *stored = node_at(t, address)->type->element;
    if (type->kind == MIR_POINTER || stored == t->types->length)
        return node_at(t, address)->varies == VARIES_NEVER ? node_op(t, OP_LOAD, type, address, (NodeId){0})
                                                           : trace_fail(t);
    if (!is_plain_number(t, type))
        return trace_fail(t);
    Stream *stream = NULL;
    address = stream_address(t, address, &stream);
    return node_add(t, (Node){.op = OP_LOAD,
                              .type = type,
                              .operands = {address},
                              .field = t->stores,
                              .varies = VARIES_WITH_DATA});
}

NodeId trace_field(Tracer *t, NodeId address, uint32_t field)
{
    const MirType *whole = node_at(t, address)->type->element;
    if (t->has_failed || whole->has_foreign_layout)
        return trace_fail(t);
    const MirType *pointer = mir_pointer_type(t->types, whole->fields.items[field].type);
    return node_add(t, (Node){.op = OP_FIELD, .type = pointer, .operands = {address}, .field = field});
}

NodeId trace_extract(Tracer *t, NodeId whole, uint32_t field)
{
    const Node load = *node_at(t, whole);
    if (load.op != OP_MARK || load.field != t->stores)
        return trace_fail(t);
    const NodeId address = trace_field(t, load.operands[0], field);
    return t->has_failed ? address : trace_load(t, load.type->fields.items[field].type, address);
}

/* Where the trip would not store, the trace stores what is there: the loop holds the only reference. A field
 * is not loaded for that, since it may have been made absent. */
void trace_store(Tracer *t, NodeId address, NodeId value)
{
    const MirType *type = node_at(t, address)->type->element;
    const bool is_certain = node_is_const(t, t->when, true);
    Stream *stream = NULL;
    address = stream_address(t, address, &stream);
    if (!stream || !is_plain_number(t, type) ||
        (!trace_index(t->trace, stream->lowest)->stride && !(is_certain && type->kind == MIR_FLOAT)) ||
        (!is_certain && node_at(t, address)->op == OP_FIELD)) {
        trace_fail(t);
        return;
    }
    stream->is_written = true;
    if (!is_certain)
        value = node_select(t, t->when, value, trace_load(t, type, address));
    node_add(t, (Node){.op = OP_STORE,
                       .type = t->types->none,
                       .operands = {address, value},
                       .field = t->stores++,
                       .varies = VARIES_WITH_DATA});
}

void trace_size_blocks(Tracer *t)
{
    for (uint32_t trips = MOST_BLOCK_TRIPS; trips >= FEWEST_BLOCK_TRIPS; trips /= 2) {
        Wide bytes = 0;
        LIST_EACH (stream, &t->trace->streams)
            if (stream->is_written)
                bytes += (Wide)trace_reach(t->trace, stream, trips) *
                         node_at(t, stream->lowest)->type->element->size;
        t->trace->block_trips = trips;
        if (bytes <= TRACE_MAX_SAVED_BYTES)
            return;
    }
    trace_fail(t);
}
