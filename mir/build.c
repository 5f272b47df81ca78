/* Adds to, edits and copies MIR. */
#include "mir/build.h"

#include <assert.h>

MirProgram *mir_program_create(Arena *arena, const Sources *sources)
{
    MirProgram *program = ARENA_NEW(arena, MirProgram);
    *program = (MirProgram){.arena = arena, .sources = sources, .types = ARENA_NEW(arena, MirTypes)};
    mir_types_init(program->types, arena);
    LIST_PUSH(arena, &program->functions, NULL);
    return program;
}

MirFunction *mir_function_copy(Arena *arena, const MirFunction *original)
{
    MirFunction *function = ARENA_COPY(arena, MirFunction, original, 1);
    function->arena = arena;
    LIST_CLONE(arena, &function->params);
    LIST_CLONE(arena, &function->insts);
    LIST_CLONE(arena, &function->blocks);
    LIST_EACH (inst, &function->insts)
        LIST_CLONE(arena, &inst->operands);
    LIST_EACH (block, &function->blocks) {
        LIST_CLONE(arena, &block->insts);
        LIST_CLONE(arena, &block->predecessors);
        LIST_CLONE(arena, &block->successors);
    }
    return function;
}

MirProgram *mir_program_copy(Arena *arena, const MirProgram *program)
{
    MirProgram *copy = ARENA_COPY(arena, MirProgram, program, 1);
    copy->arena = arena;
    LIST_CLONE(arena, &copy->functions);
    LIST_CLONE(arena, &copy->statics);
    EACH_FUNCTION (id, copy)
        copy->functions.items[id.n] = mir_function_copy(arena, mir_function(program, id));
    return copy;
}

MirFunction *mir_add_function(MirProgram *program, const char *name, Span span)
{
    MirFunction *function = ARENA_NEW(program->arena, MirFunction);
    *function = (MirFunction){.arena = program->arena,
                              .id = {program->functions.count},
                              .name = name,
                              .span = span,
                              .result = program->types->none};
    LIST_PUSH(program->arena, &function->insts, (Inst){0});
    LIST_PUSH(program->arena, &function->blocks, (Block){0});
    LIST_PUSH(program->arena, &function->blocks, (Block){0});
    LIST_PUSH(program->arena, &program->functions, function);
    return function;
}

const MirStatic *mir_add_static(MirProgram *program, const MirType *element, uint64_t count,
                                const void *bytes)
{
    MirStatic *data = ARENA_NEW(program->arena, MirStatic);
    *data = (MirStatic){.number = program->statics.count,
                        .element = element,
                        .count = count,
                        .bytes = arena_copy(program->arena, bytes, count, element->size)};
    LIST_PUSH(program->arena, &program->statics, data);
    return data;
}

BlockId mir_add_block(MirBuilder *builder)
{
    LIST_PUSH(builder->function->arena, &builder->function->blocks, (Block){0});
    return (BlockId){builder->function->blocks.count - 1};
}

Inst *mir_edit(MirBuilder *builder, ValueId value)
{
    assert(value.n && value.n < builder->function->insts.count);
    return &builder->function->insts.items[value.n];
}

Block *mir_edit_block(MirBuilder *builder, BlockId block)
{
    assert(block.n && block.n < builder->function->blocks.count);
    return &builder->function->blocks.items[block.n];
}

void mir_place(MirBuilder *builder, ValueId value)
{
    mir_edit(builder, value)->block = builder->block;
    LIST_PUSH(builder->function->arena, &mir_edit_block(builder, builder->block)->insts, value);
}

ValueId mir_emit(MirBuilder *builder, Inst inst, const ValueId *operands, uint32_t count)
{
    Arena *arena = builder->function->arena;
    inst.operands = (Values){ARENA_COPY(arena, ValueId, operands, count), count, count};
    if (!inst.type)
        inst.type = builder->program->types->none;
    if (!inst.span.file)
        inst.span = builder->span;

    const ValueId value = {builder->function->insts.count};
    LIST_PUSH(arena, &builder->function->insts, inst);
    mir_place(builder, value);
    return value;
}

ValueId mir_const(MirBuilder *builder, const MirType *type, Wide integer)
{
    return mir_emit(builder, (Inst){.op = OP_CONST, .type = type, .integer = integer}, NULL, 0);
}

static void add_edge(MirBuilder *builder, BlockId target)
{
    Arena *arena = builder->function->arena;
    LIST_PUSH(arena, &mir_edit_block(builder, builder->block)->successors, target);
    LIST_PUSH(arena, &mir_edit_block(builder, target)->predecessors, builder->block);
}

void mir_jump(MirBuilder *builder, BlockId target)
{
    mir_emit(builder, (Inst){.op = OP_JUMP}, NULL, 0);
    add_edge(builder, target);
}

void mir_branch(MirBuilder *builder, ValueId condition, BlockId if_true, BlockId if_false)
{
    mir_emit(builder, (Inst){.op = OP_BRANCH}, &condition, 1);
    add_edge(builder, if_true);
    add_edge(builder, if_false);
}

void mir_forward(MirBuilder *builder, ValueId value, ValueId replacement)
{
    assert(value.n != replacement.n);
    Inst *inst = mir_edit(builder, value);
    inst->op = OP_FORWARD;
    inst->site = NULL;
    inst->operands = (Values){ARENA_COPY(builder->function->arena, ValueId, &replacement, 1), 1, 1};
}

void mir_delete(MirBuilder *builder, ValueId value)
{
    Inst *inst = mir_edit(builder, value);
    *inst = (Inst){.op = OP_CONST, .block = inst->block, .type = builder->program->types->none};
}

void mir_drop_unreachable_functions(MirProgram *program)
{
    Arena *scratch = arena_create();
    FunctionId *new_ids = ARENA_ARRAY(scratch, FunctionId, program->functions.count);
    LIST(FunctionId) pending = {0};
    EACH_FUNCTION (id, program)
        if (id.n == program->main.n || mir_function(program, id)->has_unknown_callers)
            LIST_PUSH(scratch, &pending, id);

    while (pending.count) {
        const FunctionId id = LIST_POP(&pending);
        if (new_ids[id.n].n)
            continue;
        new_ids[id.n] = id;
        const MirFunction *function = mir_function(program, id);
        EACH_VALUE (value, function)
            if (mir_inst(function, value)->op == OP_CALL)
                LIST_PUSH(scratch, &pending, mir_inst(function, value)->callee);
    }

    uint32_t count = 1;
    EACH_FUNCTION (id, program) {
        if (!new_ids[id.n].n)
            continue;
        new_ids[id.n].n = count;
        program->functions.items[count++] = program->functions.items[id.n];
    }
    program->functions.count = count;
    program->main = new_ids[program->main.n];
    EACH_FUNCTION (id, program) {
        MirFunction *function = program->functions.items[id.n];
        function->id = id;
        LIST_EACH (inst, &function->insts)
            if (inst->op == OP_CALL || inst->op == OP_FUNCTION)
                inst->callee = new_ids[inst->callee.n];
    }
    arena_destroy(scratch);
}
