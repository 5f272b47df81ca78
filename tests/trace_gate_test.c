/* Claims that loops may run in blocks. Each loop that may not differs in one way from one that may. */
#include "tests/forge.h"

#include <criterion/criterion.h>
#include <string.h>

typedef struct {
    const char *fault, *good, *bad; /* the last two are loops */
} Twins;

#define EACH "for (i in 0..n) "

/* No bounds check stands before the element. `left` starts where `row` does. */
#define FIRST_OF(slice)                                                                           \
    "let row = rows[0][..]; let left = row.splitAt(k).left; " EACH "{ sum += 1; for (x in " slice \
    ") { sum ^= x; break; } }"

static const Twins twins[] = {
    {"an effect", EACH "{ sum += xs[i]; }", EACH "{ sum += xs[i]; Console.write(sum); }"},
    {"an index that is loaded", EACH "{ sum += xs[i]; }", EACH "{ sum += xs[xs[i] as usize]; }"},
    {"an index that is carried", EACH "{ sum += xs[i]; k += 1; }", EACH "{ sum += xs[k]; k += 1; }"},
    {"an index that turns back", EACH "{ sum += xs[i + 7]; }", EACH "{ sum += xs[i % 7]; }"},
    {"an index that wraps", EACH "{ sum += xs[i + k]; }", EACH "{ sum += xs[i.wrappingAdd(k)]; }"},
    {"an index that is squared", EACH "{ sum += xs[i * 2]; }", EACH "{ sum += xs[i * i]; }"},
    {"an index that falls", EACH "{ sum += xs[n + i]; }", EACH "{ sum += xs[n - i]; }"},
    {"an element behind a test that is no border", EACH "{ if (i > 9) { sum += xs[i]; } else { sum += 1; } }",
     EACH "{ if (i % 2 > 0) { sum += xs[i]; } else { sum += 1; } }"},
    {"a border that an element sets", EACH "{ sum += xs[i.min(k)]; }",
     EACH "{ sum += xs[i.min(xs[i] as usize)]; }"},
    {"a struct that is copied whole",
     EACH "{ let p = pairs[i]; sum += p.a; pairs[i] = Pair { a: 1, b: 2 }; }",
     EACH "{ sum += pairs[i].a; pairs[i] = pairs[i + 1]; }"},
    {"a border that moves", EACH "{ sum += xs[i.min(k)]; }", EACH "{ sum += xs[i.min(k)]; k += 1; }"},
    {"a modulus that moves", EACH "{ sum += xs[i % k]; }", EACH "{ sum += xs[k % i]; }"},
    {"a way out that the ends do not show", EACH "{ sum += xs[i]; if (i > 9) { break; } }",
     EACH "{ sum += xs[i]; if (i == 9) { break; } }"},
    {"a counter that skips", "while (k < n) { sum += xs[k]; k += 1; }",
     "while (k < n) { sum += xs[k]; k += 2; }"},
    {"a counter that may stand still", "while (k < n) { sum += xs[k]; k += 1; }",
     "while (k < n) { sum += xs[k]; if (sum > 9) { k += 1; } }"},
    {"a limit that moves", "while (k < n) { sum += xs[k]; k += 1; }",
     "while (k < sum as usize) { sum += xs[k]; k += 1; }"},
    {"an inner loop of unknown length", EACH "{ for (j in 0..3usize) { sum += xs[i + j]; } }",
     EACH "{ for (j in 0..n) { sum += xs[i + j]; } }"},
    {"an inner loop that is too long", EACH "{ for (j in 0..3usize) { sum += xs[i + j]; } }",
     EACH "{ for (j in 0..3000usize) { sum += xs[i + j]; } }"},
    {"an inner loop that ends early",
     EACH "{ for (j in 0..3usize) { sum += xs[i + j]; if (sum > 9) { continue; } } }",
     EACH "{ for (j in 0..3usize) { sum += xs[i + j]; if (sum > 9) { break; } } }"},
    {"a store to one place", EACH "{ sum += xs[i]; xs[i] = 1; }", EACH "{ sum += xs[i]; xs[0] = 1; }"},
    {"stores too far apart to save", EACH "{ sum += xs[i]; xs[i + 9] = 1; }",
     EACH "{ sum += xs[i]; xs[i + 999] = 1; }"},
    {"a buffer for each trip", EACH "{ sum += rows[k][i]; }", EACH "{ sum += rows[i][k]; }"},
    {"a length that changes", EACH "{ sum += xs[i]; }", EACH "{ sum += xs[i]; rows[i].truncate(0); }"},
    {"a length that an element chooses", FIRST_OF("(if (sum > 9) row else row)"),
     FIRST_OF("(if (sum > 9) left else row)")},
};

/* The sum is on line 4, and its loop is the first. */
static Refusal verdict_on_batching(const char *loop)
{
    Arena *arena = arena_create();
    const char *source = arena_printf(
        arena,
        "fn f(xs: SliceMut<u64>, rows: SliceMut<Vector<u64>>, pairs: SliceMut<Pair>, n: usize) -> u64 {\n"
        "    var sum = n.wrappingMul(3) as u64;\n"
        "    var k = n.wrappingMul(5);\n"
        "    %s\n"
        "    return sum ^ (k as u64);\n"
        "}\n"
        "fn main() {\n"
        "    var xs = [7u64.wrappingMul(3); 9];\n"
        "    var rows = Vector<Vector<u64>>.create();\n"
        "    var pairs = [Pair { a: 1, b: 2 }; 9];\n"
        "    Console.write(f(mut xs[..], mut rows, mut pairs[..], 7usize.wrappingMul(3)));\n"
        "}\n"
        "struct Pair { a: u64; b: u64; }\n",
        loop);
    Forge f = forge_open_with(arena, source, rules_built_in(arena));
    const ValueId phi = {forge_value(&f, "f", OP_PHI)};
    forge_claim(&f, forge_find(&f, 4, "overflow"), "result-in-blocks", "(batched b%u)",
                mir_inst(forge_function(&f, "f"), phi)->block.n);
    const Refusal refusal = {.code = forge_verdict(&f).code};
    arena_destroy(arena);
    return refusal;
}

/* A claim that holds is refused only later, if its reason was not written anew. */
Test(trace_gate, refuses_loops_that_cannot_be_run_ahead)
{
    for (const Twins *t = twins; t < twins + COUNT_OF(twins); t++) {
        const char *good = verdict_on_batching(t->good).code, *bad = verdict_on_batching(t->bad).code;
        cr_expect(!good || strcmp(good, "NATIVE_ANALYSIS_BYTES") == 0, "without %s: %s", t->fault, good);
        cr_expect(bad && strcmp(bad, "NATIVE_ANALYSIS_WITNESS") == 0, "%s: %s", t->fault,
                  bad ? bad : "accepted");
    }
}

Test(trace_gate, refuses_a_batch_of_another_loop)
{
    Forge f = forge_open("fn main() {\n"
                         "    var sum = 7u64.wrappingMul(3);\n"
                         "    for (x in [sum; 99]) { sum ^= x; }\n"
                         "    Console.write(sum + 1);\n"
                         "}\n");
    const uint32_t sum = forge_find(&f, 4, "overflow");
    const BlockId header =
        mir_inst(forge_function(&f, "main"), (ValueId){forge_value(&f, "main", OP_PHI)})->block;
    const uint32_t blocks[] = {header.n, 0, 1, 999};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        forge_claim(&f, sum, "result-in-blocks", "(batched b%u)", blocks[i]);
        EXPECT_REFUSAL(&f, sum, "WITNESS");
    }
    forge_close(&f);
}
