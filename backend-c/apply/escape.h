/* The edits of the escape pass. */
#pragma once

#include "backend-c/apply/editor.h"
#include "evidence/check/plan_escape.h"

/* Makes the instruction a call of the runtime, with the same type. */
void turn_into_call(Editor *editor, ValueId value, const char *name, const ValueId *operands, uint32_t count);

ValueId emit_named_call(MirBuilder *builder, const MirType *type, const char *name, const ValueId *operands,
                        uint32_t count);
ValueId emit_index(MirBuilder *builder, uint32_t index);

#define OPERANDS(...) \
    (const ValueId[]){__VA_ARGS__}, (uint32_t)(sizeof((const ValueId[]){__VA_ARGS__}) / sizeof(ValueId))

/* Room for one `type` in the frame, which the function then keeps as its own. */
ValueId emit_room(MirBuilder *builder, const MirType *type, const char *name);

/* The `size-of` or `align-of` a box's contents. */
ValueId emit_measure_of(MirBuilder *builder, Op op, const MirType *box);

/* Makes each test of the box for null false. */
void assume_allocated(Editor *editor, ValueId box);

void replace_by_scalars(Editor *editor, ValueId box, ValueId store);
void promote_box(Editor *editor, ValueId box, const EscapeOrder *order);
void promote_vector(Editor *editor, ValueId data, const EscapeOrder *order);
void give_small_buffer(Editor *editor, ValueId data);

/* Before each call of a function that returns a promoted box. These edits come after `promote_box`, so that a
 * function takes what it was offered before it makes an offer. */
void offer_room(Application *application, Editor *editor, ValueId box, Order order);

void place_regions(Application *application, const Placement *placement);
void ask_for_region(Editor *editor, ValueId value, const Placement *placement);
