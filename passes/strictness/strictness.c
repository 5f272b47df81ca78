/* The strictness pass: proposes what need not be passed, returned, stored or computed twice. Untrusted. */
#include "passes/strictness/strictness.h"

#include "mir/twins.h"

static void *start(Workshop *w)
{
    const MirProgram *program = w->subject.program;
    Strictness state = {.places = places_create(w->arena, program, w->calls),
                        .exposures = find_observable_layouts(w->arena, program),
                        .readers = {.arena = w->arena},
                        .hidden_uses = ARENA_ARRAY(w->arena, ValueId, program->functions.count)};
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        for (ValueId value = {function->insts.count - 1}; value.n; value.n--)
            if (call_graph_guards(w->calls, mir_inst(function, value)) & HIDDEN_USES)
                state.hidden_uses[id.n] = value;
    }
    find_field_readers(w, &state);
    return ARENA_COPY(w->arena, Strictness, &state, 1);
}

static Proposal needed_by(const Question *question, FunctionId function, ValueId user)
{
    return proposal_with(question, false, (Step){.kind = STEP_NEEDED, .function = function, .value = user});
}

static Proposal propose_absent_result(const Question *question)
{
    const Workshop *w = question->workshop;
    const uint32_t part = question->context->inst->index;
    LIST_EACH (site, &w->calls->nodes[question->graph->function->id.n].callers) {
        const Graph *graph = w->graphs[site->caller.n];
        LIST_EACH (user, &graph->users[site->call.n]) {
            const Inst *use = mir_inst(graph->function, *user);
            const bool needs_it = use->op == OP_OUTPUT
                                      ? use->operands.items[0].n == site->call.n
                                      : use->op != OP_EXTRACT || !part || use->field + 1 == part;
            if (needs_it)
                return needed_by(question, site->caller, *user);
        }
    }
    return proposal_of(question, true, STEP_UNUSED);
}

static Proposal propose_absent_parameter(const Question *question, ValueId param)
{
    const Values *users = &question->graph->users[param.n];
    return users->count ? needed_by(question, question->graph->function->id, users->items[0])
                        : proposal_of(question, true, STEP_UNUSED);
}

/* Why the value cannot move to the head of its block, or null. */
static Step *find_barrier(const Question *question, ValueId value)
{
    const MirFunction *function = question->graph->function;
    Step *preceded = NULL;
    for (ValueId at = mir_block(function, mir_inst(function, value)->block)->insts.items[0]; at.n <= value.n;
         at.n++) {
        Step *blocked = proposal_blocked_by(question, at);
        if (blocked)
            return blocked;
        if (op_infos[mir_inst(function, at)->op].class != OP_IS_PURE)
            preceded = proposal_with(question, false, (Step){.kind = STEP_PRECEDED, .value = at}).witness;
    }
    return preceded;
}

static Proposal propose_evaluate_early(const Question *question, ValueId value)
{
    const MirFunction *function = question->graph->function;
    const ValueId twin =
        mir_find_twin(function, value, graph_other_arm(question->graph, mir_inst(function, value)->block));
    Step *barrier = find_barrier(question, value);
    barrier = barrier ? barrier : find_barrier(question, twin);
    return barrier ? (Proposal){false, barrier}
                   : proposal_with(question, true, (Step){.kind = STEP_TWIN, .value = twin});
}

static Proposal propose(const Question *question)
{
    const Inst *mark = question->context->inst;
    if (mark->site->kind == SITE_RESULT)
        return propose_absent_result(question);
    if (mark->site->kind != SITE_DEMAND)
        return propose_absent_field(question);

    const ValueId subject = mark->operands.items[0];
    const Decision wanted = question->rule->decision;
    if (mir_inst(question->graph->function, subject)->op != OP_PARAM)
        return wanted == DECISION_EVALUATE_EARLY ? propose_evaluate_early(question, subject) : (Proposal){0};
    switch (wanted) {
    case DECISION_ABSENT: return propose_absent_parameter(question, subject);
    case DECISION_PASS_BY_VALUE: return propose_pass_by_value(question, subject);
    case DECISION_USED_ONCE: return propose_used_once(question, subject);
    default: return (Proposal){0};
    }
}

const PassDefinition strictness_pass = {.start = start, .propose = propose};
