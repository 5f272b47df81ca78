/* Checks the records of the bounds and overflow passes. Trusted.
 * A check whose demands all hold cannot fail. If they hold only given some guards over values that are fixed
 * while its loop runs, it cannot fail in a run of the loop that starts with those guards true.
 * A batched check stays in its loop, and is only put off by the blocks that `mir/trace/trace.h` describes. */
#include "evidence/check/passes/checks.h"

#include "evidence/check/plan_checks.h"
#include "evidence/record/claims.h"
#include "evidence/record/loops.h"
#include "mir/trace/trace.h"

static void add_guard(Arena *arena, CheckOrder *order, Poly e)
{
    LoopGuard guard = {0};
    LIST_PUSH(arena, &guard, (GuardTerm){.times = e.constant});
    for (uint32_t i = 0; i < e.count; i++) {
        const Monomial of = e.terms[i].of;
        LIST_PUSH(arena, &guard,
                  (GuardTerm){e.terms[i].times, {{atom_number(of.first)}, {atom_number(of.second)}}});
    }
    LIST_PUSH(arena, &order->guards, guard);
}

/* The block before which a guard can be tested; for the first block, that is the function's entry. */
static bool can_test(const Graph *graph, BlockId block, Poly guard)
{
    if (block.n != ENTRY_BLOCK.n)
        return loop_can_test(graph, block, guard);
    POLY_EACH_ATOM (atom, guard) {
        const ValueId value = {atom_number(*atom)};
        const bool exists =
            atom_kind(*atom) == ATOM_VALUE && value.n && value.n < graph->function->insts.count;
        const Op op = exists ? mir_inst(graph->function, value)->op : OP_CONST;
        if (op != OP_PARAM && op != OP_INPUT)
            return false;
    }
    return true;
}

/* With no order, no proof may be given anything. */
static bool check_demands(Checker *checker, const Record *record, const Steps *proofs, CheckOrder *order)
{
    const Graph *graph = checker_graph(checker, record->function);
    const Demands demands =
        claim_demands(checker->scratch, graph->function, mir_inst(graph->function, record->value));
    if (!demands.count || proofs->count != demands.count)
        return checker_refuse(checker, REFUSE_PROOF, "the check makes %u demands, and has %u proofs",
                              demands.count, proofs->count);

    for (uint32_t i = 0; i < demands.count; i++) {
        Statement goal = claim_of(checker->scratch, graph->function, record->value, &demands.items[i]);
        const Step *proof = proofs->items[i];
        for (; order && proof->kind == STEP_GIVEN; proof = proof->parts.items[0]) {
            const Statement *guard = proof->statement;
            if (guard->premise_count || guard->is_equation || goal.premise_count == STATEMENT_MAX_PREMISES ||
                !can_test(graph, order->header, guard->conclusion))
                return checker_refuse(checker, REFUSE_CITATION, "what is given cannot be tested before b%u",
                                      order->header.n);
            goal.premises[goal.premise_count++] = guard->conclusion;
            add_guard(checker->arena, order, guard->conclusion);
        }
        if (!check_proof(checker, record->function, record->value, &goal, proof))
            return false;
    }
    return true;
}

static bool check_copied_loop(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    const Graph *graph = checker_graph(checker, record->function);
    const BlockId header = record->witness->block;
    if (header.n != graph->blocks[site->inst->block.n].loop.n ||
        !loop_to_copy(checker->scratch, graph, header).count)
        return checker_refuse(checker, REFUSE_WITNESS, "b%u is not the check's loop, or cannot be copied",
                              header.n);
    CheckOrder *details = ARENA_NEW(checker->arena, CheckOrder);
    details->header = header;
    order->check = details;
    return check_demands(checker, record, &record->witness->parts, details);
}

/* Many records may name one loop, which is traced for the first. */
bool check_traced(Checker *checker, FunctionId function, BlockId header)
{
    const uint32_t key[] = {function.n, header.n};
    if (map_get(&checker->traced_loops, key, sizeof key))
        return true;
    if (!trace_loop(checker->scratch, checker->subject.program->types, checker_graph(checker, function),
                    header, NULL))
        return checker_refuse(checker, REFUSE_WITNESS,
                              "b%u is no loop whose trips can be run ahead and undone", header.n);
    map_put(&checker->traced_loops, key, sizeof key, checker);
    return true;
}

static bool check_batched(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    const BlockId header = record->witness->block;
    order->check = ARENA_COPY(checker->arena, CheckOrder, &(CheckOrder){.header = header}, 1);
    return check_traced(checker, record->function, header) &&
           check_fits(checker, record,
                      graph_loop_holds(checker_graph(checker, record->function), header, site->inst->block));
}

static bool check_decision(Checker *checker, const Record *record, const SiteContext *site, Order *order)
{
    if (order->decision == DECISION_HOISTED)
        return check_witness_kind(checker, record, STEP_HOISTED) &&
               check_copied_loop(checker, record, site, order);
    if (order->decision == DECISION_BATCHED)
        return check_witness_kind(checker, record, STEP_BATCHED) &&
               check_batched(checker, record, site, order);
    if (order->decision != DECISION_REMOVED)
        return checker_refuse(checker, REFUSE_RULE, "'%s' is no decision for a check",
                              decision_texts[order->decision]);
    if (site->inst->site->kind == SITE_UTF8)
        return check_boundaries(checker, record, site);
    return check_witness_kind(checker, record, STEP_PROVED) &&
           check_demands(checker, record, &record->witness->parts, NULL);
}

static bool check_remedy(Checker *checker, const Record *record, const SiteContext *site, const Step *remedy)
{
    const bool is_before = remedy->block.n == ENTRY_BLOCK.n ||
                           (remedy->block.n && graph_loop_holds(checker_graph(checker, record->function),
                                                                remedy->block, site->inst->block));
    return check_fits(checker, record, is_before) &&
           check_demands(checker, record, &remedy->parts, &(CheckOrder){.header = remedy->block});
}

static bool check_advice(Checker *checker, const Record *record, const SiteContext *site)
{
    const Step *witness = record->witness;
    if (witness->kind != STEP_UNPROVED && witness->kind != STEP_EXHAUSTED)
        return check_fits(checker, record,
                          witness->kind == STEP_ANY_TEXT && site->inst->site->kind == SITE_UTF8);
    bool holds = check_fits(
        checker, record, witness->index < claim_demands(checker->scratch, site->function, site->inst).count);
    LIST_EACH (part, &witness->parts) {
        const StepKind kind = (*part)->kind;
        if (kind == STEP_REMEDY)
            holds = holds && check_remedy(checker, record, site, *part);
        else
            holds = holds && check_fits(checker, record, kind == STEP_FACT || kind == STEP_PASSED) &&
                    check_fact(checker, record->function, record->value, *part);
    }
    return holds;
}

const PassChecker checks_checker = {.check_decision = check_decision,
                                    .check_advice = check_advice,
                                    .check_lemma_statement = check_lemma_statement,
                                    .check_lemma_proofs = check_lemma_proofs};
