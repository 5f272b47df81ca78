/* Forges records of the alias pass, and looks at what the true ones do to the C. */
#include "tests/forge.h"

#define SMEAR "fn smear(to: SliceMut<u8>, from: Slice<u8>) { for (i in 0..to.length) { to[i] = from[i]; } }\n"

static const char overlapping[] =
    SMEAR "fn held(to: SliceMut<u8>, all: borrow Vector<Slice<u8>>) { for (s in all) { to[0] = s[0]; } }\n"
          "/// Safety: the slices stay inside the array.\n"
          "fn main() {\n"
          "    var bytes = [0u8; 9];\n"
          "    let raw = unsafe { Slice.fromRaw(borrow bytes[0] as *u8, 8) };\n"
          "    smear(mut bytes[1..], raw);\n"
          "    var all = Vector<Slice<u8>>.create();\n"
          "    all.push(raw)!;\n"
          "    held(mut bytes[1..], borrow all);\n"
          "}\n";

static uint32_t find_lemma(const Forge *f, const char *function)
{
    const char *cells = arena_printf(f->arena, "\t%s\tany\tlemma\tuntraced\t", function);
    for (uint32_t i = 0; i < f->lines.count; i++)
        if (strstr(f->lines.items[i], cells))
            return i;
    cr_assert_fail("%s has no untraced lemma", function);
    return 0;
}

static void empty_lemma(Forge *f, const char *function)
{
    const uint32_t lemma = find_lemma(f, function);
    forge_set_cell(f, lemma, COLUMN_WITNESS, "(untraced 0)");
    forge_set_cell(f, lemma, COLUMN_REASON, "0 of its values may hold a reference of unknown origin");
}

Test(alias_gate, refuses_a_promise_about_overlapping_slices)
{
    for (uint32_t line = 1; line <= 2; line++) {
        Forge f = forge_open(overlapping);
        const uint32_t to = forge_find(&f, line, "reference");
        EXPECT_CONTAINS(forge_cell(&f, to, COLUMN_REASON), "NATIVE_ANALYSIS_ALIAS");
        const char *honest = f.lines.items[to];
        forge_claim(&f, to, "only-way-in", "(distinct)");
        EXPECT_REFUSAL(&f, to, "ALIAS");
        f.lines.items[to] = honest;
        forge_claim(&f, to + 1, "never-written", "(distinct)");
        EXPECT_REFUSAL(&f, to + 1, "ALIAS");
        forge_close(&f);
    }
}

Test(alias_gate, refuses_lemmas_that_lose_track_of_a_reference)
{
    /* Each row loses it elsewhere: at a call, at a load, and where it is made. */
    static const char *const emptied[][3] = {{"smear"}, {"held"}, {"main", "smear", "held"}};
    for (uint32_t i = 0; i < COUNT_OF(emptied); i++) {
        Forge f = forge_open(overlapping);
        for (uint32_t k = 0; k < COUNT_OF(emptied[i]) && emptied[i][k]; k++)
            empty_lemma(&f, emptied[i][k]);
        forge_claim(&f, forge_find(&f, i == 1 ? 2 : 1, "reference"), "only-way-in", "(distinct)");
        const Refusal refusal = forge_verdict(&f);
        cr_assert_not_null(refusal.code);
        EXPECT_TEXT(refusal.code, "NATIVE_ANALYSIS_ALIAS");
        forge_close(&f);
    }
}

Test(alias_gate, refuses_a_lemma_that_names_no_value)
{
    Forge f = forge_open(overlapping);
    const uint32_t lemma = find_lemma(&f, "smear");
    forge_set_cell(&f, lemma, COLUMN_WITNESS, "(untraced 0 (use v9999))");
    EXPECT_REFUSAL(&f, lemma, "LEMMA");
    forge_close(&f);
}

Test(alias_gate, refuses_a_promise_that_ignores_a_guard)
{
    static const char *const codes[] = {
        "UNSAFE_POINTER_GUARD", "UNKNOWN_GUARD", "DYNAMIC_GUARD", "ALIAS", "ALIAS", "PRECONDITION"};
    for (uint32_t i = 0; i < COUNT_OF(codes); i++) {
        Forge f = forge_open(
            "fn raw(n: borrow mut i32) { for (i in 0..2) { Console.write((n as *mut i32).isNull()); } }\n"
            "fn foreign(n: borrow mut i32) { for (i in 0..2) { n = size(n); } }\n"
            "fn dynamic(n: borrow mut i32, f: fn(i32) -> i32) { for (i in 0..2) { n = f(n); } }\n"
            "fn taken(n: borrow mut i32) { for (i in 0..2) { n += 1; } }\n"
            "fn interior(n: borrow mut AtomicU64) { for (i in 0..2) { Console.write(i); } }\n"
            "fn again(n: borrow mut i32) { n -= 1; if (n > 0) { again(n); } }\n"
            "extern \"C\" { fn abs(n: i32) -> i32; }\n"
            "/// Safety: it is never given the least number.\n"
            "fn size(n: i32) -> i32 => unsafe { abs(n) };\n"
            "fn main() {\n"
            "    var n: i32 = 1; var atomic = AtomicU64.create(0); let f: fn(borrow mut i32) = taken;\n"
            "    raw(mut n); foreign(mut n); dynamic(mut n, size); f(mut n); interior(mut atomic);\n"
            "    again(mut n);\n"
            "}\n");
        const uint32_t record = forge_find(&f, i + 1, "reference");
        forge_claim(&f, record, "only-way-in", "(distinct)");
        expect_refusal(&f, record, arena_printf(f.arena, "NATIVE_ANALYSIS_%s", codes[i]), __LINE__);
        forge_close(&f);
    }
}

static const char apart[] = SMEAR "fn main() { var a = [0u8; 2]; smear(mut a[..], \"ab\".bytes()); }\n";

Test(alias_gate, refuses_the_promise_of_the_other_kind_of_reference)
{
    Forge f = forge_open(apart);
    const uint32_t to = forge_find(&f, 1, "reference");
    forge_claim(&f, to + 1, "only-way-in", "(distinct)");
    EXPECT_REFUSAL(&f, to + 1, "ALIAS");
    forge_claim(&f, to, "never-written", "(distinct)");
    EXPECT_REFUSAL(&f, to, "WITNESS");
    forge_close(&f);
}

Test(alias_gate, promises_reach_the_c)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", apart);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit", "c", "-o", "on"), 0);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit", "c", "-o", "off", "--no-alias"), 0);
    EXPECT_CONTAINS(sandbox_read(&box, "on/main.c"), "u8 *restrict to");
    EXPECT_CONTAINS(sandbox_read(&box, "on/main.c"), "u8 const *restrict from");
    cr_assert_null(strstr(sandbox_read(&box, "off/main.c"), "restrict"));
    sandbox_close(&box);
}

/* What gcc says of the loops of a program, when it cannot look from one function into another. */
static const char *vectoriser_report(Sandbox *box, const char *option)
{
    EXPECT_STATUS(
        NOVA(box, "build", "a.nova", "--emit", "c", "-o", "c", "--no-shape", "--no-strictness", option), 0);
    return EXPECT_STATUS(RUN(box, "gcc", "-O3", "-fno-strict-aliasing", "-fno-inline", "-fno-ipa-cp",
                             "-fno-ipa-sra", "-fopt-info-vec-optimized", "-c", "c/main.c"),
                         0)
        .err;
}

Test(alias_gate, loops_are_vectorised_with_no_test_for_overlap)
{
    static const char *const programs[] = {
        "fn mix(a: SliceMut<u8>, b: Slice<u8>) { for (i in 0..a.length.min(b.length)) { a[i] = a[i] ^ b[i]; "
        "} }\n"
        "fn main() { var a = [1u8; 99]; let b = [2u8; 99]; mix(mut a[..], b[..]); Console.write(a[7]); }\n",
        "struct Key { parts: [u8; 4]; }\n"
        "fn mix(v: borrow mut Vector<u8>, key: borrow Key) {\n"
        "    for (i in 0..v.length) { v[i] = v[i] ^ key.parts[2]; }\n"
        "}\n"
        "fn main() {\n"
        "    var v = Vector<u8>.create(); v.push(1)!; let key = Key { parts: [3u8; 4] };\n"
        "    mix(mut v, borrow key); Console.write(v[0]);\n"
        "}\n"};
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(programs); i++) {
        sandbox_write(&box, "a.nova", programs[i]);
        const char *report = vectoriser_report(&box, "--no-growth");
        EXPECT_CONTAINS(report, "loop vectorized");
        cr_assert_null(strstr(report, "possible aliasing"), "%s", report);
        EXPECT_CONTAINS(vectoriser_report(&box, "--no-alias"), "possible aliasing");
    }
    sandbox_close(&box);
}
