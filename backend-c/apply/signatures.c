/* `pass-by-value`, `used-once`, and `absent` of a parameter or a result: both sides of each call. */
#include "backend-c/apply/strictness.h"

/* Emits a new instruction for the parameter, at the start of the function. */
static ValueId retype(Editor *editor, ValueId param, const MirType *type, Access access)
{
    Inst inst = *mir_inst(editor->builder.function, param);
    MirParam *declared = &editor->builder.function->params.items[inst.index];
    *declared = (MirParam){.name = declared->name, .type = type, .access = access};
    inst.type = type;
    return mir_emit(editor_at_start(editor), inst, NULL, 0);
}

/* The C compiler keeps the slot in registers. */
void receive_by_value(Editor *editor, ValueId param)
{
    const Inst inst = *mir_inst(editor->builder.function, param);
    const ValueId slot = add_slot(editor, inst.type->element, inst.name);
    const ValueId value = retype(editor, param, inst.type->element, ACCESS_OWNED);
    MIR_OP(&editor->builder, OP_STORE, NULL, slot, value);
    mir_forward(&editor->builder, param, slot);
}

void receive_by_address(Residence *residence, ValueId param, ValueId store)
{
    MirBuilder *builder = &residence->editor.builder;
    const MirType *type = mir_inst(builder->function, param)->type;
    const ValueId address =
        retype(&residence->editor, param, mir_pointer_type(builder->program->types, type), ACCESS_SHARED);
    residence_take_over(residence, param, address);
    if (store.n) {
        mir_forward(builder, mir_inst(builder->function, store)->operands.items[0], address);
        mir_delete(builder, store);
    }
}

static bool is_absent_part(const Signature *signature, uint32_t field)
{
    return signature->absent_parts >> field & 1;
}

static const MirType *trimmed_type(MirProgram *program, const MirType *whole, const Signature *signature)
{
    MirType *type =
        mir_declare_type(program->types, MIR_STRUCT, arena_printf(program->arena, "part of %s", whole->name));
    MirFields fields = {0};
    for (uint32_t i = 0; i < whole->fields.count; i++)
        if (!is_absent_part(signature, i))
            LIST_PUSH(program->types->arena, &fields, whole->fields.items[i]);
    mir_define_struct(program->types, type, fields);
    return type;
}

static void trim_return(Editor *editor, ValueId end, const Signature *signature)
{
    MirBuilder *builder = editor_before(editor, end);
    const ValueId whole = mir_inst(builder->function, end)->operands.items[0];
    const MirFields *fields = &builder->function->result->fields;
    Values parts = {0};
    for (uint32_t i = 0; i < fields->count; i++) {
        const Inst source = *mir_inst(builder->function, whole);
        const Inst part = {.op = OP_EXTRACT, .type = fields->items[i].type, .field = i};
        if (!is_absent_part(signature, i))
            LIST_PUSH(builder->program->arena, &parts,
                      source.op == OP_AGGREGATE ? source.operands.items[i] : MIR_EMIT(builder, part, whole));
    }
    const ValueId trimmed =
        mir_emit(builder, (Inst){.op = OP_AGGREGATE, .type = signature->trimmed}, parts.items, parts.count);
    mir_edit(builder, end)->operands.items[0] = trimmed;
}

static void trim_result(Editor *editor, Signature *signature)
{
    MirFunction *function = editor->builder.function;
    MirProgram *program = editor->builder.program;
    if (signature->has_no_result)
        signature->absent_parts = 0;
    else if (!signature->absent_parts)
        return;
    signature->trimmed =
        signature->has_no_result ? program->types->none : trimmed_type(program, function->result, signature);
    EACH_VALUE (value, function) {
        if (mir_inst(function, value)->op != OP_RETURN)
            continue;
        if (signature->has_no_result)
            mir_edit(&editor->builder, value)->operands.count = 0;
        else
            trim_return(editor, value, signature);
    }
    function->result = signature->trimmed;
}

void trim_signature(Editor *editor, Signature *signature)
{
    MirFunction *function = editor->builder.function;
    trim_result(editor, signature);
    if (!signature->parameters)
        return;
    uint32_t *indices = ARENA_ARRAY(editor->builder.program->arena, uint32_t, function->params.count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < function->params.count; i++) {
        indices[i] = kept;
        if (signature->parameters[i] != DECISION_ABSENT)
            function->params.items[kept++] = function->params.items[i];
    }
    function->params.count = kept;
    LIST_EACH (inst, &function->insts)
        if (inst->op == OP_PARAM)
            inst->index = indices[inst->index];
}

/* A value that has no home is copied to a slot, which all calls share for that type and position. */
static ValueId emit_address_of(Residence *residence, Map *copies, ValueId call, uint32_t index)
{
    Editor *editor = &residence->editor;
    const ValueId value = mir_inst(editor->builder.function, call)->operands.items[index];
    const MirType *type = mir_inst(editor->builder.function, value)->type;
    if (residence_behind(residence, value).n)
        return residence_behind(residence, value);
    const uint32_t key[] = {type->number, index};
    if (!map_get(copies, key, sizeof key)) {
        const ValueId fresh = add_slot(editor, type, "argument");
        map_put(copies, key, sizeof key, ARENA_COPY(copies->arena, ValueId, &fresh, 1));
    }
    const ValueId *slot = map_get(copies, key, sizeof key);
    MIR_OP(editor_before(editor, call), OP_STORE, NULL, *slot, value);
    return *slot;
}

static void fit_arguments(Residence *residence, Map *copies, ValueId call, const Decision *parameters)
{
    Editor *editor = &residence->editor;
    const Values operands = mir_inst(editor->builder.function, call)->operands;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < operands.count; i++) {
        ValueId argument = operands.items[i];
        const MirType *type = mir_inst(editor->builder.function, argument)->type;
        if (parameters[i] == DECISION_PASS_BY_VALUE)
            argument = MIR_OP(editor_before(editor, call), OP_LOAD, type->element, argument);
        else if (parameters[i] == DECISION_USED_ONCE)
            argument = emit_address_of(residence, copies, call, i);
        if (parameters[i] != DECISION_ABSENT)
            operands.items[kept++] = argument;
    }
    mir_edit(&editor->builder, call)->operands.count = kept;
}

void fit_calls(Residence *residence, const Signature *signatures)
{
    MirBuilder *builder = &residence->editor.builder;
    Map copies = {.arena = residence->application->arena};
    EACH_VALUE (value, builder->function) {
        Inst *inst = mir_edit(builder, value);
        const Inst *call = inst->op == OP_EXTRACT ? mir_operand(builder->function, inst, 0) : inst;
        if (call->op != OP_CALL)
            continue;
        const Signature *signature = &signatures[call->callee.n];
        if (inst != call) {
            if (signature->absent_parts)
                inst->field -=
                    (uint32_t)__builtin_popcount(signature->absent_parts & ((1U << inst->field) - 1));
            continue;
        }
        if (signature->trimmed)
            inst->type = signature->trimmed;
        if (signature->parameters)
            fit_arguments(residence, &copies, value, signature->parameters);
    }
}
