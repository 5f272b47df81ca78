/* Proposes that a field or a capture be absent, if no instruction of the program reads it. */
#include "passes/strictness/strictness.h"

/* A call with a larger result may be built in the field. */
enum { MAX_RETURNED_BY_VALUE = 128 };

typedef struct {
    Workshop *workshop;
    Strictness *state;
    const Graph *graph;
    bool *is_read;    /* by ValueId: it matters for more than a ghost, or the address of a write */
    bool *holds_call; /* by ValueId: it is a large result, or is built from one */
} Scan;

static void note_reader(const Scan *scan, const MirType *type, uint32_t field, ValueId reader)
{
    const uint32_t key[] = {type->number, field};
    const ProgramPoint site = {scan->graph->function->id, reader};
    if (!map_get(&scan->state->readers, key, sizeof key))
        map_put(&scan->state->readers, key, sizeof key,
                ARENA_COPY(scan->workshop->arena, ProgramPoint, &site, 1));
}

static void spread_reading(const Scan *scan, ValueId value)
{
    Values pending = {0};
    LIST_PUSH(scan->workshop->scratch, &pending, value);
    while (pending.count) {
        const ValueId next = LIST_POP(&pending);
        const Inst *inst = mir_inst(scan->graph->function, next);
        if (!scan->is_read[next.n] && op_infos[inst->op].class == OP_IS_PURE)
            for (uint32_t i = 0; i < inst->operands.count; i++) {
                const ValueId whole = mir_field_origin(scan->graph->function, inst, i);
                LIST_PUSH(scan->workshop->scratch, &pending, whole.n ? whole : inst->operands.items[i]);
            }
        scan->is_read[next.n] = true;
    }
}

/* A write needs its indices, and the pointer that it starts from. */
static void spread_writing(const Scan *scan, ValueId address)
{
    const Inst *inst = mir_inst(scan->graph->function, address);
    for (; mir_is_inner_address(inst); inst = mir_inst(scan->graph->function, address)) {
        if (inst->op == OP_ELEMENT)
            spread_reading(scan, inst->operands.items[1]);
        address = inst->operands.items[0];
    }
    spread_reading(scan, address);
}

static void visit_root(const Scan *scan, const Inst *inst)
{
    const MirFunction *function = scan->graph->function;
    uint32_t count = inst->operands.count;
    if (inst->op == OP_CALL)
        count -= mir_function(scan->workshop->subject.program, inst->callee)->ghost_inputs;
    else if (inst->op == OP_RETURN)
        count -= function->ghost_outputs;
    const bool writes = inst->op == OP_FILL || inst->op == OP_COPY ||
                        (inst->op == OP_STORE && !scan->holds_call[inst->operands.items[1].n]);
    for (uint32_t i = 0; i < count; i++)
        (writes && !i ? spread_writing : spread_reading)(scan, inst->operands.items[i]);
}

static void find_held_calls(const Scan *scan, ValueId value)
{
    const Inst *inst = mir_inst(scan->graph->function, value);
    scan->holds_call[value.n] = inst->op == OP_CALL && inst->type->size > MAX_RETURNED_BY_VALUE;
    for (uint32_t i = 0; mir_is_constructor(inst) && i < inst->operands.count; i++) {
        if (!scan->holds_call[inst->operands.items[i].n])
            continue;
        scan->holds_call[value.n] = true;
        if (inst->type->kind == MIR_STRUCT)
            note_reader(scan, inst->type, i, inst->operands.items[i]);
    }
}

static void scan_function(const Scan *scan)
{
    const MirFunction *function = scan->graph->function;
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        find_held_calls(scan, value);
        if (inst->op != OP_MARK && (inst->site || op_infos[inst->op].class != OP_IS_PURE))
            visit_root(scan, inst);
    }
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        if (!scan->is_read[value.n] || (inst->op != OP_EXTRACT && inst->op != OP_FIELD))
            continue;
        const MirType *whole = mir_operand(function, inst, 0)->type;
        note_reader(scan, inst->op == OP_FIELD ? whole->element : whole, inst->field, value);
    }
}

void find_field_readers(Workshop *w, Strictness *state)
{
    EACH_FUNCTION (id, w->subject.program) {
        const uint32_t count = mir_function(w->subject.program, id)->insts.count;
        scan_function(&(Scan){w, state, w->graphs[id.n], ARENA_ARRAY(w->scratch, bool, count),
                              ARENA_ARRAY(w->scratch, bool, count)});
        arena_clear(w->scratch);
    }
}

Proposal propose_absent_field(const Question *question)
{
    const Strictness *state = question->state;
    const Inst *mark = question->context->inst;
    const MirType *type = mir_operand(question->graph->function, mark, 0)->type;
    const uint32_t key[] = {type->number, mark->index};
    const ProgramPoint *reader = map_get(&state->readers, key, sizeof key);
    const Exposure *exposure = &state->exposures[type->number];
    if (!reader && !exposure->is_observable)
        return proposal_of(question, true, STEP_UNUSED);
    const ProgramPoint cause = reader ? *reader : exposure->cause;
    const StepKind kind = reader ? STEP_NEEDED : cause.value.n ? STEP_OBSERVED : STEP_OBSERVABLE;
    return proposal_with(question, false,
                         (Step){.kind = kind, .function = cause.function, .value = cause.value});
}
