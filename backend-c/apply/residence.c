/* Turns the uses of a value into loads from its home. The printer folds each load into its user. */
#include "backend-c/apply/residence.h"

Residence residence_open(Application *application, FunctionId function)
{
    MirProgram *program = application->program;
    const bool is_original = function.n < plan_program(application->plan)->functions.count;
    return (Residence){application,
                       {.builder = {.program = program, .function = program->functions.items[function.n]},
                        .original = is_original ? application->editors[function.n].original : NULL},
                       {.arena = application->arena}};
}

void residence_set(Residence *residence, ValueId value, ValueId home)
{
    map_put(&residence->homes, &value, sizeof value, ARENA_COPY(residence->homes.arena, ValueId, &home, 1));
}

void residence_take_over(Residence *residence, ValueId value, ValueId home)
{
    Inst *inst = mir_edit(&residence->editor.builder, value);
    *inst = (Inst){.op = OP_CONST, .block = inst->block, .type = inst->type, .span = inst->span};
    residence_set(residence, value, home);
}

ValueId residence_of(const Residence *residence, ValueId value)
{
    const ValueId *home = map_get(&residence->homes, &value, sizeof value);
    return home ? *home : (ValueId){0};
}

ValueId residence_behind(const Residence *residence, ValueId operand)
{
    const MirFunction *function = residence->editor.builder.function;
    const uint32_t key[] = {function->id.n, operand.n};
    return map_get(&residence->application->home_loads, key, sizeof key)
               ? mir_inst(function, operand)->operands.items[0]
               : (ValueId){0};
}

static bool takes_part(const Inst *inst)
{
    return inst->op == OP_EXTRACT || inst->op == OP_PAYLOAD;
}

/* A small part is read where it is taken. A large one shares the home of the whole. */
static bool shares_home(const Inst *inst)
{
    return inst->op == OP_FORWARD || (takes_part(inst) && inst->type->size > MAX_READ_AT_ONCE);
}

static bool is_resident(const Residence *residence, ValueId value)
{
    while (!residence_of(residence, value).n) {
        const Inst *inst = mir_inst(residence->editor.builder.function, value);
        if (!shares_home(inst))
            return false;
        value = inst->operands.items[0];
    }
    return true;
}

static ValueId emit_address(Residence *residence, ValueId value)
{
    MirBuilder *builder = &residence->editor.builder;
    const Inst inst = *mir_inst(builder->function, value);
    if (residence_of(residence, value).n)
        return residence_of(residence, value);
    const ValueId whole = emit_address(residence, inst.operands.items[0]);
    if (inst.op == OP_FORWARD)
        return whole;
    const Inst part = {.op = inst.op == OP_EXTRACT ? OP_FIELD : OP_PAYLOAD_AT,
                       .type = mir_pointer_type(builder->program->types, inst.type),
                       .variant = inst.variant,
                       .field = inst.field};
    return MIR_EMIT(builder, part, whole);
}

static void read_from_home(Residence *residence, ValueId user, uint32_t index)
{
    const MirFunction *function = residence->editor.builder.function;
    const Inst inst = *mir_inst(function, user);
    const ValueId value = inst.operands.items[index];
    MirBuilder *builder = editor_before(
        &residence->editor,
        inst.op == OP_PHI
            ? mir_block_end(function, mir_block(function, inst.block)->predecessors.items[index])
            : user);
    if (takes_part(&inst) || inst.op == OP_TAG) {
        inst.operands.items[0] = emit_address(residence, inst.op == OP_TAG ? value : user);
        mir_edit(builder, user)->op = inst.op == OP_TAG ? OP_LOAD_TAG : OP_LOAD;
        return;
    }
    const ValueId address = emit_address(residence, value);
    inst.operands.items[index] = MIR_OP(builder, OP_LOAD, mir_inst(function, value)->type, address);
    const uint32_t key[] = {function->id.n, inst.operands.items[index].n};
    map_put(&residence->application->home_loads, key, sizeof key, function);
}

void residence_close(Residence *residence)
{
    const MirFunction *function = residence->editor.builder.function;
    editor_flush(&residence->editor);
    const uint32_t count = residence->homes.count ? function->insts.count : 0;
    for (ValueId user = {1}; user.n < count; user.n++)
        for (uint32_t i = 0; i < mir_inst(function, user)->operands.count; i++)
            if (!shares_home(mir_inst(function, user)) &&
                is_resident(residence, mir_inst(function, user)->operands.items[i]))
                read_from_home(residence, user, i);
    editor_flush(&residence->editor);
}

MirBuilder *editor_at_start(Editor *editor)
{
    return editor_before(editor, mir_block(editor->builder.function, ENTRY_BLOCK)->insts.items[0]);
}

ValueId add_last_parameter(Editor *editor, MirParam param)
{
    MirFunction *function = editor->builder.function;
    const Inst inst = {
        .op = OP_PARAM, .type = param.type, .name = param.name, .index = function->params.count};
    LIST_PUSH(editor->builder.program->arena, &function->params, param);
    return mir_emit(editor_at_start(editor), inst, NULL, 0);
}

ValueId add_slot(Editor *editor, const MirType *type, const char *name)
{
    const Inst slot = {
        .op = OP_SLOT, .type = mir_pointer_type(editor->builder.program->types, type), .name = name};
    return mir_emit(editor_at_start(editor), slot, NULL, 0);
}
