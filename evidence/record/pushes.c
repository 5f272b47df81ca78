/* Says whether a loop has the form in which its pushes can be counted, and what is then left to prove.
 * Trusted.
 *
 * The form is this. The header tests `a < b`, and nothing else leaves the loop but a panic or the end of
 * `SystemHeap`. Each trip makes the same pushes, all of one fixed size. Nothing else in the loop can change
 * the vector's buffer, and nothing in it can learn the capacity. An instruction that is not known to be
 * harmless is an obstacle. */
#include "evidence/record/pushes.h"

#include "evidence/record/loops.h"

/* A type with more parts than this is taken to hold the vector. */
enum { MAX_TYPE_PARTS = 256 };

/* Room for so few is refused only when the heap is used up, and never for the size of the request. */
enum { MAX_MODEST_RESERVE = 4096 };

typedef struct {
    Arena *arena;
    const CallGraph *calls;
    const Graph *graph;
    const MirFunction *function;
    const Inst *vector; /* its address */
    CountedPushes found;
} Survey;

static bool is_inside(const Survey *s, const Inst *inst)
{
    return s->graph->blocks[inst->block.n].loop.n == s->found.header.n;
}

static bool is_fixed(const Survey *s, const Inst *inst)
{
    return inst->op == OP_CONST || !is_inside(s, inst);
}

static bool is_header_phi(const Survey *s, const Inst *inst)
{
    return inst->op == OP_PHI && inst->block.n == s->found.header.n;
}

static const Inst *root_of(const Survey *s, const Inst *address)
{
    while (address->op == OP_FIELD)
        address = mir_operand(s->function, address, 0);
    return address;
}

/* Whether the address of some vector may be that of ours. Two parameters may have been made from raw
 * pointers.
 */
static bool may_be_ours(const Survey *s, const Inst *address)
{
    const Inst *root = root_of(s, address);
    const Inst *our_root = root_of(s, s->vector);
    if (!mir_types_agree(address->type->element->element, s->vector->type->element->element))
        return false;
    if (root == our_root)
        return mir_is_same_place(s->function, address, s->vector);
    return !(root->op == OP_SLOT && (our_root->op == OP_SLOT || our_root->op == OP_PARAM)) &&
           !(root->op == OP_PARAM && our_root->op == OP_SLOT);
}

static bool may_be_our_field(const Survey *s, const Inst *address, uint32_t field)
{
    if (address->op != OP_FIELD || address->field != field)
        return false;
    const Inst *whole = mir_operand(s->function, address, 0);
    return whole->type->element->kind == MIR_VECTOR && may_be_ours(s, whole);
}

/* Whether a value of the type may hold a vector like ours or, if `follows`, lead to one. */
static bool may_hold(const Survey *s, const MirType *type, bool follows, int *budget)
{
    const MirType *ours = s->vector->type->element;
    if (--*budget < 0 || (type->kind == MIR_VECTOR && mir_types_agree(type->element, ours->element)))
        return true;
    if (mir_is_pointer_or_box(type))
        return follows && (type->element->kind == MIR_VOID || may_hold(s, type->element, true, budget));
    bool holds = type->kind == MIR_ARRAY && may_hold(s, type->element, follows, budget);
    LIST_EACH (field, &type->fields)
        holds = holds || may_hold(s, field->type, follows, budget);
    LIST_EACH (variant, &type->variants)
        LIST_EACH (field, &variant->fields)
            holds = holds || may_hold(s, field->type, follows, budget);
    return holds;
}

static bool is_plain_memory(const Survey *s, const Inst *address)
{
    return !may_hold(s, address->type->element, false, &(int){MAX_TYPE_PARTS}) &&
           !may_be_our_field(s, address, MIR_CAPACITY);
}

/* The capacity may be loaded after the trip's last push, if only what follows the loop sees the result. */
static bool is_kept_for_later(const Survey *s, ValueId load)
{
    LIST_EACH (user, &s->graph->users[load.n]) {
        const Inst *inst = mir_inst(s->function, *user);
        if (!is_inside(s, inst))
            continue;
        if (!is_header_phi(s, inst))
            return false;
        LIST_EACH (next, &s->graph->users[user->n])
            if (is_inside(s, mir_inst(s->function, *next)))
                return false;
    }
    return graph_precedes(s->graph, LIST_LAST(&s->found.pushes), load);
}

static bool only_panics(const Survey *s, BlockId block)
{
    LIST_EACH (value, &mir_block(s->function, block)->insts) {
        const Inst *inst = mir_inst(s->function, *value);
        if (inst->op != OP_PANIC && inst->op != OP_CONST && inst->op != OP_STATIC)
            return false;
        LIST_EACH (operand, &inst->operands)
            if (mir_inst(s->function, *operand)->op != OP_CONST &&
                mir_inst(s->function, *operand)->op != OP_STATIC)
                return false;
    }
    return true;
}

/* Our own pushes cannot fail once room has been made ahead. */
static bool fails_only_with_heap(const Survey *s, const Inst *test)
{
    if (test->op != OP_RESERVE || test->is_failing || !is_inside(s, test))
        return false;
    const Inst *size = mir_operand(s->function, test, 2);
    return (size->op == OP_CONST && size->integer <= MAX_MODEST_RESERVE) ||
           mir_is_same_place(s->function, mir_operand(s->function, test, 0), s->vector);
}

static bool stays_in_loop(const Survey *s, const Inst *branch)
{
    const Inst *test = mir_operand(s->function, branch, 0);
    const bool may_leave_if_false = branch->block.n == s->found.header.n || fails_only_with_heap(s, test);
    for (uint32_t i = 0; i < 2; i++) {
        const BlockId next = mir_block(s->function, branch->block)->successors.items[i];
        if (s->graph->blocks[next.n].loop.n != s->found.header.n && !(i && may_leave_if_false) &&
            !only_panics(s, next))
            return false;
    }
    return true;
}

static bool is_blind_call(const Survey *s, const Inst *call)
{
    LIST_EACH (operand, &call->operands) {
        const Inst *argument = mir_inst(s->function, *operand);
        if (may_hold(s, argument->type, true, &(int){MAX_TYPE_PARTS}) ||
            may_be_our_field(s, argument, MIR_CAPACITY))
            return false;
    }
    return true;
}

static bool is_harmless(const Survey *s, ValueId value)
{
    const GuardSet allowed = GUARD_BIT(GUARD_EFFECT) | GUARD_BIT(GUARD_TRAP);
    const Inst *inst = mir_inst(s->function, value);
    const Inst *address = inst->operands.count ? mir_operand(s->function, inst, 0) : inst;
    if (call_graph_guards(s->calls, inst) & ~allowed)
        return false;

    /* The header runs once more on the way into the copy of the loop. */
    if (inst->block.n == s->found.header.n && inst->op != OP_BRANCH && op_infos[inst->op].class != OP_IS_PURE)
        return false;
    switch (inst->op) {
    case OP_LOAD:
        return may_be_our_field(s, address, MIR_CAPACITY) ? is_kept_for_later(s, value)
                                                          : is_plain_memory(s, address);
    case OP_STORE:
    case OP_STORE_TAG:
    case OP_COPY:
    case OP_FILL: return is_plain_memory(s, address) && !may_be_our_field(s, address, MIR_DATA);
    case OP_RESERVE: return mir_is_same_place(s->function, address, s->vector) || !may_be_ours(s, address);
    case OP_CALL: return is_blind_call(s, inst);
    case OP_BRANCH: return stays_in_loop(s, inst);
    case OP_JUMP:
    case OP_BOUNDS:
    case OP_RANGE:
    case OP_SAME_LENGTH:
    case OP_BOUNDARY:
    case OP_RUNTIME:
    case OP_BOX_NEW:
    case OP_BOX_FREE:
    case OP_BUFFER_FREE:
    case OP_ARENA_ALLOCATE: return true;
    default: return op_infos[inst->op].class == OP_IS_PURE;
    }
}

/* In order of their numbers, which is the order in which they run if each runs on every trip. */
static void find_pushes(Survey *s, const Values *insts)
{
    Values *pushes = &s->found.pushes;
    LIST_EACH (value, insts) {
        const Inst *inst = mir_inst(s->function, *value);
        if (inst->op != OP_RESERVE ||
            !mir_is_same_place(s->function, mir_operand(s->function, inst, 0), s->vector))
            continue;
        LIST_PUSH(s->arena, pushes, *value);
        for (ValueId *at = &LIST_LAST(pushes); at != pushes->items && at[-1].n > value->n; at--) {
            at[0] = at[-1];
            at[-1] = *value;
        }
    }
}

/* A push that fails must end the loop, or the count would go on without it. */
static bool is_regular(const Survey *s, ValueId push)
{
    const Inst *inst = mir_inst(s->function, push);
    const Inst *end = mir_inst(s->function, mir_block_end(s->function, inst->block));
    const Inst *size = mir_operand(s->function, inst, 2);
    const Inst *first_size = mir_operand(s->function, mir_inst(s->function, s->found.pushes.items[0]), 2);
    const Blocks *next = &mir_block(s->function, inst->block)->successors;
    LIST_EACH (from, &mir_block(s->function, s->found.header)->predecessors)
        if (from->n >= s->found.header.n && !graph_dominates(s->graph, inst->block, *from))
            return false;
    return !inst->is_failing && end->op == OP_BRANCH && end->operands.items[0].n == push.n &&
           s->graph->blocks[next->items[1].n].loop.n != s->found.header.n && is_fixed(s, size) &&
           (size == first_size ||
            (size->op == OP_CONST && first_size->op == OP_CONST && size->integer == first_size->integer));
}

static const Inst *header_test(const Survey *s)
{
    const Inst *end = mir_inst(s->function, mir_block_end(s->function, s->found.header));
    const Inst *test = end->op == OP_BRANCH ? mir_operand(s->function, end, 0) : end;
    const BlockId body = mir_block(s->function, s->found.header)->successors.items[0];
    if (test->op != OP_LT || s->graph->blocks[body.n].loop.n != s->found.header.n)
        return NULL;
    for (uint32_t i = 0; i < 2; i++) {
        const Inst *side = mir_operand(s->function, test, i);
        if (side->type->kind != MIR_INT || !(is_fixed(s, side) || is_header_phi(s, side)))
            return NULL;
    }
    return test;
}

static void owe_zero(Survey *s, ValueId point, Poly e)
{
    const Poly sides[] = {e, poly_subtract(s->arena, poly_constant(0), e)};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        LIST_PUSH(s->arena, &s->found.debts,
                  (Debt){.function = s->function->id, .point = point, .goal = {.conclusion = sides[i]}});
}

/* How much a fixed value or a phi of the header gains along the edge. */
static Poly gain(const Survey *s, ValueId value, uint32_t edge)
{
    const Inst *inst = mir_inst(s->function, value);
    const ValueId next = is_header_phi(s, inst) ? inst->operands.items[edge] : value;
    return poly_subtract(s->arena, claim_value(s->arena, s->function, next),
                         claim_value(s->arena, s->function, value));
}

static void list_debts(Survey *s, const Inst *test)
{
    Arena *arena = s->arena;
    const Values *pushes = &s->found.pushes;
    const ValueId length = mir_inst(s->function, pushes->items[0])->operands.items[1];
    const Poly size =
        claim_value(arena, s->function, mir_inst(s->function, pushes->items[0])->operands.items[2]);
    for (uint32_t i = 1; i < pushes->count; i++) {
        const ValueId start = mir_inst(s->function, pushes->items[i])->operands.items[1];
        const Poly pushed = poly_subtract(arena, claim_value(arena, s->function, start),
                                          claim_value(arena, s->function, length));
        owe_zero(s, pushes->items[i], poly_combine(arena, 1, pushed, -(Wide)i, size));
    }
    const Blocks *edges = &mir_block(s->function, s->found.header)->predecessors;
    for (uint32_t edge = 0; edge < edges->count; edge++) {
        if (edges->items[edge].n < s->found.header.n)
            continue;
        const ValueId end = mir_block_end(s->function, edges->items[edge]);
        const Poly nearer = poly_subtract(arena, gain(s, test->operands.items[0], edge),
                                          gain(s, test->operands.items[1], edge));
        owe_zero(s, end, poly_offset(nearer, -1));
        owe_zero(s, end, poly_combine(arena, 1, gain(s, length, edge), -(Wide)pushes->count, size));
    }
}

CountedPushes pushes_of(Arena *arena, const CallGraph *calls, const Graph *graph, ValueId reserve)
{
    const MirFunction *function = graph->function;
    const Inst *site = mir_inst(function, reserve);
    Survey s = {arena,
                calls,
                graph,
                function,
                mir_operand(function, site, 0),
                {.header = graph->blocks[site->block.n].loop}};
    const Values insts = loop_to_copy(arena, graph, s.found.header);
    const Inst *test = insts.count ? header_test(&s) : NULL;
    if (!test || is_inside(&s, root_of(&s, s.vector)))
        return (CountedPushes){0};
    find_pushes(&s, &insts);
    if (!s.found.pushes.count || s.found.pushes.count > LOOP_MAX_PUSHES ||
        !is_header_phi(&s, mir_operand(function, mir_inst(function, s.found.pushes.items[0]), 1)))
        return (CountedPushes){0};
    LIST_EACH (push, &s.found.pushes)
        if (!is_regular(&s, *push))
            return (CountedPushes){.obstacle = *push};
    LIST_EACH (value, &insts)
        if (!is_harmless(&s, *value))
            return (CountedPushes){.obstacle = *value};
    list_debts(&s, test);
    return s.found;
}
