/* A table of forged records, each of which one particular test of the checker must catch. */
#include "evidence/record/site_ids.h"
#include "tests/forge.h"

#include <stdio.h>
#include <stdlib.h>

#define NEW_LEMMA "a new lemma"

/* The record is the first on the line whose kind and witness, with a space between them, start with `was`.
 * It gets the rule, unless that is null, and the witness. With NEW_LEMMA for a rule, the record stays and its
 * function gets the witness as a lemma. In a witness:
 *
 *   {store}, {store 2}   the function's first, or second, instruction of that kind; with `>`, after the site
 *   {b store}, {n store} its block, and its bare number
 *   {main: call 2}       another function, and an instruction of it; or {main: circle call}
 *   {circle call}        all that is joined to the first such instruction
 *   {value}, {part 1}, {parts}   of the true witness */
typedef struct {
    const char *program; /* a path without `.nova`, or a source */
    uint32_t line;
    const char *was, *rule, *witness;
    const char *code, *cause; /* a part of it */
} Forgery;

typedef struct {
    Forge f;
    const MirFunction *function;
    ValueId site;
    const Step *truth;
} Scene;

static ValueId find_site(const Forge *f, const char *id)
{
    SiteIds *ids = site_ids_create(f->arena, f->program);
    EACH_FUNCTION (function, f->program)
        EACH_VALUE (value, mir_function(f->program, function))
            if (mir_inst(mir_function(f->program, function), value)->site &&
                strcmp(site_ids_next(ids, &(Record){.function = function, .value = value}), id) == 0)
                return value;
    return (ValueId){0};
}

static ValueId find_instruction(const Scene *s, const MirFunction *function, char *words)
{
    const bool follows_site = *words == '>';
    const char *op = strsep(&words, " ") + follows_site;
    unsigned long ordinal = words ? strtoul(words, NULL, 10) : 1;
    EACH_VALUE (value, function)
        if ((!follows_site || value.n > s->site.n) &&
            strcmp(op_infos[mir_inst(function, value)->op].text, op) == 0 && !--ordinal)
            return value;
    cr_assert_fail("%s has no such %s", function->name, op);
    abort();
}

static void add_word(const Scene *s, Text *out, char *word)
{
    const MirFunction *function = s->function;
    if (strstr(word, ": ")) {
        function = forge_function(&s->f, strsep(&word, ":"));
        if (starts_with(word, " circle "))
            add_word(&(Scene){s->f, function, .truth = s->truth}, out, word + 1);
        else
            text_printf(out, "f%u v%u", function->id.n, find_instruction(s, function, word + 1).n);
    } else if (starts_with(word, "n ")) {
        text_printf(out, "%u", find_instruction(s, function, word + 2).n);
    } else if (starts_with(word, "b ")) {
        text_printf(out, "b%u", mir_inst(function, find_instruction(s, function, word + 2))->block.n);
    } else if (starts_with(word, "circle ")) {
        const Op op = mir_inst(function, find_instruction(s, function, strchr(word, ' ') + 1))->op;
        text_add(out, forge_circle(&s->f, function->name, op, OP_MARK));
    } else if (starts_with(word, "part ")) {
        witness_print(out, s->truth->parts.items[word[strlen("part ")] - '1']);
    } else if (strcmp(word, "parts") == 0) {
        LIST_EACH (part, &s->truth->parts) {
            text_add(out, part == s->truth->parts.items ? "" : " ");
            witness_print(out, *part);
        }
    } else {
        text_printf(out, "v%u",
                    (strcmp(word, "value") == 0 ? s->truth->value : find_instruction(s, function, word)).n);
    }
}

static uint32_t find_record(const Forge *f, const Forgery *forgery)
{
    for (uint32_t record = 0; record < f->lines.count; record++) {
        const char *was = arena_printf(f->arena, "%s %s", forge_cell(f, record, COLUMN_KIND),
                                       forge_cell(f, record, COLUMN_WITNESS));
        if (strtoul(forge_cell(f, record, COLUMN_LINE), NULL, 10) == forgery->line &&
            starts_with(was, forgery->was))
            return record;
    }
    cr_assert_fail("line %u of %s has no %s", forgery->line, forgery->program, forgery->was);
    abort();
}

static void expect_refused(const Forgery *forgery)
{
    char path[256];
    snprintf(path, sizeof path, "%s.nova", forgery->program);
    Scene s = {.f = strchr(forgery->program, '\n') ? forge_open(forgery->program) : forge_open_file(path)};
    Forge *f = &s.f;
    uint32_t record = find_record(f, forgery);
    s.function = forge_function(f, forge_cell(f, record, COLUMN_FUNCTION));
    s.site = find_site(f, forge_cell(f, record, COLUMN_SITE));
    s.truth = witness_parse(f->arena, forge_cell(f, record, COLUMN_WITNESS));

    Text witness = {.arena = f->arena};
    for (char *rest = arena_printf(f->arena, "%s", forgery->witness); rest;) {
        text_add(&witness, strsep(&rest, "{"));
        if (rest)
            add_word(&s, &witness, strsep(&rest, "}"));
    }
    if (forgery->rule && strcmp(forgery->rule, NEW_LEMMA) == 0)
        record = forge_lemma(f, s.function->name, "%s", text_string(&witness));
    else if (forgery->rule && strcmp(forgery->rule, NO_RULE) != 0)
        forge_claim(f, record, forgery->rule, "%s", text_string(&witness));
    else
        forge_set_cell(f, record, COLUMN_WITNESS, text_string(&witness));

    if (forgery->rule && strcmp(forgery->rule, NO_RULE) == 0) {
        forge_set_cell(f, record, COLUMN_RULE, NO_RULE);
        forge_set_cell(f, record, COLUMN_DECISION, "kept");
    }

    const Refusal refusal = forge_verdict_mended(f);
    cr_expect(refusal.code && refusal.line == record + 1 && strstr(refusal.code, forgery->code) &&
                  strstr(refusal.cause, forgery->cause),
              "%s on line %u: wanted %s on line %u, got %s on line %u: %s", forgery->witness, forgery->line,
              forgery->code, record + 1, refusal.code, refusal.line, refusal.cause);
    forge_close(f);
}

#define FORGERIES(name, ...)                              \
    Test(near_miss_gate, name)                            \
    {                                                     \
        static const Forgery forgeries[] = {__VA_ARGS__}; \
        for (size_t i = 0; i < COUNT_OF(forgeries); i++)  \
            expect_refused(&forgeries[i]);                \
    }

#define UNTRUE "WITNESS", "is not true of this site"
#define FIXTURE(name) "evidence/fixtures/" name
#define ARGUMENTS "tests/lies/programs/arguments"
#define BOXES "tests/lies/programs/boxes"
#define NEIGHBOURS "tests/lies/programs/neighbours"
#define REGIONS "tests/lies/programs/regions"
#define RESULTS "tests/lies/programs/results"
#define VECTORS "tests/lies/programs/vectors"
#define TEXTS "tests/cases/checks/text-boundaries"

/* Each has a loop on line 2, so that `f` is not inlined, and the site on line 3. */
#define SMALL(head, body, main) \
    head " {\nfor (i in 0..2) { Console.write(i); }\n" body " }\nfn main() { " main " }\n"
#define ROW                                                                                             \
    "struct Row { id: u64; scale: f64; cells: [u64; 20]; } fn made(n: u64) -> Row { for (i in 0..2) { " \
    "Console.write(n); } return Row { id: n, scale: 0.5, cells: [n; 20] }; } "

/* clang-format off */
#define INDEXED SMALL("fn f(cells: Slice<u8>, at: usize)", "if (at != 9) { Console.write(1); } Console.write(cells[at]);", \
                      "f(\"ab\".bytes(), 1usize.wrappingMul(1));")

FORGERIES(proofs,
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (returned {param} 0))", "CITATION", "calls nothing"},
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (holds {param} 7))", "CITATION", "not about elements"},
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (phi {phi}))", "CITATION", "no phi of a join"},
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (split [1 = 0] (sum) (sum)))", "PROOF", "one inequality"},
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (split [0 <= 0 => 1 <= 0] (sum) (sum)))", "PROOF", "one inequality"},
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (join {b bounds} (sum)))", "PROOF", "predecessors"},
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (join b1))", "CITATION", "no join"},
    {INDEXED, 3, "bounds", "index-in-bounds", "(proved (unused))", "WITNESS", "no step of a proof"},
    {INDEXED, 3, "bounds", "index-before-loop", "(hoisted {b phi} (sum))", "WITNESS", "not the check's loop"},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy {b phi} (sum)))", UNTRUE},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b0 (sum)))", UNTRUE},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b1 (given [{phi} <= 0] (sum))))", "CITATION", "cannot be tested"},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b1 (given [t2 <= 0] (sum))))", "CITATION", "cannot be tested"},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b1 (given [v999 <= 0] (sum))))", "CITATION", "cannot be tested"},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b1 (given [1 = 0] (sum))))", "CITATION", "cannot be tested"},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b1 (given [0 <= 0] (given [0 <= 0] (given [0 <= 0] (given [0 <= 0] (sum)))))))",
     "CITATION", "cannot be tested"},
    {TEXTS, 4, "utf8", "on-boundaries", "(ascii)", "WITNESS", "no literal"},
    {TEXTS, 5, "utf8", NULL, "(boundaries {part 1} (unused))", UNTRUE})

FORGERIES(lemmas,
    {INDEXED, 3, "", NEW_LEMMA, "(element {param} [r <= 0])", "LEMMA", "not every write"},
    {INDEXED, 3, "", NEW_LEMMA, "(exit-with 0 [0 <= 0])", "LEMMA", "no variant"},
    {INDEXED, 3, "", NEW_LEMMA, "(entry [in99 <= 0] (sum))", "PROOF", "cannot be stated"},
    {INDEXED, 3, "", NEW_LEMMA, "(entry [in0 = 0] (sum))", "LEMMA", "no inequality"},
    {INDEXED, 3, "", NEW_LEMMA, "(invariant {b phi} [v999 <= 0] (sum) (sum))", "LEMMA", "no inequality"},
    {INDEXED, 3, "", NEW_LEMMA, "(invariant {b phi} [t0 <= 0] (sum) (sum))", "LEMMA", "no inequality"},
    {INDEXED, 3, "", NEW_LEMMA, "(invariant {b phi} [out0 <= 0, 0 <= 0 => 0 <= 0] (sum) (sum))", "LEMMA", "no inequality"},
    {RESULTS, 9, "", NEW_LEMMA, "(untraced 2)", "LEMMA", "at most one"},
    {SMALL("fn f(at: usize)", "var a = [1usize, 2]; a[at] = 0; Console.write(a[at]);", "f(1usize.wrappingMul(1));"), 3, "", NEW_LEMMA,
     "(element {load} [r <= {phi}])", "LEMMA", "no bound on elements"})

FORGERIES(alias,
    {FIXTURE("alias"), 7, "reference (lent-by", NULL, "(lent-by {main: call})", UNTRUE},
    {FIXTURE("alias"), 7, "reference (lent-by", NULL, "(fetched {param})", UNTRUE},
    {FIXTURE("alias"), 7, "reference (lent-by", NULL, "(interior)", UNTRUE},
    {FIXTURE("alias"), 5, "reference (distinct", "never-written", "(distinct)", UNTRUE})

FORGERIES(growth,
    {VECTORS, 14, "growth", "counted-pushes", "(per-trip)", "WITNESS", "in no loop"},
    {VECTORS, 40, "growth (follows", NULL, "(follows {reserve 2})", UNTRUE},
    {VECTORS, 8, "growth", NULL, "(resizable)", UNTRUE})

#define LINK "struct L { rest: Box<L>?; } fn chain(n: u64) -> Box<L>? { if (n == 0) { return null; } return Some(Box.create(L { rest: chain(n - 1) })!); } "

FORGERIES(frames,
    {BOXES, 10, "allocation", NULL, "(read-only {contents})", UNTRUE},
    {BOXES, 10, "allocation", NULL, "(read-only {store 2})", UNTRUE},
    {BOXES, 22, "allocation", NULL, "(circle {value} {parts} (holder {slot}))", "WITNESS", "in order"},
    {BOXES, 22, "allocation", NULL, "(circle {value})", "ESCAPE", "not in its circle"},
    {BOXES, 22, "allocation", NULL, "(circle {phi} {parts})", "WITNESS", "other than a phi"},
    {BOXES, 22, "allocation", NULL, "(circle {param} {parts})", "ESCAPE", "outside its loop"},
    {BOXES, 77, "allocation", NULL, "(confined (holder {box-new}))", "WITNESS", "in order"},
    {BOXES, 77, "allocation", NULL, "(handed-up)", "ESCAPE", "unknown callers"},
    {BOXES, 77, "allocation", "small-buffer", "{circle box-new}", UNTRUE},
    {BOXES, 58, "allocation", "box-in-frame", "(confined)", "PRECONDITION", "may be recursive"},
    {BOXES, 54, "allocation", "box-in-frame", "(handed-up {circle box-new} (circle v1))", "PRECONDITION", "frame is full"},
    {BOXES, 41, "allocation", NULL, "(escapes (holder {phi}))", UNTRUE},
    {VECTORS, 7, "allocation", NULL, "(bounded 8 {part 1})", UNTRUE},
    {VECTORS, 7, "allocation", NULL, "(bounded 8 {parts} (sum))", UNTRUE},
    {VECTORS, 7, "allocation", NULL, "(bounded 8)", UNTRUE},
    {VECTORS, 7, "allocation", "box-as-values", "(read-only {store})", UNTRUE},
    {VECTORS, 13, "allocation", "vector-in-frame", "(bounded 8 (circle {value} {parts}) (assumed 0))", "ESCAPE", "may grow it"},
    {SMALL("fn f() -> Vector<u8>", "return Vector<u8>.create();", "f();"), 3, "allocation", "small-buffer",
     "(circle {dangling} (holder {dangling}) (lent {aggregate}) (lent {return}))", "ESCAPE", "its buffer may pass"},
    {SMALL(LINK "fn f()", "var last: Box<L>? = Some(Box.create(L { rest: null })!); last = chain(0);", "let all = chain(3); f();"),
     3, "allocation", "box-in-frame", "{circle box-new}", "CONFLICT", "a region's free"},
    {BOXES, 22, "allocation", NULL, "(circle v999 {parts})", UNTRUE},
    {"tests/cases/language/c-interface/imported-structs", 37, "allocation", "box-in-frame", "(confined)", "UNKNOWN", "the box-new"},
    {FIXTURE("placement-guards"), 12, "allocation", "box-in-frame", "(confined (lent {call-indirect}))", "DYNAMIC", "by way of"})

FORGERIES(regions,
    {REGIONS, 32, "lemma", NULL, "(region {part 1})", "LEMMA", "a circle and the boxes"},
    {REGIONS, 32, "lemma", NULL, "(region {part 1} (serves {chain: call}))", "LEMMA", "a circle and the boxes"},
    {REGIONS, 32, "lemma", NULL, "(region {parts} {part 2})", "LEMMA", "a type twice"},
    {SMALL("fn f(k: i64)", "let scale: Box<dyn fn(i64) -> i64> = Box.create(move (x) => x * k)!; Console.write(scale(2));", "f(1);"),
     3, "allocation", NEW_LEMMA, "(region (circle {value} {parts}) (serves {f: box-new}))", "DYNAMIC", "the call-indirect"},
    {REGIONS, 39, "", NEW_LEMMA, "(region {circle call} (serves {chain: box-new}))", "PRECONDITION", "may be recursive"},
    {REGIONS, 32, "", NEW_LEMMA, "(region (circle {param}) (serves {chain: box-new}))", "LEMMA", "slots and parameters"})

FORGERIES(construction,
    {RESULTS, 13, "construction (destination", NULL, "(destination {param})", UNTRUE},
    {RESULTS, 13, "construction (destination", NULL, "(destination {value} (use {store}))", UNTRUE},
    {RESULTS, 13, "construction (destination", NULL, "(destination {value} (lent {return 2}))", UNTRUE},
    {RESULTS, 13, "construction (destination", NULL, "(destination {value} (use {extract 5}))", UNTRUE},
    {SMALL(ROW "fn f(n: u64) -> Row", "return made(n);", "let all = [f, f]; Console.write(all[0](1).id);"), 3, "construction",
     "build-at-destination", "(built (use {return}))", "CITATION", "has no destination"},
    {SMALL(ROW "struct Two { row: Row; id: u64; } fn f(v: borrow mut Vector<u8>, out: borrow mut Two)",
           "out = Two { row: made(1), id: match (v.reserve(4)) { Ok => 1, Err(_) => panic(\"full\") } };",
           "var v = Vector<u8>.create(); var two = Two { row: made(2), id: 0 }; f(mut v, mut two);"), 3, "construction (b",
     "build-at-destination", "(built-after {reserve} {parts})", UNTRUE},
    {SMALL("fn made() -> [u64; 20] { for (i in 0..2) { Console.write(i); } return [1; 20]; } fn f(v: borrow mut Vector<u8>, out: borrow mut [u64; 20])",
           "let cells = made(); v.reserve(1)!; out = cells;", "var v = Vector<u8>.create(); var cells = made(); f(mut v, mut cells);"),
     3, "construction", "build-at-destination", "(built-after {reserve} (use {>store}))", UNTRUE},
    {RESULTS, 31, "construction", NULL, "(built)", UNTRUE},
    {RESULTS, 31, "construction", NULL, "(built (use {>store 2}))", UNTRUE},
    {RESULTS, 35, "construction", "build-at-destination", "(built (use {>store}))", UNTRUE},
    {RESULTS, 46, "construction", NULL, "(built-after {>const} {parts})", UNTRUE},
    {RESULTS, 46, "construction", NULL, "(built-after {param} {parts})", UNTRUE},
    {RESULTS, 69, "construction", "build-at-destination", "(built-after {>box-new} (use {>store}))", UNTRUE},
    {RESULTS, 59, "construction", NULL, "(by-value f1)", UNTRUE})

FORGERIES(strictness,
    {ARGUMENTS, 10, "demand", NULL, "(handed-over {value} (argument {main: call 2}))", UNTRUE},
    {ARGUMENTS, 10, "demand", NULL, "(handed-over {value} (needed {main: call}))", UNTRUE},
    {ARGUMENTS, 10, "demand", NULL, "(handed-over {value} (argument {main: load}))", UNTRUE},
    {ARGUMENTS, 10, "demand", NULL, "(handed-over {value} (argument {main: call 8}))", UNTRUE},
    {ARGUMENTS, 10, "demand", NULL, "(handed-over {call})", UNTRUE},
    {ARGUMENTS, 16, "demand (handed", NULL, "(handed-over {store 2})", UNTRUE},
    {ARGUMENTS, 6, "demand", "large-argument", "(handed-over v0)", UNTRUE},
    {ARGUMENTS, 10, "demand", "small-shared-parameter", "(always-read v0)", UNTRUE},
    {ARGUMENTS, 10, "demand", "needed-on-both-paths", "(twin {param})", UNTRUE},
    {SMALL("fn f(n: borrow mut u64)", "Console.write(n);", "var n = 1u64; f(mut n);"), 1, "demand", "small-shared-parameter",
     "(always-read {load})", UNTRUE},
    {ARGUMENTS, 6, "demand", NULL, "(observable)", UNTRUE})

/* Each holds a near miss of its own. */
#define ROWS(head, body, main) SMALL(ROW "fn f(" head ")", body, "var row = made(0); var rows = [row; 2]; " main)
#define PUSHES(body) ROWS("v: borrow mut Vector<Row>, w: borrow mut Vector<Row>, out: borrow mut Row", body, \
                          "var v = Vector<Row>.create(); var w = Vector<Row>.create(); f(mut v, mut w, mut row);")
#define BUILT "construction", "build-at-destination"

FORGERIES(names_of_the_wrong_thing,
    {INDEXED, 3, "", NEW_LEMMA, "(invariant {b phi} [{lt} <= 0] (sum) (sum))", "LEMMA", "no inequality"},
    {INDEXED, 3, "", NEW_LEMMA, "(invariant {b phi} [q{n phi} <= 0] (sum) (sum))", "LEMMA", "no inequality"},
    {INDEXED, 3, "", NEW_LEMMA, "(invariant {b bounds} [t3 <= 0] (sum) (sum))", "LEMMA", "no inequality"},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b1 (given [v0 <= 0] (sum))))", "CITATION", "cannot be tested"},
    {INDEXED, 3, "bounds", NULL, "(unproved 0 (remedy b1 (given [0 <= 0 => 0 <= 0] (sum))))", "CITATION", "cannot be tested"},
    {INDEXED, 3, "bounds", NULL, "(unmet no-such-rule 0)", UNTRUE},
    {BOXES, 22, "allocation", NULL, "(circle v0 {parts})", "WITNESS", "other than a phi"},
    {BOXES, 41, "allocation", NULL, "(outlives b0)", UNTRUE},
    {BOXES, 49, "allocation", NULL, "(handed-up {part 1})", UNTRUE},
    {REGIONS, 32, "lemma", NULL, "(region {part 1} (serves f0 v1))", "LEMMA", "a circle and the boxes"},
    {REGIONS, 32, "lemma", NULL, "(region {part 1} (serves f1 v0))", "LEMMA", "a circle and the boxes"},
    {REGIONS, 8, "allocation", NULL, "(in-regions (region-of f0 0))", UNTRUE},
    {REGIONS, 32, "", NEW_LEMMA, "(confined)", "LEMMA", "a circle and the boxes"},
    {SMALL(LINK "fn f()", "var all = [1, 2]; all[1usize.wrappingMul(1)] = 3; Console.write(all[0]); chain(2);", "f();"), 3, "", NEW_LEMMA,
     "(region (circle {slot}) (serves {chain: box-new}))", "LEMMA", "slots and parameters"},
    {BOXES, 41, "allocation", NULL, "(unfit)", UNTRUE},
    {BOXES, 77, "", NEW_LEMMA, "(entry [0 <= 0])", "LEMMA", "not every caller"},
    {INDEXED, 3, "bounds", NULL, "(blocked index-in-bounds 99 {param})", UNTRUE},
    {INDEXED, 3, "bounds", NULL, "(blocked index-in-bounds 0 v0)", UNTRUE},
    {FIXTURE("demand-guards"), 32, "field (observable", NULL, "(observed f1 v0)", UNTRUE},
    {TEXTS, 8, "utf8", NULL, "(boundaries {part 1} (by-ascii {load} 1 (sum) (sum) (sum)))", "PROOF", "no contradiction"},
    {SMALL("fn f(k: i64)", "let scale: Box<dyn fn(i64) -> i64> = Box.create(move (x) => x * k)!; Console.write(scale(2));", "f(1);"), 3, "capture", NULL,
     "(observable)", UNTRUE},
    {RESULTS, 59, "construction", NULL, "(by-value f0)", UNTRUE},
    {RESULTS, 59, "construction", NULL, "(by-value f999)", UNTRUE},
    {ARGUMENTS, 25, "demand (unused", NULL, "(always-read v0)", "WITNESS", "needs a"},
    {ARGUMENTS, 6, "demand", NULL, "(observed {main: call})", UNTRUE})

FORGERIES(boxes_that_nearly_stay,
    {SMALL("fn f(n: u64) -> Box<u64>", "for (i in 0..n) { let box = Box.create(i)!; if (i == 1) { return box; } } panic(\"none\");", "Console.write(f(2));"),
     3, "allocation", "box-in-frame", "(handed-up {circle box-new} (circle v1))", UNTRUE},
    {SMALL("fn f() -> Box<u64>", "return Box.create(1u64)!;", "let all = [f, f]; all[0]();"),
     3, "allocation", "box-in-frame", "(handed-up)", UNTRUE},
    {SMALL("struct P { x: u64; y: u64; } fn f()", "var p = Box.create(P { x: 1, y: 2 })!; p.x = 3; Console.write(p.x);", "f();"),
     3, "allocation", "box-as-values", "(read-only {>store})", UNTRUE},
    {SMALL("fn f(n: u64) -> Box<u64>", "return Box.create(n)!;", "again(2); } fn again(n: u64) { let box = f(n); if (n > 0) { again(n - 1); } Console.write(box);"),
     3, "allocation", "box-in-frame", "(handed-up {circle box-new} {again: circle call})", "PRECONDITION", "is recursive"},
    {VECTORS, 7, "allocation", NULL, "(bounded 100000 {parts})", UNTRUE})

FORGERIES(results_that_nearly_stay,
    {SMALL(ROW "\nfn f(at: usize) -> Row", "var ids = [1u64, 2]; ids[at] = 3; return made(ids[0]);", "f(1);"),
     2, BUILT, "(destination {slot})", UNTRUE},
    {SMALL(ROW "\nfn f(rows: borrow [Row; 2]) -> Row", "var row = made(1); for (j in 0..2usize) { row.cells[j] ^= 2; Console.write(row.cells[j]); } return rows[1];", "f([made(0); 2]);"),
     2, BUILT, "(destination {slot} (use {return}))", UNTRUE},
    {SMALL(ROW "\nfn f() -> Row", "var row = made(1); let old = row; for (j in 0..2usize) { row.cells[j] ^= 3; Console.write(row.cells[j]); } return old;", "f();"),
     2, BUILT, "(destination {slot} (use {return}))", "ALIAS", "may see"},
    {ROWS("out: borrow mut Row, other: borrow mut Row", "let row = made(1); out = row; other = row;", "f(mut row, mut rows[0]);"),
     3, BUILT, "(built (use {>store}))", UNTRUE},
    {ROWS("out: borrow mut Row", "let row = made(1); out = row; Console.write(1); Console.write(row.scale);", "f(mut row);"),
     3, BUILT, "(built (use {>store}))", UNTRUE},
    {ROWS("rows: borrow mut [Row; 2], at: usize", "let row = made(1); rows[at ^ 1] = row;", "f(mut rows, 0);"),
     3, BUILT, "(built (use {>store}))", UNTRUE},
    {ROWS("all: borrow mut [Row?; 2]", "let some = Some(made(1)); all[0] = some; all[1] = some;", "var all: [Row?; 2] = [null; 2]; f(mut all);"),
     3, BUILT, "(built (use {>variant}) (use {>store}))", UNTRUE},
    {PUSHES("let row = made(1); out.id = 4; v.push(row)!;"), 3, BUILT, "(built-after {>reserve} (use {>store 2}))", UNTRUE},
    {PUSHES("let row = made(1); let scale = out.scale; v.push(row)!; Console.write(scale);"), 3, BUILT,
     "(built-after {>reserve} (use {>store}))", UNTRUE},
    {PUSHES("let row = made(1); v.push(row)!; w.push(row)!;"), 3, BUILT, "(built-after {>reserve} (use {>store 3}))", UNTRUE},
    {PUSHES("let row = made(1); v.push(row)!; w.push(row)!;"), 3, BUILT, "(built-after {>reserve 2} (use {>store}))", UNTRUE},
    {ROWS("out: borrow mut Row", "let row = made(1); let box = Box.create(1u8); out = row;", "f(mut row);"),
     3, BUILT, "(built-after {>box-new} (use {>store 2}))", UNTRUE},
    {SMALL(ROW "fn f(v: borrow mut Vector<Row>) -> Row", "let row = made(1); v.reserve(1)!; return row;", "var v = Vector<Row>.create(); f(mut v);"),
     3, BUILT, "(built-after {>reserve} (use {>return}))", UNTRUE})

FORGERIES(arguments_that_nearly_stay,
    {SMALL("fn f(a: u32, b: u32, c: bool) -> u32", "if (c) { return (a ^ b) | 1; } else { Console.write(1); return (a ^ b) & 7; }", "f(1, 2, true);"),
     3, "demand", "needed-on-both-paths", "(twin {xor 2})", "EFFECT", ""},
    {SMALL(ROW "\n/// Safety: the word is alive.\nfn f(row: Row)", "let word = 1u8; unsafe { Console.write((borrow word as *u8).read()); } Console.write(row.id);", "f(made(1));"),
     3, "demand", "large-argument", "(handed-over v0)", "UNSAFE_POINTER", ""})

FORGERIES(neighbours,
    {NEIGHBOURS, 20, BUILT, "(built (use {>store}))", UNTRUE},
    {NEIGHBOURS, 22, BUILT, "(built (use {>store}))", UNTRUE},
    {NEIGHBOURS, 34, BUILT, "(built-after {>box-new} (use {>store}))", UNTRUE},
    {NEIGHBOURS, 18, BUILT, "(built-after {>const} (use {>store}))", UNTRUE},
    {NEIGHBOURS, 50, "field", NULL, "(observable)", UNTRUE},
    {NEIGHBOURS, 41, "demand (unused", NO_RULE, "(needed {spare: param})", UNTRUE},
    {NEIGHBOURS, 52, "allocation", "vector-in-frame", "(bounded 0 {parts})", UNTRUE},
    {FIXTURE("demand-guards"), 32, "field (observable", NULL, "(observed f0 v0)", UNTRUE},
    {FIXTURE("demand-guards"), 32, "field (observable", NULL, "(observed f0 v1)", UNTRUE},
    {TEXTS, 8, "utf8", NULL, "(boundaries {part 1} (by-ascii {load} 0 (sum) (sum) (sum)))", "PROOF", "no contradiction"})

FORGERIES(shape,
    {SMALL("fn f(a: u32, b: u32)", "Console.write((a as u64) / (b as u64));", "f(7, 2);"), 3, "width", NULL, "(narrow)", UNTRUE})
/* clang-format on */

Test(near_miss_gate, regions_that_overlap_or_are_too_many)
{
    Forge f = forge_open_file(REGIONS ".nova");
    const uint32_t first = forge_find(&f, 32, LEMMA_KIND);
    forge_insert(&f, first, f.lines.items[first]);
    EXPECT_CONTAINS(forge_verdict_mended(&f).cause, "is in two regions");
    forge_remove(&f, first);
    for (unsigned i = 0; i < 8; i++)
        forge_lemma(&f, "trees", "(region (circle v%u) (serves f%u v%u))", forge_value(&f, "trees", OP_CALL),
                    forge_function(&f, "chain")->id.n, forge_value(&f, "chain", OP_BOX_NEW));
    EXPECT_CONTAINS(forge_verdict_mended(&f).cause, "too many regions");
    forge_close(&f);
}

Test(near_miss_gate, lines_that_are_no_record_or_are_missing)
{
    Forge f = forge_open(INDEXED);
    const uint32_t last = f.lines.count - 1;
    const char *line = f.lines.items[last];
    f.lines.items[last] = arena_printf(f.arena, "%s\tone more", line);
    EXPECT_REFUSAL(&f, last, "FORMAT");

    /* The count is right, so nothing says that the file was cut short. */
    forge_remove(&f, last);
    uint32_t count = 0;
    while (!starts_with(f.lines.items[count], "# records"))
        count++;
    f.lines.items[count] = arena_printf(f.arena, "# records\t%u", f.lines.count - count - 2);
    EXPECT_CONTAINS(forge_verdict(&f).cause, "site at");
    forge_close(&f);
}

Test(near_miss_gate, a_shape_record_without_a_rule)
{
    Forge f = forge_open_file(VECTORS ".nova");
    const uint32_t loop = forge_find(&f, 4, "loop");
    forge_set_cell(&f, loop, COLUMN_DECISION, "kept");
    forge_set_cell(&f, loop, COLUMN_RULE, NO_RULE);
    EXPECT_REFUSAL(&f, loop, "ORDER");
    forge_close(&f);
}
