/* Forges a certificate of each kind of reasoning. The witnesses of a program are put into the evidence of a
 * near miss, whose header and sites are right, and whose values are numbered alike. So each forgery is well
 * formed, and only the claim is false. */
#include "evidence/record/elements.h"
#include "tests/forge.h"

typedef struct {
    const char *name;
    const char *source;
    const char *old, *new; /* the edit that makes the near miss */
    const char *step;      /* that the true evidence must use */
    const char *code;
} Forgery;

#define OPAQUE "fn opaque(n: usize) -> usize => n.wrappingMul(1);\n"
#define TABLE "    let table = [1u8, 2, 3, 4];\n"

static const Forgery forgeries[] = {
    {"stride",
     "fn main() {\n" TABLE "    var i: usize = 0;\n"
     "    while (i < 3 + 1) { Console.write(table[i + 1]); i += 2; }\n}\n",
     "var i: usize = 0", "var i: usize = 1", "(invariant", "PROOF"},
    {"quotient",
     OPAQUE "fn main() {\n    let text = \"abcd\".bytes();\n    let part = text[..opaque(4)];\n"
            "    let whole = part.length % 2 == 0;\n"
            "    if (whole && part.length > 0) { Console.write(part[1]); }\n}\n",
     "% 2 == 0", "% 2 == 1", "rem-quotient", "PROOF"},
    {"product",
     OPAQUE "fn main() {\n" TABLE "    let n = opaque(2);\n    let i = opaque(1);\n"
            "    if (n * n <= 4 && i + 1 <= n) { Console.write(table[i * n + i]); }\n}\n",
     "<= 4 &&", "<= 9 &&", "(product", "PROOF"},
    {"join",
     OPAQUE "fn main() {\n" TABLE "    let at = opaque(0);\n"
            "    if (at < 2 || at == 3) { Console.write(table[at]); }\n}\n",
     "== 3", "== 4", "(join", "PROOF"},
    {"bound at a join",
     OPAQUE "fn main() {\n" TABLE "    let at: usize = if (opaque(0) > 0) 1 else 3;\n"
            "    Console.write(table[at]);\n}\n",
     "else 3", "else 4", "(invariant", "PROOF"},
    {"entry",
     "fn show(at: usize) {\n" TABLE "    for (i in 0..2) { Console.write(table[at]); }\n}\n"
     "fn main() { show(1); show(3); }\n",
     "show(3)", "show(4)", "(entry", "PROOF"},
    {"exit",
     "fn pick(depth: u32) -> usize {\n    if (depth > 0) { return pick(depth - 1); }\n    return 3;\n}\n"
     "fn main() {\n" TABLE "    Console.write(table[pick(2)]);\n}\n",
     "return 3", "return 4", "(exit", "PROOF"},
    {"variant",
     "fn pick(depth: u32) -> Result<usize, usize> {\n    if (depth > 1) { return pick(depth - 1); }\n"
     "    if (depth > 0) { return Err(9); }\n    return Ok(3);\n}\n"
     "fn main() {\n" TABLE "    Console.write(table[pick(2)!]);\n}\n",
     "Err(9)", "Ok(9)", "(exit-with", "LEMMA"},
    {"element",
     OPAQUE "fn main() {\n" TABLE "    var picks = [0usize; 2];\n    picks[opaque(0)] = 3;\n"
            "    Console.write(table[picks[opaque(0)]]);\n}\n",
     "] = 3", "] = 4", "(element", "PROOF"},
    {"static",
     OPAQUE "const PICKS: [usize; 2] = [0, 3];\nfn main() {\n" TABLE
            "    Console.write(table[PICKS[opaque(0)]]);\n}\n",
     "[0, 3]", "[0, 4]", "(element", "PROOF"},
    {"counter",
     OPAQUE "fn main() {\n    var counts = [0u8; 2];\n"
            "    for (i in 0..255usize) { counts[opaque(i)] += 1; }\n    Console.write(counts[0]);\n}\n",
     "[0u8; 2]", "[1u8; 2]", "(holds", "PROOF"},
    {"repeat",
     OPAQUE "fn main() {\n" TABLE "    let picks = [opaque(1), opaque(9)];\n    let a = 0usize;\n"
            "    let b = 0usize;\n    if (picks[a] < 4) { Console.write(table[picks[b]]); }\n}\n",
     "b = 0", "b = 1", "(same", "CITATION"},
    {"boundary",
     OPAQUE
     "fn main() {\n    let all = \"\xc3\xa9\";\n    let text = all[..opaque(2)];\n    let i = opaque(0);\n"
     "    if (text[i] < 128) { Console.write(text[i + 1..]); }\n}\n",
     "< 128", "< 200", "(by-ascii", "PROOF"},
    {"hoist",
     OPAQUE "fn main() {\n" TABLE "    let n = opaque(4);\n    var i: usize = 0;\n"
            "    while (i < n) { Console.write(table[i]); i += 1; }\n}\n",
     "i < n", "i <= n", "(hoisted", "CITATION"},
    {"narrow",
     OPAQUE "fn main() {\n    let n = opaque(9);\n    if (n < 4294967296) { Console.write(n % 7); }\n}\n",
     "4294967296", "4294967297", "(narrow", "PROOF"},
};

static uint32_t first_record(const Forge *forge)
{
    uint32_t line = 0;
    while (forge->lines.items[line][0] == '#')
        line++;
    return line + 1;
}

static bool is_lemma(const Forge *forge, uint32_t record)
{
    return strcmp(forge_cell(forge, record, COLUMN_KIND), LEMMA_KIND) == 0;
}

static bool is_about_checks(const Forge *forge, uint32_t record)
{
    const char *pass = forge_cell(forge, record, COLUMN_PASS);
    return strcmp(pass, "bounds") == 0 || strcmp(pass, "overflow") == 0;
}

/* Gives the near miss the true program's lemmas, and its decisions on checks. */
static void transplant(const Forge *truth, Forge *miss)
{
    for (uint32_t record = miss->lines.count; record-- > first_record(miss);)
        if (is_lemma(miss, record))
            forge_remove(miss, record);
    for (uint32_t from = first_record(truth), to = first_record(miss); from < truth->lines.count;
         from++, to++) {
        static const Column claims[] = {COLUMN_DECISION, COLUMN_RULE, COLUMN_WITNESS};
        if (is_lemma(truth, from))
            forge_insert(miss, to, truth->lines.items[from]);
        else if (strcmp(forge_cell(truth, from, COLUMN_PASS), "shape") == 0 &&
                 strcmp(forge_cell(miss, to < miss->lines.count ? to : 0, COLUMN_PASS), "shape") != 0)
            forge_insert(miss, to, truth->lines.items[from]);
        else if (is_about_checks(truth, from))
            for (size_t i = 0; i < COUNT_OF(claims); i++)
                forge_set_cell(miss, to, claims[i], forge_cell(truth, from, claims[i]));
    }
}

/* Takes the gate's word for any cell that only follows from the witness. */
static Refusal verdict_on_the_claims(Forge *forge)
{
    for (;;) {
        const Refusal refusal = forge_verdict(forge);
        if (!refusal.code || strcmp(refusal.code, "NATIVE_ANALYSIS_BYTES") != 0)
            return refusal;
        Column column = 0;
        while (strncmp(refusal.cause + strlen("the "), column_names[column], strlen(column_names[column])) !=
               0)
            column++;
        const char *wanted = strchr(refusal.cause, '\'') + 1;
        forge_set_cell(forge, refusal.line - 1, column,
                       arena_string(forge->arena, wanted, strlen(wanted) - 1));
    }
}

Test(gate, refuses_each_kind_of_proof_in_a_near_miss)
{
    Arena *arena = arena_create();
    const Rules *rules = rules_built_in(arena);
    for (const Forgery *f = forgeries; f < forgeries + COUNT_OF(forgeries); f++) {
        const Forge truth = forge_open_with(arena, f->source, rules);
        bool uses_step = false;
        LIST_EACH (line, &truth.lines)
            uses_step |= strstr(*line, f->step) != NULL;
        cr_expect(uses_step, "%s: the true evidence has no %s", f->name, f->step);

        const char *at = strstr(f->source, f->old);
        cr_assert_not_null(at, "%s", f->name);
        Forge miss = forge_open_with(
            arena,
            arena_printf(arena, "%.*s%s%s", (int)(at - f->source), f->source, f->new, at + strlen(f->old)),
            rules);
        transplant(&truth, &miss);
        const Refusal refusal = verdict_on_the_claims(&miss);
        cr_assert_not_null(refusal.code, "%s: the gate accepted the forgery", f->name);
        cr_expect_str_eq(refusal.code + strlen("NATIVE_ANALYSIS_"), f->code, "%s: %s: %s", f->name,
                         refusal.code, refusal.cause);
    }
    arena_destroy(arena);
}

/* The index is in range only because the sum before it passed, so a block may not run on past that sum. */
Test(gate, a_suggested_assert_removes_the_check)
{
    static const char *const bodies[] = {
        "    for (i in 0..n) { for (j in 0..2usize) { Console.write(xs[i + at]); } Console.write(xs[i]); }\n",
        "    for (i in 0..n) { Console.write(i); } Console.write(xs[at + 3]);\n",
    };
    static const char program[] =
        "fn show(xs: Slice<u8>, n: usize, at: usize) {\n%s%s}\n" OPAQUE
        "fn main() { let xs = [1u8, 2]; show(xs[..opaque(2)], opaque(1), opaque(0)); }\n";
    for (size_t i = 0; i < COUNT_OF(bodies); i++) {
        Arena *arena = arena_create();
        Forge f = forge_open_with(arena, arena_printf(arena, program, "", bodies[i]), rules_built_in(arena));
        uint32_t check = f.lines.count - 1;
        while (strcmp(forge_cell(&f, check, COLUMN_FUNCTION), "show") != 0 ||
               strcmp(forge_cell(&f, check, COLUMN_KIND), "bounds") != 0)
            check--;
        const char *reason = forge_cell(&f, check, COLUMN_REASON);
        EXPECT_CONTAINS(reason, ";` at the start of show would remove it");
        const char *line = strchr(reason, '`') + 1;
        const char *assertion = arena_string(f.arena, line, strcspn(line, "`"));

        const Forge mended =
            forge_open_with(f.arena, arena_printf(f.arena, program, assertion, bodies[i]), f.rules);
        const char *site = forge_cell(&f, check, COLUMN_SITE);
        check = 0;
        while (strcmp(forge_cell(&mended, check, COLUMN_SITE), site) != 0)
            check++;
        EXPECT_TEXT(forge_cell(&mended, check, COLUMN_DECISION), "removed");
        forge_close(&f);
    }
}

/* `outer` returns a part of its callee's result, whose variant 1 is not the callee's variant 1. */
Test(gate, refuses_a_lemma_about_another_enums_variant)
{
    Forge f =
        forge_open("enum R { Good(S), Bad(usize) }\n"
                   "enum S { None, Big(usize) }\n"
                   "fn inner(n: usize) -> R {\n"
                   "    if (n > 100) { return inner(n - 1); }\n"
                   "    if (n == 0) { return R.Bad(1); }\n"
                   "    return R.Good(S.Big(n));\n"
                   "}\n"
                   "fn outer(n: usize) -> S {\n"
                   "    for (i in 0..n) { Console.write(i + 1); }\n"
                   "    match (inner(n)) { R.Good(s) => { return s; } R.Bad(_) => { return S.None; } }\n"
                   "}\n"
                   "fn main() { match (outer(50)) { S.Big(i) => { Console.write(i); } S.None => {} } }\n");
    forge_lemma(&f, "inner", "(exit-with 1 [out0 <= 1] (returned v%u 0) (assumed 0))",
                forge_value(&f, "inner", OP_CALL));
    forge_lemma(&f, "outer", "(exit-with 1 [out0 <= 1] (returned v%u 0))",
                forge_value(&f, "outer", OP_PAYLOAD));
    EXPECT_CONTAINS(verdict_on_the_claims(&f).cause, "a 'returned' step does not fit");
    forge_close(&f);
}

/* The inner loop's write is numbered after the read, and yet runs before it. */
Test(gate, a_read_after_an_inner_loop_gets_the_next_trips_bound)
{
    Forge f = forge_open("fn main() {\n"
                         "    var last = [0usize; 4];\n"
                         "    for (i in 0..9usize) {\n"
                         "        var k: usize = 0;\n"
                         "        loop {\n"
                         "            if (k >= 2) { Console.write(last[0]); break; }\n"
                         "            last[k] = i + 1;\n"
                         "            k += 1;\n"
                         "        }\n"
                         "    }\n"
                         "}\n");
    const MirFunction *main = forge_function(&f, "main");
    const Graph **graphs = ARENA_ARRAY(f.arena, const Graph *, f.program->functions.count);
    FamilyIndex *index =
        family_index_create(f.arena, f.program, call_graph_create(f.arena, f.program), graphs);
    const ValueId read = {forge_value(&f, "main", OP_LOAD)};
    const Family *family = family_of(index, f.arena, main->id, read, &(int64_t){0});
    const Graph *graph = graphs[main->id.n];
    const Poly trips =
        poly_atom(f.arena, atom_make(ATOM_TRIPS, graph->blocks[mir_inst(main, read)->block.n].loop.n));
    const Statement bound = {.conclusion = poly_subtract(f.arena, poly_atom(f.arena, ELEMENT_ATOM), trips)};
    cr_assert(element_statement_fits(graph, family, &bound));
    cr_expect(element_claim(f.arena, graph, family, &bound, read).conclusion.constant == -1);
    forge_close(&f);
}

/* The program never reads the result, so it may be absent; then a guard may not read it either. */
Test(gate, refuses_a_guard_on_an_absent_result)
{
    Forge f =
        forge_open(OPAQUE "fn loud(n: usize) -> usize { for (i in 0..2) { Console.write(i); } return n; }\n"
                          "fn main() {\n" TABLE "    let n = opaque(3);\n"
                          "    loud(n);\n"
                          "    for (i in 0..n) { Console.write(table[i]); }\n"
                          "}\n");
    const uint32_t check = forge_find(&f, 7, "bounds");
    const char *witness = forge_cell(&f, check, COLUMN_WITNESS);
    const char *given = strstr(witness, "(given");
    cr_assert_not_null(given);
    const char *proof = strstr(given, "] ") + 2;
    cr_assert_not_null(strstr(proof, "(assumed 1)"));
    strstr(proof, "(assumed 1)")[strlen("(assumed ")] = '2';
    forge_claim(&f, check, "index-before-loop", "%.*s(given [v%u <= 9] %s)", (int)(proof - witness), witness,
                forge_value(&f, "main", OP_CALL), proof);
    cr_expect_str_eq(verdict_on_the_claims(&f).code, "NATIVE_ANALYSIS_CONFLICT");
    forge_close(&f);
}
