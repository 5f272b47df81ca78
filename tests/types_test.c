/* What the case files cannot show of the second phase: its wording, its options and its limits. */
#include "tests/support.h"

/* Checks the program, which must be refused, and returns the diagnostics. `option` may be null. */
static const char *refusal(Sandbox *box, const char *program, const char *option)
{
    sandbox_write(box, "a.nova", program);
    return EXPECT_STATUS(NOVA(box, "check", "a.nova", option), 1).err;
}

static void expect_only(const char *diagnostics, const char *part)
{
    EXPECT_CONTAINS(diagnostics, part);
    const char *first = strstr(diagnostics, "error[");
    cr_expect(first && !strstr(first + 1, "error["), "not exactly one error:\n%s", diagnostics);
}

Test(types, suggests_a_near_name)
{
    static const char *const cases[][2] = {
        {"fn f(total: i32) -> i32 => totl;", "'totl'; did you mean 'total'?"},
        {"fn f() { console.flush(); }", "did you mean 'Console'?"},
        {"fn f() { Console.writeline(1); }", "did you mean 'writeLine'?"},
        {"fn f(v: Vetcor<u8>) {}", "did you mean 'Vector'?"},
        {"fn f(v: Slice<u8>) -> usize => v.lenght;", "did you mean 'length'?"},
        {"struct S { level: u8; } fn f(s: S) -> u8 => s.levels;", "did you mean 'level'?"},
        {"enum E { First } fn f() -> E => E.Frist;", "did you mean 'First'?"},
        {"fn f(total: i32) -> i32 => banana;", "unknown name 'banana'\n"},
    };
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_only(refusal(&box, cases[i][0], NULL), cases[i][1]);
    sandbox_close(&box);
}

Test(types, shows_a_value_that_no_arm_matches)
{
    Sandbox box = sandbox_open();
    expect_only(refusal(&box,
                        "enum E { A(bool, u8), B }\n"
                        "fn f(e: E?) { match (e) { null => {} Some(E.B) => {} Some(E.A(true, _)) => {} } }",
                        NULL),
                "no arm matches 'Some(E.A(false, _))'");
    sandbox_close(&box);
}

Test(types, refuses_what_an_option_forbids)
{
    static const char freestanding[] = "--profile=freestanding", no_float[] = "--no-float";
    static const char *const cases[][3] = {
        {freestanding, "fn main() {}", "1:4: error[N0293]"},
        {freestanding, "fn f() { Console.flush(); }", "1:10: error[N0293]"},
        {freestanding, "fn f() { Box.create(1); }", "1:10: error[N0293]"},
        {freestanding, "fn f(v: Vector<u8>) {}", "1:9: error[N0293]"},
        {freestanding, "fn f(read: File) {}", "1:12: error[N0293]"},
        {no_float, "fn f(x: f32) {}", "1:9: error[N0297]"},
        {no_float, "fn f() { let x = 0.5; }", "1:18: error[N0297]"},
    };
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_only(refusal(&box, cases[i][1], cases[i][0]), cases[i][2]);
    sandbox_close(&box);
}

/* Each function of the chain asks for these instances of the next. */
static const char *generic_chain(Sandbox *box, int length, int instances)
{
    Text text = {.arena = box->arena};
    text_add(&text, "struct W0<T> { t: T; } struct W1<T> { t: T; } fn main() { g1<u8>(); }\n");
    for (int i = 1; i <= length; i++) {
        text_printf(&text, "fn g%d<T>() {", i);
        for (int j = 0; i < length && j < instances; j++)
            text_printf(&text, instances == 1 ? "g%d<T>();" : "g%d<W%d<T>>();", i + 1, j);
        text_add(&text, "}\n");
    }
    return text_string(&text);
}

Test(types, limits_instantiation)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", generic_chain(&box, 64, 1));
    EXPECT_STATUS(NOVA(&box, "check", "a.nova"), 0);
    expect_only(refusal(&box, generic_chain(&box, 65, 1), NULL), "more than 64 nested instantiations");
    expect_only(refusal(&box, generic_chain(&box, 30, 2), NULL), "more than 200000 instances");
    sandbox_close(&box);
}

Test(types, limits_the_parts_of_a_type)
{
    Sandbox box = sandbox_open();
    Text text = {.arena = box.arena};
    text_add(&text, "struct P<A, B> { a: A; b: B; } fn f(v0: u8) {");
    for (int i = 0; i < 100; i++)
        text_printf(&text, "let v%d = P { a: v%d, b: v%d };\n", i + 1, i, i);
    text_add(&text, "}");
    EXPECT_CONTAINS(refusal(&box, text_string(&text), NULL), "more than 4096 parts");
    sandbox_close(&box);
}

/* The arms say that each of the pigeons has a hole, and that no two share one. */
Test(types, limits_the_work_on_a_match)
{
    enum { HOLES = 9, PIGEONS = HOLES + 1, CELLS = HOLES * PIGEONS };
    Sandbox box = sandbox_open();
    Text text = {.arena = box.arena};
    text_add(&text, "enum E { V(");
    for (int cell = 0; cell < CELLS; cell++)
        text_add(&text, "bool,");
    text_add(&text, ") } fn f(e: E) { match (e) {\n");
    for (int pigeon = 0; pigeon < PIGEONS; pigeon++) {
        text_add(&text, "E.V(");
        for (int cell = 0; cell < CELLS; cell++)
            text_add(&text, cell / HOLES == pigeon ? "false," : "_,");
        text_add(&text, ") => {}\n");
    }
    for (int first = 0; first < CELLS; first++) {
        for (int second = first + HOLES; second < CELLS; second += HOLES) {
            text_add(&text, "E.V(");
            for (int cell = 0; cell < CELLS; cell++)
                text_add(&text, cell == first || cell == second ? "true," : "_,");
            text_add(&text, ") => {}\n");
        }
    }
    text_add(&text, "} }");
    expect_only(refusal(&box, text_string(&text), NULL), "too intricate");
    sandbox_close(&box);
}
