/* Makes the parts of a control-flow graph, and answers questions about places. */
#pragma once

#include "frontend/flow/flow.h"

/* A temporary. */
FlowLocal *flow_add_local(FlowFunction *function, const Type *type);

const FlowPlace *flow_field(FlowFunction *function, const FlowPlace *base, uint32_t field);
const FlowPlace *flow_payload(FlowFunction *function, const FlowPlace *base, uint32_t variant,
                              uint32_t field);

/* The referent of a reference, or the contents of a box. */
const FlowPlace *flow_pointee(FlowFunction *function, const FlowPlace *base);

/* With no index, it stands for every element: loans name such places, and statements never do. */
const FlowPlace *flow_element(FlowFunction *function, const FlowPlace *base, const FlowLocal *index,
                              const Wide *literal);

/* Whether the place's last step leaves the storage that its base owns: through a reference, slice or view. */
bool flow_step_is_indirect(const FlowPlace *place);

/* Whether the two could share storage, or one could be on the way to the other. */
bool flow_places_overlap(const FlowPlace *a, const FlowPlace *b);

FlowOperand flow_copy(const FlowPlace *place, Span span);
FlowOperand flow_integer(const Type *type, Wide value);
FlowOperand flow_bool(const FlowFunction *function, bool value);
FlowValue flow_unary(FlowFunction *function, FlowValueKind kind, FlowOperand operand);

/* The block is empty, and ends as unreachable. */
FlowBlock *flow_add_block(FlowFunction *function);

FlowExit flow_jump(FlowBlock *target);
FlowExit flow_branch(FlowOperand condition, FlowBlock *yes, FlowBlock *no);

/* Drops the blocks that the first does not reach, orders the rest, and lists their predecessors. */
void flow_order_blocks(FlowFunction *function, Arena *arena);

/* The blocks' lists grow in a scratch arena. This moves them to the function's own. */
void flow_keep_blocks(FlowFunction *function);
