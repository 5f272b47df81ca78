/* `specialise`: a function that is passed a known closure or `dyn` gets a copy in which that parameter's code
 * is a constant. The copy passes it on in the same way, and calls it directly. It comes after the other
 * edits, so that each copy has them all. */
#include "backend-c/apply/editor.h"

/* With several such parameters, the combinations could be very many. */
enum { MAX_COPIES = 64 };

typedef struct {
    FunctionId origin; /* of a copy; otherwise itself */
    uint32_t copies;
} Lineage;

typedef struct {
    Application *application;
    Map copies;             /* by origin and the known code of each argument */
    LIST(Lineage) lineages; /* by FunctionId */
} Specialiser;

/* The `function` or `table` instruction in a closure or `dyn` that is to be followed, or null. */
static const Inst *known_code(const MirFunction *function, ValueId value)
{
    const Inst *inst = mir_inst(function, value);
    const Inst *code =
        inst->op == OP_AGGREGATE && inst->operands.count == 2 ? mir_operand(function, inst, 1) : inst;
    return code != inst && code->is_reshaped ? code : NULL;
}

static ValueId emit_code(MirBuilder *builder, const MirFunction *from, const Inst *code)
{
    Values operands = {0};
    LIST_EACH (operand, &code->operands)
        LIST_PUSH(builder->program->arena, &operands, emit_code(builder, from, mir_inst(from, *operand)));
    return mir_emit(builder, *code, operands.items, operands.count);
}

static void bind_parameters(MirProgram *program, MirFunction *copy, const MirFunction *caller,
                            const Inst *call)
{
    Editor editor = {.builder = {.program = program, .function = copy}};
    const Values entry = mir_block(copy, ENTRY_BLOCK)->insts;
    LIST_EACH (value, &entry) {
        const Inst param = *mir_inst(copy, *value);
        const Inst *code =
            param.op == OP_PARAM ? known_code(caller, call->operands.items[param.index]) : NULL;
        if (!code)
            continue;
        MirBuilder *builder = editor_before(&editor, *value);
        const Inst part = {.op = OP_EXTRACT, .type = param.type->fields.items[0].type};
        const ValueId object = MIR_EMIT(builder, part, mir_emit(builder, param, NULL, 0));
        const ValueId constant = emit_code(builder, caller, code);
        mir_forward(builder, *value, MIR_OP(builder, OP_AGGREGATE, param.type, object, constant));
    }
    editor_flush(&editor);
    mir_compact(program, copy);
}

static FunctionId callee_for(Specialiser *s, const MirFunction *caller, const Inst *call)
{
    Arena *arena = s->application->arena;
    MirProgram *program = s->application->program;
    const FunctionId origin = s->lineages.items[call->callee.n].origin;
    LIST(uint32_t) key = {0};
    for (uint32_t i = 0; i < call->operands.count; i++) {
        const Inst *code = known_code(caller, call->operands.items[i]);
        if (!code)
            continue;
        LIST_PUSH(arena, &key, i);
        LIST_PUSH(arena, &key, code->operands.count);
        for (uint32_t k = 0; k < code->operands.count; k++)
            LIST_PUSH(arena, &key, mir_operand(caller, code, k)->callee.n);
        if (code->op == OP_FUNCTION)
            LIST_PUSH(arena, &key, code->callee.n);
    }
    if (!key.count)
        return origin;
    LIST_PUSH(arena, &key, origin.n);
    const MirFunction *known = map_get(&s->copies, key.items, key.count * sizeof *key.items);
    if (known || s->lineages.items[origin.n].copies == MAX_COPIES)
        return known ? known->id : origin;

    MirFunction *copy = mir_function_copy(program->arena, mir_function(program, origin));
    copy->id = (FunctionId){program->functions.count};
    copy->name =
        arena_printf(program->arena, "%s for code %u", copy->name, ++s->lineages.items[origin.n].copies);
    copy->symbol = NULL;
    copy->has_unknown_callers = false;
    LIST_PUSH(program->arena, &program->functions, copy);
    LIST_PUSH(arena, &s->lineages, (Lineage){.origin = origin});
    map_put(&s->copies, key.items, key.count * sizeof *key.items, copy);
    bind_parameters(program, copy, caller, call);
    return copy->id;
}

/* The function that an indirect call is known to reach, or none. */
static FunctionId known_target(const MirFunction *function, const Inst *call)
{
    const Inst *code = mir_operand(function, call, 0);
    const Inst *method = code->op == OP_LOAD ? mir_operand(function, code, 0) : NULL;
    const bool is_method =
        method && method->op == OP_ELEMENT && mir_operand(function, method, 1)->op == OP_CONST;
    const Inst *part = is_method ? mir_operand(function, method, 0) : code;
    code = part->op == OP_EXTRACT && part->field == 1 ? known_code(function, part->operands.items[0]) : NULL;
    if (code && is_method)
        code = mir_operand(function, code, (uint32_t)mir_operand(function, method, 1)->integer);
    return code ? code->callee : (FunctionId){0};
}

void apply_specialisation(Application *application)
{
    MirProgram *program = application->program;
    Specialiser s = {.application = application, .copies = {.arena = application->arena}};
    for (FunctionId id = {0}; id.n < program->functions.count; id.n++)
        LIST_PUSH(application->arena, &s.lineages, (Lineage){.origin = id});
    EACH_FUNCTION (id, program) {
        MirFunction *function = program->functions.items[id.n];
        bool has_changed = false;
        LIST_EACH (inst, &function->insts) {
            const FunctionId target =
                inst->op == OP_CALL_INDIRECT ? known_target(function, inst) : (FunctionId){0};
            if (target.n) {
                inst->op = OP_CALL;
                inst->callee = target;
                inst->operands =
                    (Values){inst->operands.items + 1, inst->operands.count - 1, inst->operands.count - 1};
                has_changed = true;
            }
            if (inst->op == OP_CALL)
                inst->callee = callee_for(&s, function, inst);
        }
        if (has_changed)
            mir_compact(program, function);
    }
}
