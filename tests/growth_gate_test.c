/* Forges records of the growth pass, and measures what the true ones do. */
#include "tests/failing.h"
#include "tests/forge.h"

#include <stdlib.h>

/* Its loop is on line 2. */
static Forge forge_loop(const char *allocator, const char *loop)
{
    Arena *arena = arena_create();
    const char *source = arena_printf(
        arena,
        "fn fill(v: borrow mut Vector<u8, %s>, n: usize, f: fn(usize) -> usize) {\n"
        "    var i: usize = 0; while (i < n) { %s }\n"
        "}\n"
        "fn same(n: usize) -> usize => n;\n"
        "fn main() { var v = Vector<u8, %s>.create(); fill(mut v, 7usize.wrappingMul(9), same); }\n",
        allocator, loop, allocator);
    return forge_open_with(arena, source, rules_built_in(arena));
}

/* The first two debts are about the counter, and the next two about the length. */
static const char *proofs_by(const Forge *f, ValueId counter, ValueId length)
{
    return arena_printf(f->arena,
                        "(fact add v%u) (sum (assumed 0) -1*(fact add v%u)) (fact add v%u) "
                        "(sum (assumed 0) -1*(fact add v%u))",
                        counter.n, counter.n, length.n, length.n);
}

/* Claims the count, with the proofs that fit the plain loop. */
static uint32_t claim_count(Forge *f)
{
    const MirFunction *fill = forge_function(f, "fill");
    ValueId counter = {0};
    EACH_VALUE (value, fill)
        counter = mir_inst(fill, value)->op == OP_ADD ? value : counter;
    const uint32_t push = forge_find(f, 2, "growth");
    forge_claim(f, push, "counted-pushes", "(per-trip %s)",
                proofs_by(f, counter, (ValueId){forge_value(f, "fill", OP_ADD)}));
    return push;
}

Test(growth_gate, refuses_a_count_that_is_false_or_could_be_seen)
{
    static const struct {
        const char *allocator, *loop, *code;
    } forgeries[] = {
        {"SystemHeap", "v.push(0)!; i += 2;", "PROOF"},
        {"SystemHeap", "v.push(0)!; v.clear(); i += 1;", "PROOF"},
        {"SystemHeap", "v.push(0)!; if (i == 5) { break; } i += 1;", "WITNESS"},
        {"SystemHeap", "if (i > 5) { v.push(0)!; } i += 1;", "WITNESS"},
        {"SystemHeap", "v.push(0)!; Console.write(v.capacity); i += 1;", "WITNESS"},
        {"SystemHeap", "v.push(0)!; v.reserve(9)!; i += 1;", "WITNESS"},
        {"SystemHeap", "v.push(0)!; Console.write(f(i)); i += 1;", "DYNAMIC_GUARD"},
        {"FailingAllocator", "v.push(0)!; i += 1;", "WITNESS"},
    };
    for (size_t i = 0; i < COUNT_OF(forgeries); i++) {
        Forge f = forge_loop(forgeries[i].allocator, forgeries[i].loop);
        EXPECT_TEXT(forge_cell(&f, forge_find(&f, 2, "growth"), COLUMN_DECISION), "realloc");
        expect_refusal(&f, claim_count(&f), arena_printf(f.arena, "NATIVE_ANALYSIS_%s", forgeries[i].code),
                       (int)i);
        forge_close(&f);
    }
}

Test(growth_gate, wants_every_proof)
{
    Forge f = forge_loop("SystemHeap", "v.push(0)!; i += 1;");
    const uint32_t push = claim_count(&f);
    cr_assert_null(forge_verdict(&f).code, "the proofs of the forgeries fit a loop that is counted");
    forge_claim(&f, push, "counted-pushes", "(per-trip)");
    EXPECT_REFUSAL(&f, push, "PROOF");
    forge_claim(&f, push, "counted-pushes", "(follows v%u)", forge_value(&f, "fill", OP_RESERVE));
    EXPECT_REFUSAL(&f, push, "WITNESS");
    forge_claim(&f, push, "resize-buffer", "(hindered v9999)");
    EXPECT_REFUSAL(&f, push, "WITNESS");
    forge_claim(&f, push, "resize-buffer", "(per-trip)");
    EXPECT_REFUSAL(&f, push, "WITNESS");
    forge_close(&f);
}

Test(growth_gate, refuses_to_follow_a_push_that_is_not_counted)
{
    Forge f = forge_loop("SystemHeap", "v.push(0)!;\n v.push(1)!; i += 2;");
    const uint32_t second = forge_find(&f, 3, "growth");
    forge_claim(&f, second, "counted-pushes", "(follows v%u)", forge_value(&f, "fill", OP_RESERVE));
    EXPECT_REFUSAL(&f, second, "WITNESS");
    forge_close(&f);
}

Test(growth_gate, a_counted_loop_makes_one_attempt_whose_failure_is_told)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "fn main() {\n"
                  "    var v = Vector<u64>.create();\n"
                  "    for (i in 0u64..4000) { v.push(i)!; }\n"
                  "    Console.write(v.capacity);\n"
                  "}\n");
    const struct {
        const char *option;
        unsigned long least, most;
    } builds[] = {{"--no-growth", 5, 11}, {"--no-placement", 11, 11}, {"--no-alias", 1, 1}};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        EXPECT_STATUS(NOVA(&box, "build", "a.nova", "-o", "a", builds[i].option), 0);
        const Outcome outcome = EXPECT_STATUS(RUN(&box, "env", "NOVA_ALLOC_REPORT=1", "./a"), 0);
        const unsigned long attempts = allocation_count(&outcome, "attempts=");
        EXPECT_TEXT(outcome.out, "4096");
        cr_assert(builds[i].least <= attempts && attempts <= builds[i].most, "%s: %s", builds[i].option,
                  outcome.err);
    }
    EXPECT_CONTAINS(RUN(&box, "env", "NOVA_FAIL_ALLOC_AT=1", "./a").err, "unwrapped an Err value");
    sandbox_close(&box);
}

/* In MiB, of a program that prints its own status as the kernel has it. */
static unsigned long peak_memory(Sandbox *box, const char *option)
{
    EXPECT_STATUS(NOVA(box, "build", "a.nova", "-o", "a", option), 0);
    const char *peak = strstr(EXPECT_STATUS(RUN(box, "./a"), 0).out, "VmHWM:");
    cr_assert_not_null(peak);
    return strtoul(peak + strlen("VmHWM:"), NULL, 10) >> 10;
}

Test(growth_gate, old_and_new_buffers_do_not_coexist)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  "fn main() {\n"
                  "    var v = Vector<u64>.create();\n"
                  "    while (v.capacity <= 8388608) { v.push(1)!; }\n"
                  "    var status = [0u8; 4096];\n"
                  "    var file = File.open(\"/proc/self/status\")!;\n"
                  "    let size = file.read(mut status[..])!;\n"
                  "    Console.writeBytes(status[..size]);\n"
                  "    Console.write(v[size]);\n"
                  "}\n");
    cr_assert_lt(peak_memory(&box, "--no-alias"), 80, "one buffer has 64 MiB");
    cr_assert_geq(peak_memory(&box, "--no-growth"), 128);
    sandbox_close(&box);
}
