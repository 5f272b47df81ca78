/* Numbers the loans of a function, and sorts them into the sets that the borrow check asks about. */
#include "frontend/ownership/loans.h"

const Type *separate_referent(const Type *type)
{
    const Type *borrow = type->kind == TYPE_SLICE ? type : type_sole_reference(type);
    return borrow && borrow->element->may_hold_loans ? borrow->element : NULL;
}

bool is_root_or_payload(const FlowPlace *place)
{
    while (place->kind == PLACE_PAYLOAD)
        place = place->base;
    return !place->base;
}

Holdings holdings_at(const FlowPlace *place)
{
    const FlowLocal *root = place->root;
    const Holding inner = holding_of(root, has_two_sets(root->place->type) ? LOANS_REFERENT : LOANS_OWN);
    return (Holdings){is_root_or_payload(place) ? holding_of(root, LOANS_OWN) : inner, inner};
}

Set loans_in(const Loans *loans, Holdings holdings)
{
    return set_union(loans->sets, loans->held[holdings.own.n], loans->held[holdings.referent.n]);
}

uint32_t indirect_depth(const FlowPlace *place)
{
    while (place->base && !flow_step_is_indirect(place))
        place = place->base;
    return place->depth;
}

static bool is_behind_shared_reference(const FlowPlace *place)
{
    for (; place->base; place = place->base)
        if (flow_step_is_indirect(place) && !place->base->type->is_mutable)
            return true;
    return false;
}

/* Its place is null if the statement makes none. */
static Loan loan_made_by(FlowFunction *function, const FlowStatement *statement)
{
    const FlowPlace *place =
        statement->kind == FLOW_ASSIGN ? borrowed_place(function, &statement->value) : NULL;
    if (!place || place->root->constant || is_behind_shared_reference(place))
        return (Loan){0};
    return (Loan){place, statement->place, statement->value.span, statement->place->type->is_mutable,
                  indirect_depth(place)};
}

static Set add_loan(Loans *loans, Loan loan)
{
    Sets *sets = loans->sets;
    const Set made = set_of(sets, loans->all.count);
    LIST_PUSH(loans->arena, &loans->all, loan);
    if (!loan.place) {
        set_include(sets, &loans->stand_ins, made);
        return made;
    }

    set_include(sets, &loans->of_root[loan.place->root->id], made);
    if (loan.is_mutable)
        set_include(sets, &loans->mutable, made);
    if (loan.is_mutable ? loan.place->type->may_hold_loans : is_porous(loans->conduits, loan.place->type))
        set_include(sets, &loans->receptive, made);
    if (loan.indirect_depth == 0)
        set_include(sets, &loans->direct, made);
    for (const FlowPlace *prefix = loan.place; prefix; prefix = prefix->base)
        if (prefix->depth < loan.indirect_depth)
            set_include(sets, &loans->beyond[prefix->id], made);
    return made;
}

Loans *loans_gather(Arena *arena, FlowFunction *function, const Surroundings *surroundings)
{
    const uint32_t lent_count = function->function->parameter_count + function->capture_count;
    const uint32_t stand_in_count = 2 * lent_count;
    uint32_t count = stand_in_count;
    LIST_EACH (block, &function->blocks)
        LIST_EACH (statement, &(*block)->statements)
            count += loan_made_by(function, statement).place != NULL;

    Loans *loans = ARENA_NEW(arena, Loans);
    *loans =
        (Loans){.arena = arena,
                .function = function,
                .conduits = surroundings->conduits,
                .capture_stores = surroundings->capture_stores,
                .lent_count = lent_count,
                .sets = sets_create(arena, count > function->locals.count ? count : function->locals.count),
                .made = ARENA_ARRAY(arena, Set *, function->blocks.count),
                .of_root = ARENA_ARRAY(arena, Set, function->locals.count),
                .beyond = ARENA_ARRAY(arena, Set, function->places.count)};
    while (loans->all.count < stand_in_count)
        add_loan(loans, (Loan){0});

    LIST_EACH (block, &function->blocks) {
        Set *made = loans->made[(*block)->id] = ARENA_ARRAY(arena, Set, step_count(*block));
        for (uint32_t step = 0; step < (*block)->statements.count; step++) {
            const Loan loan = loan_made_by(function, &(*block)->statements.items[step]);
            if (loan.place)
                made[step] = add_loan(loans, loan);
        }
    }
    return loans;
}
