/* The construction pass: proposes that a value be built where it will live. Untrusted.
 * It follows each large result to its store or return, and looks for what stands in the way. */
#include "evidence/record/places.h"
#include "passes/proposal.h"

enum { MAX_ROUTE = 32, MAX_ADDRESS_STEPS = 16 };

typedef struct {
    Places *places;
    FunctionId *open_callers; /* by FunctionId: a caller whose signature is fixed, or none */
    ValueId *result_sites;    /* by FunctionId */
} State;

typedef struct {
    const Question *question;
    State *state;
    const Graph *graph;
    const MirFunction *function;
    ValueId call, first_use, end;
    Step *witness; /* holds the route */
} Search;

static void *start(Workshop *w)
{
    const MirProgram *program = w->subject.program;
    const State state = {places_create(w->arena, program, w->calls),
                         ARENA_ARRAY(w->arena, FunctionId, program->functions.count),
                         ARENA_ARRAY(w->arena, ValueId, program->functions.count)};
    EACH_FUNCTION (id, program)
        LIST_EACH (site, &w->calls->nodes[id.n].callers)
            if (mir_function(program, site->caller)->has_unknown_callers)
                state.open_callers[id.n] = site->caller;
    return ARENA_COPY(w->arena, State, &state, 1);
}

static void add_use(const Question *question, Step *witness, ValueId value)
{
    Arena *arena = question->workshop->arena;
    LIST_PUSH(arena, &witness->parts, step_create(arena, (Step){.kind = STEP_USE, .value = value}));
}

/* The first slot that is returned unchanged moves to the destination. */
static Proposal propose_destination(const Question *question, State *state)
{
    const MirFunction *function = question->graph->function;
    const Proposal proposal = proposal_of(question, true, STEP_DESTINATION);
    ValueId *home = &proposal.witness->value;
    state->result_sites[function->id.n] = question->site;
    EACH_BLOCK (block, function) {
        const ValueId end = mir_block_end(function, block);
        const Inst *exit = mir_inst(function, end);
        if (exit->op != OP_RETURN || mir_operand(function, exit, 0)->op != OP_LOAD)
            continue;
        const ValueId source = mir_operand(function, exit, 0)->operands.items[0];
        const Inst *slot = mir_inst(function, source);
        if (slot->op != OP_SLOT || slot->type->element != function->result ||
            (home->n && home->n != source.n))
            continue;
        MemoryPlace place = place_of_result(state->places, question->graph, source);
        place.may_be_read = true;
        if (!place_disturbance(&place, exit->operands.items[0], end).n) {
            *home = source;
            add_use(question, proposal.witness, end);
        }
    }
    return proposal;
}

static bool passes_on(Op op)
{
    return op == OP_STORE || op == OP_RETURN || op == OP_AGGREGATE || op == OP_VARIANT;
}

static bool find_route(Search *s)
{
    LIST_EACH (user, &s->graph->users[s->call.n]) {
        if (user->n == s->first_use.n)
            return false;
        /* A box's failure comes first, and may store the value in order to drop it. */
        const Inst *inst = mir_inst(s->function, *user);
        const bool fills_box = inst->op == OP_STORE && mir_operand(s->function, inst, 0)->op == OP_CONTENTS;
        if (passes_on(inst->op) && (!s->first_use.n || fills_box))
            s->first_use = *user;
    }
    s->end = s->first_use;
    while (s->end.n && s->witness->parts.count < MAX_ROUTE && passes_on(mir_inst(s->function, s->end)->op)) {
        add_use(s->question, s->witness, s->end);
        if (!mir_is_constructor(mir_inst(s->function, s->end)))
            return true;
        const Values *users = &s->graph->users[s->end.n];
        s->end = users->count == 1 ? users->items[0] : (ValueId){0};
    }
    return false;
}

static Proposal blame(const Search *s, const MemoryPlace *place, ValueId cause)
{
    Step *blocked = place->is_private
                        ? NULL
                        : proposal_blocked_among(s->question, cause, s->question->rule->guards & HIDDEN_USES);
    return blocked ? (Proposal){false, blocked}
                   : proposal_with(s->question, false, (Step){.kind = STEP_DISTURBED, .value = cause});
}

static ValueId first_stop_after(const MirFunction *function, ValueId value)
{
    for (value.n++;; value.n++) {
        const Inst *inst = mir_inst(function, value);
        if (op_infos[inst->op].class != OP_IS_PURE || mir_guards(inst))
            return value;
    }
}

/* Parts may be read from the destination until `last`. */
static bool has_other_use(const Search *s, ValueId whole, ValueId last)
{
    LIST_EACH (user, &s->graph->users[whole.n]) {
        const Inst *inst = mir_inst(s->function, *user);
        const bool is_early_part = inst->op == OP_EXTRACT && graph_precedes(s->graph, *user, last);
        const bool is_harmless =
            is_early_part ? mir_is_integral(inst->type) ||
                                (inst->type->kind == MIR_STRUCT && !has_other_use(s, *user, last))
                          : inst->op == OP_OUTPUT || (whole.n == s->call.n && user->n == s->first_use.n);
        if (!is_harmless)
            return true;
    }
    return false;
}

/* What keeps the address from being computed before the call, or none. */
static ValueId find_late_step(const Search *s, ValueId address)
{
    const ValueId stop = first_stop_after(s->function, s->call);
    for (unsigned steps = 0; address.n > s->call.n; steps++) {
        const Inst *inst = mir_inst(s->function, address);
        if (steps == MAX_ADDRESS_STEPS || (!mir_is_inner_address(inst) && inst->op != OP_CONTENTS))
            return address;
        if (inst->op != OP_FIELD && inst->op != OP_FIRST && stop.n < address.n)
            return stop;
        if (inst->op == OP_ELEMENT && inst->operands.items[1].n > s->call.n &&
            mir_operand(s->function, inst, 1)->op != OP_CONST)
            return inst->operands.items[1];
        address = inst->operands.items[0];
    }
    return (ValueId){0};
}

static Proposal propose_built(const Search *s)
{
    const Inst *end = mir_inst(s->function, s->end);
    const FunctionId id = s->function->id;
    const Record *result = &s->question->workshop->records[id.n][s->state->result_sites[id.n].n];
    if (end->op == OP_RETURN && !result->rule)
        return s->state->open_callers[id.n].n
                   ? proposal_with(s->question, false,
                                   (Step){.kind = STEP_BY_VALUE, .function = s->state->open_callers[id.n]})
                   : proposal_of(s->question, false, STEP_UNSTORED);
    if (has_other_use(s, s->call, end->op == OP_RETURN ? s->end : first_stop_after(s->function, s->end)))
        return proposal_of(s->question, false, STEP_UNSTORED);

    const MemoryPlace place = end->op == OP_RETURN
                                  ? place_of_result(s->state->places, s->graph, result->witness->value)
                                  : place_at(s->state->places, s->graph, end->operands.items[0], s->end);
    const ValueId cause =
        place_is_left_alone(&place, s->call) ? place_disturbance(&place, s->call, s->end) : s->call;
    if (cause.n)
        return blame(s, &place, cause);
    const ValueId late = end->op == OP_STORE ? find_late_step(s, end->operands.items[0]) : (ValueId){0};
    return late.n ? proposal_with(s->question, false, (Step){.kind = STEP_PLACED_LATER, .value = late})
                  : (Proposal){true, s->witness};
}

/* The vector whose header the instruction loads, or none. */
static ValueId loaded_vector(const MirFunction *function, const Inst *inst)
{
    const Inst *field = inst->op == OP_LOAD ? mir_operand(function, inst, 0) : inst;
    return inst->op == OP_LOAD && field->op == OP_FIELD ? field->operands.items[0] : (ValueId){0};
}

/* The allocation that follows the call and gives the store its address, or none. */
static ValueId find_allocation(const Search *s)
{
    const Inst *store = mir_inst(s->function, s->end);
    const ValueId test = mir_block_end(s->function, mir_inst(s->function, s->call)->block);
    const Blocks *arms = &mir_block(s->function, mir_inst(s->function, test)->block)->successors;
    if (store->op != OP_STORE || arms->count != 2)
        return (ValueId){0};
    const Inst *address = mir_operand(s->function, store, 0);
    if (address->op == OP_CONTENTS && store->block.n == arms->items[1].n) {
        const ValueId box = address->operands.items[0];
        return mir_inst(s->function, box)->op == OP_BOX_NEW && s->call.n < box.n && box.n < test.n
                   ? box
                   : (ValueId){0};
    }
    const ValueId grown = mir_inst(s->function, test)->operands.items[0];
    const Inst *reserve = mir_inst(s->function, grown);
    const bool is_push =
        address->op == OP_ELEMENT && store->block.n == arms->items[0].n && reserve->op == OP_RESERVE &&
        s->call.n < grown.n &&
        loaded_vector(s->function, mir_operand(s->function, address, 0)).n == reserve->operands.items[0].n;
    return is_push ? grown : (ValueId){0};
}

/* The first instruction that the call cannot wait for, or none. */
static ValueId find_barrier(const Search *s, ValueId allocation, ValueId vector)
{
    const ValueId test = mir_block_end(s->function, mir_inst(s->function, s->call)->block);
    const ValueId arm = mir_block(s->function, mir_inst(s->function, s->end)->block)->insts.items[0];
    for (ValueId at = {s->call.n + 1}; at.n != s->end.n; at.n = at.n == test.n ? arm.n : at.n + 1) {
        const Inst *inst = mir_inst(s->function, at);
        switch (inst->op) {
        case OP_CONST:
        case OP_FLOAT:
        case OP_MARK:
        case OP_IS_NULL:
        case OP_CONTENTS:
        case OP_BRANCH: break;
        default:
            if (at.n != allocation.n && !mir_is_inner_address(inst) && !mir_is_constructor(inst) &&
                !(vector.n && loaded_vector(s->function, inst).n == vector.n))
                return at;
        }
    }
    return (ValueId){0};
}

static Proposal propose_built_after(const Search *s, ValueId allocation)
{
    const Inst *inst = mir_inst(s->function, allocation);
    const ValueId vector = inst->op == OP_RESERVE ? inst->operands.items[0] : (ValueId){0};
    if (mir_guards(inst)) {
        Step *blocked = proposal_blocked_by(s->question, allocation);
        return blocked ? (Proposal){false, blocked}
                       : proposal_with(s->question, false,
                                       (Step){.kind = STEP_PLACED_LATER, .value = allocation});
    }
    if (vector.n) {
        const MemoryPlace place = place_of_vector(s->state->places, s->graph, vector);
        if (!place_is_left_alone(&place, s->call))
            return blame(s, &place, s->call);
    }
    const ValueId barrier =
        call_may_handle_boxes(s->state->places, s->function, mir_inst(s->function, s->call))
            ? allocation
            : find_barrier(s, allocation, vector);
    if (barrier.n)
        return proposal_with(s->question, false, (Step){.kind = STEP_PLACED_LATER, .value = barrier});

    const BlockId failure = mir_block(s->function, inst->block)->successors.items[vector.n != 0];
    LIST_EACH (user, &s->graph->users[s->call.n])
        if (user->n != s->first_use.n && mir_inst(s->function, *user)->op != OP_OUTPUT &&
            !graph_dominates(s->graph, failure, mir_inst(s->function, *user)->block))
            return proposal_of(s->question, false, STEP_UNSTORED);
    s->witness->kind = STEP_BUILT_AFTER;
    s->witness->value = allocation;
    return (Proposal){true, s->witness};
}

static Proposal propose(const Question *question)
{
    State *state = question->state;
    const MirFunction *function = question->graph->function;
    const Inst *site = question->context->inst;
    if (site->op == OP_STORE) {
        const bool has_parts = mir_is_constructor(mir_operand(function, site, 1));
        return proposal_of(question, has_parts, has_parts ? STEP_CONSTRUCTOR : STEP_OPAQUE);
    }

    /* An open caller would copy from the destination into its own result. */
    const FunctionId maker = site->operands.count ? mir_operand(function, site, 0)->callee : function->id;
    if (state->open_callers[maker.n].n)
        return proposal_with(question, false,
                             (Step){.kind = STEP_BY_VALUE, .function = state->open_callers[maker.n]});
    if (!site->operands.count)
        return propose_destination(question, state);

    Search s = {question,
                state,
                question->graph,
                function,
                .call = site->operands.items[0],
                .witness = proposal_of(question, true, STEP_BUILT).witness};
    if (!find_route(&s))
        return proposal_of(question, false, STEP_UNSTORED);
    const ValueId allocation = find_allocation(&s);
    return allocation.n ? propose_built_after(&s, allocation) : propose_built(&s);
}

const PassDefinition construction_pass = {.start = start, .propose = propose};
