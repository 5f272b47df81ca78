/* `reserve-once`: the first push that must grow makes room for all the rest, and may fail silently. At the
 * top of each trip the loop asks whether there is that much room, and if so goes on in a copy that never
 * tests the capacity. A short run of the loop gains nothing by that, and is sent to a copy that is as it was
 * written.
 *
 * The room is made at the push, and not before the loop, so the buffer moves only where the program already
 * allows for that. */
#include "backend-c/apply/loops.h"
#include "evidence/check/plan_growth.h"

#include <assert.h>

/* Below this, a call of `memcpy` or the start of a vectorised loop costs more than the tests that it saves.
 */
enum { LEAST_TRIPS = 16 };

typedef struct {
    ValueId reserve;
    const GrowthOrder *order;
    ValueId count;                    /* of the pushes that are left, at the top of the trip */
    ValueId fields[MIR_CAPACITY + 1]; /* of a trip's first push: the vector's data and capacity there */
} Push;

typedef struct {
    LoopCopy copy;
    LIST(Push) pushes;
} PushingLoop;

/* What is fixed may still be computed in the loop: a constant, the address of a field, or the reload of a
 * value that an earlier loop has demoted. */
static ValueId emit_again(const LoopCopy *loop, ValueId value)
{
    if (loop_copy_of(loop, value).n == value.n)
        return value;
    const Inst inst = *mir_inst(loop->builder->function, value);
    assert(inst.op == OP_CONST || inst.op == OP_FIELD || inst.op == OP_LOAD);
    return inst.op == OP_CONST ? mir_const(loop->builder, inst.type, inst.integer)
                               : MIR_EMIT(loop->builder, inst, emit_again(loop, inst.operands.items[0]));
}

static ValueId load_field(MirBuilder *builder, ValueId vector, uint32_t field)
{
    const MirType *type = mir_inst(builder->function, vector)->type->element->fields.items[field].type;
    const Inst address = {
        .op = OP_FIELD, .type = mir_pointer_type(builder->program->types, type), .field = field};
    return MIR_OP(builder, OP_LOAD, type, MIR_EMIT(builder, address, vector));
}

static const ValueId *sides_of_test(const LoopCopy *loop)
{
    const MirFunction *function = loop->builder->function;
    const Inst *test = mir_operand(function, mir_inst(function, mir_block_end(function, loop->header)), 0);
    assert(test->op == OP_LT && "no edit changes the test of a counted loop");
    return test->operands.items;
}

/* No vector has room for more than the limit, which keeps products with it small. */
static ValueId emit_trips(MirBuilder *builder, ValueId low, ValueId high)
{
    const MirType *u64 = builder->program->types->u64;
    low = MIR_OP(builder, OP_TRUNCATE, u64, low);
    high = MIR_OP(builder, OP_TRUNCATE, u64, high);
    const ValueId trips = MIR_OP(builder, OP_WRAP_SUB, u64, high, low);
    return MIR_OP(builder, OP_MIN, u64, trips, mir_const(builder, u64, MIR_MAX_LENGTH + 1));
}

static ValueId emit_first_value(const LoopCopy *loop, ValueId side)
{
    const Inst *inst = mir_inst(loop->builder->function, side);
    return inst->op == OP_PHI && inst->block.n == loop->header.n ? inst->operands.items[loop->entry]
                                                                 : emit_again(loop, side);
}

/* A loop that makes no trip may go either way. */
static void link_short_copy(PushingLoop *loop)
{
    const LoopCopy *copy = &loop->copy;
    MirBuilder *builder = copy->builder;
    const MirTypes *types = builder->program->types;
    LIST_EACH (push, &loop->pushes)
        mir_edit(builder, loop_copy_of(copy, push->reserve))->site = NULL;
    builder->block = mir_block(builder->function, copy->header)->predecessors.items[copy->entry];
    const ValueId jump = LIST_POP(&mir_edit_block(builder, builder->block)->insts);
    builder->span = mir_inst(builder->function, jump)->span;
    const ValueId low = emit_first_value(copy, sides_of_test(copy)[0]);
    const ValueId trips = emit_trips(builder, low, emit_first_value(copy, sides_of_test(copy)[1]));
    const ValueId is_short =
        MIR_OP(builder, OP_LT, types->boolean, trips, mir_const(builder, types->u64, LEAST_TRIPS));
    mir_place(builder, jump);
    loop_choose_copy(copy, is_short);
}

/* Whether the vector lacks room for the rest of the loop. */
static ValueId emit_lacks_room(const LoopCopy *loop, Push *first)
{
    MirBuilder *builder = loop->builder;
    const MirTypes *types = builder->program->types;
    const Values operands = mir_inst(builder->function, first->reserve)->operands;
    const ValueId vector = emit_again(loop, operands.items[0]);
    const ValueId size = emit_again(loop, operands.items[2]);
    first->fields[MIR_DATA] = load_field(builder, vector, MIR_DATA);
    first->fields[MIR_CAPACITY] = load_field(builder, vector, MIR_CAPACITY);
    const ValueId room = MIR_OP(builder, OP_SUB, types->u64, first->fields[MIR_CAPACITY], operands.items[1]);
    const ValueId needed = MIR_OP(builder, OP_WRAP_MUL, types->u64, first->count, size);
    const ValueId overflows = MIR_OP(builder, OP_MUL_OVERFLOWS, types->boolean, first->count, size);
    return MIR_OP(builder, OP_OR, types->boolean, overflows,
                  MIR_OP(builder, OP_LT, types->boolean, room, needed));
}

/* With no growth, the data and the capacity are what they were on the way in. */
static void fix_fields(const LoopCopy *loop, const Push *first)
{
    const MirFunction *function = loop->builder->function;
    LIST_EACH (block, &loop->blocks)
        LIST_EACH (value, &mir_block(function, *block)->insts) {
            const Inst *inst = mir_inst(function, *value);
            const Inst *address = inst->op == OP_LOAD ? mir_operand(function, inst, 0) : inst;
            if (inst->op == OP_LOAD && address->op == OP_FIELD && address->field != MIR_LENGTH &&
                mir_is_same_place(function, mir_operand(function, address, 0),
                                  mir_operand(function, mir_inst(function, first->reserve), 0)))
                mir_forward(loop->builder, loop_copy_of(loop, *value), first->fields[address->field]);
        }
}

/* Puts a block on the edge from the header into the body, from which the copy is entered. */
static void link_roomy_copy(PushingLoop *loop)
{
    LoopCopy *copy = &loop->copy;
    MirBuilder *builder = copy->builder;
    const MirFunction *function = builder->function;
    const MirTypes *types = builder->program->types;
    loop_join_exits(copy);
    const BlockId body = mir_block(function, copy->header)->successors.items[0];
    const BlockId fork = mir_add_block(builder);
    builder->block = fork;
    builder->span = mir_inst(function, mir_block_end(function, copy->header))->span;

    const ValueId trips = emit_trips(builder, sides_of_test(copy)[0], sides_of_test(copy)[1]);
    const ValueId yes = mir_const(builder, types->boolean, true);
    ValueId stays = mir_const(builder, types->boolean, false);
    LIST_EACH (push, &loop->pushes) {
        push->count =
            MIR_OP(builder, OP_MUL, types->u64, trips, mir_const(builder, types->u64, push->order->pushes));
        mir_forward(builder, loop_copy_of(copy, push->reserve), yes);
        if (push->order->place)
            continue;
        stays = MIR_OP(builder, OP_OR, types->boolean, stays, emit_lacks_room(copy, push));
        fix_fields(copy, push);
    }
    MIR_OP(builder, OP_BRANCH, NULL, stays);

    const BlockId copied_header = loop_copy_of_block(copy, copy->header);
    Block *block = mir_edit_block(builder, fork);
    LIST_PUSH(builder->program->arena, &block->predecessors, copy->header);
    LIST_PUSH(builder->program->arena, &block->successors, body);
    LIST_PUSH(builder->program->arena, &block->successors, copied_header);
    mir_edit_block(builder, copy->header)->successors.items[0] = fork;
    mir_edit_block(builder, body)->predecessors.items[0] = fork;
    mir_edit_block(builder, copied_header)->predecessors.items[copy->entry] = fork;
    LIST_EACH (value, &mir_block(function, copy->header)->insts)
        if (mir_inst(function, *value)->op == OP_PHI)
            mir_edit(builder, loop_copy_of(copy, *value))->operands.items[copy->entry] = *value;
}

/* The push itself follows, and grows in the usual way if this could not. */
static void reserve_ahead(Editor *editor, const Push *push)
{
    MirBuilder *builder = editor_before(editor, push->reserve);
    const MirType *u64 = builder->program->types->u64;
    mir_edit(builder, push->reserve)->site = NULL;
    const Inst reserve = *mir_inst(builder->function, push->reserve);
    const ValueId *operands = reserve.operands.items;
    const ValueId count =
        MIR_OP(builder, OP_SUB, u64, push->count, mir_const(builder, u64, push->order->place));
    const ValueId capacity = load_field(builder, operands[0], MIR_CAPACITY);
    const Inst ask = {.op = OP_RUNTIME, .type = u64, .runtime = RUNTIME_NAMED, .symbol = "room_ahead"};
    const ValueId extra = MIR_EMIT(builder, ask, capacity, operands[1], operands[2], count);
    MIR_EMIT(builder, reserve, operands[0], operands[1], extra);
}

/* By the BlockId of their headers. */
static PushingLoop *find_loops(Application *application, const Graph *graph)
{
    const MirFunction *function = graph->function;
    PushingLoop *loops = ARENA_ARRAY(application->arena, PushingLoop, function->blocks.count);
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        const Order *tag = inst->op == OP_RESERVE ? loop_tag_of(application, inst) : NULL;
        if (tag)
            LIST_PUSH(application->arena, &loops[graph->blocks[inst->block.n].loop.n].pushes,
                      (Push){.reserve = value, .order = tag->growth});
    }
    EACH_BLOCK (block, function)
        for (BlockId header = graph->blocks[block.n].loop; header.n;
             header = graph->blocks[header.n].outer_loop)
            if (loops[header.n].pushes.count)
                LIST_PUSH(application->arena, &loops[header.n].copy.blocks, block);
    return loops;
}

void copy_pushing_loops(Application *application, MirFunction *function)
{
    Editor editor = loop_editor(application, function);
    PushingLoop *loops = find_loops(application, editor.original);
    const PushingLoop *end = loops + function->blocks.count;
    for (PushingLoop *loop = loops; loop < end; loop++)
        if (loop->pushes.count) {
            loop_locate(&loop->copy, &editor, (BlockId){(uint32_t)(loop - loops)});
            demote_values_used_outside(&editor, &loop->copy);
        }
    editor_flush(&editor);

    for (PushingLoop *loop = loops; loop < end; loop++)
        if (loop->pushes.count) {
            loop_copy(&loop->copy, application->arena);
            link_short_copy(loop);
            loop_copy(&loop->copy, application->arena);
            link_roomy_copy(loop);
            LIST_EACH (push, &loop->pushes)
                reserve_ahead(&editor, push);
        }
    editor_flush(&editor);
}
