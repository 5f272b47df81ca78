/* Forges records of the construction pass, and runs a large result on a small stack. */
#include "tests/forge.h"

#define RULE "build-at-destination"
#define ROWS                                                                    \
    "struct Row { cells: [u64; 20]; }\n"                                        \
    "fn made(n: u64) -> Row { var r = Row { cells: [0; 20] };"                  \
    " for (i in 0usize..20) { r.cells[i] = n; } return r; }\n"                  \
    "fn turned(from: borrow Row) -> Row { var r = Row { cells: [0; 20] };"      \
    " for (i in 0usize..20) { r.cells[i] = from.cells[19 - i]; } return r; }\n" \
    "fn show(r: borrow Row) { for (i in 0usize..20) { Console.write(r.cells[i]); } }\n"

enum { FIRST_LINE = 5 };

/* The instruction of this kind that comes first after the call on the line. */
static uint32_t after_call(const Forge *f, const char *name, uint32_t line, Op op)
{
    const MirFunction *function = forge_function(f, name);
    bool has_begun = false;
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        if (has_begun && inst->op == op && (op != OP_STORE || mir_operand(function, inst, 1)->op == OP_CALL))
            return value.n;
        has_begun |= inst->op == OP_CALL && span_position(inst->span).line == line;
    }
    cr_assert_fail("nothing follows the call on line %u", line);
    return 0;
}

/* Claims that the call on the body's second line is built where it is stored. */
static void expect_store_refused(const char *source, const char *code)
{
    Forge f = forge_open(source);
    const uint32_t call = forge_find(&f, FIRST_LINE + 1, "construction");
    EXPECT_TEXT(forge_cell(&f, call, COLUMN_DECISION), "temporary");
    forge_claim(&f, call, RULE, "(built (use v%u))", after_call(&f, "main", FIRST_LINE + 1, OP_STORE));
    expect_refusal(&f, call, code, __LINE__);
    forge_close(&f);
}

Test(construction_gate, refuses_a_destination_that_can_be_seen)
{
    expect_store_refused(ROWS "fn main() { var r = made(1);\n r = turned(r); show(r); }\n",
                         "NATIVE_ANALYSIS_ALIAS");
    expect_store_refused(ROWS "fn main() { var r = made(1);\n let s = made(2); show(r); r = s; show(r); }\n",
                         "NATIVE_ANALYSIS_ALIAS");
    expect_store_refused(ROWS "fn main() { var r = made(1);\n r = peek(borrow r as *Row); show(r); }\n"
                              "/// Safety: the row is alive.\n"
                              "fn peek(p: *Row) -> Row { return turned(unsafe { Ptr.toBorrow(p) }); }\n",
                         "NATIVE_ANALYSIS_UNSAFE_POINTER_GUARD");
}

Test(construction_gate, refuses_a_store_that_runs_more_often_than_the_call)
{
    expect_store_refused(ROWS "fn main() { var r = made(1);\n let s = made(2);"
                              " while (true) { r = s; r.cells[0] += 1; show(r); } }\n",
                         "NATIVE_ANALYSIS_ALIAS");
}

Test(construction_gate, refuses_an_element_before_its_check)
{
    expect_store_refused(ROWS "fn main() { var rs = [made(1); 2]; for (i in 0usize..3) {\n"
                              " let r = made(2); rs[i] = r; } show(rs[0]); }\n",
                         "NATIVE_ANALYSIS_WITNESS");
}

static void expect_wait_refused(const char *source, Op allocation, const char *code)
{
    Forge f = forge_open(source);
    const uint32_t call = forge_find(&f, FIRST_LINE + 1, "construction");
    forge_claim(&f, call, RULE, "(built-after v%u (use v%u))",
                after_call(&f, "main", FIRST_LINE + 1, allocation),
                after_call(&f, "main", FIRST_LINE + 1, OP_STORE));
    expect_refusal(&f, call, code, __LINE__);
    forge_close(&f);
}

Test(construction_gate, refuses_an_allocation_that_cannot_come_first)
{
    expect_wait_refused(ROWS "fn main() { var v = Vector<Row>.create(); v.push(made(1))!;\n"
                             " v.push(turned(v[0]))!; show(v[1]); }\n",
                        OP_RESERVE, "NATIVE_ANALYSIS_ALIAS");
    expect_wait_refused(ROWS
                        "fn main() {\n let b = Box.createIn(FailingAllocator {}, made(1))!; show(b); }\n",
                        OP_BOX_NEW, "NATIVE_ANALYSIS_EFFECT_GUARD");
}

Test(construction_gate, refuses_a_home_that_is_not_returned)
{
    Forge f = forge_open(
        ROWS "fn pick(n: u64) -> Row { var a = made(n); show(a); a.cells[0] = 1; return made(2); }\n"
             "fn main() { show(pick(1)); }\n");
    const uint32_t result = forge_find(&f, FIRST_LINE, "construction");
    forge_claim(&f, result, RULE, "(destination v%u (use v%u))", forge_value(&f, "pick", OP_SLOT),
                forge_value(&f, "pick", OP_RETURN));
    EXPECT_REFUSAL(&f, result, "WITNESS");
    forge_close(&f);
}

static const char large[] =
    "struct Big { id: u64; cells: [u64; 131072]; }\n"
    "fn inner(n: u64) -> Big {\n"
    "    var big = Big { id: n, cells: [0; 131072] };\n"
    "    for (i in 0usize..131072) { big.cells[i] = n + (i as u64); }\n"
    "    return big;\n"
    "}\n"
    "fn middle(n: u64) -> Big { if (n > 0) { return inner(n); } return Big { id: 9, cells: [1; 131072] }; }\n"
    "fn outer(n: u64) -> Big { let big = if (n < 3) middle(n) else middle(7); Console.write(n); return big; "
    "}\n"
    "fn total(big: borrow Big) -> u64 { var t = big.id; for (c in borrow big.cells) { t += c; } return t; }\n"
    "fn main() {\n"
    "    var all = Vector<Big>.create();\n"
    "    for (n in 0u64..4) { all.push(outer(n))!; }\n"
    "    let boxed = Box.create(outer(2))!;\n"
    "    Console.writeLine(\"\");\n"
    "    Console.writeLine(total(all[0]) + total(all[3]) + total(boxed));\n"
    "}\n";

Test(construction_gate, shares_a_slot_among_brief_results)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova",
                  ROWS "fn ends(r: Row) -> u64 { var t = 0u64; for (i in 0usize..20) { t ^= r.cells[i] + (i "
                       "as u64); } return t; }\n"
                       "fn main() { for (i in 0u64..3) {\n"
                       "    if (i == 0) { Console.write(ends(made(1))); Console.write(ends(made(2))); }\n"
                       "    else { Console.write(ends(made(3))); } } }\n");
    EXPECT_TEXT(EXPECT_STATUS(NOVA(&box, "run", "a.nova", "--interp=applied"), 0).out,
                NOVA(&box, "run", "a.nova", "--interp").out);
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit", "c", "-o", "c"), 0);
    const char *first = strstr(sandbox_read(&box, "c/main.c"), "\n    Row_t");
    cr_expect(first && !strstr(first + 1, "\n    Row_t"), "%s", first);
    sandbox_close(&box);
}

Test(construction_gate, keeps_a_large_result_off_the_stack)
{
    Sandbox box = sandbox_open();
    sandbox_write(&box, "a.nova", large);
    const char *const compilers[] = {"gcc", "clang"};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        EXPECT_STATUS(NOVA(&box, "build", "a.nova", "-o", "a", "--cc", compilers[i]), 0);
        EXPECT_TEXT(EXPECT_STATUS(RUN(&box, "sh", "-c", "ulimit -s 128; exec ./a"), 0).out,
                    "01232\n17181048850\n");
    }
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "-o", "a", "--no-construction"), 0);
    cr_expect_neq(RUN(&box, "sh", "-c", "ulimit -c 0; ulimit -s 128; exec ./a").status, 0);

    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--emit", "c", "-o", "c"), 0);
    const char *c = strstr(sandbox_read(&box, "c/main.c"), "\nint main(");
    c = arena_string(box.arena, c, (size_t)(strstr(c, "\n}\n") - c));
    cr_expect(!strstr(c, "nova_copy") && !strstr(c, " = *") && !strstr(c, "] = v"), "%s", c);
    sandbox_close(&box);
}
