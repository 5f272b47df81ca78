/* What the parts of the tracer share. */
#pragma once

#include "mir/trace/trace.h"

/* An addition to a total. Its alarm waits until the trip's additions have been counted. */
typedef struct {
    NodeId total, addend, when, result;
    bool may_fail;
} Addition;

typedef struct {
    Arena *arena;
    MirTypes *types;
    const Graph *graph;
    BlockId header;
    const Removals *removals;
    Trace *trace;
    bool has_failed;
    bool takes_root_on_most_trips;
    bool has_borders; /* it has met something that a trace of the interior would settle */

    Map numbers; /* equal nodes are one */
    Map values;  /* the node of each value of the function, as last computed */
    LIST(Addition) additions;
    uint32_t steps, stores;

    /* Of the instruction in hand. */
    Span span;
    NodeId when;           /* whether the trip reaches it, unless an alarm was raised on the way */
    bool follows_own_test; /* that depends on a branch which no element decides */
} Tracer;

/* nodes.c. Each gives some node, even after a failure. */
const Node *node_at(const Tracer *t, NodeId id);
NodeId node_add(Tracer *t, Node node);
NodeId node_const(Tracer *t, const MirType *type, Wide integer);
NodeId node_op(Tracer *t, Op op, const MirType *type, NodeId a, NodeId b);
NodeId node_test(Tracer *t, Op op, NodeId a, NodeId b); /* one whose result is a bool */
NodeId node_test_with(Tracer *t, Op op, NodeId a, Wide integer);
NodeId node_select(Tracer *t, NodeId condition, NodeId a, NodeId b);
NodeId node_not(Tracer *t, NodeId a);
bool node_is_const(const Tracer *t, NodeId id, Wide integer);

/* The loop has no trace. */
NodeId trace_fail(Tracer *t);

/* arithmetic.c */
NodeId trace_arithmetic(Tracer *t, ValueId value, NodeId a, NodeId b);
void trace_guard(Tracer *t, NodeId holds);
void trace_alarm(Tracer *t, NodeId raised, uint8_t bits);
void trace_close_sums(Tracer *t);

/* borders.c. Unless the trace has a margin, they give the test or the node as it is, and no remainder. */
NodeId interior_test(Tracer *t, NodeId test);
NodeId interior_extreme(Tracer *t, Node node); /* a minimum or maximum */
NodeId interior_remainder(Tracer *t, NodeId a, NodeId modulus);

/* memory.c */
NodeId trace_load(Tracer *t, const MirType *type, NodeId address);
NodeId trace_extract(Tracer *t, NodeId whole, uint32_t field);
NodeId trace_field(Tracer *t, NodeId address, uint32_t field);
void trace_store(Tracer *t, NodeId address, NodeId value);
void trace_size_blocks(Tracer *t);

/* stages.c */
void trace_find_stages(Tracer *t);
