/* Checks the loans that leave a function against its signature, which is all that its callers know. */
#include "frontend/ownership/escapes.h"

#include "frontend/codes.h"

static const char *lender_name(const Loans *loans, uint32_t stand_in)
{
    return loans->function->locals.items[stand_in / 2]->source->name;
}

static Set stand_in_for(const Loans *loans, uint32_t parameter, LoanSet set)
{
    return set_of(loans->sets, holding_of(loans->function->locals.items[parameter], set).n);
}

static void note_loan(const Loans *loans, uint32_t id, Diagnostics *diagnostics)
{
    const Loan *loan = &loans->all.items[id];
    diagnose_note(diagnostics, loan->span, "%s is borrowed here", place_text(loans->arena, loan->place));
}

/* The loans taken through any local that holds this stand-in. */
static Set loans_derived_from(const Loans *loans, Set stand_in)
{
    Set derived = {0};
    LIST_EACH (local, &loans->function->locals) {
        const Set rooted = loans->of_root[(*local)->id];
        if (!set_is_empty(rooted) &&
            set_meets(loans->sets, loans_in(loans, holdings_at((*local)->place)), stand_in))
            set_include(loans->sets, &derived, rooted);
    }
    return derived;
}

/* What may be stored through one parameter that is a conduit. */
typedef struct {
    Set entrances; /* a store through one of these stand-ins reaches the caller */
    Set forbidden;
    Set forbidden_internally;
} StoreRule;

/* A closure may be called again, so what it borrows from a mutable capture cannot be kept. */
static Set lasting_capture_stand_ins(const Loans *loans)
{
    Set lasting = {0};
    for (uint32_t i = loans->function->function->parameter_count; i < loans->lent_count; i++) {
        set_include(loans->sets, &lasting, stand_in_for(loans, i, LOANS_REFERENT));
        if (!loans->function->locals.items[i]->place->type->is_mutable)
            set_include(loans->sets, &lasting, stand_in_for(loans, i, LOANS_OWN));
    }
    return lasting;
}

static StoreRule store_rule(const Loans *loans, uint32_t parameter)
{
    Sets *sets = loans->sets;
    const FlowPlace *place = loans->function->locals.items[parameter]->place;
    const Holdings holdings = holdings_at(place);
    const Set own = set_of(sets, holdings.own.n), inner = set_of(sets, holdings.referent.n);
    const Type *referent = separate_referent(place->type);

    Set allowed = referent ? inner : loans->stand_ins;
    if (place->root->is_capture)
        allowed = lasting_capture_stand_ins(loans);
    LIST_EACH (flow, &loans->function->function->store_flows)
        if (flow->target == parameter)
            set_include(sets, &allowed, stand_in_for(loans, flow->parameter, flow->from));

    StoreRule rule = {.entrances = own};
    rule.forbidden = set_union(sets, loans->direct, set_difference(sets, loans->stand_ins, allowed));
    rule.forbidden_internally = set_difference(sets, rule.forbidden, own);

    /* The caller does not expect what a conduit refers to to start borrowing from itself. */
    if (!referent || is_conduit(loans->conduits, referent)) {
        set_include(sets, &rule.entrances, inner);
        set_include(sets, &rule.forbidden, loans_derived_from(loans, inner));
    }
    return rule;
}

static void report_store(const Loans *loans, const LoanStore *store, const char *target, Set bad,
                         Diagnostics *diagnostics)
{
    const uint32_t id = set_next(loans->sets, bad, 0);
    const FlowPlace *place = loans->all.items[id].place;
    if (place) {
        diagnose(diagnostics, ERROR_LOAN_STORED, store->span,
                 "a loan of %s is stored through '%s', where it would outlive the call",
                 place_text(loans->arena, place), target);
        note_loan(loans, id, diagnostics);
    } else {
        diagnose(diagnostics, ERROR_LOAN_STORED, store->span,
                 "a loan from '%s' is stored through '%s', but no region in the signature allows that",
                 lender_name(loans, id), target);
    }
}

static void record_capture_stores(const Loans *loans, uint32_t target, Set stand_ins)
{
    const FlowFunction *closure = loans->function;
    const uint32_t first = closure->function->parameter_count;
    EACH_MEMBER (id, loans->sets, stand_ins)
        if (id / 2 >= first && (id / 2 != target || id % 2 == LOANS_OWN))
            LIST_PUSH(closure->arena, &loans->capture_stores[closure->function->id],
                      (StoreFlow){id / 2 - first, id % 2, target - first});
}

Set escapes_check_stores(const Loans *loans, Diagnostics *diagnostics)
{
    Sets *sets = loans->sets;
    Set escaped = {0};
    Map reported = {.arena = loans->arena}; /* by position: one call may make several stores */
    for (uint32_t i = 0; i < loans->lent_count && loans->stores.count > 0; i++) {
        const Local *parameter = loans->function->locals.items[i]->source;
        if (!is_conduit(loans->conduits, parameter->type))
            continue;
        const StoreRule rule = store_rule(loans, i);
        Set kept = {0};
        LIST_EACH (store, &loans->stores) {
            if (!set_meets(sets, loans_in(loans, store->through), rule.entrances))
                continue;
            const Set stored = loans_in(loans, store->value);
            const Set bad = set_intersection(sets, stored,
                                             store->is_internal ? rule.forbidden_internally : rule.forbidden);
            if (set_is_empty(bad)) {
                set_include(sets, &kept,
                            set_difference(sets, stored, store->is_internal ? loans->receptive : bad));
            } else if (!map_get(&reported, &store->span.start, sizeof store->span.start)) {
                map_put(&reported, &store->span.start, sizeof store->span.start, store);
                report_store(loans, store, parameter->name, bad, diagnostics);
            }
        }
        set_include(sets, &escaped, kept);
        if (loans->function->locals.items[i]->is_capture)
            record_capture_stores(
                loans, i,
                set_difference(sets, set_intersection(sets, kept, loans->stand_ins), rule.forbidden));
    }
    return escaped;
}

/* The stand-ins that may not be in this set of the result. */
static Set non_sources(const Loans *loans, LoanSet set)
{
    Set others = loans->stand_ins;
    LIST_EACH (flow, &loans->function->function->result_flows)
        if (flow->to == set)
            others = set_difference(loans->sets, others, stand_in_for(loans, flow->parameter, flow->from));
    return others;
}

Set escapes_check_results(const Loans *loans, const ResultSite *sites, uint32_t count,
                          Diagnostics *diagnostics)
{
    Sets *sets = loans->sets;
    const Set not_own = non_sources(loans, LOANS_OWN), not_referent = non_sources(loans, LOANS_REFERENT);
    Set returned = {0};
    for (const ResultSite *site = sites; site && site < sites + count; site++) {
        const FlowStatement *statement = site->statement;
        const Holdings value = holdings_at(statement->value.operands.items[0].place);
        const Set local = set_intersection(
            sets, set_intersection(sets, loans_in(loans, value), site->reaching), loans->direct);
        Set foreign = set_intersection(sets, loans->held[value.own.n], not_own);

        /* A referent that is scoped only through type parameters can hold no loans but theirs. */
        const Type *referent = separate_referent(statement->place->type);
        if (referent && referent->is_scoped)
            set_include(sets, &foreign, set_intersection(sets, loans->held[value.referent.n], not_referent));

        if (!set_is_empty(local)) {
            const uint32_t id = set_next(sets, local, 0);
            diagnose(diagnostics, ERROR_RETURNS_LOCAL_LOAN, statement->span,
                     "the result borrows %s, which ends with this function",
                     place_text(loans->arena, loans->all.items[id].place));
            note_loan(loans, id, diagnostics);
            set_include(sets, &returned, local);
        } else if (!set_is_empty(foreign)) {
            diagnose(diagnostics, ERROR_WRONG_SOURCES, statement->span,
                     "the result borrows from '%s', which the signature does not name as a source",
                     lender_name(loans, set_next(sets, foreign, 0)));
        }
    }
    return returned;
}
