/* Calls, returns and jumps. Frames lie on a stack of their own, so the interpreter never recurses. */
#include "interp/machine.h"

#include <stdlib.h>

enum { STACK_MAX_BYTES = 1 << 30, MAX_DEPTH = 1000000 };

static uint64_t cells_for(const MirType *type)
{
    return type->size / sizeof(Cell) + (type->size % sizeof(Cell) != 0 || type->size == 0);
}

/* The cells that follow a value's own. There a phi's next value waits, since all the phis of a block change
 * at once; and there a call keeps the ghosts that it got back. */
static Cell *spare_cells(Frame *frame, ValueId value)
{
    return frame_cell(frame, value) + cells_for(mir_inst(frame->function, value)->type);
}

static uint64_t spare_cell_count(const Machine *m, const Inst *inst)
{
    if (inst->op == OP_CALL)
        return mir_function(m->program, inst->callee)->ghost_outputs;
    return inst->op == OP_PHI ? cells_for(inst->type) : 0;
}

static void lay_out(const Machine *m, const MirFunction *function, FrameLayout *layout)
{
    layout->places = ARENA_ARRAY(m->arena, uint64_t, function->insts.count);
    layout->edges = ARENA_ARRAY(m->arena, uint32_t, function->blocks.count);
    Wide size = sizeof(Frame);
    EACH_VALUE (id, function) {
        const Inst *inst = mir_inst(function, id);
        const uint64_t cells = cells_for(inst->type) + spare_cell_count(m, inst);
        layout->places[id.n] = layout->cell_count;
        layout->cell_count += cells;
        size += (Wide)cells * sizeof(Cell);
        if (inst->op == OP_SLOT) {
            LIST_PUSH(m->arena, &layout->slots, id);
            size += inst->type->element->size + sizeof(Object);
        }
    }
    layout->size = size > UINT64_MAX ? UINT64_MAX : (uint64_t)size;
    EACH_BLOCK (id, function) {
        const Blocks *predecessors = &mir_block(function, id)->predecessors;
        for (uint32_t i = 0; i < predecessors->count; i++)
            layout->edges[predecessors->items[i].n] = i;
    }
}

void frame_enter(Machine *m, FunctionId callee)
{
    const MirFunction *function = mir_function(m->program, callee);
    FrameLayout *layout = &m->layouts[callee.n];
    if (!layout->places)
        lay_out(m, function, layout);
    if (!m->stack)
        m->stack = malloc(STACK_MAX_BYTES); /* only the pages that are touched cost memory */
    if (!m->stack)
        stop_with_fault(m, "no memory is left for the stack");
    if (m->depth == MAX_DEPTH || layout->size > STACK_MAX_BYTES - m->stack_size)
        stop_with_fault(m, "stack overflow: no room for a call of '%s' at depth %u", function->name,
                        m->depth);

    Frame *caller = m->frame;
    m->frame = caller ? (Frame *)&caller->cells[caller->layout->cell_count] : m->stack;
    *m->frame = (Frame){.caller = caller, .function = function, .layout = layout};
    m->stack_size += layout->size;
    m->depth++;
}

/* The caller's cells do not change during the call, so its operands are read where they are. */
static const Cell *call_operand(const Machine *m)
{
    Frame *caller = m->frame->caller;
    const Inst *call = mir_inst(caller->function, caller->at);
    return frame_cell(caller, call->operands.items[first_argument(call) + m->inst->index]);
}

void run_param(const Machine *m)
{
    give_value(m, call_operand(m));
}

static void give_if_equal(const Machine *m, Wide ghost)
{
    const Wide value = operand(m, 0)->integer;
    if (value != ghost)
        stop_with_fault(m, "the %s is %s, but its ghost operand is %s", op_infos[m->inst->op].text,
                        wide_text(value).digits, wide_text(ghost).digits);
    give_integer(m, value);
}

void run_input(const Machine *m)
{
    give_if_equal(m, call_operand(m)->integer);
}

void run_output(const Machine *m)
{
    const uint32_t first_ghost = operand_type(m, 1)->kind != MIR_VOID;
    give_if_equal(m, spare_cells(m->frame, m->inst->operands.items[1])[m->inst->index - first_ghost].integer);
}

void run_slot(Machine *m)
{
    const Object *object = object_create(m, OBJECT_SLOT, m->inst->type->element->size);
    if (!object)
        stop_with_fault(m, "no memory is left for a local");
    result(m)->address = object->start;
}

void run_phi(const Machine *m)
{
    give_value(m, spare_cells(m->frame, m->frame->at));
}

/* Values are numbered in the order in which they run, so a jump stands just before its target. */
static void go_to_successor(const Machine *m, uint32_t index)
{
    const MirFunction *function = m->frame->function;
    const BlockId target = mir_block(function, m->inst->block)->successors.items[index];
    m->frame->at.n = mir_block(function, target)->insts.items[0].n - 1;
}

void run_jump(const Machine *m)
{
    Frame *frame = m->frame;
    const uint32_t edge = frame->layout->edges[m->inst->block.n];
    go_to_successor(m, 0);
    for (ValueId id = {frame->at.n + 1}; mir_inst(frame->function, id)->op == OP_PHI; id.n++) {
        const Inst *phi = mir_inst(frame->function, id);
        value_copy(spare_cells(frame, id), frame_cell(frame, phi->operands.items[edge]), phi->type);
    }
}

void run_branch(const Machine *m)
{
    go_to_successor(m, !operand(m, 0)->integer);
}

void run_return(Machine *m)
{
    Frame *frame = m->frame;
    Frame *caller = frame->caller;
    const MirFunction *function = frame->function;
    const uint32_t first_ghost = function->result->kind != MIR_VOID;
    LIST_EACH (slot, &frame->layout->slots)
        object_end(m, object_to_end(m, frame_cell(frame, *slot)->address, OBJECT_SLOT));
    if (!caller) {
        heap_report(m);
        stop_with_status(first_ghost ? (int)operand(m, 0)->integer : 0);
    }

    for (uint32_t i = 0; i < function->ghost_outputs; i++)
        spare_cells(caller, caller->at)[i] = *operand(m, first_ghost + i);
    const Cell *value = first_ghost ? operand(m, 0) : NULL;
    m->stack_size -= frame->layout->size;
    m->depth--;
    m->frame = caller;
    m->inst = mir_inst(caller->function, caller->at);
    if (value)
        give_value(m, value);
}
