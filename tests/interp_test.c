/* Draws each of the interpreter's faults, mostly from MIR that no front end should make. The cases show that
 * it runs correct programs. */
#include "interp/float_text.h"
#include "interp/interp.h"
#include "mir/build.h"
#include "mir/verify.h"
#include "passes/passes.h"
#include "tests/forge.h"
#include "tests/forked.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static Outcome interpret(Arena *arena, const MirProgram *program, const Plan *plan)
{
    Process process = {.out = memfd_create("out", MFD_CLOEXEC), .err = memfd_create("err", MFD_CLOEXEC)};
    process.id = fork();
    if (process.id == 0) {
        skip_parents_exit_handlers();
        dup2(process.out, STDOUT_FILENO);
        dup2(process.err, STDERR_FILENO);
        interp_run(program, plan, NULL, 0);
    }
    cr_assert(process.id > 0);
    return process_finish(arena, process);
}

static MirBuilder add_function(MirProgram *program, const char *name, Span span)
{
    return (MirBuilder){program, mir_add_function(program, name, span), ENTRY_BLOCK, span};
}

/* The `main` of a new program. All of it stands at made.nova:2:1. */
static MirBuilder open_main(void)
{
    Arena *arena = arena_create();
    Sources *sources = ARENA_NEW(arena, Sources);
    LIST_PUSH(arena, sources, source_create(arena, "made.nova", "\nmain", 5));
    MirBuilder b = add_function(mir_program_create(arena, sources), "main", (Span){sources->items[0], 1, 5});
    b.program->main = b.function->id;
    return b;
}

#define TYPES (b.program->types)
#define POINTER(element) mir_pointer_type(TYPES, element)
#define LEAF(...) mir_emit(&b, (Inst){__VA_ARGS__}, NULL, 0)
#define NUMBER(n) mir_const(&b, TYPES->u64, n)
#define LOAD(pointer) MIR_OP(&b, OP_LOAD, mir_inst(b.function, pointer)->type->element, pointer)
#define STORE(pointer, value) MIR_OP(&b, OP_STORE, NULL, pointer, value)

/* Ends `main` and runs it. Nothing is compacted away, so a value needs no use. */
static void expect_fault(MirBuilder b, const char *cause)
{
    LEAF(.op = OP_RETURN);
    mir_verify(b.program, "the test");
    const Outcome outcome = interpret(b.program->arena, b.program, NULL);
    EXPECT_STATUS(outcome, INTERP_FAULT_STATUS);
    EXPECT_CONTAINS(outcome.err, "nova fault at made.nova:2:1: ");
    EXPECT_CONTAINS(outcome.err, cause);
    arena_destroy(b.program->arena);
}

static ValueId slot(MirBuilder b, const MirType *type)
{
    return LEAF(.op = OP_SLOT, .type = POINTER(type));
}

static ValueId new_box(MirBuilder b)
{
    return LEAF(.op = OP_BOX_NEW, .type = mir_box_type(TYPES, TYPES->u64));
}

static ValueId filled_contents(MirBuilder b, ValueId box)
{
    const ValueId contents = MIR_OP(&b, OP_CONTENTS, POINTER(TYPES->u64), box);
    STORE(contents, NUMBER(1));
    return contents;
}

/* The first element of a local array of two. */
static ValueId unfilled_pair(MirBuilder b)
{
    return MIR_OP(&b, OP_FIRST, POINTER(TYPES->u64), slot(b, mir_array_type(TYPES, TYPES->u64, 2)));
}

static ValueId element(MirBuilder b, ValueId first, Wide index)
{
    return MIR_OP(&b, OP_ELEMENT, POINTER(TYPES->u64), first, NUMBER(index));
}

static ValueId empty_vector(MirBuilder b)
{
    const MirType *type = mir_vector_type(TYPES, TYPES->u64);
    const ValueId vector = slot(b, type);
    const ValueId data = LEAF(.op = OP_DANGLING, .type = POINTER(TYPES->u64));
    const ValueId zero = NUMBER(0);
    STORE(vector, MIR_OP(&b, OP_AGGREGATE, type, data, zero, zero));
    return vector;
}

/* The buffer afterwards. */
static ValueId reserve(MirBuilder b, ValueId vector, Wide length, Wide extra)
{
    MIR_OP(&b, OP_RESERVE, TYPES->boolean, vector, NUMBER(length), NUMBER(extra));
    const ValueId data = MIR_OP(&b, OP_FIELD, POINTER(POINTER(TYPES->u64)), vector);
    return LOAD(data);
}

/* enum Side { Left(u64), Right(u64) } */
static const MirType *side_type(MirBuilder b)
{
    MirFields fields = {0};
    MirVariants variants = {0};
    LIST_PUSH(TYPES->arena, &fields, (MirField){.type = TYPES->u64});
    LIST_PUSH(TYPES->arena, &variants, (MirVariant){"Left", fields});
    LIST_PUSH(TYPES->arena, &variants, (MirVariant){"Right", fields});
    MirType *type = mir_declare_type(TYPES, MIR_ENUM, "Side");
    mir_define_enum(TYPES, type, variants, false);
    return type;
}

Test(interp, use_after_free)
{
    MirBuilder b = open_main();
    const ValueId box = new_box(b);
    const ValueId contents = filled_contents(b, box);
    MIR_OP(&b, OP_BOX_FREE, NULL, box);
    filled_contents(b, new_box(b));
    LOAD(contents);
    expect_fault(b, "use after free: the block was made at made.nova:2:1 and ended at made.nova:2:1");
}

Test(interp, use_after_free_when_the_entry_is_used_again)
{
    MirBuilder b = open_main();
    const ValueId box = new_box(b);
    MIR_OP(&b, OP_BOX_FREE, NULL, box);
    for (int i = 0; i < 1500; i++)
        MIR_OP(&b, OP_BOX_FREE, NULL, new_box(b));
    filled_contents(b, box);
    expect_fault(b, "use after free: the block ended long ago");
}

Test(interp, use_after_growth)
{
    MirBuilder b = open_main();
    const ValueId vector = empty_vector(b);
    const ValueId old = reserve(b, vector, 0, 1);
    reserve(b, vector, 0, 5);
    STORE(old, NUMBER(1));
    expect_fault(b, "use after free: the buffer");
}

Test(interp, use_after_arena_reset)
{
    MirBuilder b = open_main();
    const ValueId arena = slot(b, TYPES->region);
    STORE(arena, MIR_OP(&b, OP_ARENA_CREATE, TYPES->region, NUMBER(64)));
    const ValueId first = MIR_OP(&b, OP_ARENA_ALLOCATE, POINTER(TYPES->u64), arena, NUMBER(1));
    MIR_OP(&b, OP_ARENA_ALLOCATE, POINTER(TYPES->u64), arena, NUMBER(1));
    MIR_OP(&b, OP_ARENA_RESET, NULL, arena);
    STORE(first, NUMBER(1));
    expect_fault(b, "use after free: the arena allocation");
}

Test(interp, double_free)
{
    MirBuilder b = open_main();
    const ValueId box = new_box(b);
    MIR_OP(&b, OP_BOX_FREE, NULL, box);
    MIR_OP(&b, OP_BOX_FREE, NULL, box);
    expect_fault(b, "double free: the block");

    b = open_main();
    const ValueId data = reserve(b, empty_vector(b), 0, 1);
    MIR_OP(&b, OP_BUFFER_FREE, NULL, data, NUMBER(4));
    MIR_OP(&b, OP_BUFFER_FREE, NULL, data, NUMBER(4));
    expect_fault(b, "double free: the buffer");
}

Test(interp, invalid_free)
{
    MirBuilder b = open_main();
    MIR_OP(&b, OP_BUFFER_FREE, NULL, reserve(b, empty_vector(b), 0, 1), NUMBER(5));
    expect_fault(b, "a block of 32 bytes is freed as one of 40");

    b = open_main();
    MIR_OP(&b, OP_BUFFER_FREE, NULL, unfilled_pair(b), NUMBER(2));
    expect_fault(b, "not to the start of a buffer, but at offset 0 of the local");
}

Test(interp, uninitialised_reads)
{
    MirBuilder b = open_main();
    const MirType *pair = mir_array_type(TYPES, TYPES->u64, 2);
    const ValueId whole = slot(b, pair);
    STORE(MIR_OP(&b, OP_FIRST, POINTER(TYPES->u64), whole), NUMBER(1));
    LOAD(whole);
    expect_fault(b, "read of uninitialised memory: offset 8 of the local");

    b = open_main();
    const ValueId target = filled_contents(b, new_box(b));
    MIR_OP(&b, OP_COPY, NULL, target, unfilled_pair(b), NUMBER(1));
    LOAD(target);
    expect_fault(b, "read of uninitialised memory: offset 0 of the block");

    b = open_main();
    const MirType *type = side_type(b);
    const ValueId side = slot(b, type);
    STORE(side, MIR_OP(&b, OP_VARIANT, type, NUMBER(1)));
    MIR_EMIT(&b, ((Inst){.op = OP_STORE_TAG, .variant = 1}), side);
    LOAD(side);
    expect_fault(b, "read of uninitialised memory: offset 8 of the local");
}

Test(interp, accesses_outside_an_object)
{
    MirBuilder b = open_main();
    STORE(element(b, unfilled_pair(b), 2), NUMBER(1));
    expect_fault(b, "access outside its object: 8 bytes at offset 16 of the 16-byte local");

    b = open_main();
    element(b, unfilled_pair(b), (Wide)1 << 29);
    expect_fault(b, "access outside its object: a pointer is advanced by 536870912 elements");

    b = open_main();
    MIR_OP(&b, OP_FILL, NULL, unfilled_pair(b), NUMBER(1), NUMBER((Wide)1 << 61));
    expect_fault(b, "access outside its object: no object has 2305843009213693952 elements");

    b = open_main();
    STORE(LEAF(.op = OP_DANGLING, .type = POINTER(TYPES->u64)), NUMBER(1));
    expect_fault(b, "the address 0x1000 is in no object");
}

Test(interp, write_to_a_constant)
{
    MirBuilder b = open_main();
    const MirStatic *data = mir_add_static(b.program, TYPES->u64, 1, &(uint64_t){7});
    STORE(LEAF(.op = OP_STATIC, .type = POINTER(TYPES->u64), .data = data), NUMBER(1));
    expect_fault(b, "write to a constant");
}

Test(interp, pointer_to_a_dead_frame)
{
    MirBuilder b = open_main();
    MirBuilder callee = add_function(b.program, "leak", b.span);
    callee.function->result = POINTER(TYPES->u64);
    MIR_OP(&callee, OP_RETURN, NULL, slot(callee, TYPES->u64));
    STORE(LEAF(.op = OP_CALL, .type = POINTER(TYPES->u64), .callee = callee.function->id), NUMBER(1));
    expect_fault(b, "use of a pointer to a dead frame");
}

Test(interp, unchecked_arithmetic_that_fails)
{
    static const struct {
        Op op;
        uint64_t a, b;
        const char *cause;
    } rows[] = {
        {OP_ADD, UINT64_MAX, 1, "has no check failed: integer overflow"},
        {OP_SUB, 0, 1, "has no check failed: integer overflow"},
        {OP_MUL, UINT64_MAX, UINT64_MAX, "has no check failed: integer overflow"},
        {OP_DIV, 1, 0, "has no check failed: division by zero"},
        {OP_REM, 1, 0, "has no check failed: division by zero"},
        {OP_SHL, 1, 64, "has no check failed: shift amount out of range"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        MirBuilder b = open_main();
        MIR_OP(&b, rows[i].op, TYPES->u64, NUMBER(rows[i].a), NUMBER(rows[i].b));
        expect_fault(b, rows[i].cause);
    }
}

Test(interp, values_that_do_not_fit)
{
    MirBuilder b = open_main();
    MIR_OP(&b, OP_CONVERT, TYPES->u8, NUMBER(256));
    expect_fault(b, "the value 256 does not fit its type 'u8'");

    b = open_main();
    MIR_OP(&b, OP_TO_INT, TYPES->u8, LEAF(.op = OP_FLOAT, .type = TYPES->f64, .real = NAN));
    expect_fault(b, "nan does not fit its type 'u8'");

    b = open_main();
    const ValueId length = slot(b, TYPES->length);
    STORE(length, NUMBER(MIR_MAX_LENGTH + 1));
    LOAD(length);
    expect_fault(b, "the value 281474976710656 does not fit its type 'length'");
}

Test(interp, payload_of_the_wrong_variant)
{
    MirBuilder b = open_main();
    MIR_EMIT(&b, ((Inst){.op = OP_PAYLOAD, .type = TYPES->u64, .variant = 1}),
             MIR_OP(&b, OP_VARIANT, side_type(b), NUMBER(1)));
    expect_fault(b, "payload of the wrong variant: the 'Side' is 'Left', not 'Right'");

    b = open_main();
    const MirType *type = side_type(b);
    const ValueId side = slot(b, type);
    STORE(side, MIR_OP(&b, OP_VARIANT, type, NUMBER(1)));
    MIR_EMIT(&b, ((Inst){.op = OP_PAYLOAD_AT, .type = POINTER(TYPES->u64), .variant = 1}), side);
    expect_fault(b, "payload of the wrong variant");
}

Test(interp, values_that_differ_from_their_ghosts)
{
    MirBuilder b = open_main();
    MirBuilder callee = add_function(b.program, "takes", b.span);
    callee.function->ghost_inputs = 1;
    MIR_OP(&callee, OP_INPUT, TYPES->u64, mir_const(&callee, TYPES->u64, 3));
    mir_emit(&callee, (Inst){.op = OP_RETURN}, NULL, 0);
    MIR_EMIT(&b, ((Inst){.op = OP_CALL, .callee = callee.function->id}), NUMBER(4));
    expect_fault(b, "the input is 3, but its ghost operand is 4");

    b = open_main();
    callee = add_function(b.program, "gives", b.span);
    callee.function->ghost_outputs = 1;
    MIR_OP(&callee, OP_RETURN, NULL, mir_const(&callee, TYPES->u64, 5));
    MIR_OP(&b, OP_OUTPUT, TYPES->u64, NUMBER(6), LEAF(.op = OP_CALL, .callee = callee.function->id));
    expect_fault(b, "the output is 6, but its ghost operand is 5");

    b = open_main();
    reserve(b, empty_vector(b), 1, 1);
    expect_fault(b, "a vector of length 0 and capacity 0 is said to have length 1");
}

Test(interp, unreachable_code)
{
    MirBuilder b = open_main();
    MirBuilder callee = add_function(b.program, "never", (Span){0});
    mir_emit(&callee, (Inst){.op = OP_UNREACHABLE}, NULL, 0);
    LEAF(.op = OP_CALL, .callee = callee.function->id);
    expect_fault(b, "said to be unreachable\n  in never: unreachable");
}

static ValueId expose(MirBuilder b, ValueId pointer)
{
    return MIR_OP(&b, OP_EXPOSE, TYPES->raw, pointer);
}

/* By way of an integer. */
static ValueId raw_plus(MirBuilder b, ValueId raw, Wide bytes)
{
    const ValueId bits = MIR_OP(&b, OP_ADDRESS, TYPES->u64, raw);
    return MIR_OP(&b, OP_ADDRESS, TYPES->raw, MIR_OP(&b, OP_WRAP_ADD, TYPES->u64, bits, NUMBER(bytes)));
}

#define FOREIGN(name, result, ...) \
    MIR_EMIT(&b, ((Inst){.op = OP_FOREIGN, .type = (result), .symbol = (name)}), __VA_ARGS__)

Test(interp, raw_pointers_reach_their_object_and_no_further)
{
    MirBuilder b = open_main();
    const ValueId first = expose(b, unfilled_pair(b));
    const ValueId second = raw_plus(b, first, 8);
    MIR_OP(&b, OP_VOLATILE_STORE, NULL, second, NUMBER(1));
    MIR_OP(&b, OP_VOLATILE_LOAD, TYPES->u64, raw_plus(b, second, UINT64_MAX - 15));
    expect_fault(b, "access outside its object: 8 bytes at offset -8 of the 16-byte local");

    b = open_main();
    MIR_OP(&b, OP_VOLATILE_STORE, NULL, raw_plus(b, expose(b, unfilled_pair(b)), 4), NUMBER(1));
    expect_fault(b, "misaligned access");
}

Test(interp, misuse_of_the_c_library)
{
    MirBuilder b = open_main();
    FOREIGN("free", NULL, expose(b, new_box(b)));
    expect_fault(b, "not to the start of a block from malloc");

    b = open_main();
    ValueId block = FOREIGN("malloc", TYPES->raw, NUMBER(4));
    FOREIGN("memset", TYPES->raw, block, NUMBER('x'), NUMBER(4));
    FOREIGN("strlen", TYPES->u64, block);
    expect_fault(b, "1 bytes at offset 4 of the 4-byte block from malloc");

    b = open_main();
    block = FOREIGN("malloc", TYPES->raw, NUMBER(4));
    FOREIGN("memcpy", TYPES->raw, block, raw_plus(b, block, 1), NUMBER(2));
    expect_fault(b, "the two sides of 'memcpy' overlap");
}

Test(interp, wrong_indirect_calls)
{
    MirBuilder b = open_main();
    MIR_OP(&b, OP_FOREIGN_INDIRECT, NULL, MIR_OP(&b, OP_ADDRESS, TYPES->code, NUMBER(0)));
    expect_fault(b, "call of the address 0x0, which is no function");

    b = open_main();
    MirBuilder callee = add_function(b.program, "bare", b.span);
    callee.function->has_unknown_callers = true;
    mir_emit(&callee, (Inst){.op = OP_RETURN}, NULL, 0);
    const ValueId code = LEAF(.op = OP_FUNCTION, .type = TYPES->code, .callee = callee.function->id);
    MIR_OP(&b, OP_CALL_INDIRECT, NULL, code, NUMBER(1));
    expect_fault(b, "indirect call of 'bare' with the wrong signature");
}

Test(interp, refuses_by_name)
{
    static const Inst calls[] = {{.op = OP_FOREIGN, .symbol = "toupper"},
                                 {.op = OP_RUNTIME, .runtime = RUNTIME_NAMED, .symbol = "thread_start"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        MirBuilder b = open_main();
        MIR_EMIT(&b, calls[i], NUMBER(1));
        LEAF(.op = OP_RETURN);
        Arena *arena = b.program->arena;
        EXPECT_TEXT(
            EXPECT_STATUS(interpret(arena, b.program, NULL), INTERP_REFUSAL_STATUS).err,
            arena_printf(arena, "nova: the interpreter cannot run '%s' at made.nova:2:1\n", calls[i].symbol));
        arena_destroy(arena);
    }
}

/* The gate makes no wrong plan, so the program is changed under a right one. */
Test(interp, removed_check_that_fails)
{
    Forge forge = forge_open("fn main() {\n"
                             "    let cells = [1, 2, 3];\n"
                             "    for (i in 0usize..3) { Console.write(cells[i]); }\n"
                             "}\n");
    Text evidence = {.arena = forge.arena};
    passes_run(&evidence, forge.program, forge.rules, 0);
    const Plan *plan = gate_check(forge.arena, forge.program, forge.rules, text_string(&evidence),
                                  evidence.size, &(Refusal){0});
    const MirFunction *main = forge_function(&forge, "main");
    Inst *check = &main->insts.items[forge_value(&forge, "main", OP_BOUNDS)];
    check->operands.items[1] = check->operands.items[0];

    const Outcome outcome = EXPECT_STATUS(interpret(forge.arena, forge.program, plan), INTERP_FAULT_STATUS);
    EXPECT_CONTAINS(outcome.err, ":3:48: a check that the plan calls removed failed: index out of bounds");
    forge_close(&forge);
}

Test(interp, deep_recursion)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "fn depth(n: u64) -> u64 { if (n == 0) { return 0; } return depth(n - 1) + 1; }\n"
                  "fn main() { Console.writeLine(depth(200000)); Console.writeLine(depth(2000000)); }\n");
    const Outcome outcome = EXPECT_STATUS(NOVA(&box, "run", "--interp", "a.nova"), INTERP_FAULT_STATUS);
    EXPECT_TEXT(outcome.out, "200000\n");
    EXPECT_CONTAINS(outcome.err, "nova fault at a.nova:1:60: stack overflow");
    sandbox_close(&box);
}

Test(interp, counts_and_fails_allocations)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "fn main() {\n"
                  "    using arena = Arena.create(SystemHeap {}, 32);\n"
                  "    var numbers = Vector<u64>.create();\n"
                  "    for (i in 0u64..5) { numbers.push(i)!; let cell = arena.alloc(i)!; }\n"
                  "}\n");
    setenv("NOVA_ALLOC_REPORT", "1", 1);
    EXPECT_TEXT(NOVA(&box, "run", "--interp", "a.nova").err, "nova alloc: attempts=5 live=0\n");
    setenv("NOVA_FAIL_ALLOC_AT", "4", 1);
    EXPECT_TEXT(NOVA(&box, "run", "--interp", "a.nova").err,
                "nova panic: unwrapped an Err value at a.nova:4:26\n");
    sandbox_close(&box);
}

Test(interp, wrong_usage)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", "fn main() {}");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "run", "--interp", "a.nova", "b.c"), 2).err, "'b.c'");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "run", "--interp=fast", "a.nova"), 2).err, "'fast'");
    EXPECT_STATUS(NOVA(&box, "build", "--interp", "a.nova"), 2);
    sandbox_close(&box);
}

Test(interp, float_text)
{
    EXPECT_TEXT(float_text(0.1F, true).bytes, "0.1");
    EXPECT_TEXT(float_text(-0.0, false).bytes, "0");
    EXPECT_TEXT(float_text(1e20, false).bytes, "100000000000000000000");
    EXPECT_TEXT(float_text(1e21, false).bytes, "1e+21");
    EXPECT_TEXT(float_text(-1e-6, false).bytes, "-0.000001");
    EXPECT_TEXT(float_text(2.5e-7, false).bytes, "2.5e-7");
    EXPECT_TEXT(float_text(0x1p-1074, false).bytes, "5e-324");
    EXPECT_TEXT(float_text(0x1p-44, false).bytes, "5.684341886080802e-14"); /* the farther of two */
    EXPECT_TEXT(float_text(-INFINITY, false).bytes, "-Infinity");
}
