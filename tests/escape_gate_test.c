/* Forges placements that are well formed and false. */
#include "tests/forge.h"

#include <string.h>

#define TYPES "struct P { x: u64; } struct L { load: u64; rest: Box<L>?; }\n"

static void expect_circle_refused(const char *source, const char *rule, Op site, Op hidden, const char *code)
{
    Forge f = forge_open(source);
    const uint32_t record = forge_find(&f, 3, "allocation");
    EXPECT_TEXT(forge_cell(&f, record, COLUMN_DECISION), "heap");
    forge_claim(&f, record, rule, "%s", forge_circle(&f, "f", site, hidden));
    expect_refusal(&f, record, code, __LINE__);
    forge_close(&f);
}

/* `f` is too heavy to inline, and makes the memory on line 3. */
#define HEAVY                                                                                             \
    "Console.write(n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n" \
    " * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n * n);"

static const char stored[] = TYPES "fn f(n: u64, out: borrow mut (Box<P>?)) {\n"
                                   "    let box = Box.create(P { x: n })!;\n"
                                   "    out = Some(box);" HEAVY "}\n"
                                   "fn main() { var kept: Box<P>? = null; f(1, mut kept); }\n";

static const char returned[] = TYPES "fn f(n: u64) -> Box<P> {\n"
                                     "    let box = Box.create(P { x: n })!;\n" HEAVY "return box; }\n"
                                     "fn main() { var all = Vector<Box<P>>.create();\n"
                                     "    for (n in 0..2u64) { all.push(f(n))!; } }\n";

Test(escape_gate, refuses_a_circle_that_reaches_the_caller)
{
    expect_circle_refused(stored, "box-in-frame", OP_BOX_NEW, OP_MARK, "NATIVE_ANALYSIS_ESCAPE");
    expect_circle_refused(stored, "box-in-frame", OP_BOX_NEW, OP_PARAM, "NATIVE_ANALYSIS_ESCAPE");
    expect_circle_refused(returned, "box-in-frame", OP_BOX_NEW, OP_MARK, "NATIVE_ANALYSIS_ESCAPE");
    expect_circle_refused(returned, "box-in-frame", OP_BOX_NEW, OP_RETURN, "NATIVE_ANALYSIS_ESCAPE");
}

Test(escape_gate, refuses_a_box_that_outlives_its_trip)
{
    expect_circle_refused(TYPES "fn f(n: u64) { var last: Box<P>? = null; for (i in 0..n) {\n"
                                "    last = Some(Box.create(P { x: i })!); }" HEAVY "}\n"
                                "fn main() { f(2); }\n",
                          "box-in-frame", OP_BOX_NEW, OP_MARK, "NATIVE_ANALYSIS_ESCAPE");
}

Test(escape_gate, refuses_a_returned_box_that_its_caller_keeps)
{
    Forge f = forge_open(returned);
    const uint32_t box = forge_find(&f, 3, "allocation");
    const char *own = forge_circle(&f, "f", OP_BOX_NEW, OP_MARK);
    forge_claim(&f, box, "box-in-frame", "(handed-up %s)", own);
    EXPECT_REFUSAL(&f, box, "WITNESS");
    forge_claim(&f, box, "box-in-frame", "(handed-up %s %s)", own,
                forge_circle(&f, "main", OP_CALL, OP_MARK));
    EXPECT_REFUSAL(&f, box, "ESCAPE");
    forge_close(&f);
}

Test(escape_gate, refuses_each_guard_with_its_code)
{
    static const struct {
        const char *source, *code;
    } claims[] = {{"/// Safety: it is not followed.\nfn main() {\n"
                   "    let box = Box.create([1u8, 2])!; Console.write(box[..].ptr.isNull()); }\n",
                   "NATIVE_ANALYSIS_UNSAFE_POINTER_GUARD"},
                  {"fn show(n: borrow u8) { Console.write(n); }\nfn main() { let shows = [show, show];\n"
                   "    let box = Box.create(1u8)!; shows[box as usize](box); }\n",
                   "NATIVE_ANALYSIS_DYNAMIC_GUARD"},
                  {"\nfn main() {\n    let box = Box.createIn(FailingAllocator {}, 1u8)!; }\n",
                   "NATIVE_ANALYSIS_EFFECT_GUARD"}};
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        Forge f = forge_open(claims[i].source);
        const uint32_t box = forge_find(&f, 3, "allocation");
        EXPECT_CONTAINS(forge_cell(&f, box, COLUMN_REASON), claims[i].code);
        forge_claim(&f, box, "box-in-frame", "(confined)");
        expect_refusal(&f, box, claims[i].code, __LINE__);
        forge_close(&f);
    }
}

Test(escape_gate, refuses_values_for_a_box_that_is_written)
{
    Forge f = forge_open(
        TYPES "fn main() {\n    var box = Box.create([1u8, 2])!; box[1] = 3; Console.write(box[0]); }\n");
    const uint32_t box = forge_find(&f, 3, "allocation");
    forge_claim(&f, box, "box-as-values", "(read-only v%u)", forge_value(&f, "main", OP_STORE));
    EXPECT_REFUSAL(&f, box, "WITNESS");
    forge_close(&f);
}

Test(escape_gate, refuses_a_small_buffer_that_is_returned)
{
    static const char source[] = "\nfn f(n: u64) -> Vector<u64> {\n"
                                 "    var all = Vector<u64>.create(); all.push(n)!;" HEAVY "return all; }\n"
                                 "fn main() { f(1); }\n";
    expect_circle_refused(source, "small-buffer", OP_DANGLING, OP_MARK, "NATIVE_ANALYSIS_ESCAPE");
    expect_circle_refused(source, "small-buffer", OP_DANGLING, OP_RETURN, "NATIVE_ANALYSIS_ESCAPE");
}

static void replace_in_witness(Forge *f, uint32_t record, const char *old, const char *new)
{
    const char *witness = forge_cell(f, record, COLUMN_WITNESS);
    const char *at = strstr(witness, old);
    cr_assert_not_null(at, "no '%s' in %s", old, witness);
    forge_set_cell(f, record, COLUMN_WITNESS,
                   arena_printf(f->arena, "%.*s%s%s", (int)(at - witness), witness, new, at + strlen(old)));
}

Test(escape_gate, refuses_a_bound_that_is_too_small_or_too_large)
{
    Forge f = forge_open(
        "\nfn main() {\n    var all = Vector<u64>.create(); for (i in 0..8u64) { all.push(i)!; } }\n");
    const uint32_t vector = forge_find(&f, 3, "allocation");
    replace_in_witness(&f, vector, "(bounded 8 ", "(bounded 7 ");
    EXPECT_REFUSAL(&f, vector, "PROOF");
    replace_in_witness(&f, vector, "(bounded 7 ", "(bounded 257 ");
    EXPECT_REFUSAL(&f, vector, "WITNESS");
    forge_close(&f);
}

#define CHAIN                                                            \
    TYPES "fn chain(n: u64) -> Box<L>? { if (n == 0) { return null; }\n" \
          "    return Some(Box.create(L { load: n, rest: chain(n - 1) })!); }\n"

Test(escape_gate, refuses_a_region_whose_structure_is_returned)
{
    Forge f = forge_open(CHAIN "fn f(n: u64) -> Box<L>? { let list = chain(n);" HEAVY "return list; }\n"
                               "/// Safety: it is leaked.\nfn main() { Box.intoRaw(f(1)!); }\n");
    const uint32_t chain = forge_function(&f, "chain")->id.n;
    const uint32_t lemma =
        forge_lemma(&f, "f", "(region %s (serves f%u v%u))", forge_circle(&f, "f", OP_CALL, OP_MARK), chain,
                    forge_value(&f, "chain", OP_BOX_NEW));
    EXPECT_REFUSAL(&f, lemma, "ESCAPE");
    forge_close(&f);
}

Test(escape_gate, refuses_a_region_that_a_heap_box_could_enter)
{
    Forge f = forge_open(CHAIN "fn two(n: u64) -> Box<L> { if (n == 0) { return two(1); }\n"
                               "    return Box.create(L { load: n, rest: chain(n) })!; }\n"
                               "fn main() { let list = two(2); }\n");
    const uint32_t box = forge_find(&f, 5, "allocation");
    EXPECT_TEXT(forge_cell(&f, box, COLUMN_DECISION), "region-place");
    forge_set_cell(&f, box, COLUMN_DECISION, "heap");
    forge_set_cell(&f, box, COLUMN_RULE, "-");
    forge_set_cell(&f, box, COLUMN_REASON, "two may be recursive");
    forge_set_cell(&f, box, COLUMN_WITNESS, "(reentered)");
    EXPECT_CONTAINS(forge_verdict(&f).cause, "would put a box of the heap in the region");
    forge_close(&f);
}

Test(escape_gate, refuses_a_region_or_an_arena_that_is_not_there)
{
    Forge f = forge_open(stored);
    const uint32_t box = forge_find(&f, 3, "allocation");
    forge_claim(&f, box, "boxes-in-region", "(in-regions (region-of f1 0))");
    EXPECT_REFUSAL(&f, box, "WITNESS");
    forge_claim(&f, box, "bump-inline", "(bumped)");
    EXPECT_REFUSAL(&f, box, "WITNESS");
    forge_close(&f);
}

Test(escape_gate, refuses_a_bump_whose_result_is_exposed)
{
    Forge f = forge_open(
        "/// Safety: it is not followed.\nfn main() { let arena = Arena.create(SystemHeap {}, 64);\n"
        "    Console.write((arena.alloc(1u8)! as *u8).isNull()); }\n");
    const uint32_t cell = forge_find(&f, 3, "allocation");
    forge_claim(&f, cell, "bump-inline", "(bumped)");
    EXPECT_REFUSAL(&f, cell, "UNSAFE_POINTER_GUARD");
    forge_close(&f);
}
