/* The limits in docs/command-line.md: a program at one is accepted, and one past it is refused by name. Both
 * hold under a cap on memory and processor time. */
#include "tests/support.h"

#include "base/sanitizer.h"
#include "frontend/syntax/parse.h"

enum { CAP_MIB = 512 };

/* `open` and `close` are repeated around `middle`. In each, `$` is the round, from 1, and `#` one less. */
typedef struct {
    const char *before, *open, *middle, *close, *after;
    uint32_t limit;
    const char *refusal;
} Shape;

static void add_part(Text *text, const char *part, uint32_t round)
{
    for (; *part; part++)
        if (*part == '$' || *part == '#')
            text_printf(text, "%u", round - (*part == '#'));
        else
            text_append(text, part, 1);
}

static void write_shape(Sandbox *box, const Shape *shape, uint32_t rounds)
{
    Text text = {.arena = box->arena};
    text_add(&text, shape->before);
    for (uint32_t round = 1; round <= rounds; round++)
        add_part(&text, shape->open, round);
    add_part(&text, shape->middle, rounds);
    for (uint32_t round = 1; round <= rounds; round++)
        add_part(&text, shape->close, round);
    text_add(&text, shape->after);
    sandbox_write(box, "a.nova", text_string(&text));
}

/* AddressSanitizer cannot start under a cap on addresses. */
static Outcome run_capped(Sandbox *box, unsigned mib, const char *arguments)
{
    const char *caps = IS_SANITIZED ? ":" : arena_printf(box->arena, "ulimit -v %u -t 10", mib << 10);
    return RUN(box, "bash", "-c", arena_printf(box->arena, "%s; exec \"$0\" %s", caps, arguments),
               nova_path(box->arena));
}

static void expect_limit(Sandbox *box, const Shape *shape, const char *arguments)
{
    write_shape(box, shape, shape->limit);
    EXPECT_STATUS(run_capped(box, CAP_MIB, arguments), 0);
    const uint32_t excesses[] = {shape->limit + 1, shape->limit * 10};
    for (size_t i = 0; i < COUNT_OF(excesses); i++) {
        write_shape(box, shape, excesses[i]);
        const Outcome refused = EXPECT_STATUS(run_capped(box, CAP_MIB, arguments), 1);
        cr_expect(strstr(refused.err, shape->refusal), "%s: %.600s", shape->refusal, refused.err);
        cr_expect_null(strstr(refused.err, "error[N0100]"));
    }
}

#define MAIN "fn main() { var n = 1u64; let b = true; "

Test(limits, syntax)
{
    static const Shape shapes[] = {
        {MAIN "n = ", "(", "n", ")", "; }", SYNTAX_MAX_NESTING, "N0110"},
        {MAIN "let c = ", "!", "b", "", "; }", SYNTAX_MAX_NESTING, "N0110"},
        {MAIN, "if (b) {", "n = 2;", "}", "}", SYNTAX_MAX_NESTING, "N0110"},
        {MAIN "var t: ", "(", "u8", ")", "; }", SYNTAX_MAX_NESTING, "N0110"},
        {MAIN "n = ", "n ^ ", "n", "", "; }", SYNTAX_MAX_HEIGHT, "N0110"},
        {MAIN "n = ", "", "n", " as u64", "; }", SYNTAX_MAX_HEIGHT, "N0110"},
        {MAIN "n = ", "", "n", ".wrappingAdd(1)", "; }", SYNTAX_MAX_HEIGHT / 2, "N0110"},
        {MAIN, "if (b) {} else ", "{}", "", "}", SYNTAX_MAX_HEIGHT, "N0110"},
    };
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect_limit(&box, &shapes[i], "build a.nova --emit=c");
    sandbox_close(&box);
}

#define GENERICS "struct A<T> { t: T; }\nstruct B<T> { t: T; }\nstruct Two<T, U> {}\nfn g0<T>() {}\n"

Test(limits, types_and_instances)
{
    static const Shape shapes[] = {
        {GENERICS, "fn g$<T>() { g#<T>(); }\n", "fn main() { g$<u8>(); }", "", "", 63,
         "more than 64 nested instantiations"},
        {GENERICS, "fn g$<T>() { g#<A<T>>(); g#<B<T>>(); }\n", "", "", "", 15, "error[N0266]"},
        {GENERICS, "fn g$<T>() { g#<Two<T, T>>(); }\n", "", "", "", 11, "more than 4096 parts in one type"},
        {"struct S0 { n: u8; }\n", "struct S$ { s: S#; }\n", "", "", "", 10000,
         "nested by value more than 10000 deep"},
        {"struct S0 { n: u8; }\n", "struct S$ { a: S#; b: S#; }\n", "", "", "", 40, "limit of 2^40 bytes"},
    };
    Sandbox box = sandbox_open();
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        expect_limit(&box, &shapes[i], "check a.nova");
    sandbox_close(&box);
}

/* Each level doubles the fields that a trace would store one by one. */
Test(limits, a_loop_that_stores_a_million_fields)
{
    enum { LEVELS = 20 };
    static const Shape doubling = {
        "struct S0 { n: u8; }\n",
        "struct S$ { a: S#; b: S#; }\n",
        "fn main() { var xs = Vector<S$>.create(); fill(mut xs); }\n"
        "fn fill(xs: SliceMut<S$>) { for (i in 0..xs.length) { let s0 = S0 { n: 1 };\n",
        "let s$ = S$ { a: s#, b: s# };\n",
        "xs[i] = s20; } }\n",
        0,
        NULL};
    Sandbox box = sandbox_open();
    write_shape(&box, &doubling, LEVELS);
    EXPECT_STATUS(run_capped(&box, CAP_MIB, "build a.nova --emit=c"), 0);
    sandbox_close(&box);
}

Test(limits, an_endless_file)
{
    Sandbox box = sandbox_open();
    EXPECT_CONTAINS(EXPECT_STATUS(run_capped(&box, CAP_MIB, "check /dev/zero"), 2).err, "larger than 64 MiB");
    sandbox_close(&box);
}

/* The compiler's stack must not take the room that a wider cap gives. */
Test(limits, a_cap_on_memory_is_named_and_any_wider_one_serves, .disabled = IS_SANITIZED)
{
    static const Shape functions = {"", "fn g$(n: u64) -> u64 => n * n + $;\n", "", "", "", 0, NULL};
    Sandbox box = sandbox_open();
    write_shape(&box, &functions, 40000);
    EXPECT_TEXT(EXPECT_STATUS(run_capped(&box, 100, "build a.nova --emit=c"), 1).err,
                "nova: out of memory: this process may use 100 MiB (ulimit -v)\n");
    EXPECT_TEXT(sandbox_list(&box, "."), "a.nova");
    static const unsigned caps[] = {240, 280, 1050};
    for (size_t i = 0; i < COUNT_OF(caps); i++)
        EXPECT_STATUS(run_capped(&box, caps[i], "check a.nova"), 0);
    sandbox_close(&box);
}

Test(limits, under_any_cap_a_report_is_whole_or_refused, .disabled = IS_SANITIZED)
{
    static const Shape checks = {
        "fn main() { let xs = Process.argument(0)!.bytes(); var at = xs.length; while (at > 0) {",
        "at = xs[at] as usize;\n",
        "}}",
        "",
        "",
        0,
        NULL};
    static const char command[] = "audit report e.tsv --format=sarif --no-replay";
    Sandbox box = sandbox_open();
    write_shape(&box, &checks, 2000);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit=c", "--evidence", "e.tsv"), 0);
    const Outcome whole = EXPECT_STATUS(run_capped(&box, CAP_MIB, command), 0);
    const unsigned least = 80;
    unsigned mib = least;
    Outcome capped;
    for (; (capped = run_capped(&box, mib, command)).status != 0 && mib < CAP_MIB; mib++)
        EXPECT_CONTAINS(EXPECT_STATUS(capped, 1).err, "nova: out of memory");
    cr_expect_gt(mib, least);
    cr_expect_str_eq(capped.out, whole.out);
    sandbox_close(&box);
}
