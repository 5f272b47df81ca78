/* Checks the records of the construction pass. Trusted.
 *
 * A constructor's parts are values, all computed before the store, so writing the destination cannot change
 * them.
 *
 * A function with a *destination* writes its result through a pointer. Each caller promises that nothing else
 * reaches that memory during the call, so it is as good as a slot of the callee, and one slot may live there.
 *
 * A call that is built in place writes early what a store or a return would write later. No one can tell, if
 * the call and all that runs until then leave the place alone, and every path comes to that store or ends the
 * process. A panic runs no drop block, so it never sees the half-written value. The drop of an old value
 * comes between the two and reaches the place, so it is refused.
 *
 * A call may also wait for the allocation that follows it, and is then made on both sides of the test. The
 * two commute if the allocation is not observable and the call cannot reach the vector that grows. A call
 * that handles boxes stays where it is, since a region may be made current around it. */
#include "evidence/check/checker.h"
#include "evidence/check/plan_construction.h"
#include "evidence/record/places.h"

enum { MAX_ADDRESS_STEPS = 32 };

typedef struct {
    Places *places;
    const ConstructionOrder **results; /* by FunctionId; null unless it has a destination */
} State;

typedef struct {
    Checker *checker;
    State *state;
    const Record *record;
    const Graph *graph;
    const MirFunction *function;
    ValueId call;
    ConstructionOrder *order;
} Claim;

static State *state_of(Checker *c)
{
    if (!c->states[PASS_CONSTRUCTION]) {
        const State state = {
            places_create(c->arena, c->subject.program, c->calls),
            ARENA_ARRAY(c->arena, const ConstructionOrder *, c->subject.program->functions.count)};
        c->states[PASS_CONSTRUCTION] = ARENA_COPY(c->arena, State, &state, 1);
    }
    return c->states[PASS_CONSTRUCTION];
}

static bool exists(const MirFunction *function, ValueId value)
{
    return value.n && value.n < function->insts.count;
}

static const Inst *inst_of(const Claim *claim, ValueId value)
{
    return mir_inst(claim->function, value);
}

/* `cause` is none, or an instruction that is not known to leave the place alone. */
static bool check_no_cause(const Claim *claim, const MemoryPlace *place, ValueId cause)
{
    if (!cause.n)
        return true;
    return (place->is_private || check_unguarded(claim->checker, HIDDEN_USES, claim->function->id, cause)) &&
           checker_refuse_guard(claim->checker, GUARD_ALIAS, "the %s at v%u may see the destination",
                                op_infos[inst_of(claim, cause)->op].text, cause.n);
}

static bool check_call_is_apart(const Claim *claim, const MemoryPlace *place)
{
    return place_is_left_alone(place, claim->call) || check_no_cause(claim, place, claim->call);
}

static bool read_uses(const Claim *claim, Values *values)
{
    LIST_EACH (part, &claim->record->witness->parts) {
        if ((*part)->kind != STEP_USE || !exists(claim->function, (*part)->value))
            return FITS(claim, false);
        LIST_PUSH(claim->checker->arena, values, (*part)->value);
    }
    return true;
}

static bool check_destination(const Claim *claim)
{
    const ValueId home = claim->order->home = claim->record->witness->value;
    const bool is_slot = exists(claim->function, home) && inst_of(claim, home)->op == OP_SLOT &&
                         inst_of(claim, home)->type->element == claim->function->result;
    if (!FITS(claim, !claim->function->has_unknown_callers && (is_slot || !home.n)) ||
        !read_uses(claim, &claim->order->returns))
        return false;

    MemoryPlace place = place_of_result(claim->state->places, claim->graph, home);
    place.may_be_read = true;
    LIST_EACH (end, &claim->order->returns) {
        if (!FITS(claim, inst_of(claim, *end)->op == OP_RETURN))
            return false;
        const ValueId load = inst_of(claim, *end)->operands.items[0];
        if (!FITS(claim, inst_of(claim, load)->op == OP_LOAD &&
                             inst_of(claim, load)->operands.items[0].n == home.n) ||
            !check_no_cause(claim, &place, place_disturbance(&place, load, *end)))
            return false;
    }
    claim->state->results[claim->function->id.n] = claim->order;
    return true;
}

/* Each constructor on the way goes only to the next, so the store of its parts replaces it. */
static bool check_route(const Claim *claim)
{
    const Values *route = &claim->order->route;
    if (!read_uses(claim, &claim->order->route) || !FITS(claim, route->count > 0))
        return false;
    ValueId part = claim->call;
    LIST_EACH (value, route) {
        const Inst *inst = inst_of(claim, *value);
        const bool is_last = value == &LIST_LAST(route);
        uint32_t uses = 0;
        LIST_EACH (operand, &inst->operands)
            uses += operand->n == part.n;
        const bool holds_it = is_last ? inst->op == OP_STORE || inst->op == OP_RETURN
                                      : (inst->op == OP_AGGREGATE || inst->op == OP_VARIANT) &&
                                            claim->graph->users[value->n].count == 1;
        if (!FITS(claim, holds_it && uses == 1))
            return false;
        part = *value;
    }
    return true;
}

/* The first instruction, from `value` on, that is not known to be free of effects and panics. */
static ValueId next_stop(const Claim *claim, ValueId value)
{
    while (op_infos[inst_of(claim, value)->op].class == OP_IS_PURE && !mir_guards(inst_of(claim, value)))
        value.n++;
    return value;
}

/* Whether the result has no other use than to give up integers before `end`, while the place still holds it.
 */
static bool is_only_read_until(const Claim *claim, ValueId value, ValueId end)
{
    LIST_EACH (user, &claim->graph->users[value.n]) {
        const Inst *inst = inst_of(claim, *user);
        if (inst->op == OP_OUTPUT || (value.n == claim->call.n && user->n == claim->order->route.items[0].n))
            continue;
        if (inst->op != OP_EXTRACT || !graph_precedes(claim->graph, *user, end) ||
            (inst->type->kind == MIR_STRUCT ? !is_only_read_until(claim, *user, end)
                                            : !mir_is_integral(inst->type)))
            return false;
    }
    return true;
}

/* Whether the value can be computed just before the call, and is as valid there. An index or a variant may
 * owe its validity to a check or a branch, so those must directly follow the call. */
static bool is_known_early(const Claim *claim, ValueId value, unsigned depth)
{
    const Inst *inst = inst_of(claim, value);
    if (graph_precedes(claim->graph, value, claim->call) || inst->op == OP_CONST)
        return true;
    if (depth == MAX_ADDRESS_STEPS || !(mir_is_inner_address(inst) || inst->op == OP_CONTENTS))
        return false;
    if (inst->op != OP_FIELD && inst->op != OP_FIRST &&
        next_stop(claim, (ValueId){claim->call.n + 1}).n < value.n)
        return false;
    LIST_EACH (operand, &inst->operands)
        if (!is_known_early(claim, *operand, depth + 1))
            return false;
    return true;
}

static bool check_built(const Claim *claim)
{
    const ValueId end = LIST_LAST(&claim->order->route);
    const ValueId address = inst_of(claim, end)->operands.items[0];
    const bool is_returned = inst_of(claim, end)->op == OP_RETURN;
    const ConstructionOrder *result = claim->state->results[claim->function->id.n];
    if (is_returned && !result)
        return checker_refuse(claim->checker, REFUSE_CITATION, "%s has no destination",
                              claim->function->name);

    const MemoryPlace place = is_returned ? place_of_result(claim->state->places, claim->graph, result->home)
                                          : place_at(claim->state->places, claim->graph, address, end);
    return check_call_is_apart(claim, &place) &&
           check_no_cause(claim, &place, place_disturbance(&place, claim->call, end)) &&
           FITS(claim, is_only_read_until(claim, claim->call,
                                          is_returned ? end : next_stop(claim, (ValueId){end.n + 1})) &&
                           (is_returned || is_known_early(claim, address, 0)));
}

/* The field of the growing vector that the instruction loads, or -1. */
static int header_field(const Claim *claim, const Inst *load, const Inst *allocation)
{
    if (load->op != OP_LOAD || allocation->op != OP_RESERVE)
        return -1;
    const Inst *field = mir_operand(claim->function, load, 0);
    const bool is_header =
        field->op == OP_FIELD && field->operands.items[0].n == allocation->operands.items[0].n;
    return is_header ? (int)field->field : -1;
}

/* Whether the call commutes with all from `first` up to `end`, the allocation apart. */
static bool can_wait(const Claim *claim, ValueId first, ValueId end, const Inst *allocation)
{
    for (ValueId at = first; at.n < end.n; at.n++) {
        const Inst *inst = inst_of(claim, at);
        const Op op = inst->op;
        if (inst != allocation && op != OP_CONST && op != OP_FLOAT && op != OP_MARK && op != OP_IS_NULL &&
            op != OP_CONTENTS && !mir_is_inner_address(inst) && !mir_is_constructor(inst) &&
            header_field(claim, inst, allocation) < 0)
            return false;
    }
    return true;
}

/* A new box cannot be reached by operands that are older. A vector's buffer goes with the vector. */
static bool check_allocated_place(const Claim *claim, const Inst *allocation, const Inst *address)
{
    const bool is_box = allocation->op == OP_BOX_NEW;
    const Inst *base =
        address->op == (is_box ? OP_CONTENTS : OP_ELEMENT) ? mir_operand(claim->function, address, 0) : NULL;
    if (!FITS(claim,
              base && (is_box ? base == allocation : header_field(claim, base, allocation) == MIR_DATA)))
        return false;
    if (is_box)
        return true;
    const MemoryPlace place =
        place_of_vector(claim->state->places, claim->graph, allocation->operands.items[0]);
    return check_call_is_apart(claim, &place);
}

/* Where the allocation fails, the call is made as it was, and may have any use. */
static bool goes_only_by_route(const Claim *claim, BlockId failure)
{
    LIST_EACH (user, &claim->graph->users[claim->call.n])
        if (user->n != claim->order->route.items[0].n && inst_of(claim, *user)->op != OP_OUTPUT &&
            !graph_dominates(claim->graph, failure, inst_of(claim, *user)->block))
            return false;
    return true;
}

static bool check_built_after(const Claim *claim)
{
    const ValueId first = claim->record->witness->value;
    const ValueId store = LIST_LAST(&claim->order->route);
    const BlockId block = inst_of(claim, claim->call)->block;
    const ValueId test = mir_block_end(claim->function, block);
    if (!FITS(claim, claim->call.n < first.n && first.n < test.n && inst_of(claim, test)->op == OP_BRANCH &&
                         inst_of(claim, store)->op == OP_STORE))
        return false;

    const Inst *allocation = inst_of(claim, first);
    const BlockId *arms = mir_block(claim->function, block)->successors.items;
    const BlockId success = arms[allocation->op == OP_BOX_NEW];
    const BlockId failure = claim->order->failure = arms[allocation->op != OP_BOX_NEW];
    const bool has_shape =
        (allocation->op == OP_BOX_NEW || allocation->op == OP_RESERVE) &&
        !call_may_handle_boxes(claim->state->places, claim->function, inst_of(claim, claim->call)) &&
        inst_of(claim, store)->block.n == success.n &&
        can_wait(claim, (ValueId){claim->call.n + 1}, test, allocation) &&
        can_wait(claim, mir_block(claim->function, success)->insts.items[0], store, allocation) &&
        goes_only_by_route(claim, failure);
    if (!FITS(claim, has_shape) ||
        !check_unguarded(claim->checker, GUARD_BIT(GUARD_EFFECT) | HIDDEN_USES, claim->function->id, first))
        return false;
    return check_allocated_place(claim, allocation, mir_operand(claim->function, inst_of(claim, store), 0));
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    if (!check_fits(checker, record, order->decision == DECISION_IN_PLACE))
        return false;
    if (site->inst->op == OP_STORE)
        return check_witness_kind(checker, record, STEP_CONSTRUCTOR) &&
               check_fits(checker, record, mir_is_constructor(mir_operand(site->function, site->inst, 1)));

    Claim claim = {checker,
                   state_of(checker),
                   record,
                   checker_graph(checker, record->function),
                   site->function,
                   {0},
                   ARENA_NEW(checker->arena, ConstructionOrder)};
    order->construction = claim.order;
    if (!site->inst->operands.count)
        return check_witness_kind(checker, record, STEP_DESTINATION) && check_destination(&claim);
    claim.call = site->inst->operands.items[0];
    if (record->witness->kind == STEP_BUILT_AFTER)
        return check_route(&claim) && check_built_after(&claim);
    return check_witness_kind(checker, record, STEP_BUILT) && check_route(&claim) && check_built(&claim);
}

static bool is_true_advice(const MirProgram *program, const Step *witness, const SiteContext *site)
{
    const bool is_call = site->inst->op == OP_MARK && site->inst->operands.count;
    switch (witness->kind) {
    case STEP_OPAQUE: return site->inst->op == OP_STORE;
    case STEP_UNSTORED: return is_call;
    case STEP_DISTURBED:
    case STEP_PLACED_LATER: return is_call && exists(site->function, witness->value);
    case STEP_BY_VALUE:
        return witness->function.n && witness->function.n < program->functions.count &&
               mir_function(program, witness->function)->has_unknown_callers;
    default: return false;
    }
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    return check_fits(checker, record, is_true_advice(checker->subject.program, record->witness, site));
}

const PassChecker construction_checker = {.check_decision = check_decision, .check_advice = check_advice};
