/* The shape pass: spends what the other passes have proved on forms that the processor runs faster.
 * Untrusted. */
#include "evidence/record/loops.h"
#include "evidence/record/narrow.h"
#include "passes/shape/forms.h"
#include "passes/vectors.h"

/* A loop that is known to be shorter gains less from wide vectors than its function loses by not being
 * inlined. */
enum { FEWEST_WIDE_TRIPS = 32 };

static Decision decided(const Question *question, ValueId value)
{
    const Workshop *w = question->workshop;
    return record_decision(w->subject.program, &w->records[question->graph->function->id.n][value.n]);
}

static Proposal propose_narrow(const Question *question)
{
    Workshop *w = question->workshop;
    const MirFunction *function = question->graph->function;
    const ValueId division = question->context->inst->operands.items[0];
    Statement goals[NARROW_MAX_GOALS];
    const uint32_t count = narrow_goals(w->scratch, function, division, goals);
    const Proposal proposal = proposal_of(question, true, STEP_NARROW);
    for (uint32_t i = 0; i < count; i++) {
        Step *proof = prover_prove(workshop_prover(w), function->id, division, &goals[i]);
        if (!proof)
            return (Proposal){0};
        LIST_PUSH(w->arena, &proposal.witness->parts, proof);
    }
    return proposal;
}

static bool is_in_loop(const Question *question, ValueId value)
{
    const Graph *graph = question->graph;
    return graph->blocks[mir_inst(graph->function, value)->block.n].loop.n ==
           question->context->inst->block.n;
}

/* A counter, or a sum that nothing else in the loop reads: any other variable makes a trip wait for the last.
 */
static bool is_independent(const Question *question, ValueId phi)
{
    const MirFunction *function = question->graph->function;
    const Inst *inst = mir_inst(function, phi);
    const Inst *next = mir_inst(function, LIST_LAST(&inst->operands));
    const Op op = next->op;
    const bool combines = op == OP_ADD || op == OP_SUB || op == OP_WRAP_ADD || op == OP_XOR || op == OP_OR ||
                          op == OP_AND || op == OP_MIN || op == OP_MAX;
    if (!combines || next->operands.items[0].n != phi.n)
        return false;
    uint32_t readers = 0;
    LIST_EACH (user, &question->graph->users[phi.n])
        readers += is_in_loop(question, *user);
    return readers == 1 || mir_operand(function, next, 1)->op == OP_CONST;
}

/* Whether the index is a counter, give or take what is fixed, so that the elements of successive trips are
 * neighbours. */
static bool is_consecutive(const Question *question, ValueId index)
{
    const Inst *inst = mir_inst(question->graph->function, index);
    if (!is_in_loop(question, index) || inst->op == OP_CONST || inst->op == OP_PHI)
        return true;
    return (inst->op == OP_ADD || inst->op == OP_SUB || inst->op == OP_CONVERT) &&
           index.n - question->site.n < LOOP_MAX_COPIED &&
           is_consecutive(question, inst->operands.items[0]) &&
           (inst->op == OP_CONVERT || !is_in_loop(question, inst->operands.items[1]) ||
            mir_operand(question->graph->function, inst, 1)->op == OP_CONST ||
            mir_operand(question->graph->function, inst, 1)->op == OP_PHI);
}

static bool suits_vectors(const Question *question, ValueId value)
{
    const MirFunction *function = question->graph->function;
    const Inst *inst = mir_inst(function, value);
    const bool is_check = inst->site && mir_guards(inst) == GUARD_BIT(GUARD_TRAP);
    if (is_check)
        return decided(question, value) != DECISION_KEPT && decided(question, value) != DECISION_BATCHED;
    if (inst->op == OP_PHI)
        return inst->block.n == question->context->inst->block.n && is_independent(question, value);
    if (inst->op == OP_BRANCH)
        return inst->block.n == question->context->inst->block.n;
    if (inst->op == OP_ELEMENT)
        return is_consecutive(question, inst->operands.items[1]) &&
               inst->type->element->size <= sizeof(uint64_t);
    return inst->op == OP_STORE || inst->op == OP_JUMP ||
           (op_infos[inst->op].class == OP_IS_PURE && !mir_guards(inst));
}

static Proposal propose_clone(const Question *question)
{
    const MirFunction *function = question->graph->function;
    const BlockId header = question->context->inst->block;
    const Values insts = loop_to_copy(question->workshop->scratch, question->graph, header);
    const Inst *test = mir_operand(function, mir_inst(function, mir_block_end(function, header)), 0);
    if (test->op != OP_LT || function->symbol)
        return (Proposal){0};
    const Inst *limit = mir_operand(function, test, 1);
    bool has_elements = false;
    LIST_EACH (value, &insts) {
        if (!suits_vectors(question, *value))
            return (Proposal){0};
        has_elements |= mir_inst(function, *value)->op == OP_ELEMENT;
    }
    const bool is_long = limit->op != OP_CONST || limit->integer >= FEWEST_WIDE_TRIPS;
    return has_elements && is_long ? proposal_of(question, true, STEP_UNIFORM) : (Proposal){0};
}

static bool is_removed(const void *question, ValueId check)
{
    return decided(question, check) == DECISION_REMOVED;
}

/* Whether overflow checks may wait for the end of a block is for the overflow pass to say. */
static Proposal propose_blocks(const Question *question)
{
    const Trace *trace = vector_trace(question->workshop, question->graph, question->context->inst->block,
                                      &(Removals){question, is_removed});
    if (!trace)
        return (Proposal){0};
    LIST_EACH (check, &trace->checks)
        if (decided(question, *check) == DECISION_KEPT &&
            mir_inst(question->graph->function, *check)->site->kind == SITE_OVERFLOW)
            return (Proposal){0};
    return proposal_of(question, true, STEP_TRACED);
}

static Proposal propose(const Question *question)
{
    if (question->rule->kind == SITE_WIDTH)
        return propose_narrow(question);
    if (question->rule->kind == SITE_BRANCH)
        return propose_one_arm(question);
    if (question->rule->kind == SITE_CALL)
        return propose_specialising(question);
    return question->rule->decision == DECISION_CLONE ? propose_clone(question) : propose_blocks(question);
}

const PassDefinition shape_pass = {.propose = propose};
