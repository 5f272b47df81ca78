/* Finds the arms of a branch, and pairs their instructions. Trusted. */
#include "mir/arms.h"

enum { MAX_ARM_INSTRUCTIONS = 40, MAX_JOINS = 4 };

/* The way from a branch to a block at which it meets other ways. */
typedef struct {
    Arm arm;
    BlockId from, to; /* the last edge; `to` is none after a return */
} Path;

bool arm_needs_partner(const Inst *inst)
{
    const Op op = inst->op;
    return op == OP_LOAD || op == OP_STORE || op == OP_CALL || op == OP_RETURN || op == OP_ELEMENT ||
           op == OP_CONTENTS || op == OP_VARIANT || op == OP_PAYLOAD || op == OP_EXTRACT ||
           op == OP_AGGREGATE;
}

static bool is_harmless(const MirFunction *function, const Inst *inst)
{
    const Op op = inst->op;
    if (op == OP_CONVERT)
        return inst->type->min <= mir_operand(function, inst, 0)->type->min &&
               mir_operand(function, inst, 0)->type->max <= inst->type->max;
    return op == OP_CONST || op == OP_FIELD || op == OP_ADD || op == OP_SUB || op == OP_MUL ||
           op == OP_BOUNDS || op == OP_WRAP_ADD || op == OP_WRAP_SUB || op == OP_WRAP_MUL ||
           op == OP_TRUNCATE || op == OP_LT || op == OP_LE || op == OP_OUTPUT;
}

static bool read_arm(Arena *arena, const MirFunction *function, BlockId block, Path *path)
{
    const Block *code = mir_block(function, block);
    *path = (Path){.from = block, .to = code->successors.count ? code->successors.items[0] : (BlockId){0}};
    if (code->insts.count > MAX_ARM_INSTRUCTIONS)
        return false;
    LIST_EACH (value, &code->insts) {
        const Inst *inst = mir_inst(function, *value);
        if (inst->op == OP_JUMP || inst->op == OP_MARK)
            continue;
        if (!arm_needs_partner(inst) && !is_harmless(function, inst))
            return false;
        LIST_PUSH(arena, &path->arm.insts, *value);
    }
    return true;
}

/* Gives the path the operands of the phis that it has come to. Those may be phis of the block that it left.
 */
static void arrive(Arena *arena, const MirFunction *function, Path *path)
{
    const Block *block = mir_block(function, path->to);
    const Values *left = &mir_block(function, path->from)->insts;
    uint32_t place = 0;
    while (block->predecessors.items[place].n != path->from.n)
        place++;
    Values results = {0};
    for (const ValueId *phi = block->insts.items; mir_inst(function, *phi)->op == OP_PHI; phi++) {
        const ValueId value = mir_inst(function, *phi)->operands.items[place];
        const uint32_t earlier = value.n - left->items[0].n;
        LIST_PUSH(arena, &results,
                  earlier < path->arm.results.count ? path->arm.results.items[earlier] : value);
    }
    path->arm.results = results;
}

/* Only through a block of nothing but phis that heads no loop, and leads to another join. */
static bool go_further(Arena *arena, const MirFunction *function, Path *path)
{
    const Block *block = mir_block(function, path->to);
    LIST_EACH (from, &block->predecessors)
        if (from->n >= path->to.n)
            return false;
    if (block->insts.count != path->arm.results.count + 1 || block->successors.count != 1)
        return false;
    path->from = path->to;
    path->to = block->successors.items[0];
    arrive(arena, function, path);
    return true;
}

static bool meet(Arena *arena, const MirFunction *function, Path *a, Path *b)
{
    if (!a->to.n || !b->to.n)
        return a->to.n == b->to.n;
    arrive(arena, function, a);
    arrive(arena, function, b);
    for (int joins = 0; joins < MAX_JOINS && a->to.n != b->to.n; joins++) {
        Path *behind = a->to.n < b->to.n ? a : b;
        if (!go_further(arena, function, behind) && !go_further(arena, function, behind == a ? b : a))
            return false;
    }
    return a->to.n == b->to.n;
}

typedef struct {
    const MirFunction *function;
    Values firsts, seconds; /* the pairs so far */
} Pairing;

static bool can_choose(const Pairing *p, ValueId a, ValueId b)
{
    bool is_one = a.n == b.n;
    for (uint32_t i = 0; i < p->firsts.count; i++)
        is_one |= p->firsts.items[i].n == a.n && p->seconds.items[i].n == b.n;
    const MirType *type = mir_inst(p->function, a)->type;
    return is_one || (mir_types_agree(type, mir_inst(p->function, b)->type) &&
                      (mir_is_integral(type) || type->kind == MIR_FLOAT || type->kind == MIR_POINTER));
}

static bool can_choose_all(const Pairing *p, const Values *a, const Values *b)
{
    bool holds = a->count == b->count;
    for (uint32_t i = 0; holds && i < a->count; i++)
        holds = can_choose(p, a->items[i], b->items[i]);
    return holds;
}

static bool are_alike(const Inst *a, const Inst *b)
{
    if (a->op != b->op || a->type != b->type)
        return false;
    if (a->op == OP_CALL)
        return a->callee.n == b->callee.n;
    const bool names_part = a->op == OP_VARIANT || a->op == OP_PAYLOAD || a->op == OP_EXTRACT;
    return !names_part || (a->variant == b->variant && a->field == b->field);
}

static Values partnered(Arena *arena, const MirFunction *function, const Arm *arm)
{
    Values values = {0};
    LIST_EACH (value, &arm->insts)
        if (arm_needs_partner(mir_inst(function, *value)))
            LIST_PUSH(arena, &values, *value);
    return values;
}

static bool pair_blocks(Arena *arena, const MirFunction *function, BlockId taken, BlockId other, Arms *arms)
{
    Path a, b;
    if (!read_arm(arena, function, taken, &a) || !read_arm(arena, function, other, &b) ||
        !meet(arena, function, &a, &b))
        return false;
    const Pairing p = {function, partnered(arena, function, &a.arm), partnered(arena, function, &b.arm)};
    bool holds = p.firsts.count == p.seconds.count && can_choose_all(&p, &a.arm.results, &b.arm.results);
    for (uint32_t i = 0; holds && i < p.firsts.count; i++) {
        const Inst *first = mir_inst(function, p.firsts.items[i]),
                   *second = mir_inst(function, p.seconds.items[i]);
        holds = are_alike(first, second) && can_choose_all(&p, &first->operands, &second->operands);
    }
    arms->taken = a.arm;
    arms->other = b.arm;
    arms->join = a.to;
    return holds;
}

/* Whether the block does nothing but compare and branch. */
static bool only_tests(const MirFunction *function, const Block *block)
{
    bool holds = block->successors.count == 2;
    LIST_EACH (value, &block->insts) {
        const Op op = mir_inst(function, *value)->op;
        holds &= op == OP_CONST || op == OP_LT || op == OP_LE || op == OP_EQ || op == OP_NE ||
                 op == OP_MARK || op == OP_BRANCH;
    }
    return holds;
}

const Arms *arms_pair(Arena *arena, const MirFunction *function, BlockId block)
{
    const Blocks *targets = &mir_block(function, block)->successors;
    Arms *arms = ARENA_NEW(arena, Arms);
    if (targets->count != 2)
        return NULL;
    const Block *second = mir_block(function, targets->items[1]);
    if (!only_tests(function, second))
        return pair_blocks(arena, function, targets->items[0], targets->items[1], arms) ? arms : NULL;
    arms->second_test = targets->items[1];
    for (; arms->second_arm < 2; arms->second_arm++)
        if (pair_blocks(arena, function, targets->items[0], second->successors.items[arms->second_arm], arms))
            return arms;
    return NULL;
}
