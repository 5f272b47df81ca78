/* Removes the scaffolding of lowering: values that are built only to be taken apart, tests of tags and flags
 * that are known, and slots that are only written. Arithmetic and conditions that the source wrote are left
 * alone, so that every check keeps its site. */
#include "frontend/lower/ssa.h"

/* A round folds all that it can see, and another is needed only when a branch went away. */
enum { MAX_ROUNDS = 4 };

static const Inst *resolved(const MirFunction *function, ValueId *value)
{
    while (mir_inst(function, *value)->op == OP_FORWARD)
        *value = mir_inst(function, *value)->operands.items[0];
    return mir_inst(function, *value);
}

static void replace(MirBuilder *builder, ValueId value, ValueId replacement)
{
    Inst *inst = mir_edit(builder, replacement);
    if (!inst->name && inst->op != OP_CONST)
        inst->name = mir_inst(builder->function, value)->name;
    mir_forward(builder, value, replacement);
}

static void make_constant(Inst *inst, Wide integer)
{
    *inst = (Inst){.op = OP_CONST, .block = inst->block, .type = inst->type, .integer = integer};
}

/* In the first block, before its end. */
static ValueId early_constant(MirBuilder *builder, const MirType *type, Wide integer)
{
    builder->block = ENTRY_BLOCK;
    const ValueId end = LIST_POP(&mir_edit_block(builder, ENTRY_BLOCK)->insts);
    const ValueId value = mir_const(builder, type, integer);
    mir_place(builder, end);
    return value;
}

static bool joins_variants(const MirFunction *function, const Inst *phi)
{
    LIST_EACH (operand, &phi->operands)
        if (resolved(function, operand)->op != OP_VARIANT)
            return false;
    return true;
}

/* The tag, or an integer in the payload, of a join of variants is a join of integers, which proofs can split.
 * Where the variant is another, the payload is never used, and 0 stands in. */
static ValueId join_of_parts(MirBuilder *builder, ValueId value, ValueId phi)
{
    const Inst part = *mir_inst(builder->function, value);
    const Inst join = *mir_inst(builder->function, phi);
    builder->block = join.block;
    const ValueId joined =
        mir_emit(builder, (Inst){.op = OP_PHI, .type = part.type}, join.operands.items, join.operands.count);
    const Values operands = mir_inst(builder->function, joined)->operands;
    LIST_EACH (operand, &operands) {
        const Inst *variant = mir_inst(builder->function, *operand);
        if (part.op == OP_PAYLOAD && variant->variant == part.variant)
            *operand = variant->operands.items[part.field];
        else
            *operand = early_constant(builder, part.type, part.op == OP_TAG ? variant->variant : 0);
    }
    return joined;
}

/* `joins` has the phis made so far, so that each part of an enum gets just one. */
static void fold_into_phi(MirBuilder *builder, Map *joins, ValueId value, ValueId phi)
{
    const Inst *part = mir_inst(builder->function, value);
    const uint32_t key[] = {phi.n, part->op, part->variant, part->field};
    ValueId *joined = map_get(joins, key, sizeof key);
    if (!joined) {
        joined = ARENA_NEW(joins->arena, ValueId);
        *joined = join_of_parts(builder, value, phi);
        map_put(joins, key, sizeof key, joined);
    }
    replace(builder, value, *joined);
}

static void fold_enum_part(MirBuilder *builder, Map *joins, ValueId value)
{
    enum { MAX_JOINED_VARIANTS = 8 };

    Inst *part = mir_edit(builder, value);
    const ValueId operand = part->operands.items[0];
    const Inst *whole = mir_inst(builder->function, operand);
    if (whole->op == OP_VARIANT && part->op == OP_TAG)
        make_constant(part, whole->variant);
    else if (whole->op == OP_VARIANT && whole->variant == part->variant)
        replace(builder, value, whole->operands.items[part->field]);
    else if (whole->op == OP_PHI && !whole->type->null_niche && mir_is_integral(part->type) &&
             whole->operands.count <= MAX_JOINED_VARIANTS && joins_variants(builder->function, whole))
        fold_into_phi(builder, joins, value, operand);
}

/* The value whose fields, in order, are all that the aggregate is made of. */
static ValueId rebuilt_value(const MirFunction *function, const Inst *aggregate)
{
    ValueId whole = {0};
    for (uint32_t i = 0; i < aggregate->operands.count; i++) {
        const Inst *part = mir_operand(function, aggregate, i);
        if (part->op != OP_EXTRACT || part->field != i || (i && part->operands.items[0].n != whole.n))
            return (ValueId){0};
        whole = part->operands.items[0];
    }
    return whole.n && mir_inst(function, whole)->type == aggregate->type ? whole : (ValueId){0};
}

/* Returns whether it was a branch, and is now a jump. */
static bool fold_branch(MirBuilder *builder, Inst *branch)
{
    const MirFunction *function = builder->function;
    const Inst *test = mir_operand(function, branch, 0);
    if (test->op != OP_EQ || test->index != FOLDABLE_TEST)
        return false;
    const Inst *left = mir_operand(function, test, 0);
    const Inst *right = mir_operand(function, test, 1);
    if (left->op != OP_CONST || right->op != OP_CONST)
        return false;

    Blocks *successors = &mir_edit_block(builder, branch->block)->successors;
    successors->items[0] = successors->items[left->integer == right->integer ? 0 : 1];
    successors->count = 1;
    branch->op = OP_JUMP;
    branch->operands.count = 0;
    return true;
}

static bool fold(MirBuilder *builder)
{
    const MirFunction *function = builder->function;
    Map joins = {.arena = builder->program->arena};
    bool dropped_an_edge = false;
    EACH_VALUE (value, function) {
        Inst *inst = mir_edit(builder, value);
        LIST_EACH (operand, &inst->operands)
            resolved(function, operand);

        if (inst->op == OP_EXTRACT && mir_operand(function, inst, 0)->op == OP_AGGREGATE)
            replace(builder, value, mir_operand(function, inst, 0)->operands.items[inst->field]);
        else if (inst->op == OP_AGGREGATE && rebuilt_value(function, inst).n)
            replace(builder, value, rebuilt_value(function, inst));
        else if (inst->op == OP_TAG || inst->op == OP_PAYLOAD)
            fold_enum_part(builder, &joins, value);
        else if (inst->op == OP_BRANCH)
            dropped_an_edge |= fold_branch(builder, inst);
    }
    return dropped_an_edge;
}

/* The slot that an instruction does nothing but write to, or none. */
static ValueId written_slot(const MirFunction *function, const Inst *inst)
{
    if (inst->op != OP_STORE && inst->op != OP_COPY)
        return (ValueId){0};
    ValueId address = inst->operands.items[0];
    while (mir_is_inner_address(resolved(function, &address)))
        address = mir_inst(function, address)->operands.items[0];
    return mir_inst(function, address)->op == OP_SLOT ? address : (ValueId){0};
}

/* A store to a slot is needed only if something else that is needed uses the slot. */
static void drop_unread_slots(MirBuilder *builder, bool keeps_named_slots)
{
    const MirFunction *function = builder->function;
    Arena *scratch = arena_create();
    Values *stores = ARENA_ARRAY(scratch, Values, function->insts.count); /* by slot */
    bool *is_needed = ARENA_ARRAY(scratch, bool, function->insts.count);
    Values pending = {0};
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        const ValueId slot = written_slot(function, inst);
        if (slot.n && !(keeps_named_slots && mir_inst(function, slot)->name))
            LIST_PUSH(scratch, &stores[slot.n], value);
        else if (inst->site || op_infos[inst->op].class != OP_IS_PURE)
            LIST_PUSH(scratch, &pending, value);
    }
    while (pending.count) {
        const ValueId value = LIST_POP(&pending);
        if (is_needed[value.n])
            continue;
        is_needed[value.n] = true;
        LIST_EACH (operand, &mir_inst(function, value)->operands)
            LIST_PUSH(scratch, &pending, *operand);
        LIST_EACH (store, &stores[value.n])
            LIST_PUSH(scratch, &pending, *store);
    }
    EACH_VALUE (slot, function)
        if (!is_needed[slot.n])
            LIST_EACH (store, &stores[slot.n])
                mir_delete(builder, *store);
    arena_destroy(scratch);
}

void simplify_function(MirBuilder *builder, bool keeps_named_slots)
{
    drop_unread_slots(builder, keeps_named_slots);
    mir_compact(builder->program, builder->function);
    for (unsigned round = 0; round < MAX_ROUNDS && fold(builder); round++)
        mir_compact(builder->program, builder->function);
    drop_unread_slots(builder, keeps_named_slots);
    mir_compact(builder->program, builder->function);
}
