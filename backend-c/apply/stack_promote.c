/* `stack-promote` and `heapify`: a slot of the frame is the box, or the vector's buffer. */
#include "backend-c/apply/escape.h"

void offer_room(Application *application, Editor *editor, ValueId box, Order order)
{
    const MirType *type = mir_inst(editor->original->function, box)->type;
    LIST_EACH (call, &order.escape->hosts) {
        MirBuilder *caller = editor_before(&application->editors[call->caller.n], call->call);
        const ValueId slot = emit_room(caller, type->element, "returned");
        const ValueId offer = emit_index(caller, order.escape->offer);
        emit_named_call(caller, NULL, "frame_offer", OPERANDS(offer, slot));
    }
}

static ValueId take_from_caller(Editor *editor, const Inst *box, const EscapeOrder *order)
{
    ValueId first = {1};
    while (mir_inst(editor->original->function, first)->op == OP_SLOT ||
           mir_inst(editor->original->function, first)->op == OP_PARAM)
        first.n++;
    MirBuilder *builder = editor_before(editor, first);
    const ValueId offer = emit_index(builder, order->offer);
    return emit_named_call(builder, mir_pointer_type(builder->program->types, box->type->element),
                           "frame_offered", OPERANDS(offer));
}

void promote_box(Editor *editor, ValueId box, const EscapeOrder *order)
{
    const Inst *original = mir_inst(editor->original->function, box);
    const ValueId slot = order->hosts.count
                             ? take_from_caller(editor, original, order)
                             : emit_room(editor_before(editor, box), original->type->element, original->name);
    MirBuilder *builder = editor_before(editor, box);
    if (order->placement->changes[builder->function->id.n][box.n].tests_frame) {
        const ValueId size = emit_measure_of(builder, OP_SIZE_OF, original->type);
        const ValueId align = emit_measure_of(builder, OP_ALIGN_OF, original->type);
        turn_into_call(editor, box, "frame_box", OPERANDS(slot, size, align));
        return;
    }
    assume_allocated(editor, box);
    LIST_EACH (user, &editor->original->users[box.n])
        if (mir_inst(builder->function, *user)->op == OP_CONTENTS)
            mir_forward(builder, *user, slot);
    const ValueId raw = MIR_OP(builder, OP_EXPOSE, builder->program->types->raw, slot);
    mir_forward(builder, box, MIR_OP(builder, OP_FROM_RAW, original->type, raw));
}

void promote_vector(Editor *editor, ValueId data, const EscapeOrder *order)
{
    const MirType *pointer = mir_inst(editor->original->function, data)->type;
    MirBuilder *builder = editor_before(editor, data);
    const ValueId slot =
        emit_room(builder, mir_array_type(builder->program->types, pointer->element, order->most), "buffer");
    mir_forward(builder, data, MIR_OP(builder, OP_FIRST, pointer, slot));
    LIST_EACH (use, &order->uses) {
        const ValueId first = MIR_OP(editor_before(editor, *use), OP_FIRST, pointer, slot);
        const Inst inst = *mir_inst(builder->function, *use);
        const ValueId *operands = inst.operands.items;
        if (inst.op == OP_RESERVE)
            turn_into_call(editor, *use, "frame_reserve",
                           OPERANDS(operands[0], operands[1], operands[2], first));
        else
            turn_into_call(editor, *use, "frame_release", OPERANDS(operands[0], operands[1], first));
    }
}

void give_small_buffer(Editor *editor, ValueId data)
{
    MirBuilder *builder = editor_before(editor, data);
    MirTypes *types = builder->program->types;
    const MirType *room = mir_array_type(types, types->u64, SMALL_BUFFER_BYTES / sizeof(uint64_t));
    const ValueId slot = emit_room(builder, room, "buffer");
    turn_into_call(editor, data, "frame_buffer", OPERANDS(slot));
}
