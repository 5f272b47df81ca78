/* Checks batched loops, once every record in them has passed. Trusted. `loop_to_batch` has the argument. */
#include "evidence/check/passes/checks.h"
#include "evidence/check/plan_checks.h"
#include "evidence/record/loops.h"

typedef struct {
    Checker *checker;
    FunctionId function;
} Decided;

static const Step *removal(const void *context, ValueId check)
{
    const Decided *d = context;
    const Verdict *verdict = &d->checker->verdicts[d->function.n][check.n];
    return verdict->order.decision == DECISION_REMOVED ? witness_parse(d->checker->scratch, verdict->witness)
                                                       : NULL;
}

static const Step *lemma(const void *context, uint32_t index)
{
    const Decided *d = context;
    return d->checker->subject.lemmas[d->function.n].items[index];
}

static bool check_batch(Checker *checker, FunctionId function, ValueId sum)
{
    const Verdict *verdicts = checker->verdicts[function.n];
    const Graph *graph = checker_graph(checker, function);
    CheckOrder *order = (CheckOrder *)verdicts[sum.n].order.check;
    checker->line = verdicts[sum.n].line;
    arena_clear(checker->scratch);

    Values totals = {0};
    const LoopChecks checks = {&(Decided){checker, function}, removal, lemma};
    const Values sums = loop_to_batch(checker->scratch, graph, order->header, &checks, &totals);
    bool is_whole = sums.count > 0;
    LIST_EACH (other, &sums)
        is_whole = is_whole && verdicts[other->n].order.decision == DECISION_BATCHED;
    /* The proofs behind a narrowed division could rest on a total. */
    const Values insts = loop_to_copy(checker->scratch, graph, order->header);
    LIST_EACH (value, &insts)
        is_whole = is_whole && verdicts[value->n].order.decision != DECISION_NARROW;
    LIST_EACH (total, &totals)
        order->addend |= total->n == mir_inst(graph->function, sum)->operands.items[0].n;
    return is_whole ||
           checker_refuse(checker, REFUSE_WITNESS,
                          "the loop does more than count and add up, or something else depends on a total");
}

bool check_batches(Checker *checker)
{
    EACH_FUNCTION (id, checker->subject.program)
        EACH_VALUE (value, mir_function(checker->subject.program, id))
            if (checker->verdicts[id.n][value.n].order.decision == DECISION_BATCHED &&
                !check_batch(checker, id, value))
                return false;
    return true;
}
