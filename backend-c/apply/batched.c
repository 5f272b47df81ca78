/* `batched`: a copy of the loop runs up to 256 trips with wrapping sums, which a C compiler can vectorise. If
 * the totals and addends were small, no sum overflowed, and it goes on. If not, or when no trips are left,
 * the checked loop takes over from the start of the block, and so finds the exact panic. */
#include "backend-c/apply/loops.h"

#include <assert.h>

/* A total is within a quarter of its type's span of 0 (half, if unsigned), and 256 trips of at most 8 sums,
 * each addend within 2^-13 of the span, move it by a quarter at most (an eighth, if signed). */
enum { BLOCK_TRIPS = 256, TOTAL_SPARE_BITS = 1, ADDEND_SPARE_BITS = 13 };

typedef struct {
    LoopCopy *loop;
    MirBuilder *builder;
    MirTypes *types;
    Values phis;   /* of the original header */
    Values starts; /* their values at the start of a block */
    Values slots;  /* for each sum, the OR of its addends */
} Batch;

/* An unsigned number whose top `spare` bits are clear exactly if the value is small. */
static ValueId magnitude(const Batch *b, ValueId value, unsigned spare)
{
    const MirType *type = mir_inst(b->builder->function, value)->type;
    const MirType *bits = mir_int_type(b->types, type->bits, false);
    if (!mir_is_signed(type))
        return value;
    const ValueId bias = mir_const(b->builder, bits, (Wide)1 << (type->bits - spare - 1));
    return MIR_OP(b->builder, OP_WRAP_ADD, bits, MIR_OP(b->builder, OP_TRUNCATE, bits, value), bias);
}

static ValueId and_is_small(const Batch *b, ValueId all, ValueId bits, unsigned spare)
{
    const MirType *type = mir_inst(b->builder->function, bits)->type;
    const ValueId limit =
        mir_const(b->builder, mir_int_type(b->types, type->bits, false), (Wide)1 << (type->bits - spare));
    return MIR_OP(b->builder, OP_AND, b->types->boolean, all,
                  MIR_OP(b->builder, OP_LT, b->types->boolean, bits, limit));
}

/* Whether the header's phi is one from which a sum's total comes. */
static bool feeds(const Batch *b, ValueId phi, ValueId total, const uint32_t *addends, Values *seen)
{
    const Inst *inst = mir_inst(b->builder->function, total);
    LIST_EACH (known, seen)
        if (known->n == total.n)
            return false;
    LIST_PUSH(b->builder->program->arena, seen, total);
    if (total.n == phi.n)
        return true;
    for (uint32_t i = 0; i < b->loop->checks.count; i++)
        if (b->loop->checks.items[i].n == total.n)
            return feeds(b, phi, inst->operands.items[1 - addends[i]], addends, seen);
    for (uint32_t i = 0; i < inst->operands.count; i++) {
        const bool comes_from_outside = inst->block.n == b->loop->header.n && i == b->loop->entry;
        if (!comes_from_outside && feeds(b, phi, inst->operands.items[i], addends, seen))
            return true;
    }
    return false;
}

/* Makes the copy's sums wrap, and has each gather its addend. */
static void gather_addends(Batch *b, const uint32_t *addends)
{
    MirBuilder *builder = b->builder;
    const BlockId start = builder->block;
    for (uint32_t i = 0; i < b->loop->checks.count; i++) {
        const ValueId copy = loop_copy_of(b->loop, b->loop->checks.items[i]);
        Inst *sum = mir_edit(builder, copy);
        sum->op = OP_WRAP_ADD;
        sum->site = NULL;
        const ValueId addend = sum->operands.items[addends[i]];
        const BlockId block = sum->block;
        const MirType *bits = mir_int_type(b->types, sum->type->bits, false);

        builder->block = start;
        const ValueId slot = mir_emit(
            builder, (Inst){.op = OP_SLOT, .type = mir_pointer_type(b->types, bits), .name = "addends"}, NULL,
            0);
        MIR_OP(builder, OP_STORE, NULL, slot, mir_const(builder, bits, 0));
        LIST_PUSH(builder->program->arena, &b->slots, slot);

        builder->block = block;
        const ValueId end = LIST_POP(&mir_edit_block(builder, block)->insts);
        const ValueId more = magnitude(b, addend, ADDEND_SPARE_BITS);
        MIR_OP(builder, OP_STORE, NULL, slot,
               MIR_OP(builder, OP_OR, bits, MIR_OP(builder, OP_LOAD, bits, slot), more));
        mir_place(builder, end);
    }
    builder->block = start;
}

static ValueId start_of(const Batch *b, ValueId phi)
{
    assert(b->phis.count && "a counted loop has a counter");
    return b->starts.items[phi.n - b->phis.items[0].n];
}

/* Makes the current block the one that leads into this version of the loop, with the block's starting values.
 */
static void enter(const Batch *b, bool copy)
{
    MirBuilder *builder = b->builder;
    const BlockId header = copy ? loop_copy_of_block(b->loop, b->loop->header) : b->loop->header;
    mir_emit(builder, (Inst){.op = OP_JUMP}, NULL, 0);
    LIST_PUSH(builder->program->arena, &mir_edit_block(builder, builder->block)->successors, header);
    mir_edit_block(builder, header)->predecessors.items[b->loop->entry] = builder->block;
    LIST_EACH (phi, &b->phis)
        mir_edit(builder, copy ? loop_copy_of(b->loop, *phi) : *phi)->operands.items[b->loop->entry] =
            start_of(b, *phi);
}

/* The top of each block, which takes the original header's place after the way in. */
static BlockId open_blocks(Batch *b)
{
    MirBuilder *builder = b->builder;
    Arena *arena = builder->program->arena;
    const MirFunction *function = builder->function;
    const BlockId entry = mir_block(function, b->loop->header)->predecessors.items[b->loop->entry];
    const BlockId top = builder->block = mir_add_block(builder);
    mir_edit_block(builder, entry)->successors.items[0] = top;
    LIST_PUSH(arena, &mir_edit_block(builder, top)->predecessors, entry);
    for (ValueId phi = mir_block(function, b->loop->header)->insts.items[0];
         mir_inst(function, phi)->op == OP_PHI; phi.n++) {
        const Inst inst = *mir_inst(function, phi);
        LIST_PUSH(arena, &b->phis, phi);
        LIST_PUSH(arena, &b->starts,
                  MIR_EMIT(builder, inst, inst.operands.items[b->loop->entry], loop_copy_of(b->loop, phi)));
    }
    return top;
}

/* The copy's exit tests the block. */
static void close_block(const Batch *b, const uint32_t *addends, BlockId top, BlockId checked)
{
    MirBuilder *builder = b->builder;
    const BlockId header = loop_copy_of_block(b->loop, b->loop->header);
    builder->block = mir_add_block(builder);
    mir_edit_block(builder, header)->successors.items[1] = builder->block;
    LIST_PUSH(builder->program->arena, &mir_edit_block(builder, builder->block)->predecessors, header);

    ValueId was_small = mir_const(builder, b->types->boolean, true);
    LIST_EACH (slot, &b->slots) {
        const ValueId bits =
            MIR_OP(builder, OP_LOAD, mir_inst(builder->function, *slot)->type->element, *slot);
        was_small = and_is_small(b, was_small, bits, ADDEND_SPARE_BITS);
    }
    LIST_EACH (phi, &b->phis) {
        Values seen = {0};
        bool is_total = false;
        LIST_EACH (sum, &b->loop->checks)
            is_total = is_total || feeds(b, *phi, *sum, addends, &seen);
        if (is_total)
            was_small = and_is_small(b, was_small, magnitude(b, start_of(b, *phi), TOTAL_SPARE_BITS),
                                     TOTAL_SPARE_BITS);
    }
    mir_branch(builder, was_small, top, checked);
}

void link_batched(LoopCopy *loop, const uint32_t *addends)
{
    MirBuilder *builder = loop->builder;
    const MirFunction *function = builder->function;
    Batch b = {.loop = loop, .builder = builder, .types = builder->program->types};
    const ValueId test = mir_inst(function, mir_block_end(function, loop->header))->operands.items[0];
    const ValueId counter = mir_inst(function, test)->operands.items[0];
    const MirType *type = mir_int_type(b.types, mir_inst(function, counter)->type->bits,
                                       mir_is_signed(mir_inst(function, counter)->type));
    builder->span = mir_inst(function, test)->span;

    const BlockId top = open_blocks(&b);
    const BlockId block = mir_add_block(builder);
    const BlockId checked = mir_add_block(builder);
    const ValueId first = start_of(&b, counter);
    ValueId end = mir_inst(function, test)->operands.items[1];
    if (mir_inst(function, end)->op == OP_CONST)
        end = mir_const(builder, type, mir_inst(function, end)->integer);
    mir_branch(builder, MIR_OP(builder, OP_LT, b.types->boolean, first, end), block, checked);

    builder->block = block;
    const ValueId base =
        MIR_OP(builder, OP_MIN, type, first, mir_const(builder, type, type->max - BLOCK_TRIPS));
    const ValueId limit = MIR_OP(builder, OP_MIN, type, end,
                                 MIR_OP(builder, OP_ADD, type, base, mir_const(builder, type, BLOCK_TRIPS)));
    mir_edit(builder, loop_copy_of(loop, test))->operands.items[1] = limit;
    gather_addends(&b, addends);
    enter(&b, true);
    close_block(&b, addends, top, checked);
    builder->block = checked;
    enter(&b, false);
}
