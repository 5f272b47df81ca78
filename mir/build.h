/* Makes and edits MIR. Only the front end, and the backend on its own copy, may. */
#pragma once

#include "mir/mir.h"

MirProgram *mir_program_create(Arena *arena, const Sources *sources);

/* Shares types and statics with the original, and nothing that can be edited. */
MirProgram *mir_program_copy(Arena *arena, const MirProgram *program);
MirFunction *mir_function_copy(Arena *arena, const MirFunction *original);

/* With an empty entry block and a void result. */
MirFunction *mir_add_function(MirProgram *program, const char *name, Span span);

/* The bytes are copied. */
const MirStatic *mir_add_static(MirProgram *program, const MirType *element, uint64_t count,
                                const void *bytes);

/* Appends to `block`, giving each instruction `span`. To put instructions inside a block, take its list away
 * and emit it again, with `mir_place` for those that stay. */
typedef struct {
    MirProgram *program;
    MirFunction *function;
    BlockId block;
    Span span;
} MirBuilder;

BlockId mir_add_block(MirBuilder *builder);

/* Valid until the next instruction, or block, is added. */
Inst *mir_edit(MirBuilder *builder, ValueId value);
Block *mir_edit_block(MirBuilder *builder, BlockId block);

/* Adds `inst` to the function, with a copy of `operands`, and appends it to the block. A phi or a slot may be
 * emitted at any time: compaction moves phis to the front of their block, and slots to the first block. */
ValueId mir_emit(MirBuilder *builder, Inst inst, const ValueId *operands, uint32_t count);

/* MIR_EMIT(builder, ((Inst){.op = OP_ADD, .type = type}), a, b) */
#define MIR_EMIT(builder, inst, ...)                        \
    mir_emit(builder, inst, (const ValueId[]){__VA_ARGS__}, \
             (uint32_t)(sizeof((const ValueId[]){__VA_ARGS__}) / sizeof(ValueId)))

/* MIR_OP(builder, OP_ADD, type, a, b) */
#define MIR_OP(builder, op_, type_, ...) \
    MIR_EMIT(builder, ((Inst){.op = (op_), .type = (type_)}), __VA_ARGS__)

ValueId mir_const(MirBuilder *builder, const MirType *type, Wide integer);

/* Appends an instruction that exists already and is in no block's list. */
void mir_place(MirBuilder *builder, ValueId value);

/* Both end the block and record its edges. A phi's operands follow the order in which its edges were made. */
void mir_jump(MirBuilder *builder, BlockId target);
void mir_branch(MirBuilder *builder, ValueId condition, BlockId if_true, BlockId if_false);

/* Makes every use of `value` a use of `replacement`, which dominates it. */
void mir_forward(MirBuilder *builder, ValueId value, ValueId replacement);

/* Deletes an instruction that nothing uses, whatever its effect or site. */
void mir_delete(MirBuilder *builder, ValueId value);

/* Brings the function to the form that `mir.h` describes. On the way it resolves forwards, and drops
 * unreachable blocks, phis with one distinct operand, jumps between blocks that can be one, and pure values
 * that nothing needs. All ids change. It takes time in proportion to the function. */
void mir_compact(MirProgram *program, MirFunction *function);

/* Drops the functions that nothing can call, and renumbers the others. All must be compact. */
void mir_drop_unreachable_functions(MirProgram *program);
