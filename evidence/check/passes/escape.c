/* Checks the records of the escape pass. Trusted.
 *
 * A site's memory may be in the frame if it is dead whenever the site runs again, and when the function
 * returns. That is so if the box never leaves its own value, or if it stays in a circle whose anchor runs
 * between any two runs of the site. The borrow check ends each pointer into it before that. A recursive
 * function would need the room at each level, and FailingAllocator must see each attempt. */
#include "evidence/check/passes/escape.h"

Escapes *escapes_of(Checker *checker)
{
    if (checker->states[PASS_ESCAPE])
        return checker->states[PASS_ESCAPE];
    const MirProgram *program = checker->subject.program;
    Escapes *escapes = checker->states[PASS_ESCAPE] = ARENA_NEW(checker->arena, Escapes);
    escapes->holding = holding_create(checker->arena, program, checker->calls);
    escapes->handed_up = ARENA_ARRAY(checker->arena, uint8_t, program->functions.count);
    escapes->hosted = ARENA_ARRAY(checker->arena, uint8_t, program->functions.count);
    escapes->placement.changes = ARENA_ARRAY(checker->arena, Change *, program->functions.count);
    EACH_FUNCTION (id, program)
        escapes->placement.changes[id.n] =
            ARENA_ARRAY(checker->arena, Change, mir_function(program, id)->insts.count);
    return escapes;
}

static Circle circle_of(Checker *checker, const Record *record, const Step *witness, const MirType *owner)
{
    Holding *holding = escapes_of(checker)->holding;
    return (Circle){.checker = checker,
                    .holding = holding,
                    .graph = checker_graph(checker, record->function),
                    .witness = witness,
                    .carriers = owner ? holding_carriers(holding, &owner, 1) : NULL,
                    .guards = record->rule->guards};
}

static bool check_never_moves(Checker *checker, const Record *record)
{
    const Graph *graph = checker_graph(checker, record->function);
    LIST_EACH (user, &graph->users[record->value.n]) {
        const Op op = mir_inst(graph->function, *user)->op;
        if (op != OP_IS_NULL && op != OP_CONTENTS && op != OP_BOX_FREE)
            return checker_refuse_guard(checker, GUARD_ESCAPE, "it is an operand of the %s at v%u",
                                        op_infos[op].text, user->n);
        escapes_of(checker)->placement.changes[record->function.n][user->n].is_skipped |= op == OP_BOX_FREE;
    }
    return true;
}

/* Whether all that is done through the pointer, but for the store, is to read what the store wrote. */
static bool is_only_read(const Graph *graph, ValueId pointer, ValueId store)
{
    LIST_EACH (user, &graph->users[pointer.n]) {
        const Op op = mir_inst(graph->function, *user)->op;
        const bool reads = op == OP_LOAD || op == OP_LOAD_TAG      ? graph_precedes(graph, store, *user)
                           : op == OP_FIELD || op == OP_PAYLOAD_AT ? is_only_read(graph, *user, store)
                                                                   : false;
        if (!reads &&
            !(user->n == store.n && mir_inst(graph->function, store)->operands.items[0].n == pointer.n &&
              mir_inst(graph->function, store)->operands.items[1].n != pointer.n))
            return false;
    }
    return true;
}

static bool check_read_only(Checker *checker, const Record *record, EscapeOrder *order)
{
    const Graph *graph = checker_graph(checker, record->function);
    const MirFunction *function = graph->function;
    order->store = record->witness->value;
    const Inst *store = order->store.n < function->insts.count ? mir_inst(function, order->store) : NULL;
    const Inst *target = store && store->op == OP_STORE ? mir_operand(function, store, 0) : NULL;
    bool fits = target && target->op == OP_CONTENTS && target->operands.items[0].n == record->value.n &&
                mir_operand(function, store, 1)->type->size == target->type->element->size;
    LIST_EACH (user, &graph->users[record->value.n])
        fits = fits &&
               (mir_inst(function, *user)->op != OP_CONTENTS || is_only_read(graph, *user, order->store));
    return check_never_moves(checker, record) && check_fits(checker, record, fits);
}

static bool check_confined(Checker *checker, const Record *record)
{
    Circle lent = circle_of(checker, record, record->witness, NULL);
    if (!check_never_moves(checker, record) || !check_circle(&lent))
        return false;
    const GuardSet raised = checker->calls->nodes[record->function.n].guards & record->rule->guards;
    LIST_EACH (user, &lent.graph->users[record->value.n])
        if (raised && !circle_has(&lent, *user))
            return checker_refuse_guard(checker, (GuardKind)__builtin_ctz(raised), "v%u is not followed",
                                        user->n);
    return true;
}

/* The site is in the circle, and cannot run again before the anchor has. */
static bool check_encircled(Circle *circle, const Record *record, ValueId site)
{
    const Graph *graph = circle->graph;
    const BlockId loop = graph->blocks[mir_inst(graph->function, site)->block.n].loop;
    const bool is_circle =
        circle->witness->kind == STEP_CIRCLE && circle->witness->value.n < graph->function->insts.count;
    if (!check_fits(circle->checker, record, is_circle) || !check_circle(circle))
        return false;
    if (!circle_holds(circle, site))
        return checker_refuse_guard(circle->checker, GUARD_ESCAPE, "the site is not in its circle");
    return !loop.n ||
           (check_circle_is_anchored(circle) &&
            (graph_loop_holds(graph, loop, mir_inst(graph->function, circle->witness->value)->block) ||
             checker_refuse_guard(circle->checker, GUARD_ESCAPE, "its anchor is outside its loop")));
}

/* A box that is made at most once in a call, and returned, is as if each call made it. */
static bool check_handed_up(Checker *checker, const Record *record, const SiteContext *site,
                            EscapeOrder *order)
{
    Escapes *escapes = escapes_of(checker);
    const CallNode *node = &checker->calls->nodes[record->function.n];
    const Steps *circles = &record->witness->parts;
    if (site->function->has_unknown_callers || site->function->id.n == checker->subject.program->main.n)
        return checker_refuse_guard(checker, GUARD_ESCAPE, "%s has unknown callers", site->function->name);
    if (!check_fits(checker, record,
                    circles->count == node->callers.count + 1 && node->callers.count &&
                        !checker_graph(checker, record->function)->blocks[site->inst->block.n].loop.n))
        return false;
    Circle circle = circle_of(checker, record, circles->items[0], site->inst->type);
    circle.may_return = true;
    order->offer = escapes->handed_up[record->function.n]++;
    bool holds = check_encircled(&circle, record, record->value);
    bool has_room =
        order->offer < MAX_BOXES_HANDED_UP && site->inst->type->element->size <= MAX_HANDED_UP_BYTES;
    for (uint32_t i = 0; holds && has_room && i < node->callers.count; i++) {
        const CallSite call = node->callers.items[i];
        circle = circle_of(checker, record, circles->items[i + 1], site->inst->type);
        circle.graph = checker_graph(checker, call.caller);
        holds = check_encircled(&circle, record, call.call);
        has_room = escapes->hosted[call.caller.n]++ < MAX_BOXES_HOSTED &&
                   !holding_may_recurse(escapes->holding, call.caller);
        LIST_PUSH(checker->arena, &order->hosts, call);
    }
    LIST_PUSH(checker->arena, &escapes->moved,
              (MovedBox){.function = record->function, .site = record->value});
    return holds && (has_room || checker_refuse(checker, REFUSE_PRECONDITION,
                                                "a caller is recursive, or its frame is full"));
}

static bool check_box_in_frame(Checker *checker, const Record *record, const SiteContext *site,
                               EscapeOrder *order)
{
    if (record->witness->kind == STEP_HANDED_UP)
        return check_handed_up(checker, record, site, order);
    if (record->witness->kind == STEP_CONFINED)
        return check_confined(checker, record);
    Circle circle = circle_of(checker, record, record->witness, site->inst->type);
    if (!check_encircled(&circle, record, record->value))
        return false;
    LIST_PUSH(checker->arena, &escapes_of(checker)->moved,
              (MovedBox){record->function, record->value, circle.holders});
    return true;
}

/* The data pointer owns the buffer too. It is followed as a lent pointer, and may become an owner again only
 * by going into a vector that is a holder. */
static bool check_buffer_is_encircled(Circle *circle, const Record *record, const MirType *vector)
{
    const MirFunction *function = circle->graph->function;
    const MirType *data = mir_inst(function, record->value)->type;
    if (!check_encircled(circle, record, record->value))
        return false;
    LIST_EACH (part, &circle->witness->parts) {
        const Inst *inst = mir_inst(function, (*part)->value);
        const bool is_stored =
            inst->op == OP_STORE && mir_types_agree(mir_operand(function, inst, 1)->type, data);
        if (is_stored || (inst->op == OP_AGGREGATE && inst->type == vector && (*part)->kind != STEP_HOLDER))
            return checker_refuse_guard(circle->checker, GUARD_ESCAPE, "its buffer may pass through v%u",
                                        (*part)->value.n);
    }
    return true;
}

/* With no call among the holders, every growth and free of the vector is in the circle. Elements are written
 * only below a length that a growth has made room for, so `most` of them is room enough, whatever the
 * capacity reads. */
static bool check_bounded(const Circle *circle, const Record *record, const MirType *vector,
                          EscapeOrder *order)
{
    Checker *checker = circle->checker;
    const MirFunction *function = circle->graph->function;
    const Steps *proofs = &record->witness->parts;
    uint32_t next_proof = 1;
    order->most = record->witness->index;
    LIST_EACH (part, &circle->witness->parts) {
        const Inst *inst = mir_inst(function, (*part)->value);
        const bool is_holder = (*part)->kind == STEP_HOLDER;
        const bool grows =
            inst->op == OP_RESERVE && is_holder && mir_operand(function, inst, 0)->type->element == vector;
        if (is_holder && (inst->op == OP_CALL || inst->op == OP_CALL_INDIRECT))
            return checker_refuse_guard(checker, GUARD_ESCAPE, "the call at v%u may grow it",
                                        (*part)->value.n);
        if (grows) {
            const Statement goal = bounded_goal(checker->scratch, function, inst, order->most);
            if (!check_fits(checker, record, next_proof < proofs->count) ||
                !check_proof(checker, function->id, (*part)->value, &goal, proofs->items[next_proof++]))
                return false;
        }
        if (grows ||
            (inst->op == OP_BUFFER_FREE && mir_operand(function, inst, 0)->type->element == vector->element))
            LIST_PUSH(checker->arena, &order->uses, (*part)->value);
    }
    bool fits = next_proof == proofs->count && order->most &&
                (Wide)order->most * vector->element->size <= VECTOR_FRAME_BYTES;
    LIST_EACH (use, &order->uses) {
        Change *change = &order->placement->changes[function->id.n][use->n];
        fits &= !change->is_bounded; /* by another vector */
        change->is_bounded = true;
    }
    return check_fits(checker, record, fits);
}

static bool check_vector_in_frame(Checker *checker, const Record *record, const SiteContext *site,
                                  EscapeOrder *order)
{
    const MirType *vector = mir_vector_type(checker->subject.program->types, site->inst->type->element);
    const Step *witness = record->witness;
    const bool is_bounded = record->rule->decision == DECISION_STACK_PROMOTE;
    if (!check_fits(checker, record,
                    is_bounded ? witness->kind == STEP_BOUNDED && witness->parts.count
                               : vector->element->align <= sizeof(uint64_t)))
        return false;
    Circle circle = circle_of(checker, record, is_bounded ? witness->parts.items[0] : witness, vector);
    return check_buffer_is_encircled(&circle, record, vector) &&
           (!is_bounded || check_bounded(&circle, record, vector, order));
}

static bool check_in_frame(Checker *checker, const Record *record, const SiteContext *site,
                           EscapeOrder *order)
{
    const bool is_box = site->inst->op == OP_BOX_NEW;
    const bool is_vector = site->inst->op == OP_DANGLING;
    const Decision decision = record->rule->decision;
    const bool fits =
        decision == DECISION_STACK_PROMOTE ? is_box || is_vector : decision == DECISION_HEAPIFY && is_vector;
    return check_fits(checker, record, fits) &&
           (is_box ? check_box_in_frame(checker, record, site, order)
                   : check_vector_in_frame(checker, record, site, order)) &&
           (!holding_may_recurse(escapes_of(checker)->holding, record->function) ||
            checker_refuse(checker, REFUSE_PRECONDITION, "%s may be recursive", site->function->name));
}

/* The borrow check keeps the result within its arena's life. */
static bool check_bumped(Checker *checker, const Record *record, const SiteContext *site)
{
    bool holds = check_fits(checker, record, site->inst->op == OP_ARENA_ALLOCATE);
    LIST_EACH (user, &checker_graph(checker, record->function)->users[record->value.n])
        holds = holds && (mir_inst(site->function, *user)->op == OP_CALL ||
                          check_unguarded(checker, record->rule->guards, record->function, *user));
    return holds;
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    EscapeOrder *details = ARENA_NEW(checker->arena, EscapeOrder);
    details->placement = &escapes_of(checker)->placement;
    order->escape = details;
    if (site->inst->is_failing)
        return checker_refuse_guard(checker, GUARD_EFFECT, "FailingAllocator counts this attempt");
    if (!check_unguarded(checker, record->rule->guards, record->function, record->value))
        return false;
    if (order->decision == DECISION_ARENA_PLACE)
        return check_witness_kind(checker, record, STEP_BUMPED) && check_bumped(checker, record, site);
    if (order->decision == DECISION_REGION_PLACE)
        return check_witness_kind(checker, record, STEP_IN_REGIONS) &&
               check_in_regions(checker, record, site);
    if (order->decision == DECISION_SCALAR_REPLACE)
        return check_witness_kind(checker, record, STEP_READ_ONLY) &&
               check_fits(checker, record, site->inst->op == OP_BOX_NEW) &&
               check_read_only(checker, record, details);
    return check_in_frame(checker, record, site, details);
}

static bool is_promoted(const Checker *checker, FunctionId function, ValueId box)
{
    const Decision decision = checker->verdicts[function.n][box.n].order.decision;
    return decision == DECISION_STACK_PROMOTE || decision == DECISION_SCALAR_REPLACE;
}

/* If only promoted boxes enter the circle, and none leaves the function's own code, its frees can go. */
static bool skip_local_frees(Checker *checker, const MovedBox *box)
{
    const MirFunction *function = mir_function(checker->subject.program, box->function);
    const MirType *type = mir_inst(function, box->site)->type;
    Change *changes = escapes_of(checker)->placement.changes[box->function.n];
    LIST_EACH (value, &box->holders) {
        const Inst *inst = mir_inst(function, *value);
        if (inst->op == OP_CALL || inst->op == OP_CALL_INDIRECT || inst->op == OP_CAST ||
            (inst->op == OP_BOX_NEW && inst->type == type && !is_promoted(checker, box->function, *value)))
            return false;
    }
    LIST_EACH (value, &box->holders) {
        const Inst *inst = mir_inst(function, *value);
        changes[value->n].is_skipped |=
            inst->op == OP_BOX_FREE && mir_operand(function, inst, 0)->type == type;
    }
    return true;
}

/* By a box type's number. */
typedef struct {
    bool is_on_heap, is_in_region;
    bool roams; /* one in the frame may come to any free of the type */
} BoxType;

static BoxType *survey_box_types(Checker *checker)
{
    const MirProgram *program = checker->subject.program;
    BoxType *types = ARENA_ARRAY(checker->arena, BoxType, program->types->count);
    LIST_EACH (type, &escapes_of(checker)->placement.region_types)
        types[(*type)->number].is_in_region = true;
    EACH_FUNCTION (id, program)
        EACH_VALUE (value, mir_function(program, id)) {
            const Inst *inst = mir_inst(mir_function(program, id), value);
            types[inst->type->number].is_on_heap |=
                inst->op == OP_FROM_RAW || (inst->op == OP_BOX_NEW && !is_promoted(checker, id, value));
        }
    return types;
}

/* Where a promoted box may meet any free of its type, each of those tests its address, or goes if the type is
 * never on the heap. */
static bool check_together(Checker *checker)
{
    if (!checker->states[PASS_ESCAPE])
        return true;
    const MirProgram *program = checker->subject.program;
    const Escapes *escapes = escapes_of(checker);
    BoxType *types = survey_box_types(checker);
    LIST_EACH (box, &escapes->moved) {
        BoxType *type = &types[mir_inst(mir_function(program, box->function), box->site)->type->number];
        if (box->holders.count && skip_local_frees(checker, box))
            continue;
        checker->line = checker->verdicts[box->function.n][box->site.n].line;
        if (type->is_in_region)
            return checker_refuse(checker, REFUSE_CONFLICT, "a region's free could be given this box");
        type->roams = true;
        escapes->placement.changes[box->function.n][box->site.n].tests_frame = type->is_on_heap;
    }
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            const BoxType *type =
                inst->op == OP_BOX_FREE ? &types[mir_operand(function, inst, 0)->type->number] : NULL;
            Change *change = &escapes->placement.changes[id.n][value.n];
            if (type && type->roams)
                *(type->is_on_heap ? &change->tests_frame : &change->is_skipped) = true;
        }
    }
    return check_regions_are_served(checker);
}

static bool uses(const MirFunction *function, ValueId user, ValueId value)
{
    LIST_EACH (operand, &mir_inst(function, user)->operands)
        if (operand->n == value.n)
            return true;
    return false;
}

/* Each `use` is a user or an operand of the one before, and each `holder` a growth. */
static bool is_route(const Record *record, const MirFunction *function)
{
    ValueId last = record->value;
    LIST_EACH (part, &record->witness->parts) {
        const ValueId value = (*part)->value;
        if (!value.n || value.n >= function->insts.count)
            return false;
        if ((*part)->kind == STEP_HOLDER && mir_inst(function, value)->op == OP_RESERVE)
            continue;
        if ((*part)->kind != STEP_USE || !(uses(function, value, last) || uses(function, last, value)))
            return false;
        last = value;
    }
    return (last.n != record->value.n) == (record->witness->kind == STEP_ESCAPES);
}

static bool is_true_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    const Step *witness = record->witness;
    const Graph *graph = checker_graph(checker, record->function);
    switch (witness->kind) {
    case STEP_ESCAPES: return is_route(record, site->function);
    case STEP_UNFIT: return site->inst->op == OP_DANGLING && is_route(record, site->function);
    case STEP_OUTLIVES:
        return witness->block.n && graph->blocks[site->inst->block.n].loop.n == witness->block.n;
    case STEP_COUNTED: return site->inst->is_failing;
    case STEP_REENTERED: return holding_may_recurse(escapes_of(checker)->holding, record->function);
    default: return witness->kind == STEP_TANGLED;
    }
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    return check_fits(checker, record, is_true_advice(checker, record, site));
}

const PassChecker escape_checker = {.check_decision = check_decision,
                                    .check_advice = check_advice,
                                    .check_lemma_statement = check_region_statement,
                                    .check_lemma_proofs = check_region,
                                    .check_together = check_together};
