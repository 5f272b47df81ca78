/* Keeps, for each value, the set of decisions that touch it. */
#include "evidence/record/conflicts.h"

#include "evidence/record/form.h"

static Touches touches_of(Arena *arena, const Subject *subject, const Record *record)
{
    const Inst *inst = mir_inst(mir_function(subject->program, record->function), record->value);
    const RecordForm *form = form_of(subject->program, record);
    Touches touches = {0};
    LIST_PUSH(arena, &touches, (Touch){record->function, record->value});
    if (inst->op == OP_MARK)
        LIST_EACH (operand, &inst->operands)
            LIST_PUSH(arena, &touches, (Touch){record->function, *operand});
    if (form->add_touches)
        form->add_touches(arena, subject, record, &touches);
    return touches;
}

Decision conflicts_enter(Map *ledger, Arena *scratch, const Subject *subject, const Record *record)
{
    const Decision decision = record->rule->decision;
    uint32_t forbidden = 0;
    for (Decision other = 0; other < DECISION_COUNT; other++)
        forbidden |= (uint32_t)(subject->rules->conflicts[decision][other] != NULL) << other;
    if (!forbidden)
        return DECISION_COUNT;

    const Touches touches = touches_of(scratch, subject, record);
    LIST_EACH (touch, &touches) {
        const uint32_t *present = map_get(ledger, touch, sizeof *touch);
        if (present && *present & forbidden)
            return (Decision)__builtin_ctz(*present & forbidden);
    }
    LIST_EACH (touch, &touches) {
        const uint32_t *before = map_get(ledger, touch, sizeof *touch);
        const uint32_t present = (before ? *before : 0) | 1U << decision;
        map_put(ledger, touch, sizeof *touch, ARENA_COPY(ledger->arena, uint32_t, &present, 1));
    }
    return DECISION_COUNT;
}
