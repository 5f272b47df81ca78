/* Runs instructions, one at a time, as `mir/ops.h` defines them. */
#include "interp/machine.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool misses_type(const Machine *m, Wide exact)
{
    const MirType *type = operand_type(m, 0);
    return integer_wrap(type, exact) != exact;
}

static bool is_boundary(const Machine *m, uint64_t offset)
{
    if (offset > unsigned_operand(m, 1))
        stop_with_fault(m, "access outside its object: a boundary is sought past the end of the text");
    return offset == unsigned_operand(m, 1) ||
           (*memory_read(m, operand(m, 0)->address + offset, 1) & 0xC0) != 0x80;
}

static bool are_equal_bytes(const Machine *m)
{
    const uint64_t size = unsigned_operand(m, 2);
    const uint8_t *first = memory_read(m, operand(m, 0)->address, size);
    return memcmp(first, memory_read(m, operand(m, 1)->address, size), size) == 0;
}

/* Only a C compiler knows the true layout of an imported struct. */
static const MirType *measured_type(const Machine *m)
{
    if (m->inst->measured->has_foreign_layout)
        stop_with_refusal(m, op_infos[m->inst->op].text);
    return m->inst->measured;
}

static _Noreturn void run_panic(const Machine *m)
{
    const char *reason = panic_texts[m->inst->reason];
    if (m->inst->reason != PANIC_MESSAGE)
        stop_with_panic(m, reason, strlen(reason));
    const uint64_t size = unsigned_operand(m, 1);
    stop_with_panic(m, memory_read(m, operand(m, 0)->address, size), size);
}

/* The operands, as integers, as floats and as pointers. */
#define A (operand(m, 0)->integer)
#define B (operand(m, 1)->integer)
#define C (operand(m, 2)->integer)
#define FLOAT_A float_operand(m, 0)
#define FLOAT_B float_operand(m, 1)
#define POINTER_A (operand(m, 0)->address)
#define POINTER_B (operand(m, 1)->address)
#define TARGET_TYPE (operand_type(m, 0)->element)

/* NOLINTNEXTLINE(readability-function-size): a table, a row a case */
static void run_instruction(Machine *m, const Inst *inst)
{
    const MirType *type = inst->type;
    switch (inst->op) {
    case OP_CONST: result(m)->integer = inst->integer; return;
    case OP_FLOAT: give_float(m, inst->real); return;
    case OP_STATIC: result(m)->address = static_address(m, inst->data); return;
    case OP_SLOT: run_slot(m); return;
    case OP_PHI: run_phi(m); return;
    case OP_FORWARD: give_value(m, operand(m, 0)); return;
    case OP_MARK: return;

    case OP_PARAM: run_param(m); return;
    case OP_INPUT: run_input(m); return;
    case OP_CALL: frame_enter(m, inst->callee); return;
    case OP_OUTPUT: run_output(m); return;
    case OP_RUNTIME: run_runtime_call(m); return;

    case OP_FUNCTION: result(m)->address = code_address(inst->callee.n); return;
    case OP_TABLE: result(m)->address = run_table(m); return;
    case OP_SYMBOL: result(m)->address = run_symbol(m); return;
    case OP_FOREIGN: run_c_function(m, inst->symbol); return;
    case OP_CALL_INDIRECT:
    case OP_FOREIGN_INDIRECT: run_indirect_call(m); return;
    case OP_CAST: result(m)->address = POINTER_A; return;

    case OP_ADD: give_exact(m, A + B); return;
    case OP_SUB: give_exact(m, A - B); return;
    case OP_MUL: give_exact(m, integer_product(A, B)); return;
    case OP_DIV:
    case OP_REM: run_divide(m); return;
    case OP_SHL:
    case OP_SHR: run_shift(m); return;

    case OP_WRAP_ADD: give_integer(m, integer_wrap(type, A + B)); return;
    case OP_WRAP_SUB: give_integer(m, integer_wrap(type, A - B)); return;
    case OP_WRAP_MUL: give_integer(m, integer_wrap(type, integer_low_product(A, B))); return;
    case OP_ADD_OVERFLOWS: result(m)->integer = misses_type(m, A + B); return;
    case OP_SUB_OVERFLOWS: result(m)->integer = misses_type(m, A - B); return;
    case OP_MUL_OVERFLOWS: result(m)->integer = misses_type(m, integer_product(A, B)); return;
    case OP_AND: give_integer(m, A & B); return;
    case OP_OR: give_integer(m, A | B); return;
    case OP_XOR: give_integer(m, A ^ B); return;
    case OP_NOT: result(m)->integer = !A; return;
    case OP_MIN: give_integer(m, A < B ? A : B); return;
    case OP_MAX: give_integer(m, A > B ? A : B); return;
    case OP_EQ: result(m)->integer = A == B; return;
    case OP_NE: result(m)->integer = A != B; return;
    case OP_LT: result(m)->integer = A < B; return;
    case OP_LE: result(m)->integer = A <= B; return;
    case OP_SELECT: give_value(m, operand(m, A ? 1 : 2)); return;
    case OP_CONVERT: give_integer(m, A); return;
    case OP_TRUNCATE: give_integer(m, integer_wrap(type, A)); return;

    case OP_FADD: give_float(m, FLOAT_A + FLOAT_B); return;
    case OP_FSUB: give_float(m, FLOAT_A - FLOAT_B); return;
    case OP_FMUL: give_float(m, FLOAT_A * FLOAT_B); return;
    case OP_FDIV: give_float(m, FLOAT_A / FLOAT_B); return;
    case OP_FMIN: give_float(m, float_min(FLOAT_A, FLOAT_B)); return;
    case OP_FMAX: give_float(m, -float_min(-FLOAT_A, -FLOAT_B)); return;
    case OP_FNEG:
    case OP_FABS: run_float_sign(m); return;
    case OP_FSQRT: give_float(m, sqrt(FLOAT_A)); return;
    case OP_FFLOOR: give_float(m, floor(FLOAT_A)); return;
    case OP_FCEIL: give_float(m, ceil(FLOAT_A)); return;
    case OP_FEQ: result(m)->integer = FLOAT_A == FLOAT_B; return;
    case OP_FLT: result(m)->integer = FLOAT_A < FLOAT_B; return;
    case OP_FLE: result(m)->integer = FLOAT_A <= FLOAT_B; return;
    case OP_TO_FLOAT: run_to_float(m); return;
    case OP_TO_INT: run_to_int(m); return;
    case OP_BITS: run_bits(m); return;

    case OP_BOUNDS: check(m, A < B, PANIC_BOUNDS); return;
    case OP_RANGE: check(m, A <= B && B <= C, PANIC_RANGE); return;
    case OP_SAME_LENGTH: check(m, A == B, PANIC_LENGTH); return;
    case OP_BOUNDARY:
        check(m, is_boundary(m, unsigned_operand(m, 2)) && is_boundary(m, unsigned_operand(m, 3)),
              PANIC_BOUNDARY);
        return;

    case OP_AGGREGATE: run_aggregate(m); return;
    case OP_REPEAT: run_repeat(m); return;
    case OP_VARIANT: run_variant(m); return;
    case OP_FROM_TAG: run_from_tag(m); return;
    case OP_EXTRACT: run_extract(m); return;
    case OP_TAG: run_tag(m); return;
    case OP_PAYLOAD: run_payload(m); return;

    case OP_FIELD: result(m)->address = POINTER_A + TARGET_TYPE->fields.items[inst->field].offset; return;
    case OP_PAYLOAD_AT: run_payload_at(m); return;
    case OP_FIRST: result(m)->address = POINTER_A; return;
    case OP_ELEMENT:
        result(m)->address = address_advance(m, POINTER_A, (uint64_t)B, type->element->size);
        return;
    case OP_LOAD: run_load(m); return;
    case OP_LOAD_TAG: run_load_tag(m); return;
    case OP_STORE: run_store(m); return;
    case OP_STORE_TAG: run_store_tag(m); return;
    case OP_COPY: memory_copy(m, POINTER_A, POINTER_B, size_of_elements(m, (uint64_t)C, TARGET_TYPE)); return;
    case OP_FILL: run_fill(m); return;
    case OP_EQUAL_BYTES: result(m)->integer = are_equal_bytes(m); return;

    case OP_EXPOSE:
    case OP_FROM_RAW:
    case OP_ADDRESS: result(m)->integer = POINTER_A; return;
    case OP_VOLATILE_LOAD:
    case OP_ATOMIC_LOAD: run_load(m); return;
    case OP_VOLATILE_STORE:
    case OP_ATOMIC_STORE: run_store(m); return;
    case OP_ATOMIC_SWAP:
    case OP_ATOMIC_ADD:
    case OP_ATOMIC_COMPARE_EXCHANGE: run_atomic_update(m); return;
    case OP_SIZE_OF: give_integer(m, measured_type(m)->size); return;
    case OP_ALIGN_OF: give_integer(m, measured_type(m)->align); return;
    case OP_ZERO: run_zero(m); return;

    case OP_BOX_NEW:
        result(m)->address = heap_allocate(m, OBJECT_BLOCK, type->element->size, inst->is_failing);
        return;
    case OP_IS_NULL: result(m)->integer = !POINTER_A; return;
    case OP_CONTENTS: result(m)->address = POINTER_A; return;
    case OP_BOX_FREE: heap_free(m, POINTER_A, OBJECT_BLOCK, TARGET_TYPE->size); return;
    case OP_DANGLING: result(m)->address = DANGLING_ADDRESS; return;
    case OP_RESERVE: result(m)->integer = run_reserve(m, 0); return;
    case OP_BUFFER_FREE: run_buffer_free(m); return;
    case OP_ARENA_CREATE: run_arena_create(m); return;
    case OP_ARENA_ALLOCATE: result(m)->address = run_arena_allocate(m); return;
    case OP_ARENA_RESET: run_arena_reset(m); return;

    case OP_JUMP: run_jump(m); return;
    case OP_BRANCH: run_branch(m); return;
    case OP_RETURN: run_return(m); return;
    case OP_PANIC: run_panic(m);
    case OP_EXIT: stop_with_status((int)A);
    case OP_UNREACHABLE: stop_with_fault(m, "reached code that is said to be unreachable");
    }
    stop_with_refusal(m, op_infos[inst->op].text);
}

static Machine machine_create(const MirProgram *program, const Plan *plan_or_null)
{
    Arena *arena = arena_create();
    Machine machine = {.arena = arena,
                       .program = program,
                       .plan = plan_or_null,
                       .layouts = ARENA_ARRAY(arena, FrameLayout, program->functions.count),
                       .memory.statics = ARENA_ARRAY(arena, Address, program->statics.count),
                       .memory.tables.arena = arena};
    add_argument(&machine, program->sources->items[0]->path);
    return machine;
}

static _Noreturn void run_main(Machine *m, Watcher watcher, void *context)
{
    heap_start(m);
    frame_enter(m, m->program->main);
    for (;;) {
        Frame *frame = m->frame;
        frame->at.n++;
        m->inst = mir_inst(frame->function, frame->at);
        if (watcher)
            watcher(m, context);
        run_instruction(m, m->inst);
    }
}

void interp_run(const MirProgram *program, const Plan *plan_or_null, const char *const *arguments,
                uint32_t argument_count)
{
    Machine machine = machine_create(program, plan_or_null);
    for (uint32_t i = 0; i < argument_count; i++)
        add_argument(&machine, arguments[i]);
    run_main(&machine, NULL, NULL);
}

void interp_watch(const MirProgram *program, Watcher watcher, void *context)
{
    Machine machine = machine_create(program, NULL);
    run_main(&machine, watcher, context);
}
