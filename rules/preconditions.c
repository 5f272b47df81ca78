/* Evaluates preconditions. */
#include "rules/preconditions.h"

#include "mir/holding.h"

#define X(name, text, has_limit) {text, has_limit},
const PreconditionInfo precondition_infos[PRECONDITION_COUNT] = {RULE_PRECONDITIONS(X)};
#undef X

/* A mark with no operand is about its function's result. */
static uint64_t marked_size(const MirFunction *function, const Inst *mark)
{
    const MirType *type = mark->operands.count ? mir_operand(function, mark, 0)->type : function->result;
    return type->kind == MIR_POINTER ? type->element->size : type->size;
}

uint64_t site_size(const MirFunction *function, const Inst *inst)
{
    if (inst->op == OP_MARK)
        return marked_size(function, inst);
    if (inst->op == OP_BOX_NEW)
        return inst->type->element->size;
    if (inst->op == OP_DANGLING)
        return VECTOR_FRAME_BYTES;
    if (inst->op == OP_RESERVE)
        return mir_operand(function, inst, 0)->type->element->element->size;
    return inst->op == OP_STORE ? mir_operand(function, inst, 1)->type->size : 0;
}

bool precondition_holds(const Precondition *precondition, const SiteContext *site)
{
    const uint64_t size = site_size(site->function, site->inst);
    switch (precondition->kind) {
    case PRECONDITION_SIZE_AT_MOST: return size <= precondition->limit;
    case PRECONDITION_SIZE_AT_LEAST: return size >= precondition->limit;
    case PRECONDITION_FRAME_AT_MOST: return (Wide)site->promoted_bytes + size <= precondition->limit;
    case PRECONDITION_OF_BOX: return site->inst->op == OP_BOX_NEW;
    case PRECONDITION_OF_VECTOR: return site->inst->op == OP_DANGLING;
    case PRECONDITION_OUTSIDE_RECURSION: return !site->is_recursive;
    case PRECONDITION_COUNT: break;
    }
    return false;
}

const Precondition *rule_unmet_precondition(const Rule *rule, const SiteContext *site)
{
    LIST_EACH (precondition, &rule->preconditions)
        if (!precondition_holds(precondition, site))
            return precondition;
    return NULL;
}

void site_context_advance(SiteContext *site, const Rule *rule)
{
    if (rule && rule->decision == DECISION_STACK_PROMOTE)
        site->promoted_bytes += site_size(site->function, site->inst);
    if (rule && rule->decision == DECISION_HEAPIFY)
        site->promoted_bytes += SMALL_BUFFER_BYTES;
}
