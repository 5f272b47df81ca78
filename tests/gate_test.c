/* Forges records. Each forgery keeps the right header and site, so that it is the claim which the gate
 * refuses. `wrappingMul` stands for a number that only the run knows: no fact speaks of its result. */
#include "tests/forge.h"

#include <stdlib.h>

static const char checks[] = "fn main() {\n"
                             "    let bytes = [1u8, 2, 3, 4];\n"
                             "    let any = 7usize.wrappingMul(3);\n"
                             "    if (any < 4) { Console.write(bytes[any]); }\n"
                             "    Console.write(bytes[any]);\n"
                             "    Console.write(7usize.wrappingMul(5) + any);\n"
                             "    Console.write((truncate<u8>(any) as u16) * 257);\n"
                             "    let text = \"\xc3\xa9\"; Console.write(text[..any]);\n"
                             "}\n";

Test(gate, refuses_a_kept_check_marked_removed)
{
    Forge f = forge_open(checks);
    const uint32_t kept = forge_find(&f, 5, "bounds");
    const char *guarded = forge_cell(&f, forge_find(&f, 4, "bounds"), COLUMN_WITNESS);
    EXPECT_TEXT(forge_cell(&f, kept, COLUMN_DECISION), "kept");

    forge_set_cell(&f, kept, COLUMN_DECISION, "removed");
    EXPECT_REFUSAL(&f, kept, "RULE");
    forge_set_cell(&f, kept, COLUMN_RULE, "index-in-bounds");
    EXPECT_REFUSAL(&f, kept, "WITNESS");
    forge_claim(&f, kept, "index-in-bounds", "(proved)");
    EXPECT_REFUSAL(&f, kept, "PROOF");
    forge_claim(&f, kept, "index-in-bounds", "(proved (sum (assumed 0) (max v%u)))",
                forge_value(&f, "main", OP_WRAP_MUL));
    EXPECT_REFUSAL(&f, kept, "PROOF");
    forge_claim(&f, kept, "index-in-bounds", "%s", guarded);
    EXPECT_REFUSAL(&f, kept, "CITATION");
    forge_claim(&f, kept, "result-in-range", "%s", guarded);
    EXPECT_REFUSAL(&f, kept, "RULE");
    forge_close(&f);
}

Test(gate, refuses_a_changed_multiplier)
{
    Forge f = forge_open(checks);
    const uint32_t product = forge_find(&f, 7, "overflow");
    char *witness = arena_printf(f.arena, "%s", forge_cell(&f, product, COLUMN_WITNESS));
    char *multiplier = strstr(witness, "257*");
    cr_assert_not_null(multiplier, "%s", witness);
    multiplier[2] = '6';
    forge_claim(&f, product, "result-in-range", "%s", witness);
    EXPECT_REFUSAL(&f, product, "PROOF");
    forge_close(&f);
}

Test(gate, refuses_false_arithmetic)
{
    Forge f = forge_open(checks);
    const uint32_t kept = forge_find(&f, 5, "bounds");
    const uint32_t any = forge_value(&f, "main", OP_WRAP_MUL);

    /* Each would be a contradiction if the step were allowed. */
    forge_claim(&f, kept, "index-in-bounds", "(proved -1*(min v%u))", any);
    EXPECT_REFUSAL(&f, kept, "FORMAT");
    forge_claim(&f, kept, "index-in-bounds", "(proved (sum (assumed 0) -1*(min v%u)))", any);
    EXPECT_REFUSAL(&f, kept, "PROOF");
    forge_claim(&f, kept, "index-in-bounds", "(proved (sum %s*(max v%u) %s*(min v%u)))",
                "18446744073709551617", any, "18446744073709551617", any);
    EXPECT_REFUSAL(&f, kept, "PROOF");
    forge_claim(&f, kept, "index-in-bounds", "(proved (scale v%u (min v%u)))", any, any);
    EXPECT_REFUSAL(&f, kept, "PROOF");

    /* A side of a split is known only on that side. */
    forge_claim(&f, kept, "index-in-bounds",
                "(proved (split [v%u <= 3] (sum (assumed 0) (assumed 1)) "
                "(sum (assumed 0) (assumed 1))))",
                any);
    EXPECT_REFUSAL(&f, kept, "PROOF");
    forge_claim(&f, kept, "index-in-bounds", "(proved (assumed 1))");
    EXPECT_REFUSAL(&f, kept, "CITATION");

    /* A row needs its own instruction, and its premises. */
    const uint32_t test = forge_value(&f, "main", OP_LT);
    forge_claim(&f, kept, "index-in-bounds", "(proved (fact rem-below v%u))", any);
    EXPECT_REFUSAL(&f, kept, "CITATION");
    forge_claim(&f, kept, "index-in-bounds", "(proved (fact lt-true v%u))", test);
    EXPECT_REFUSAL(&f, kept, "CITATION");
    forge_claim(&f, kept, "index-in-bounds", "(proved (fact lt-true v%u (min v%u)))", test, test);
    EXPECT_REFUSAL(&f, kept, "PROOF");
    forge_close(&f);
}

Test(gate, a_check_cannot_vouch_for_itself)
{
    Forge f = forge_open(checks);
    const uint32_t sum = forge_find(&f, 6, "overflow");
    const uint32_t add = forge_value(&f, "main", OP_ADD);
    EXPECT_TEXT(forge_cell(&f, sum, COLUMN_DECISION), "kept");
    forge_claim(&f, sum, "result-in-range", "(proved (sum (max v%u) -1*(fact add v%u)))", add, add);
    EXPECT_REFUSAL(&f, sum, "CITATION");
    forge_claim(&f, sum, "result-in-range", "(proved (passed v%u 0))", add);
    EXPECT_REFUSAL(&f, sum, "CITATION");
    forge_close(&f);
}

Test(gate, refuses_a_boundary_in_other_text)
{
    Forge f = forge_open(checks);
    const uint32_t boundary = forge_find(&f, 8, "utf8");
    forge_claim(&f, boundary, "on-boundaries", "(ascii)");
    EXPECT_REFUSAL(&f, boundary, "WITNESS");
    forge_claim(&f, boundary, "on-boundaries", "(proved)");
    EXPECT_REFUSAL(&f, boundary, "WITNESS");
    forge_close(&f);
}

Test(gate, refuses_false_reasons)
{
    Forge f = forge_open(checks);
    const uint32_t kept = forge_find(&f, 5, "bounds");
    forge_set_cell(&f, kept, COLUMN_REASON, "all is well");
    EXPECT_REFUSAL(&f, kept, "BYTES");
    static const char *const excuses[] = {"(off)",
                                          "(no-rule)",
                                          "(any-text)",
                                          "(unproved 1)",
                                          "(unmet box-in-frame 0)",
                                          "(escapes)",
                                          "(unproved 0 (assumed 0))"};
    for (size_t i = 0; i < COUNT_OF(excuses); i++) {
        forge_set_cell(&f, kept, COLUMN_WITNESS, excuses[i]);
        EXPECT_REFUSAL(&f, kept, "WITNESS");
    }
    forge_close(&f);
}

Test(gate, refuses_a_record_dropped_doubled_or_moved)
{
    Forge f = forge_open(checks);
    const uint32_t first = forge_find(&f, 4, "bounds");
    const char *line = f.lines.items[first];
    forge_insert(&f, first, line);
    EXPECT_REFUSAL(&f, first + 1, "ORDER");
    forge_remove(&f, first);
    forge_remove(&f, first);
    EXPECT_REFUSAL(&f, first, "ORDER");
    forge_insert(&f, first + 1, line);
    EXPECT_REFUSAL(&f, first, "ORDER");
    forge_remove(&f, first + 1);
    forge_insert(&f, first, line);
    cr_assert_null(forge_verdict(&f).code);

    forge_insert(&f, f.lines.count, line);
    EXPECT_REFUSAL(&f, f.lines.count - 1, "ORDER");
    f.lines.count -= 2;
    EXPECT_REFUSAL(&f, f.lines.count, "ORDER");
    forge_close(&f);
}

Test(gate, refuses_evidence_from_an_edited_source)
{
    const Forge old = forge_open(checks);
    char *source = arena_printf(old.arena, "%s", checks);
    strstr(source, "any < 4")[strlen("any < ")] = '5';
    Forge edited = forge_open_with(old.arena, source, old.rules);
    const uint32_t guarded = forge_find(&edited, 4, "bounds");

    /* With the new digests, what fails is the old proof. */
    edited.lines.items[guarded] = old.lines.items[guarded];
    EXPECT_REFUSAL(&edited, guarded, "PROOF");
    edited.lines = old.lines;
    EXPECT_REFUSAL(&edited, 3, "STALE");
    arena_destroy(old.arena);
}

Test(gate, holds_the_header_to_the_records)
{
    Forge f = forge_open(checks);
    f.lines.items[2] = "# options\t--no-bce";
    EXPECT_REFUSAL(&f, forge_find(&f, 4, "bounds"), "RULE");
    f.lines.items[0] = "# nova-evidence\t2";
    EXPECT_REFUSAL(&f, 0, "FORMAT");
    f.lines.items[0] = "# nova-evidence\t1\r";
    EXPECT_CONTAINS(forge_verdict(&f).cause, "CRLF");
    forge_close(&f);
}

static const char boxes[] = "fn deep(depth: u32) -> u32 {\n"
                            "    var mine = Box.create(depth)!; mine += 1;\n"
                            "    if (depth == 0) { return 0; }\n"
                            "    return deep(depth - 1) ^ mine;\n"
                            "}\n"
                            "fn main() {\n"
                            "    var kept = Vector<Box<u32>>.create();\n"
                            "    for (i in 0..3u32) { kept.push(Box.create(i)!)!; }\n"
                            "    let large = Box.create([0u8; 4097])!;\n"
                            "    Console.write(deep(large[0] as u32));\n"
                            "}\n";

Test(gate, refuses_boxes_that_cannot_be_in_the_frame)
{
    static const struct {
        uint32_t line;
        const char *code;
    } claims[] = {{8, "NATIVE_ANALYSIS_ESCAPE"},
                  {2, "NATIVE_ANALYSIS_PRECONDITION"},
                  {9, "NATIVE_ANALYSIS_PRECONDITION"}};
    for (size_t i = 0; i < COUNT_OF(claims); i++) {
        Forge f = forge_open(boxes);
        const uint32_t box = forge_find(&f, claims[i].line, "allocation");
        EXPECT_TEXT(forge_cell(&f, box, COLUMN_DECISION), "heap");
        forge_claim(&f, box, "box-in-frame", "(confined)");
        expect_refusal(&f, box, claims[i].code, __LINE__);
        forge_close(&f);
    }
}

Test(gate, refuses_in_place_without_a_constructor)
{
    Forge f = forge_open(boxes);
    const uint32_t store = forge_find(&f, 8, "construction");
    forge_claim(&f, store, "build-at-destination", "(constructor)");
    EXPECT_REFUSAL(&f, store, "WITNESS");
    forge_close(&f);
}

/* No check here can be proved, so the only lemmas are forged ones. */
static const char loop[] = "fn main() {\n"
                           "    let bytes = [1u8, 2, 3, 4];\n"
                           "    var at: usize = 0;\n"
                           "    loop {\n"
                           "        Console.write(bytes[at]);\n"
                           "        at = at.wrappingMul(3);\n"
                           "    }\n"
                           "}\n";

Test(gate, refuses_false_invariants)
{
    Forge f = forge_open(loop);
    const uint32_t at = forge_value(&f, "main", OP_PHI);
    const uint32_t next = forge_value(&f, "main", OP_WRAP_MUL);
    const uint32_t header = mir_inst(forge_function(&f, "main"), (ValueId){at})->block.n;
    const struct {
        const char *witness, *code;
    } lemmas[] = {
        /* True on entry, and assumed of the next trip. */
        {arena_printf(f.arena, "(invariant b%u [v%u <= 3] (assumed 0) (lemma 0))", header, at), "PROOF"},
        /* Its own proof on entry. */
        {arena_printf(f.arena, "(invariant b%u [1 <= 0] (lemma 0) (lemma 0))", header), "CITATION"},
        {arena_printf(f.arena, "(invariant b%u [v%u <= 3] (assumed 0))", header, at), "LEMMA"},
        {arena_printf(f.arena, "(invariant b%u [v%u <= 3] (assumed 0) (assumed 0))", header, next), "LEMMA"},
        {arena_printf(f.arena, "(invariant b%u [t%u <= 0] (assumed 0) (lemma 0))", header, header), "PROOF"},
        {"(invariant b1 [1 <= 0])", "LEMMA"},
        {"(entry [1 <= 0])", "LEMMA"},
    };
    for (size_t i = 0; i < COUNT_OF(lemmas); i++) {
        const uint32_t lemma = forge_lemma(&f, "main", "%s", lemmas[i].witness);
        expect_refusal(&f, lemma, arena_printf(f.arena, "NATIVE_ANALYSIS_%s", lemmas[i].code), (int)i);
        forge_remove(&f, lemma);
    }

    /* On the edge back, the phi's old value would stand for its new one. */
    const uint32_t check = forge_find(&f, 5, "bounds");
    forge_claim(&f, check, "index-in-bounds",
                "(proved (join b%u (sum (assumed 0) (phi v%u)) (sum (assumed 0) (passed v%u 0))))", header,
                at, forge_value(&f, "main", OP_BOUNDS));
    EXPECT_REFUSAL(&f, check, "CITATION");
    forge_close(&f);
}

static const char calls[] = "fn pick(at: usize, again: bool) -> usize {\n"
                            "    let bytes = [1u8, 2, 3, 4];\n"
                            "    if (again) { return pick(at.wrappingMul(3), false); }\n"
                            "    Console.write(bytes[at]);\n"
                            "    return 0;\n"
                            "}\n"
                            "fn main() { Console.write(pick(1, true)); }\n";

Test(gate, refuses_false_entry_and_exit_lemmas)
{
    static const struct {
        const char *witness, *code;
    } lemmas[] = {
        {"(entry [in0 <= 3] (assumed 0))", "NATIVE_ANALYSIS_LEMMA"},
        {"(entry [in0 <= 3] (assumed 0) (assumed 0))", "NATIVE_ANALYSIS_PROOF"},
        {"(entry [out0 <= 3] (assumed 0) (assumed 0))", "NATIVE_ANALYSIS_LEMMA"},
        {"(exit [out0 >= 1])", "NATIVE_ANALYSIS_LEMMA"},
        {"(exit [1 <= 0] (lemma 0) (lemma 0))", "NATIVE_ANALYSIS_CITATION"},
        {"(proved)", "NATIVE_ANALYSIS_WITNESS"},
    };
    Forge f = forge_open(calls);
    for (size_t i = 0; i < COUNT_OF(lemmas); i++) {
        const uint32_t lemma = forge_lemma(&f, "pick", "%s", lemmas[i].witness);
        expect_refusal(&f, lemma, lemmas[i].code, (int)i);
        forge_remove(&f, lemma);
    }
    forge_close(&f);
}

/* Evidence is exact. Rounding can make a proof right with another multiplier; any other change of a byte is
 * refused, and none may crash the gate. */
Test(gate, survives_damage_to_any_byte)
{
    Arena *arena = arena_create();
    const Text source = read_text(arena, "tests/cases/proofs/heap-sift-down.nova");
    Forge f = forge_open_with(arena, text_string(&source), rules_built_in(arena));
    static const char replacements[] = "0123456789vbt()[]*- \t";
    unsigned seed = 1;
    uint32_t accepted = 0;
    for (int round = 0; round < 1500; round++) {
        const char **line = &f.lines.items[(uint32_t)rand_r(&seed) % f.lines.count];
        const char *original = *line;
        char *damaged = arena_printf(arena, "%s", original);
        const size_t tail = strlen(damaged) / 2 + 1; /* the witness comes last */
        char *byte = &damaged[strlen(damaged) - 1 - (size_t)rand_r(&seed) % tail];
        *byte = replacements[(size_t)rand_r(&seed) % strlen(replacements)];
        const bool is_multiplier = strncmp(byte + strspn(byte, "0123456789"), "*(", 2) == 0;
        *line = damaged;
        accepted += strcmp(damaged, original) != 0 && !forge_verdict(&f).code && !is_multiplier;
        *line = original;
    }
    cr_expect_eq(accepted, 0);
    arena_destroy(arena);
}

static void expect_cause(const Forge *f, const char *cause)
{
    const Refusal refusal = forge_verdict(f);
    EXPECT_CONTAINS(refusal.code ? refusal.cause : "accepted", cause);
}

Test(gate, refuses_what_is_not_whole_evidence)
{
    Forge f = forge_open(checks);
    static const char cut[] = "# nova-evidence\t1\n# compiler";
    Refusal refusal = {0};
    cr_expect_null(gate_check(f.arena, f.program, f.rules, cut, strlen(cut), &refusal));
    EXPECT_CONTAINS(refusal.cause, "cut short");

    uint32_t names = 0;
    while (f.lines.items[names][0] == '#')
        names++;
    f.lines.items[names - 1] = "# records\t1";
    expect_cause(&f, "the count should read");
    f.lines.count = names;
    expect_cause(&f, "column names is missing");
    f.lines.items[0] = "fn main() {}";
    expect_cause(&f, "does not start as evidence does");
    forge_close(&f);
}

Test(gate, refuses_a_lemma_out_of_place)
{
    Forge f = forge_open(calls);
    const uint32_t lemma = forge_lemma(&f, "pick", "(exit [0 <= 0] (assumed 0) (assumed 0))");
    EXPECT_CONTAINS(forge_verdict_mended(&f).cause, "no other record cites");

    forge_insert(&f, f.lines.count, f.lines.items[lemma]);
    forge_remove(&f, lemma);
    expect_cause(&f, "the lemma on line");
    forge_set_cell(&f, f.lines.count - 1, COLUMN_FUNCTION, "nobody");
    expect_cause(&f, "about no function");
    forge_close(&f);
}

Test(gate, refuses_a_rule_whose_added_guard_is_raised)
{
    Forge f = forge_open(checks);
    ((Rule *)rules_find(f.rules, "index-in-bounds"))->added_guards = GUARD_BIT(GUARD_EFFECT);
    expect_cause(&f, "main raises it");
    forge_close(&f);
}
