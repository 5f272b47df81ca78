/* Carries out the decisions of the strictness pass, but for absent fields: first in each function for itself,
 * and then at all calls. */
#include "backend-c/apply/strictness.h"

static void change_parameter(Residence *residences, Signature *signature, FunctionId id, ValueId param,
                             Order order)
{
    Residence *own = &residences[id.n];
    const MirFunction *function = own->editor.builder.function;
    if (!signature->parameters)
        signature->parameters = ARENA_ARRAY(own->application->arena, Decision, function->params.count);
    signature->parameters[mir_inst(function, param)->index] = order.decision;
    if (order.decision == DECISION_ABSENT)
        mir_delete(&own->editor.builder, param);
    else if (order.decision == DECISION_PASS_BY_VALUE)
        receive_by_value(&own->editor, param);
    else
        receive_by_address(own, param, order.strictness->store);

    LIST_EACH (lent, &order.strictness->lent) {
        Residence *caller = &residences[lent->function.n];
        const Inst *load = mir_inst(caller->editor.builder.function, lent->load);
        if (load->op == OP_LOAD)
            residence_set(caller, lent->load, load->operands.items[0]);
    }
}

static void edit_sites(Residence *residences, Signature *signature, const MirFunction *original)
{
    const Plan *plan = residences[original->id.n].application->plan;
    EACH_VALUE (value, original) {
        const Inst *mark = mir_inst(original, value);
        if (!mark->site || (mark->site->kind != SITE_DEMAND && mark->site->kind != SITE_RESULT))
            continue;
        const Order order = plan_order(plan, original->id, value);
        if (order.decision == DECISION_KEPT)
            continue;
        if (order.decision == DECISION_EVALUATE_EARLY)
            evaluate_early(&residences[original->id.n].editor, mark->operands.items[0],
                           order.strictness->twin);
        else if (mark->site->kind == SITE_DEMAND)
            change_parameter(residences, signature, original->id, mark->operands.items[0], order);
        else if (mark->index)
            signature->absent_parts |= 1U << (mark->index - 1);
        else
            signature->has_no_result = true;
    }
}

void apply_strictness(Application *application)
{
    const MirProgram *original = plan_program(application->plan);
    const uint32_t count = application->program->functions.count;
    Signature *signatures = ARENA_ARRAY(application->arena, Signature, count);
    Residence *residences = ARENA_ARRAY(application->arena, Residence, count);
    EACH_FUNCTION (id, application->program)
        residences[id.n] = residence_open(application, id);
    EACH_FUNCTION (id, original)
        edit_sites(residences, &signatures[id.n], mir_function(original, id));
    EACH_FUNCTION (id, application->program) {
        residence_close(&residences[id.n]);
        trim_signature(&residences[id.n].editor, &signatures[id.n]);
    }
    EACH_FUNCTION (id, application->program) {
        fit_calls(&residences[id.n], signatures);
        editor_flush(&residences[id.n].editor);
    }
}
