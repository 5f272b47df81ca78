/* Checks that a field or a capture is absent. Trusted.
 *
 * A field's bytes are reached by name, by copying its struct whole, or through the layout. A copy, whole or
 * field by field, puts them in the same field again. So if the layout is not observable, and nothing that the
 * program needs extracts the field or uses its address for other than writing, no run depends on them.
 * Checks, effects and drops are all needed, so they stay, with all that they read. */
#include "evidence/check/passes/strictness.h"

#include "evidence/record/places.h"

typedef struct {
    const MirFunction *function;
    bool *is_needed;
    bool *is_followed; /* an address that is needed for more than a write */
} Needs;

static uint32_t real_operands(const MirProgram *program, const MirFunction *function, const Inst *inst)
{
    if (inst->op == OP_CALL)
        return mir_function(program, inst->callee)->params.count;
    if (inst->op == OP_RETURN)
        return inst->operands.count - function->ghost_outputs;
    return inst->op == OP_MARK ? 0 : inst->operands.count;
}

static void find_needed(Checker *c, const Needs *needs)
{
    Values pending = {0};
    EACH_VALUE (value, needs->function) {
        const Inst *inst = mir_inst(needs->function, value);
        if (inst->site || op_infos[inst->op].class != OP_IS_PURE)
            LIST_PUSH(c->scratch, &pending, value);
    }
    while (pending.count) {
        const ValueId value = LIST_POP(&pending);
        const Inst *inst = mir_inst(needs->function, value);
        const uint32_t count =
            needs->is_needed[value.n] ? 0 : real_operands(c->subject.program, needs->function, inst);
        needs->is_needed[value.n] = true;
        for (uint32_t i = 0; i < count; i++) {
            const ValueId origin = mir_field_origin(needs->function, inst, i);
            LIST_PUSH(c->scratch, &pending, origin.n ? origin : inst->operands.items[i]);
        }
    }
}

static void note_read(FieldFacts *facts, const MirType *type, uint32_t field)
{
    const uint32_t key[] = {type->number, field};
    map_put(&facts->read, key, sizeof key, type);
}

/* Backwards, so that an inner address is judged before the one that it comes from. A phi follows all. */
static void find_reads(Checker *c, FieldFacts *facts, const Needs *needs)
{
    const MirFunction *function = needs->function;
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        const bool writes =
            inst->op == OP_STORE || inst->op == OP_FILL || inst->op == OP_COPY || inst->op == OP_STORE_TAG;
        const uint32_t count =
            needs->is_needed[value.n] ? real_operands(c->subject.program, function, inst) : 0;
        for (uint32_t i = writes || mir_is_inner_address(inst); i < count; i++)
            needs->is_followed[inst->operands.items[i].n] = true;
    }
    for (ValueId value = {function->insts.count - 1}; value.n; value.n--) {
        const Inst *inst = mir_inst(function, value);
        if (inst->op == OP_EXTRACT && needs->is_needed[value.n])
            note_read(facts, mir_operand(function, inst, 0)->type, inst->field);
        if (!mir_is_inner_address(inst) || !needs->is_followed[value.n])
            continue;
        needs->is_followed[inst->operands.items[0].n] = true;
        if (inst->op == OP_FIELD)
            note_read(facts, mir_operand(function, inst, 0)->type->element, inst->field);
    }
}

void need_field_facts(Checker *c, FieldFacts *facts)
{
    const MirProgram *program = c->subject.program;
    if (facts->exposures)
        return;
    *facts = (FieldFacts){find_observable_layouts(c->arena, program),
                          ARENA_ARRAY(c->arena, bool, program->types->count),
                          {.arena = c->arena}};
    for (uint32_t i = 0; i < program->types->count; i++)
        facts->keeps_layout[i] = facts->exposures[i].is_observable;
    EACH_FUNCTION (id, program) {
        const MirFunction *function = mir_function(program, id);
        const Needs needs = {function, ARENA_ARRAY(c->scratch, bool, function->insts.count),
                             ARENA_ARRAY(c->scratch, bool, function->insts.count)};
        find_needed(c, &needs);
        find_reads(c, facts, &needs);
    }
}

bool check_absent_field(Checker *c, const FieldFacts *facts, const MirType *type, uint32_t field)
{
    const Exposure *exposure = &facts->exposures[type->number];
    if (exposure->is_observable) {
        const ProgramPoint cause = exposure->cause;
        return (!cause.value.n || check_unguarded(c, HIDDEN_USES, cause.function, cause.value)) &&
               checker_refuse_guard(c, cause.value.n ? GUARD_EFFECT : GUARD_UNKNOWN,
                                    "the layout of %s is observable", type->name);
    }
    const uint32_t key[] = {type->number, field};
    return !map_get(&facts->read, key, sizeof key) ||
           checker_refuse(c, REFUSE_WITNESS, "%s.%s is read", type->name, type->fields.items[field].name);
}
