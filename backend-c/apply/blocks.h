/* Runs the first trips of a loop from its trace, a block at a time: `batched` and `branch-free`. */
#pragma once

#include "backend-c/apply/editor.h"
#include "mir/trace/trace.h"

/* blocks.c. The loop itself stays, and goes on from where the blocks stopped. */
void run_in_blocks(Application *application, Editor *editor, BlockId header, bool has_wide_clone);

/* The function that runs one block. It takes the number of trips, the first value of the counter, the first
 * element of each stream, a pointer to each carried value, and then `fixed`. It returns whether no alarm was
 * raised, and updates the carried values only then. */
typedef struct {
    MirFunction *function;
    Nodes fixed;
} Kernel;

/* block_kernel.c */
Kernel kernel_create(Application *application, const Trace *trace, const char *name, Span span);
ValueId emit_parameter(MirBuilder *builder, const char *name, const MirType *type, Access access);
ValueId emit_node(MirBuilder *builder, const Node *node, const ValueId *values); /* `values` is by NodeId */
ValueId emit_counter_after(MirBuilder *builder, ValueId first, ValueId trips);

/* The element that is `trips` strides and `offset` elements further on. */
ValueId emit_advance(MirBuilder *builder, ValueId element, ValueId trips, int64_t stride, int64_t offset);
