/* Asks the verifier about every combination of types. */
#include "tests/typings.h"

#include "mir/build.h"
#include "mir/typing.h"

static void add_instruction(MirProgram *program, Op op, Typing *typing)
{
    typing->function = mir_add_function(program, "bench", (Span){0});
    MirBuilder builder = {program, typing->function, ENTRY_BLOCK, {0}};
    for (int i = 0; i < TYPING_OPERANDS; i++) {
        const ValueId operand = mir_const(&builder, program->types->u8, 0);
        typing->function->insts.items[operand.n].type = typing->operands[i];
    }
    typing->value = MIR_OP(&builder, OP_ADD, typing->result, (ValueId){1}, (ValueId){2}, (ValueId){3});
    Inst *inst = &typing->function->insts.items[typing->value.n];
    inst->op = op;
    inst->operands.count = (uint32_t)op_infos[op].operands;
}

Typings typings_of(Arena *arena, Op op)
{
    MirProgram *program = mir_program_create(arena, NULL);
    LIST(const MirType *) types = {0};
    LIST_PUSH(arena, &types, program->types->boolean);
    for (unsigned bits = 8; bits <= 64; bits *= 2) {
        LIST_PUSH(arena, &types, mir_int_type(program->types, bits, false));
        LIST_PUSH(arena, &types, mir_int_type(program->types, bits, true));
    }

    uint32_t combinations = types.count;
    for (int i = 0; i < op_infos[op].operands; i++)
        combinations *= types.count;
    Typings typings = {0};
    for (uint32_t combination = 0; combination < combinations; combination++) {
        Typing typing = {.result = types.items[combination % types.count]};
        for (uint32_t i = 0, rest = combination / types.count; i < TYPING_OPERANDS; i++, rest /= types.count)
            typing.operands[i] = types.items[rest % types.count];
        add_instruction(program, op, &typing);
        if (mir_is_well_typed(program, typing.function, mir_inst(typing.function, typing.value)))
            LIST_PUSH(arena, &typings, typing);
    }
    return typings;
}
