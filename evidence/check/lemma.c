/* Checks lemmas. Trusted.
 *
 * A lemma is owed at each moment just before it starts to hold: on an edge into its loop, at a call of its
 * function, at a return from it, at a write to its family. Consider the first moment in a run at which some
 * lemma is owed and false. Its proof cites only lemmas that started to hold earlier, so those are true; and
 * they are still true, since a lemma may name only what cannot change until it is owed again. The proof is
 * sound, so there is no such moment. The debts are listed from the program, so none can be left out. */
#include "evidence/check/checker.h"
#include "evidence/record/elements.h"

/* An invariant names its header's phis and trip count, and what is fixed before the loop starts. Any other
 * join is a loop that makes no trips. */
static bool is_fixed_in_loop(const Graph *graph, BlockId header, Atom atom)
{
    const MirFunction *function = graph->function;
    const uint32_t number = atom_number(atom);
    if (atom_kind(atom) == ATOM_TRIPS)
        return number && number <= header.n && graph_dominates(graph, (BlockId){number}, header);
    if ((atom_kind(atom) != ATOM_VALUE && atom_kind(atom) != ATOM_QUOTIENT) || !number ||
        number >= function->insts.count)
        return false;

    const Inst *inst = mir_inst(function, (ValueId){number});
    if (inst->block.n == header.n)
        return inst->op == OP_PHI && atom_kind(atom) == ATOM_VALUE && mir_is_integral(inst->type);
    return mir_is_integral(inst->type) && graph_dominates(graph, inst->block, header);
}

static bool may_name(const Graph *graph, const Step *lemma, Poly e)
{
    POLY_EACH_ATOM (atom, e) {
        const AtomKind kind = atom_kind(*atom);
        const bool allowed = lemma->kind == STEP_INVARIANT
                                 ? is_fixed_in_loop(graph, lemma->block, *atom)
                                 : kind == ATOM_IN || (kind == ATOM_OUT && lemma->kind != STEP_ENTRY);
        if (!allowed)
            return false;
    }
    return true;
}

/* The lemma is the newest of its function. */
static bool check_element_statement(Checker *checker, const Graph *graph, const Step *lemma)
{
    const FunctionId id = graph->function->id;
    const Family *family = family_can_start_at(graph->function, lemma->value)
                               ? family_of(checker->families, checker->arena, id, lemma->value, &(int64_t){0})
                               : NULL;
    if (!family)
        return checker_refuse(checker, REFUSE_LEMMA, "not every write of what v%u reads is known",
                              lemma->value.n);
    LIST_LAST(&checker->lemma_uses[id.n]).family = family;
    return element_statement_fits(graph, family, lemma->statement) ||
           checker_refuse(checker, REFUSE_LEMMA,
                          "the lemma is no bound on elements by what is fixed while they live");
}

bool check_lemma_statement(Checker *checker, FunctionId function, const Step *lemma)
{
    const MirProgram *program = checker->subject.program;
    const Graph *graph = checker_graph(checker, function);
    if (lemma->kind == STEP_ELEMENT)
        return check_element_statement(checker, graph, lemma);
    if (lemma->kind == STEP_EXIT_WITH && lemma->variant >= graph->function->result->variants.count)
        return checker_refuse(checker, REFUSE_LEMMA, "the result has no variant %u", lemma->variant);
    if (lemma->kind != STEP_INVARIANT && lemma->kind != STEP_ENTRY && lemma->kind != STEP_EXIT &&
        lemma->kind != STEP_EXIT_WITH)
        return checker_refuse(checker, REFUSE_WITNESS, "'%s' is no lemma", step_text(lemma->kind));
    if (lemma->kind == STEP_INVARIANT &&
        (!lemma->block.n || lemma->block.n >= graph->function->blocks.count ||
         mir_block(graph->function, lemma->block)->predecessors.count < 2))
        return checker_refuse(checker, REFUSE_LEMMA, "b%u is no loop's header, or other join",
                              lemma->block.n);
    if (lemma->kind == STEP_ENTRY && (graph->function->has_unknown_callers || function.n == program->main.n))
        return checker_refuse(checker, REFUSE_LEMMA, "not every caller of %s is known",
                              graph->function->name);

    const Statement *statement = lemma->statement;
    bool allowed = !statement->is_equation && may_name(graph, lemma, statement->conclusion);
    for (uint32_t i = 0; i < statement->premise_count; i++)
        allowed = allowed && may_name(graph, lemma, statement->premises[i]);
    return allowed || checker_refuse(checker, REFUSE_LEMMA,
                                     "the lemma is no inequality over what is fixed while it holds");
}

static Debts debts_of(Checker *checker, FunctionId function, const Step *lemma)
{
    const MirProgram *program = checker->subject.program;
    /* The gate has seen that a function's lemmas so far stand on successive lines. */
    const LemmaUse *uses = checker->lemma_uses[function.n].items;
    const Family *family = uses[checker->line - uses[0].line].family;
    if (family)
        return element_debts(checker->scratch, program, checker_graph(checker, function), family,
                             lemma->statement);
    return claim_debts(checker->scratch, program, checker->calls, function, lemma);
}

bool check_lemma_proofs(Checker *checker, FunctionId function, const Step *lemma)
{
    const Debts debts = debts_of(checker, function, lemma);
    if (debts.count != lemma->parts.count)
        return checker_refuse(checker, REFUSE_LEMMA, "the lemma is owed at %u places, and has %u proofs",
                              debts.count, lemma->parts.count);
    for (uint32_t i = 0; i < debts.count; i++) {
        if (!check_debt(checker, &debts.items[i], lemma->parts.items[i]))
            return false;
    }
    return true;
}
