/* Finds conditions that would prove a check if they were tested earlier: before its loop, or at the entry. */
#include "evidence/record/loops.h"
#include "passes/prover/query.h"

enum { STEPS_PER_GUARD = 4000 };

/* A guard that wants a value above the first, or allows a variable less room than the second, comes from the
 * range of some type rather than from the program, and would seldom hold. */
enum { LIKELY_FLOOR = 4096, LIKELY_ROOM = 1024 };

static bool is_testable(const Query *query, Poly e)
{
    if (query->guard_place.n != ENTRY_BLOCK.n)
        return loop_can_test(query->knowledge->graph, query->guard_place, e);
    POLY_EACH_ATOM (atom, e) {
        const Inst *inst = knowledge_inst(query->knowledge, *atom);
        if (!inst || (inst->op != OP_PARAM && inst->op != OP_INPUT))
            return false;
    }
    return true;
}

static uint32_t keep_testable(const void *context, Monomial monomial)
{
    return !is_testable(context, (Poly){.terms = &(Term){1, monomial}, .count = 1});
}

static bool is_likely(Poly guard)
{
    Wide steepest = 1;
    bool has_room = false;
    for (uint32_t i = 0; i < guard.count; i++) {
        steepest = guard.terms[i].times > steepest ? guard.terms[i].times : steepest;
        has_room |= guard.terms[i].times < 0;
    }
    if (has_room)
        return guard.constant <= LIKELY_FLOOR &&
               (steepest <= LIKELY_FLOOR || -guard.constant / steepest >= LIKELY_ROOM);
    return guard.constant < 0 && (steepest == 1 || -guard.constant / steepest >= LIKELY_ROOM);
}

/* A small constant limit is right for an array, but against a length it is an accident of what else is known.
 */
static bool is_accident(const Query *query, Poly guard)
{
    const Poly denial = query->frames[query->premise_count].assumption->form;
    bool has_room = false;
    for (uint32_t i = 0; i < denial.count; i++)
        has_room |= denial.terms[i].times > 0;
    return has_room && guard.count == 1 && guard.terms[0].times > 0 && guard.constant > -LIKELY_FLOOR;
}

/* The fewer terms the better. */
void guess_guard(Query *query)
{
    const Facts residues = project(query, keep_testable, query);
    LIST_EACH (residue, &residues) {
        const Poly guard = poly_deny(query->arena, (*residue)->form);
        if (is_testable(query, guard) && is_likely(guard) && !is_accident(query, guard) &&
            (!query->guard.count || guard.count < query->guard.count))
            query->guard = guard;
    }
}

Step *prover_prove_given(Prover *prover, FunctionId function, ValueId point, const Statement *goal,
                         BlockId place)
{
    arena_clear(prover->scratch);
    Statement weakened = *goal;
    Step *proof = NULL;
    while (!proof) {
        Query query = query_at(prover, function, point);
        query.guard_place = place;
        proof = search_within_allowance(&query, &weakened, STEPS_PER_GUARD);
        if (!proof && (!query.guard.count || weakened.premise_count == STATEMENT_MAX_PREMISES))
            return NULL;
        if (!proof)
            weakened.premises[weakened.premise_count++] = query.guard;
    }
    while (weakened.premise_count > goal->premise_count) {
        const Statement guard = statement_copy(
            prover->arena, &(Statement){.conclusion = weakened.premises[--weakened.premise_count]});
        Step *given =
            step_create(prover->arena, (Step){.kind = STEP_GIVEN,
                                              .statement = ARENA_COPY(prover->arena, Statement, &guard, 1)});
        LIST_PUSH(prover->arena, &given->parts, proof);
        proof = given;
    }
    return proof;
}
