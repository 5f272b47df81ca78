/* A trip of a counted loop as straight-line code that cannot fail. Trusted: the checker accepts a loop only
 * if it has a trace, and the backend runs the trace in place of a run of the loop's trips.
 *
 * Both arms of each branch are computed, and inner loops with constant limits are unrolled. Every operation
 * is made total, and what would have stopped the trip becomes a test of one of two kinds:
 *
 * - A *guard* depends on no element, and holds on a range of the counter if it holds at both ends. So two
 *   tests cover a whole run of the loop. Each bounds check is a guard, even one that was proved away.
 * - An *alarm* depends on elements, and is raised on each trip that would panic or leave the loop, and
 *   perhaps on others. Then the trace's work since the start of the block is undone, and the loop takes over.
 *
 * The trace runs on past an alarm, with values that may be wrong. That is harmless because no address or
 * length depends on an element. The front end makes each address safe by a bounds check or by comparing its
 * index with a length, and those are guards. So no proof is relied on, but that a removed check is not the
 * first to fail. */
#pragma once

#include "mir/graph.h"

typedef struct {
    uint32_t n;
} NodeId;

typedef LIST(NodeId) Nodes;

/* What a value depends on. */
typedef enum {
    VARIES_NEVER,
    VARIES_LINEARLY,     /* it is a multiple of the counter, plus something fixed */
    VARIES_WITH_COUNTER, /* in any other way */
    VARIES_WITH_DATA,    /* on elements, or on what earlier trips left */
} Variation;

/* An instruction of the trace. OP_PARAM is `source`, from before the loop, and OP_PHI is that phi of the
 * header. OP_ADD, OP_SUB and OP_MUL are exact, as guards see to. */
typedef struct {
    Op op;
    const MirType *type;
    NodeId operands[3];
    Span span;
    ValueId source;
    Wide integer;
    double real;
    uint32_t field;

    Variation varies;
    Wide low,
        high; /* of an integer, wherever the trip uses it before an alarm; given as 0 and 0 if unknown */

    /* If it varies at most linearly, it is `stride` times the counter plus something fixed. Two nodes of one
     * `shape` differ by the difference of their offsets. */
    int64_t stride, offset;
    NodeId shape;

    NodeId total;    /* the phi, if it is that plus whatever the trip has added so far */
    uint32_t stream; /* of an OP_ELEMENT through which elements are reached: its place in the list, from 1 */
} Node;

/* Elements of one buffer whose indexes have one shape. Those of a trip lie from `lowest` to `highest`. */
typedef struct {
    NodeId lowest, highest; /* OP_ELEMENT */
    bool is_written;
} Stream;

/* A value that goes from trip to trip, other than the counter. */
typedef struct {
    NodeId phi, next;
} Carried;

/* An alarm is as wide as what it tests, so that vectors need no unpacking. */
typedef struct {
    NodeId raised;
    uint8_t bits;
} Alarm;

typedef struct {
    LIST(Node) nodes; /* by NodeId, in the order of the trip */
    uint32_t entry;   /* the header's predecessor that leads in */
    uint32_t margin;  /* the trips at each end that are left to the loop, which then has one edge back */
    NodeId counter, limit;
    Nodes guards; /* a fixed load or division is safe once the guards that are older than it hold */
    LIST(Alarm) alarms;
    LIST(Stream) streams;
    LIST(Carried) carried;
    uint32_t block_trips; /* the most that may run between two looks at the alarms */
    Nodes start_alarms;   /* over the carried values, at the start of a block */

    /* What a block computes for all its trips before it makes them, in this order: see `stages.c`. */
    Nodes gathered, slow;

    /* What the loop was like. */
    Values checks;    /* those that became guards or alarms, perhaps more than once each */
    bool has_way_out; /* other than its own test and a panic */
} Trace;

/* A shorter run is left to the loop itself. */
enum { TRACE_FEWEST_TRIPS = 16 };

/* The most bytes that a block may write, all of which are saved so that it can be undone. */
enum { TRACE_MAX_SAVED_BYTES = 4096 };

/* Tells the trace which checks need no alarm. */
typedef struct {
    const void *context;
    bool (*is_removed)(const void *context, ValueId check);
} Removals;

/* Null if the block heads no loop that has a trace. That does not depend on the removals, which may be null.
 */
const Trace *trace_loop(Arena *arena, MirTypes *types, const Graph *graph, BlockId header,
                        const Removals *removals);

static inline const Node *trace_node(const Trace *trace, NodeId id)
{
    return &trace->nodes.items[id.n];
}

static inline bool trace_has_alarms(const Trace *trace)
{
    return trace->alarms.count || trace->start_alarms.count;
}

/* Of an OP_ELEMENT. */
static inline const Node *trace_index(const Trace *trace, NodeId element)
{
    return trace_node(trace, trace_node(trace, element)->operands[1]);
}

/* How many elements of the stream lie from the first that some trips reach to the last. */
static inline int64_t trace_reach(const Trace *trace, const Stream *stream, int64_t trips)
{
    const Node *lowest = trace_index(trace, stream->lowest);
    return lowest->stride * (trips - 1) + trace_index(trace, stream->highest)->offset - lowest->offset + 1;
}
