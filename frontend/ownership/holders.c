/* Finds which loans each local may hold, whatever the order of the statements. Each statement adds edges
 * between holdings, and loans spread along them. A store through a reference adds an edge to each local that
 * the reference turns out to borrow, until no more turn up. */
#include "frontend/ownership/loans.h"

typedef struct {
    Holding to;
    Set except;
} Edge;

typedef struct {
    LIST(Edge) edges;
    bool is_waiting;
    enum { USE_UNKNOWN, USE_CONDUIT, USE_VIEW } use;
} Node;

/* A conduit in the hands of code that may store the views in it through the references in it. */
typedef struct {
    Holding conduit;
    Span span;
    Set followed; /* its loans that are dealt with */
} Relay;

typedef struct {
    Loans *loans;
    Node *nodes;           /* by Holding */
    LIST(Holding) waiting; /* those that have grown since their edges were followed */
    LIST(Relay) relays;
} Spread;

static void give(Spread *s, Holding to, Set more)
{
    Set *held = &s->loans->held[to.n];
    const Set before = *held;
    set_include(s->loans->sets, held, more);
    Node *node = &s->nodes[to.n];
    if (held->n != before.n && node->edges.count > 0 && !node->is_waiting) {
        node->is_waiting = true;
        LIST_PUSH(s->loans->arena, &s->waiting, to);
    }
}

static void follow(Spread *s, Holding from, Edge edge)
{
    give(s, edge.to, set_difference(s->loans->sets, s->loans->held[from.n], edge.except));
}

static void add_edge(Spread *s, Holding from, Edge edge)
{
    LIST_PUSH(s->loans->arena, &s->nodes[from.n].edges, edge);
    follow(s, from, edge);
}

static void pass(Spread *s, Holding from, Holding to)
{
    add_edge(s, from, (Edge){.to = to});
}

static void pass_all(Spread *s, Holdings from, Edge edge)
{
    add_edge(s, from.own, edge);
    if (from.referent.n != from.own.n)
        add_edge(s, from.referent, edge);
}

static void settle(Spread *s)
{
    for (uint32_t i = 0; i < s->waiting.count; i++) {
        const Holding from = s->waiting.items[i];
        s->nodes[from.n].is_waiting = false;
        LIST_EACH (edge, &s->nodes[from.n].edges)
            follow(s, from, *edge);
    }
    s->waiting.count = 0;
}

static Holdings only(Holding holding)
{
    return (Holdings){holding, holding};
}

/* What is stored behind a parameter is the caller's to follow, and lasts for the rest of the call. */
static void store_in(Spread *s, Holdings value, Edge edge)
{
    const bool is_behind_parameter = edge.to.n % 2 == LOANS_REFERENT && edge.to.n / 2 < s->loans->lent_count;
    if (!is_behind_parameter)
        pass_all(s, value, edge);
}

/* A deep store may go through references that the referent holds. */
static void store_through(Spread *s, Holdings value, Holdings reference, bool is_deep, Span span)
{
    store_in(s, value, (Edge){.to = reference.referent});
    LIST_PUSH(
        s->loans->arena, &s->loans->stores,
        (LoanStore){.value = value, .through = is_deep ? reference : only(reference.own), .span = span});
}

static void add_relay(Spread *s, Holding conduit, Span span)
{
    LIST_PUSH(s->loans->arena, &s->relays, (Relay){.conduit = conduit, .span = span});
}

static void store_internally(Spread *s, Holding conduit, Span span)
{
    add_relay(s, conduit, span);
    LIST_PUSH(
        s->loans->arena, &s->loans->stores,
        (LoanStore){.value = only(conduit), .through = only(conduit), .span = span, .is_internal = true});
}

static void add_write(Spread *s, const FlowPlace *target, Holdings value, Span span)
{
    const Holdings root = holdings_at(target->root->place);
    const FlowPlace *step = target;
    while (step->base && !flow_step_is_indirect(step))
        step = step->base;
    if (step->base)
        store_through(s, value, root, !is_root_or_payload(step->base), span);
    else
        pass_all(s, value, (Edge){.to = root.own});
}

static void add_borrow(Spread *s, const FlowPlace *place, const FlowPlace *target)
{
    bool is_through_root = false, is_through_part = false, is_through_shared_part = false;
    for (const FlowPlace *step = place; step->base; step = step->base) {
        /* The contents of a pool's box are in the pool. */
        is_through_part |= step->kind == PLACE_CONTENTS && step->base->type->is_scoped;
        if (!flow_step_is_indirect(step))
            continue;
        const bool is_first = is_root_or_payload(step->base);
        is_through_root |= is_first;
        is_through_part |= !is_first;
        is_through_shared_part |= !is_first && !step->base->type->is_mutable;
    }

    const Holdings root = holdings_at(place->root->place), to = holdings_at(target);
    if (is_through_root && !is_through_shared_part)
        pass(s, root.own, to.own);
    if (is_through_part || (is_through_root && !has_two_sets(target->type)))
        pass(s, root.referent, to.own);
    if (has_two_sets(target->type))
        pass_all(s, holdings_at(place), (Edge){.to = to.referent});
}

static bool carries_loans(const FlowOperand *operand)
{
    return flow_operand_is_place(operand) && operand->type->may_hold_loans;
}

static const Type *parameter_type(const FlowValue *call, uint32_t parameter)
{
    return call->call->function->locals.items[parameter]->type;
}

/* Finds one set of an argument, as the signature counts them, and notes that it goes somewhere. */
static bool take_argument(const FlowValue *call, uint32_t parameter, LoanSet set, Holdings *holdings)
{
    const FlowOperand *argument = &call->operands.items[parameter];
    if (!carries_loans(argument) || (set == LOANS_REFERENT && !has_two_sets(argument->type)))
        return false;
    *holdings = holdings_at(argument->place);
    if (has_two_sets(parameter_type(call, parameter)))
        *holdings = only(set == LOANS_OWN ? holdings->own : holdings->referent);
    if (set == LOANS_OWN)
        call->call->lendings[parameter].ends_with_call = false;
    return true;
}

static void add_result_flows(Spread *s, const FlowValue *call, const FlowPlace *target)
{
    const Function *callee = call->call->function;
    const Holdings to = holdings_at(target);
    LIST_EACH (flow, &callee->result_flows) {
        Holdings from;
        if (!take_argument(call, flow->parameter, flow->from, &from))
            continue;
        if (flow->to == LOANS_OWN)
            pass_all(s, from, (Edge){.to = to.own});
        if (has_two_sets(target->type) && (flow->to == LOANS_REFERENT || !has_two_sets(callee->result)))
            pass_all(s, from, (Edge){.to = to.referent});
    }
}

/* Whether a store through the conduit may go on through further references. */
static bool is_deep(const Spread *s, const Type *conduit)
{
    return !has_two_sets(conduit) || is_conduit(s->loans->conduits, separate_referent(conduit));
}

static void add_store_flow(Spread *s, const FlowValue *call, StoreFlow flow)
{
    const FlowOperand *target = &call->operands.items[flow.target];
    Holdings from;
    if (is_conduit(s->loans->conduits, target->type) && take_argument(call, flow.parameter, flow.from, &from))
        store_through(s, from, holdings_at(target->place), is_deep(s, target->type), call->span);
}

/* For a value that is handed to code which could store through it. */
static void add_internal_store(Spread *s, const FlowOperand *operand, Span span)
{
    if (is_conduit(s->loans->conduits, operand->type) && is_deep(s, operand->type))
        store_internally(s, holdings_at(operand->place).referent, span);
}

/* A signature says nothing of the stores through a conduit that is no plain reference: any argument may go
 * there. Nor does it list what a conduit stores of its own. */
static void add_unlisted_stores(Spread *s, const FlowValue *call, uint32_t target)
{
    const FlowOperand *argument = &call->operands.items[target];
    const Type *declared = parameter_type(call, target);
    add_internal_store(s, argument, call->span);
    if (has_two_sets(declared) || !is_conduit(s->loans->conduits, declared))
        return;
    for (uint32_t other = 0; other < call->operands.count; other++)
        if (other != target) {
            add_store_flow(s, call, (StoreFlow){other, LOANS_OWN, target});
            add_store_flow(s, call, (StoreFlow){other, LOANS_REFERENT, target});
        }
}

static void add_call(Spread *s, const FlowValue *call, const FlowPlace *target)
{
    const Function *callee = call->call->function;
    for (uint32_t i = 0; i < call->operands.count; i++)
        call->call->lendings[i].ends_with_call = call->call->lendings[i].place != NULL;
    if (target && target->type->may_hold_loans)
        add_result_flows(s, call, target);
    LIST_EACH (flow, &callee->store_flows)
        add_store_flow(s, call, *flow);
    if (callee->kind != FUNCTION_INTRINSIC)
        for (uint32_t i = 0; i < call->operands.count; i++)
            add_unlisted_stores(s, call, i);
}

/* What a closure may store is stored when it is made, since its type forgets its captures. */
static void add_capture_stores(Spread *s, const FlowValue *environment, const Function *closure)
{
    LIST_EACH (capture, &environment->operands)
        add_internal_store(s, capture, environment->span);
    LIST_EACH (flow, &s->loans->capture_stores[closure->id]) {
        const Holdings from = holdings_at(environment->operands.items[flow->parameter].place);
        const FlowOperand *target = &environment->operands.items[flow->target];
        store_through(s, only(flow->from == LOANS_OWN ? from.own : from.referent), holdings_at(target->place),
                      is_deep(s, target->type), environment->span);
    }
}

/* The graph writes a value that may hold loans to a part of a local only by a plain use. */
static void add_assignment(Spread *s, const FlowStatement *statement, Set made)
{
    const FlowValue *value = &statement->value;
    const FlowPlace *target = statement->place;
    if (value->kind == VALUE_CALL)
        add_call(s, value, target);
    if (!target || !target->type->may_hold_loans || (target->root->is_capture && !target->base))
        return;
    if (value->kind == VALUE_STRUCT && target->type->nominal->closure)
        add_capture_stores(s, value, target->type->nominal->closure);
    if (is_conduit(s->loans->conduits, target->type) &&
        type_drop_reads_loans(s->loans->function->types, target->type))
        store_internally(s, holdings_at(target).referent, statement->span);
    if (target->root == s->loans->function->result && is_conduit(s->loans->conduits, target->type) &&
        is_deep(s, target->type))
        add_relay(s, holdings_at(target).referent, statement->span);
    if (value->kind == VALUE_CALL)
        return;

    const Holdings to = holdings_at(target);
    const FlowPlace *borrowed = borrowed_place(s->loans->function, value);
    if (borrowed) {
        give(s, to.own, made);
        add_borrow(s, borrowed, target);
    }
    LIST_EACH (operand, &value->operands) {
        if (!carries_loans(operand))
            continue;
        const Holdings from = holdings_at(operand->place);
        if (target->base || !has_two_sets(target->type)) {
            add_write(s, target, from, statement->span);
        } else {
            pass(s, from.own, to.own);
            pass(s, from.referent, to.referent);
        }
    }
}

/* Adds the edges for the loans that have newly reached the store's reference. Says whether there were any. */
static bool follow_store(Spread *s, LoanStore *store)
{
    const Loans *loans = s->loans;
    Sets *sets = loans->sets;
    const Set targets = set_intersection(sets, loans_in(loans, store->through), loans->receptive);
    const Set fresh = set_difference(sets, targets, store->followed);
    store->followed = targets;
    EACH_MEMBER (id, sets, fresh) {
        const Loan *loan = &loans->all.items[id];
        const FlowLocal *root = loan->place->root;
        const Holdings target = holdings_at(root->place);
        Edge edge = {.to = target.referent};
        if (store->is_internal)
            edge.except = set_difference(sets, loans->receptive,
                                         set_difference(sets, loans->direct, loans->of_root[root->id]));
        store_in(s, store->value, edge);

        /* An optional reference that is itself borrowed may be pointed elsewhere. */
        if (loan->indirect_depth == 0 && target.own.n != target.referent.n)
            store_in(s, store->value, (Edge){target.own, edge.except});
    }
    return !set_is_empty(fresh);
}

/* Whether what is put in a holding ends up in a value that nothing can be stored through. */
static bool becomes_view(Spread *s, Holding holding)
{
    const FlowLocal *local = s->loans->function->locals.items[holding.n / 2];
    if (!is_conduit(s->loans->conduits, local->place->type))
        return true;
    Node *node = &s->nodes[holding.n];
    if (node->use == USE_UNKNOWN && holding.n % 2 == LOANS_OWN && has_two_sets(local->place->type) &&
        !local->source) {
        node->use = USE_CONDUIT;
        LIST_EACH (edge, &node->edges)
            if (becomes_view(s, edge->to))
                node->use = USE_VIEW;
    }
    return node->use == USE_VIEW;
}

/* An internal store leaves out the receptive loans, since they are the conduit's own references. But a view
 * may hold such loans too, so each view that brings some is stored in full. Says whether there were any. */
static bool follow_relay(Spread *s, Relay *relay)
{
    Loans *loans = s->loans;
    const Set fresh = set_difference(loans->sets, loans->held[relay->conduit.n], relay->followed);
    const uint32_t before = loans->stores.count;
    relay->followed = loans->held[relay->conduit.n];
    EACH_MEMBER (id, loans->sets, fresh) {
        const Loan *loan = &loans->all.items[id];
        if (!loan->place || !(set_has(loans->sets, loans->receptive, id) ||
                              is_conduit(loans->conduits, loan->place->root->place->type)))
            continue;
        const Holding view = holdings_at(loan->borrower).own;
        if (becomes_view(s, view))
            LIST_PUSH(loans->arena, &loans->stores,
                      (LoanStore){.value = only(view), .through = only(relay->conduit), .span = relay->span});
    }
    return loans->stores.count > before;
}

void holders_find(Loans *loans)
{
    const FlowFunction *function = loans->function;
    const size_t count = 2 * (size_t)function->locals.count;
    Spread s = {.loans = loans, .nodes = ARENA_ARRAY(loans->arena, Node, count)};
    loans->held = ARENA_ARRAY(loans->arena, Set, count);

    for (uint32_t i = 0; i < loans->lent_count; i++) {
        const FlowPlace *parameter = function->locals.items[i]->place;
        const Holdings holdings = holdings_at(parameter);
        if (parameter->type->may_hold_loans) {
            give(&s, holdings.own, set_of(loans->sets, holdings.own.n));
            give(&s, holdings.referent, set_of(loans->sets, holdings.referent.n));
        }
    }
    LIST_EACH (block, &function->blocks)
        for (uint32_t step = 0; step < (*block)->statements.count; step++)
            if ((*block)->statements.items[step].kind == FLOW_ASSIGN)
                add_assignment(&s, &(*block)->statements.items[step], loans->made[(*block)->id][step]);

    for (bool has_grown = true; has_grown;) {
        settle(&s);
        has_grown = false;
        LIST_EACH (relay, &s.relays)
            has_grown |= follow_relay(&s, relay);
        LIST_EACH (store, &loans->stores)
            has_grown |= follow_store(&s, store);
    }
}
