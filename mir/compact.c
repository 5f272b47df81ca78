/* Brings a function to its compact form: tidies the graph, finds what is needed, and numbers it afresh. */
#include "mir/build.h"

#include <assert.h>
#include <string.h>

typedef struct {
    MirBuilder builder;
    MirFunction *function;
    Arena *scratch;
    Blocks order;        /* the reachable blocks, in reverse postorder */
    BlockId *new_blocks; /* by old id; blocks that merge share one */
    ValueId *new_values; /* by old id; none if nothing needs the value */
} Compactor;

/* Returns, by BlockId, which blocks are reachable. */
static const bool *order_blocks(Compactor *c)
{
    typedef struct {
        BlockId block;
        uint32_t unvisited;
    } Frame;

    const MirFunction *function = c->function;
    bool *reached = ARENA_ARRAY(c->scratch, bool, function->blocks.count);
    LIST(Frame) stack = {0};
    Blocks postorder = {0};
    reached[ENTRY_BLOCK.n] = true;
    LIST_PUSH(c->scratch, &stack, (Frame){ENTRY_BLOCK, mir_block(function, ENTRY_BLOCK)->successors.count});
    while (stack.count) {
        Frame *top = &LIST_LAST(&stack);
        if (!top->unvisited) {
            LIST_PUSH(c->scratch, &postorder, LIST_POP(&stack).block);
            continue;
        }
        /* Last successor first, so that the result reads in the source's order. */
        const BlockId next = mir_block(function, top->block)->successors.items[--top->unvisited];
        if (!reached[next.n]) {
            reached[next.n] = true;
            LIST_PUSH(c->scratch, &stack, (Frame){next, mir_block(function, next)->successors.count});
        }
    }
    c->order.count = 0;
    while (postorder.count)
        LIST_PUSH(c->scratch, &c->order, LIST_POP(&postorder));
    return reached;
}

static void drop_dead_edges(Compactor *c, Block *block, const bool *reached)
{
    Blocks *predecessors = &block->predecessors;
    LIST_EACH (value, &block->insts) {
        Inst *phi = mir_edit(&c->builder, *value);
        if (phi->op != OP_PHI)
            continue;
        assert(phi->operands.count == predecessors->count);
        phi->operands.count = 0;
        for (uint32_t i = 0; i < predecessors->count; i++)
            if (reached[predecessors->items[i].n])
                phi->operands.items[phi->operands.count++] = phi->operands.items[i];
    }
    uint32_t kept = 0;
    LIST_EACH (predecessor, predecessors)
        if (reached[predecessor->n])
            predecessors->items[kept++] = *predecessor;
    predecessors->count = kept;
}

/* Gives each edge from a branch into the join a block of its own. */
static void split_edges_into(Compactor *c, BlockId join)
{
    const Blocks predecessors = mir_block(c->function, join)->predecessors;
    if (predecessors.count < 2)
        return;
    LIST_EACH (from, &predecessors) {
        const Blocks successors = mir_block(c->function, *from)->successors;
        if (successors.count < 2)
            continue;
        const BlockId edge = mir_add_block(&c->builder);
        c->builder.block = edge;
        mir_emit(&c->builder, (Inst){.op = OP_JUMP}, NULL, 0);
        LIST_PUSH(c->function->arena, &mir_edit_block(&c->builder, edge)->predecessors, *from);
        LIST_PUSH(c->function->arena, &mir_edit_block(&c->builder, edge)->successors, join);
        successors.items[successors.items[0].n == join.n ? 0 : 1] = edge;
        *from = edge;
    }
}

static ValueId resolve(Compactor *c, ValueId value)
{
    ValueId target = value;
    while (mir_edit(&c->builder, target)->op == OP_FORWARD)
        target = mir_inst(c->function, target)->operands.items[0];
    while (value.n != target.n) {
        ValueId *link = &mir_edit(&c->builder, value)->operands.items[0];
        value = *link;
        *link = target;
    }
    return target;
}

static bool forward_if_trivial(Compactor *c, ValueId phi)
{
    ValueId only = {0};
    LIST_EACH (operand, &mir_inst(c->function, phi)->operands) {
        const ValueId value = resolve(c, *operand);
        if (value.n == phi.n || value.n == only.n)
            continue;
        if (only.n)
            return false;
        only = value;
    }
    mir_forward(&c->builder, phi, only);
    return true;
}

/* Each round reaches at least one loop further out. */
static void forward_trivial_phis(Compactor *c)
{
    for (bool changed = true; changed;) {
        changed = false;
        LIST_EACH (block, &c->order)
            LIST_EACH (value, &mir_block(c->function, *block)->insts)
                if (mir_inst(c->function, *value)->op == OP_PHI)
                    changed |= forward_if_trivial(c, *value);
    }
}

/* Leaves the old id in `new_values` as the mark. */
static void mark_needed(Compactor *c)
{
    Values pending = {0};
    LIST_EACH (block, &c->order)
        LIST_EACH (value, &mir_block(c->function, *block)->insts) {
            const Inst *inst = mir_inst(c->function, *value);
            if (inst->site || op_infos[inst->op].class != OP_IS_PURE)
                LIST_PUSH(c->scratch, &pending, *value);
        }
    while (pending.count) {
        const ValueId value = LIST_POP(&pending);
        if (c->new_values[value.n].n)
            continue;
        c->new_values[value.n] = value;
        LIST_EACH (operand, &mir_inst(c->function, value)->operands) {
            *operand = resolve(c, *operand);
            LIST_PUSH(c->scratch, &pending, *operand);
        }
    }
}

/* The block that runs on from this one as if they were one, if there is such. */
static BlockId continuation(const MirFunction *function, BlockId id)
{
    const Blocks *successors = &mir_block(function, id)->successors;
    const bool merges =
        successors->count == 1 && mir_block(function, successors->items[0])->predecessors.count == 1;
    return merges ? successors->items[0] : (BlockId){0};
}

static void move_value(Compactor *c, MirFunction *fresh, ValueId value)
{
    Inst inst = *mir_inst(c->function, value);
    inst.block.n = fresh->blocks.count - 1;
    c->new_values[value.n].n = fresh->insts.count;
    LIST_PUSH(c->function->arena, &LIST_LAST(&fresh->blocks).insts, c->new_values[value.n]);
    fresh->insts.items[fresh->insts.count++] = inst;
}

static void move_values(Compactor *c, MirFunction *fresh, BlockId id, bool phis)
{
    const bool merges = continuation(c->function, id).n != 0;
    LIST_EACH (value, &mir_block(c->function, id)->insts) {
        const Op op = mir_inst(c->function, *value)->op;
        if (c->new_values[value->n].n && (op == OP_PHI) == phis && op != OP_SLOT &&
            !(merges && op == OP_JUMP))
            move_value(c, fresh, *value);
    }
}

static void move_chain(Compactor *c, MirFunction *fresh, BlockId head)
{
    fresh->blocks.items[fresh->blocks.count++].predecessors = mir_block(c->function, head)->predecessors;
    if (head.n == ENTRY_BLOCK.n)
        EACH_VALUE (value, c->function)
            if (mir_inst(c->function, value)->op == OP_SLOT && c->new_values[value.n].n)
                move_value(c, fresh, value);

    move_values(c, fresh, head, true);
    for (BlockId id = head; id.n; id = continuation(c->function, id)) {
        c->new_blocks[id.n].n = fresh->blocks.count - 1;
        move_values(c, fresh, id, false);
        LIST_LAST(&fresh->blocks).successors = mir_block(c->function, id)->successors;
    }
}

static void renumber(Compactor *c)
{
    uint32_t needed = 1;
    EACH_VALUE (value, c->function)
        needed += c->new_values[value.n].n != 0;

    MirFunction fresh = *c->function;
    fresh.insts.items = ARENA_ARRAY(c->scratch, Inst, needed);
    fresh.blocks.items = ARENA_ARRAY(c->scratch, Block, c->order.count + 1);
    fresh.insts.count = fresh.blocks.count = 1;
    LIST_EACH (block, &c->order)
        if (!c->new_blocks[block->n].n)
            move_chain(c, &fresh, *block);

    LIST_EACH (inst, &fresh.insts)
        LIST_EACH (operand, &inst->operands)
            *operand = c->new_values[operand->n];
    LIST_EACH (block, &fresh.blocks) {
        LIST_EACH (predecessor, &block->predecessors)
            *predecessor = c->new_blocks[predecessor->n];
        LIST_EACH (successor, &block->successors)
            *successor = c->new_blocks[successor->n];
    }
    /* The result is no larger, so it takes the old lists' place, and compacting again costs no memory. */
    memcpy(c->function->insts.items, fresh.insts.items, fresh.insts.count * sizeof(Inst));
    memcpy(c->function->blocks.items, fresh.blocks.items, fresh.blocks.count * sizeof(Block));
    c->function->insts.count = fresh.insts.count;
    c->function->blocks.count = fresh.blocks.count;
}

void mir_compact(MirProgram *program, MirFunction *function)
{
    Compactor c = {.builder = {.program = program, .function = function},
                   .function = function,
                   .scratch = arena_create()};

    const bool *reached = order_blocks(&c);
    LIST_EACH (block, &c.order)
        drop_dead_edges(&c, mir_edit_block(&c.builder, *block), reached);
    LIST_EACH (block, &c.order)
        split_edges_into(&c, *block);
    order_blocks(&c);

    c.new_blocks = ARENA_ARRAY(c.scratch, BlockId, function->blocks.count);
    c.new_values = ARENA_ARRAY(c.scratch, ValueId, function->insts.count);
    forward_trivial_phis(&c);
    mark_needed(&c);
    renumber(&c);
    arena_destroy(c.scratch);
}
