/* The borrow check. A loan is live where control can have come from its making, and some holder is live or it
 * was stored for the caller. No access may clash with a live loan.
 *
 * A loan stops reaching when its root goes out of scope, or a reference on its path is overwritten: its place
 * then names other storage, and its holders also hold the loans that the reference had. Nor does it go round
 * a loop unless it is live there. */
#include "frontend/ownership/borrows.h"

#include "frontend/codes.h"
#include "frontend/ownership/dataflow.h"
#include "frontend/ownership/escapes.h"
#include "frontend/ownership/liveness.h"

typedef struct {
    Access access;
    uint32_t loan;
    const FlowBlock *block;
    uint32_t step; /* the first at which a holder could be used */
} Clash;

typedef struct {
    Loans *loans;
    Liveness *liveness;
    Set stored_for_caller;
    Set outlived; /* the loans that are live when their local ends */
    LIST(Clash *) clashes;
    Map clash_by_mention;
    LIST(ResultSite) results;
    Accesses accesses; /* scratch */
} Checker;

static Set loans_kept_live(Checker *c, const FlowBlock *block, uint32_t step)
{
    const Set holders = c->liveness->live[block->id][step];
    return set_union(c->loans->sets, set_image(&c->liveness->held, holders), c->stored_for_caller);
}

/* `c->accesses` are the step's. */
static Set reaching_after(const Checker *c, const FlowBlock *block, uint32_t step, Set reaching)
{
    const Loans *loans = c->loans;
    LIST_EACH (access, &c->accesses)
        if (access->kind == ACCESS_END)
            reaching = set_difference(loans->sets, reaching, loans->of_root[access->place->root->id]);
        else if (access->kind == ACCESS_WRITE)
            reaching = set_difference(loans->sets, reaching, loans->beyond[access->place->id]);
    return set_union(loans->sets, reaching, loans->made[block->id][step]);
}

static Set transfer(void *context, const FlowBlock *block, Set reaching)
{
    Checker *c = context;
    for (uint32_t step = 0; step < block->statements.count; step++) {
        accesses_of_step(c->loans->arena, &c->accesses, c->loans->function, block, step);
        reaching = reaching_after(c, block, step, reaching);
    }
    if (block->exit.kind == EXIT_JUMP && block->exit.targets[0]->id <= block->id)
        reaching = set_intersection(c->loans->sets, reaching, loans_kept_live(c, block, step_count(block)));
    return reaching;
}

static bool only_reads(const Access *access)
{
    return access->kind == ACCESS_MEASURE || access->kind == ACCESS_READ;
}

static bool ends_scope(const Access *access)
{
    return access->kind == ACCESS_DROP || access->kind == ACCESS_END;
}

/* Whether the access touches what the loan is of. */
static bool disturbs(const Checker *c, const Access *access, const Loan *loan)
{
    if (!flow_places_overlap(access->place, loan->place))
        return false;
    switch (access->kind) {
    case ACCESS_MEASURE: return loan->place->depth <= access->place->depth;
    case ACCESS_WRITE:
    case ACCESS_END: return loan->indirect_depth <= access->place->depth;

    /* The write or the end that follows is judged too. A destructor also follows references. */
    case ACCESS_REPLACE:
    case ACCESS_DROP: return type_drop_reads_loans(c->loans->function->types, access->place->type);
    case ACCESS_READ:
    case ACCESS_BORROW:
    case ACCESS_BORROW_MUT:
    case ACCESS_MOVE: break;
    }
    return true;
}

/* One mention of a place gets one error. `v[i] += 1` also reads, but it is reported as a write. */
static void add_clash(Checker *c, Clash clash)
{
    const uint32_t mention[] = {clash.access.place_span.start, clash.access.place->root->id};
    Clash *known = map_get(&c->clash_by_mention, mention, sizeof mention);
    if (!known) {
        known = ARENA_COPY(c->loans->arena, Clash, &clash, 1);
        map_put(&c->clash_by_mention, mention, sizeof mention, known);
        LIST_PUSH(c->loans->arena, &c->clashes, known);
    } else if (only_reads(&known->access)) {
        *known = clash;
    }
}

/* `clash` lacks only its loan. */
static void judge(Checker *c, Clash clash, Set reaching)
{
    const Loans *loans = c->loans;
    Sets *sets = loans->sets;
    const Access *access = &clash.access;
    Set suspects = loans->of_root[access->place->root->id];
    if (only_reads(access) || access->kind == ACCESS_BORROW)
        suspects = set_intersection(sets, suspects, loans->mutable);
    if (set_is_empty(suspects))
        return;
    suspects = set_intersection(
        sets, set_intersection(sets, suspects, loans_kept_live(c, clash.block, clash.step)), reaching);
    if (access->kind == ACCESS_END)
        set_include(sets, &c->outlived, suspects);

    EACH_MEMBER (id, sets, suspects)
        if (disturbs(c, access, &loans->all.items[id])) {
            clash.loan = id;
            add_clash(c, clash);
            return;
        }
}

static bool sets_scoped_result(const FlowFunction *function, const FlowStatement *statement)
{
    return statement->kind == FLOW_ASSIGN && function->result &&
           statement->place == function->result->place && statement->place->type->may_hold_loans &&
           flow_operand_is_place(statement->value.operands.items);
}

static void check_block(Checker *c, const FlowBlock *block, Set reaching)
{
    const Loans *loans = c->loans;
    for (uint32_t step = 0; step < step_count(block); step++) {
        accesses_of_step(loans->arena, &c->accesses, loans->function, block, step);
        LIST_EACH (access, &c->accesses) {
            /* A write comes after its value has used what it needs. */
            const uint32_t point = access->kind == ACCESS_WRITE ? step + 1 : step;
            judge(c, (Clash){.access = *access, .block = block, .step = point}, reaching);
        }
        if (step < block->statements.count &&
            sets_scoped_result(loans->function, &block->statements.items[step]))
            LIST_PUSH(loans->arena, &c->results, (ResultSite){&block->statements.items[step], reaching});
        reaching = reaching_after(c, block, step, reaching);
    }
}

static void report_access(const Access *access, const char *place, bool is_lent_mutably,
                          Diagnostics *diagnostics)
{
    const char *how = is_lent_mutably ? "mutably borrowed" : "borrowed";
    const Span span = access->span;
    switch (access->kind) {
    case ACCESS_MEASURE:
    case ACCESS_READ:
        diagnose(diagnostics, ERROR_READ_WHILE_BORROWED, span, "cannot read %s while it is %s", place, how);
        break;
    case ACCESS_BORROW:
    case ACCESS_BORROW_MUT:
        diagnose(diagnostics, ERROR_CONFLICTING_BORROW, span, "cannot borrow %s%s while it is %s", place,
                 access->kind == ACCESS_BORROW_MUT ? " mutably" : "", how);
        break;
    case ACCESS_MOVE:
    case ACCESS_WRITE:
    case ACCESS_REPLACE:
        diagnose(diagnostics, ERROR_WRITE_WHILE_BORROWED, span, "cannot %s %s while it is %s",
                 access->kind == ACCESS_MOVE ? "move" : "assign to", place, how);
        break;
    case ACCESS_DROP:
    case ACCESS_END:
        diagnose(diagnostics, ERROR_DIES_WHILE_BORROWED, span, "%s ends here while it is still %s", place,
                 how);
        break;
    }
}

static void report(Checker *c, const Clash *clash, Diagnostics *diagnostics)
{
    const Loans *loans = c->loans;
    const Loan *loan = &loans->all.items[clash->loan];
    Access access = clash->access;
    if (access.kind == ACCESS_BORROW_MUT &&
        clash->block->statements.items[clash->step].value.is_for_assignment)
        access.kind = ACCESS_WRITE;
    report_access(&access, place_text(loans->arena, clash->access.place), loan->is_mutable, diagnostics);
    diagnose_note(diagnostics, loan->span, "%s is borrowed here", place_text(loans->arena, loan->place));

    bool is_drop;
    const Span use = liveness_next_use(c->liveness, clash->block, clash->step, clash->loan, &is_drop);
    if (use.file)
        diagnose_note(diagnostics, use, "%s",
                      is_drop ? "a destructor may use the loan here" : "the loan is used later, here");
    else if (set_has(loans->sets, c->stored_for_caller, clash->loan))
        diagnose_note(diagnostics, loans->function->function->span,
                      "the loan is stored through a parameter, so the caller may use it later");
}

void borrows_check(Arena *scratch, FlowFunction *function, const Surroundings *surroundings,
                   Diagnostics *diagnostics)
{
    Loans *loans = loans_gather(scratch, function, surroundings);
    Sets *sets = loans->sets;
    holders_find(loans);
    Checker c = {.loans = loans,
                 .liveness = liveness_find(loans),
                 .stored_for_caller = escapes_check_stores(loans, diagnostics),
                 .clash_by_mention = {.arena = scratch}};

    const Set *reaching = dataflow_forward((Dataflow){scratch, sets, function, transfer, &c}, (Set){0});
    LIST_EACH (block, &function->blocks)
        check_block(&c, *block, reaching[(*block)->id]);

    /* A local whose loan is returned gets that error, in place of one for its end. */
    LIST_EACH (result, &c.results)
        set_include(sets, &result->reaching, c.outlived);
    const Set returned = escapes_check_results(loans, c.results.items, c.results.count, diagnostics);
    LIST_EACH (clash, &c.clashes) {
        const Access *access = &(*clash)->access;
        if (!ends_scope(access) || !set_meets(sets, returned, loans->of_root[access->place->root->id]))
            report(&c, *clash, diagnostics);
    }
}
