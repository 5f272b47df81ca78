/* Checks the records of the strictness pass. Trusted. A signature changes only where all callers are known.
 *
 * - An absent parameter or result has no use. What computes it stays if it has a check or an effect, and a
 *   drop is a use.
 * - A shared reference is valid at the call, and its target does not change until the return, unless it is
 *   interior or a hidden use writes it. If the callee only loads through it, a copy serves as well.
 * - The other way round, a callee that never writes a large argument may read the caller's copy. A caller may
 *   lend the very place that it loads from, if nothing can write that from the load until the return.
 * - Twins are defined for all operands, and one of them runs once the branch is reached. With nothing but
 * pure, unchecked instructions before them, they have the value that they would have before the branch. */
#include "evidence/check/passes/strictness.h"

#include "evidence/record/places.h"
#include "mir/twins.h"

#include <assert.h>

enum { MAX_DEPTH = 64 };

typedef struct {
    Places *places;
    FieldFacts fields;
} State;

typedef struct {
    Checker *checker;
    State *state;
    const Record *record;
    const Graph *graph;
    const Inst *mark;
    ValueId subject; /* the mark's operand */
    StrictnessOrder *order;
} Claim;

static State *state_of(Checker *c)
{
    if (!c->states[PASS_STRICTNESS]) {
        const State state = {.places = places_create(c->arena, c->subject.program, c->calls)};
        c->states[PASS_STRICTNESS] = ARENA_COPY(c->arena, State, &state, 1);
    }
    return c->states[PASS_STRICTNESS];
}

/* Null if there is none. */
static const Inst *find_inst(const MirProgram *program, FunctionId function, ValueId value)
{
    if (!function.n || function.n >= program->functions.count)
        return NULL;
    const MirFunction *code = mir_function(program, function);
    return value.n && value.n < code->insts.count ? mir_inst(code, value) : NULL;
}

static const Inst *named_inst(const Claim *claim)
{
    return find_inst(claim->checker->subject.program, claim->record->function, claim->record->witness->value);
}

/* Null unless the site is a parameter's. */
static const MirParam *parameter_of(const Claim *claim)
{
    const MirFunction *function = claim->graph->function;
    const Inst *inst = mir_inst(function, claim->subject);
    return inst->op == OP_PARAM ? &function->params.items[inst->index] : NULL;
}

static bool check_no_hidden_use(const Claim *claim)
{
    const MirFunction *function = claim->graph->function;
    if (claim->checker->calls->nodes[function->id.n].guards & HIDDEN_USES)
        EACH_VALUE (value, function)
            if (!check_unguarded(claim->checker, HIDDEN_USES, function->id, value))
                return false;
    return true;
}

static bool check_absent_result(const Claim *claim)
{
    Checker *c = claim->checker;
    LIST_EACH (site, &c->calls->nodes[claim->record->function.n].callers) {
        const Graph *graph = checker_graph(c, site->caller);
        LIST_EACH (user, &graph->users[site->call.n]) {
            const Inst *inst = mir_inst(graph->function, *user);
            const bool takes_other_part =
                claim->mark->index && inst->op == OP_EXTRACT && inst->field != claim->mark->index - 1;
            if (!takes_other_part && (inst->op != OP_OUTPUT || inst->operands.items[0].n == site->call.n))
                return checker_refuse(c, REFUSE_WITNESS, "v%u of %s uses it", user->n, graph->function->name);
        }
    }
    assert(claim->record->function.n != c->subject.program->main.n && "its result has no site");
    return true;
}

static bool check_absent(const Claim *claim)
{
    if (claim->mark->site->kind == SITE_RESULT)
        return check_absent_result(claim);
    if (claim->mark->site->kind == SITE_DEMAND)
        return FITS(claim, parameter_of(claim) && !claim->graph->users[claim->subject.n].count);
    need_field_facts(claim->checker, &claim->state->fields);
    claim->order->keeps_layout = claim->state->fields.keeps_layout;
    claim->order->type_count = claim->checker->subject.program->types->count;
    return check_absent_field(claim->checker, &claim->state->fields,
                              mir_inst(claim->graph->function, claim->subject)->type, claim->mark->index);
}

static bool is_lent_shared(const MirProgram *program, const Inst *call, ValueId address)
{
    const MirFunction *callee = mir_function(program, call->callee);
    for (uint32_t i = 0; i < callee->params.count; i++)
        if (call->operands.items[i].n == address.n && callee->params.items[i].access != ACCESS_SHARED)
            return false;
    return true;
}

/* Whether all uses of the address are loads. Beside a `filling` store, they may also be other reads. */
static bool is_only_read(const Claim *claim, ValueId address, ValueId filling, unsigned depth)
{
    LIST_EACH (user, &claim->graph->users[address.n]) {
        const Inst *inst = mir_inst(claim->graph->function, *user);
        bool reads = inst->op == OP_LOAD || inst->op == OP_LOAD_TAG || user->n == filling.n;
        if (mir_is_inner_address(inst))
            reads = depth < MAX_DEPTH && (depth || inst->op != OP_ELEMENT) &&
                    is_only_read(claim, *user, filling, depth + 1);
        else if (filling.n && inst->op == OP_COPY)
            reads = inst->operands.items[0].n != address.n;
        else if (filling.n && inst->op == OP_CALL)
            reads = is_lent_shared(claim->checker->subject.program, inst, address);
        if (!reads)
            return false;
    }
    return true;
}

static bool is_always_read(const Claim *claim, const Inst *load)
{
    const MirFunction *function = claim->graph->function;
    if (!load || (load->op != OP_LOAD && load->op != OP_LOAD_TAG))
        return false;
    const Inst *address = mir_operand(function, load, 0);
    while (mir_is_inner_address(address))
        address = mir_operand(function, address, 0);
    EACH_BLOCK (block, function)
        if (mir_inst(function, mir_block_end(function, block))->op == OP_RETURN &&
            !graph_dominates(claim->graph, load->block, block))
            return false;
    return address == mir_inst(function, claim->subject);
}

static bool check_pass_by_value(const Claim *claim)
{
    const MirParam *param = parameter_of(claim);
    return FITS(claim,
                param && is_shared_value(claim->checker->subject.program, claim->graph->function, param)) &&
           check_no_hidden_use(claim) &&
           FITS(claim, is_only_read(claim, claim->subject, (ValueId){0}, 0) &&
                           is_always_read(claim, named_inst(claim)));
}

/* Whether the value goes only to the call, and gives up only integers before it. */
static bool ends_at(const Graph *graph, ValueId value, ValueId call)
{
    LIST_EACH (user, &graph->users[value.n]) {
        const Inst *inst = mir_inst(graph->function, *user);
        const bool is_part = inst->op == OP_EXTRACT && graph_precedes(graph, *user, call);
        if (user->n != call.n && !(is_part && (mir_is_integral(inst->type) || ends_at(graph, *user, call))))
            return false;
    }
    return true;
}

static bool check_lent(const Claim *claim, const Step *lent)
{
    Checker *c = claim->checker;
    const Inst *call = find_inst(c->subject.program, lent->function, lent->value);
    if (lent->kind != STEP_ARGUMENT || !call || call->op != OP_CALL ||
        call->callee.n != claim->record->function.n)
        return FITS(claim, false);
    const Graph *graph = checker_graph(c, lent->function);
    const ValueId load = call->operands.items[mir_inst(claim->graph->function, claim->subject)->index];
    if (!FITS(claim, mir_inst(graph->function, load)->op == OP_LOAD && ends_at(graph, load, lent->value)))
        return false;

    MemoryPlace place = place_at(claim->state->places, graph,
                                 mir_inst(graph->function, load)->operands.items[0], (ValueId){0});
    place.may_be_read = true;
    if (!place_is_left_alone(&place, lent->value) || place_disturbance(&place, load, lent->value).n)
        return checker_refuse_guard(c, GUARD_ALIAS, "what v%u of %s loads may change", load.n,
                                    graph->function->name);
    LIST_PUSH(c->arena, &claim->order->lent, (LentArgument){lent->function, load});
    return true;
}

static bool check_used_once(const Claim *claim)
{
    const MirParam *param = parameter_of(claim);
    const Inst *store = named_inst(claim);
    const ValueId filling = claim->order->store = claim->record->witness->value;
    if (!FITS(claim, param && is_handed_over_by_address(param->type)) || !check_no_hidden_use(claim))
        return false;
    if (filling.n &&
        !FITS(claim, store && store->op == OP_STORE && store->operands.items[1].n == claim->subject.n &&
                         mir_operand(claim->graph->function, store, 0)->op == OP_SLOT &&
                         is_only_read(claim, store->operands.items[0], filling, 0)))
        return false;
    LIST_EACH (lent, &claim->record->witness->parts)
        if (!check_lent(claim, *lent))
            return false;
    return true;
}

static bool check_way_is_clear(const Claim *claim, ValueId value)
{
    const MirFunction *function = claim->graph->function;
    const GuardSet moving = GUARD_BIT(GUARD_EFFECT) | GUARD_BIT(GUARD_VOLATILE) | GUARD_BIT(GUARD_TRAP);
    bool is_pure = true;
    for (ValueId at = mir_block(function, mir_inst(function, value)->block)->insts.items[0]; at.n <= value.n;
         at.n++) {
        if (!check_unguarded(claim->checker, moving, function->id, at))
            return false;
        is_pure &= op_infos[mir_inst(function, at)->op].class == OP_IS_PURE;
    }
    return FITS(claim, is_pure);
}

static bool check_evaluate_early(const Claim *claim)
{
    const MirFunction *function = claim->graph->function;
    const Inst *twin = named_inst(claim);
    claim->order->twin = claim->record->witness->value;
    return FITS(claim, twin && mir_are_twins(function, claim->subject, claim->order->twin) &&
                           graph_other_arm(claim->graph, mir_inst(function, claim->subject)->block).n ==
                               twin->block.n) &&
           check_way_is_clear(claim, claim->subject) && check_way_is_clear(claim, claim->order->twin);
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    const Claim claim = {checker,
                         state_of(checker),
                         record,
                         checker_graph(checker, record->function),
                         site->inst,
                         site->inst->operands.count ? site->inst->operands.items[0] : (ValueId){0},
                         ARENA_NEW(checker->arena, StrictnessOrder)};
    order->strictness = claim.order;
    assert(!site->function->has_unknown_callers && "such a function has no sites of this pass");
    if (order->decision == DECISION_ABSENT)
        return check_witness_kind(checker, record, STEP_UNUSED) && check_absent(&claim);
    if (!FITS(&claim, site->inst->site->kind == SITE_DEMAND))
        return false;
    if (order->decision == DECISION_PASS_BY_VALUE)
        return check_witness_kind(checker, record, STEP_ALWAYS_READ) && check_pass_by_value(&claim);
    if (order->decision == DECISION_USED_ONCE)
        return check_witness_kind(checker, record, STEP_HANDED_OVER) && check_used_once(&claim);
    return FITS(&claim, order->decision == DECISION_EVALUATE_EARLY) &&
           check_witness_kind(checker, record, STEP_TWIN) && check_evaluate_early(&claim);
}

static bool is_true_of_layout(Checker *checker, const Step *witness, const SiteContext *site)
{
    if (site->inst->site->kind != SITE_FIELD && site->inst->site->kind != SITE_CAPTURE)
        return false;
    FieldFacts *facts = &state_of(checker)->fields;
    need_field_facts(checker, facts);
    const Exposure *exposure = &facts->exposures[mir_operand(site->function, site->inst, 0)->type->number];
    return exposure->is_observable && exposure->cause.function.n == witness->function.n &&
           exposure->cause.value.n == witness->value.n &&
           (witness->kind == STEP_OBSERVED) == (witness->value.n != 0);
}

static bool is_true_need(Checker *checker, const Step *witness, const SiteContext *site)
{
    const Inst *use = find_inst(checker->subject.program, witness->function, witness->value);
    if (!use)
        return false;
    const MirFunction *user = mir_function(checker->subject.program, witness->function);
    const SiteKind kind = site->inst->site->kind;
    if (kind == SITE_FIELD || kind == SITE_CAPTURE) {
        const MirType *whole = mir_operand(site->function, site->inst, 0)->type;
        const MirType *from = use->operands.count ? mir_operand(user, use, 0)->type : use->type;
        if (use->op == OP_CALL || mir_is_constructor(use)) /* it is built in the field */
            return use->type == whole->fields.items[site->inst->index].type;
        return (use->op == OP_EXTRACT ? from == whole : use->op == OP_FIELD && from->element == whole) &&
               use->field == site->inst->index;
    }
    if (kind == SITE_DEMAND) {
        const Values *users =
            &checker_graph(checker, site->function->id)->users[site->inst->operands.items[0].n];
        return user == site->function && users->count && users->items[0].n == witness->value.n;
    }
    LIST_EACH (operand, &use->operands)
        if (mir_inst(user, *operand)->op == OP_CALL &&
            mir_inst(user, *operand)->callee.n == site->function->id.n)
            return true;
    return false;
}

static bool is_true_advice(Checker *checker, const Step *witness, const SiteContext *site)
{
    const MirProgram *program = checker->subject.program;
    const bool is_demand = site->inst->site->kind == SITE_DEMAND;
    switch (witness->kind) {
    case STEP_NEEDED: return is_true_need(checker, witness, site);
    case STEP_ADDRESSED:
    case STEP_PRECEDED: return is_demand && find_inst(program, site->function->id, witness->value);
    case STEP_NOT_ALWAYS_READ: return is_demand;
    case STEP_OBSERVABLE:
    case STEP_OBSERVED: return is_true_of_layout(checker, witness, site);
    default: return false;
    }
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    return check_fits(checker, record, is_true_advice(checker, record->witness, site));
}

const PassChecker strictness_checker = {.check_decision = check_decision, .check_advice = check_advice};
