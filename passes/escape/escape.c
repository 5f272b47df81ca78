/* The escape pass: proposes a place other than the heap for each allocation, or says why it found none.
 * Untrusted. */
#include "passes/escape/escape.h"

/* Following costs at most this many steps for each instruction of a function. */
enum { STEPS_PER_VALUE = 64, MAX_MEMBERS = 2048, LEAST_CAPACITY = 4 };

static Step *step_of(const Question *q, StepKind kind, ValueId value)
{
    return step_create(q->workshop->arena, (Step){.kind = kind, .value = value});
}

static bool never_moves(const Graph *graph, ValueId box)
{
    LIST_EACH (use, &graph->users[box.n]) {
        const Op op = mir_inst(graph->function, *use)->op;
        if (op != OP_IS_NULL && op != OP_CONTENTS && op != OP_BOX_FREE)
            return false;
    }
    return true;
}

static Proposal propose_values(const Question *q)
{
    const Graph *graph = q->graph;
    Values pointers = {0};
    ValueId store = {0};
    if (q->context->inst->op != OP_BOX_NEW || !never_moves(graph, q->site))
        return (Proposal){0};
    LIST_EACH (use, &graph->users[q->site.n])
        if (mir_inst(graph->function, *use)->op == OP_CONTENTS)
            LIST_PUSH(q->workshop->scratch, &pointers, *use);
    for (uint32_t i = 0; i < pointers.count; i++)
        LIST_EACH (use, &graph->users[pointers.items[i].n]) {
            const Inst *user = mir_inst(graph->function, *use);
            if (!i && !store.n && user->op == OP_STORE && user->operands.items[1].n != pointers.items[0].n)
                store = *use;
            else if (user->op == OP_FIELD || user->op == OP_PAYLOAD_AT)
                LIST_PUSH(q->workshop->scratch, &pointers, *use);
            else if ((user->op != OP_LOAD && user->op != OP_LOAD_TAG) || !store.n ||
                     !graph_precedes(graph, store, *use))
                return (Proposal){0};
        }
    return store.n ? (Proposal){true, step_of(q, STEP_READ_ONLY, store)} : (Proposal){0};
}

static bool grows(const MirFunction *function, ValueId value, const MirType *vector)
{
    const Inst *inst = mir_inst(function, value);
    return inst->op == OP_RESERVE && mir_operand(function, inst, 0)->type->element == vector;
}

/* A report puts a vector's answer at the calls that grow it. */
static Step *with_growths(const Question *q, Step *advice, const Trail *trail, const MirType *vector)
{
    LIST_EACH (value, &trail->holders)
        if (grows(q->graph->function, *value, vector))
            LIST_PUSH(q->workshop->arena, &advice->parts, step_of(q, STEP_HOLDER, *value));
    return advice;
}

static bool dies_each_trip(const Trail *trail, const Quarry *quarry)
{
    const Graph *graph = quarry->graph;
    const BlockId loop = graph->blocks[mir_inst(graph->function, quarry->start)->block.n].loop;
    return !loop.n ||
           (trail->is_anchored &&
            graph_loop_holds(graph, loop, mir_inst(graph->function, trail->witness->value)->block));
}

/* Why the memory cannot be in the frame, or null. */
static Step *obstacle(const Question *q, const Trail *trail, const Quarry *quarry)
{
    const Escape *escape = q->state;
    const BlockId loop = q->graph->blocks[q->context->inst->block.n].loop;
    if (trail->route.count) {
        Step *route = step_of(q, STEP_ESCAPES, (ValueId){0});
        LIST_EACH (value, &trail->route)
            LIST_PUSH(q->workshop->arena, &route->parts, step_of(q, STEP_USE, *value));
        return with_growths(q, route, trail, quarry->vector);
    }
    if (trail->guarded.n)
        return proposal_blocked_by(q, trail->guarded);
    if (trail->is_tangled)
        return step_of(q, STEP_TANGLED, (ValueId){0});
    if (quarry->carriers && !dies_each_trip(trail, quarry))
        return step_create(q->workshop->arena, (Step){.kind = STEP_OUTLIVES, .block = loop});
    return holding_may_recurse(escape->holding, q->graph->function->id)
               ? step_of(q, STEP_REENTERED, (ValueId){0})
               : NULL;
}

/* Adds the circle of the quarry to the witness, if its function's frame could hold it. */
static bool add_circle(const Question *q, Step *witness, Quarry quarry)
{
    Escape *escape = q->state;
    const Trail trail = trail_follow(escape, quarry);
    if (!trail_is_clear(&trail) || !dies_each_trip(&trail, &quarry) ||
        holding_may_recurse(escape->holding, quarry.graph->function->id))
        return false;
    LIST_PUSH(q->workshop->arena, &witness->parts, trail.witness);
    return true;
}

/* Null unless the box is returned at most once a call, and stays in each caller. */
static Step *hand_up(const Question *q, Quarry quarry)
{
    const Escape *escape = q->state;
    const MirFunction *function = q->graph->function;
    const CallNode *node = &q->workshop->calls->nodes[function->id.n];
    Step *witness = step_of(q, STEP_HANDED_UP, (ValueId){0});
    quarry.may_return = true;
    if (function->has_unknown_callers || !node->callers.count ||
        function->id.n == q->workshop->subject.program->main.n ||
        q->graph->blocks[q->context->inst->block.n].loop.n ||
        escape->handed_up[function->id.n] == MAX_BOXES_HANDED_UP ||
        q->context->inst->type->element->size > MAX_HANDED_UP_BYTES ||
        rule_unmet_precondition(q->rule, q->context) || !add_circle(q, witness, quarry))
        return NULL;
    quarry.may_return = false;
    bool has_room = true;
    LIST_EACH (call, &node->callers) {
        quarry.graph = q->workshop->graphs[call->caller.n];
        quarry.start = call->call;
        if (!add_circle(q, witness, quarry))
            return NULL;
    }
    LIST_EACH (call, &node->callers)
        has_room &= escape->hosted[call->caller.n]++ < MAX_BOXES_HOSTED;
    if (has_room)
        escape->handed_up[function->id.n]++;
    else
        LIST_EACH (call, &node->callers)
            escape->hosted[call->caller.n]--;
    return has_room ? witness : NULL;
}

static Proposal propose_box(const Question *q)
{
    Escape *escape = q->state;
    const MirType *type = q->context->inst->type;
    const bool is_confined = never_moves(q->graph, q->site);
    const bool has_guard = q->workshop->calls->nodes[q->graph->function->id.n].guards & q->rule->guards;
    const Quarry quarry = {q->graph, q->site,
                           is_confined ? NULL : holding_carriers(escape->holding, &type, 1),
                           .guards = q->rule->guards, .limit = MAX_MEMBERS};
    const Trail trail = is_confined && !has_guard
                            ? (Trail){.witness = step_of(q, STEP_CONFINED, (ValueId){0})}
                            : trail_follow(escape, quarry);
    Step *why_not = obstacle(q, &trail, &quarry);
    Step *handed_up = trail.route.count && !regions_serve(escape->regions, type) ? hand_up(q, quarry) : NULL;
    if (why_not)
        return (Proposal){handed_up != NULL, handed_up ? handed_up : why_not};
    if (!is_confined && regions_serve(escape->regions, type))
        return proposal_of(q, false, STEP_TANGLED);
    trail.witness->kind = is_confined ? STEP_CONFINED : STEP_CIRCLE;
    return (Proposal){true, trail.witness};
}

/* Null unless every growth is proved to stay within `most` elements. */
static Step *prove_bound(const Question *q, const Trail *trail, const MirType *vector, uint32_t most)
{
    Workshop *w = q->workshop;
    const MirFunction *function = q->graph->function;
    Step *bounded = step_create(w->arena, (Step){.kind = STEP_BOUNDED, .index = most});
    LIST_PUSH(w->arena, &bounded->parts, trail->witness);
    LIST_EACH (value, &trail->holders) {
        if (!grows(function, *value, vector))
            continue;
        const Statement goal = bounded_goal(w->arena, function, mir_inst(function, *value), most);
        Step *proof = prover_prove(workshop_prover(w), function->id, *value, &goal);
        if (!proof)
            return NULL;
        LIST_PUSH(w->arena, &bounded->parts, proof);
    }
    return bounded;
}

/* Whether no call can change the vector, and no other buffer can take the place of its own. */
static bool stands_alone(const Question *q, const Trail *trail, const MirType *vector)
{
    const MirFunction *function = q->graph->function;
    Map members = {.arena = q->workshop->scratch};
    LIST_EACH (value, &trail->members)
        map_put(&members, value, sizeof *value, value);
    LIST_EACH (part, &trail->witness->parts) {
        const Inst *inst = mir_inst(function, (*part)->value);
        if ((*part)->kind == STEP_HOLDER && (inst->op == OP_CALL || inst->op == OP_CALL_INDIRECT))
            return false;
        if (inst->op == OP_DANGLING && inst != q->context->inst)
            return false;
        if (inst->op == OP_PHI || inst->op == OP_SELECT || (inst->op == OP_AGGREGATE && inst->type == vector))
            LIST_EACH (operand, &inst->operands)
                if (mir_inst(function, *operand)->type == q->context->inst->type &&
                    !map_get(&members, operand, sizeof *operand))
                    return false;
    }
    return true;
}

/* The least of a few bounds that can be proved, or null. */
static Step *find_bound(const Question *q, const Trail *trail, const MirType *vector)
{
    if (!stands_alone(q, trail, vector))
        return NULL;
    Step *best = NULL;
    for (uint32_t most = (uint32_t)(VECTOR_FRAME_BYTES / (vector->element->size ? vector->element->size : 1));
         most; most /= 2) {
        Step *bounded = prove_bound(q, trail, vector, most);
        if (!bounded)
            break;
        best = bounded;
    }
    return best;
}

/* A first buffer is wasted on a vector that is plain to outgrow it at once, or that nothing can grow. */
static bool suits_small_buffer(const Question *q, const Trail *trail, const MirType *vector)
{
    const MirFunction *function = q->graph->function;
    const uint64_t size = vector->element->size;
    if (LEAST_CAPACITY * (Wide)size > SMALL_BUFFER_BYTES || vector->element->align > sizeof(uint64_t))
        return false;
    LIST_EACH (value, &trail->holders) {
        const Inst *inst = mir_inst(function, *value);
        const Inst *extra = grows(function, *value, vector) ? mir_operand(function, inst, 2) : NULL;
        if (extra || inst->op == OP_CALL)
            return !extra || extra->op != OP_CONST || extra->integer * size <= SMALL_BUFFER_BYTES;
    }
    return false;
}

static Proposal propose_vector(const Question *q)
{
    Escape *escape = q->state;
    const MirType *vector =
        mir_vector_type(q->workshop->subject.program->types, q->context->inst->type->element);
    const Quarry quarry = {q->graph, q->site,         holding_carriers(escape->holding, &vector, 1),
                           vector,   q->rule->guards, .limit = MAX_MEMBERS};
    const Trail trail = trail_follow(escape, quarry);
    Step *why_not = obstacle(q, &trail, &quarry);
    if (why_not)
        return (Proposal){false, why_not};
    Step *witness = q->rule->decision != DECISION_HEAPIFY   ? find_bound(q, &trail, vector)
                    : suits_small_buffer(q, &trail, vector) ? trail.witness
                                                            : NULL;
    return witness ? (Proposal){true, witness}
                   : (Proposal){false, with_growths(q, step_of(q, STEP_UNFIT, (ValueId){0}), &trail, vector)};
}

static Proposal propose_bump(const Question *q)
{
    LIST_EACH (use, &q->graph->users[q->site.n]) {
        Step *blocked =
            mir_inst(q->graph->function, *use)->op == OP_CALL ? NULL : proposal_blocked_by(q, *use);
        if (blocked)
            return (Proposal){false, blocked};
    }
    return proposal_of(q, true, STEP_BUMPED);
}

static bool is_for_other_memory(const Question *q)
{
    LIST_EACH (precondition, &q->rule->preconditions)
        if ((precondition->kind == PRECONDITION_OF_BOX || precondition->kind == PRECONDITION_OF_VECTOR) &&
            !precondition_holds(precondition, q->context))
            return true;
    return (q->rule->decision == DECISION_ARENA_PLACE) != (q->context->inst->op == OP_ARENA_ALLOCATE);
}

static Proposal propose(const Question *q)
{
    const Inst *inst = q->context->inst;
    const Decision decision = q->rule->decision;
    arena_clear(((Escape *)q->state)->scratch);
    if (is_for_other_memory(q))
        return (Proposal){0};
    if (inst->is_failing)
        return proposal_of(q, false, STEP_COUNTED);
    Step *blocked = proposal_blocked_by(q, q->site);
    if (blocked)
        return (Proposal){false, blocked};
    if (decision == DECISION_ARENA_PLACE)
        return propose_bump(q);
    if (decision == DECISION_REGION_PLACE)
        return regions_propose(q);
    if (decision == DECISION_SCALAR_REPLACE)
        return propose_values(q);
    if (inst->op == OP_DANGLING)
        return propose_vector(q);
    return decision == DECISION_STACK_PROMOTE ? propose_box(q) : (Proposal){0};
}

static void *start(Workshop *w)
{
    const MirProgram *program = w->subject.program;
    Escape *escape = ARENA_NEW(w->arena, Escape);
    *escape = (Escape){.workshop = w,
                       .scratch = arena_create(),
                       .holding = holding_create(w->arena, program, w->calls),
                       .handed_up = ARENA_ARRAY(w->arena, uint32_t, program->functions.count),
                       .hosted = ARENA_ARRAY(w->arena, uint32_t, program->functions.count),
                       .budgets = ARENA_ARRAY(w->arena, uint64_t, program->functions.count)};
    EACH_FUNCTION (id, program)
        escape->budgets[id.n] = (uint64_t)STEPS_PER_VALUE * mir_function(program, id)->insts.count;
    regions_find(escape);
    return escape;
}

static void finish(Workshop *w, void *state)
{
    (void)w;
    regions_finish(state);
    arena_destroy(((Escape *)state)->scratch);
}

const PassDefinition escape_pass = {.start = start, .propose = propose, .finish = finish};
