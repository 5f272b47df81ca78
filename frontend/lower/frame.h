/* One body that is being lowered: that of the function in hand, or of one that is inlined into it. */
#pragma once

#include "frontend/lower/lowering.h"

/* How a body uses one of its locals, whatever its type arguments. */
typedef struct LocalUse {
    bool needs_memory; /* it is assigned twice, or is used other than as a whole value or to reach a referent
                        */
    bool is_flag;      /* a temporary that is only ever given literals */
} LocalUse;

/* A local is a slot, or else simply stands for the one value that it is given.
 *
 * A reference of the second kind stands for its referent too, as that place itself. So what is known of `v`
 * holds through `borrow mut v` and back, until the reference is released. */
typedef struct {
    Place slot; /* once it is named, if it needs memory */
    Operand value;
    bool needs_memory;
} Binding;

typedef struct {
    Lowering *l;
    Draft *draft;
    const Instance *instance;
    const LocalUse *uses; /* by the id of a local */
    Binding *bindings;    /* likewise */
    Label *labels;        /* by the id of a block */
    bool *is_header;      /* likewise: whether it starts a loop */
    Outcomes *returns;    /* of a body that is inlined */
    Place *parameters;    /* of one that is not: where its ghosts are */
} Frame;

static inline const Type *concrete(const Frame *frame, const Type *type)
{
    return type_substitute(frame->l->types, type, frame->instance->arguments);
}

/* locals.c */

const LocalUse *local_uses(Lowering *l, const FlowFunction *body);

/* Follows the place's references, boxes and buffers. */
Place lower_place(Frame *frame, const FlowPlace *place);
Operand read_place(Frame *frame, const FlowPlace *place);
ValueId read_index(Frame *frame, const FlowPlace *element);

/* Of an array, slice, view, vector or string. */
ValueId sequence_data(Frame *frame, const FlowPlace *sequence);
ValueId sequence_length(Frame *frame, const FlowPlace *sequence);

/* `is_brief` says that the place is a temporary or a parameter, and that the call which it is for is all that
 * runs while it lives. */
void assign_place(Frame *frame, const FlowPlace *place, Operand value, bool is_brief);

/* Whether it has copied a large value, without making it a value. */
bool copy_in_memory(Frame *frame, const FlowPlace *target, const FlowPlace *source);

/* values.c */

Operand lower_operand(Frame *frame, const FlowOperand *operand);
Operand *lower_operands(Frame *frame, const FlowOperands *operands);

/* Any value but a call. */
Operand lower_value(Frame *frame, const FlowValue *value, const Type *type);
