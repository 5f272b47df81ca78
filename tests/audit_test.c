/* `nova audit summary`, `diff`, `gate` and `query`, with good input and bad. */
#include "tests/support.h"

#include <fcntl.h>
#include <jansson.h>
#include <signal.h>
#include <unistd.h>

#define HEADINGS "action\tfile\tfunction\tpass\tkind\tdecision\twhere\tlimit\treason\n"

/* `at` is inlined twice: its check is removed in the loop of `total`, and kept in `pick`. */
#define AT "fn at(xs: Slice<u8>, i: usize) -> u8 => xs[i];\n"
#define PICK                                                                                                 \
    "fn pick(xs: Slice<u8>) -> u8 { var x: u8 = 0; while (x == 0) { x = 1; } return at(xs, xs.length / 2); " \
    "}\n"
#define TOTAL(step)                                                                                 \
    "fn total(xs: Slice<u8>) -> u8 { var x: u8 = 0; for (i in 0..xs.length) { x = x ^ at(xs, " step \
    "); } return x; }\n"
#define MAIN                                                                                         \
    "fn main() { Console.writeLine(total(\"abc\".bytes())); Console.writeLine(total(\"\".bytes()));" \
    " Console.writeLine(pick(\"\".bytes())); }\n"
#define GOOD AT PICK TOTAL("i") MAIN
#define WORSE AT PICK TOTAL("xs.length.wrappingMul(i)") MAIN

static void make_evidence(Sandbox *box, const char *name, const char *source)
{
    sandbox_write(box, "a.nova", source);
    EXPECT_STATUS(NOVA(box, "build", "a.nova", "--emit", "mir", "-o", "/dev/null", "--evidence", name), 0);
}

static Sandbox open_versions(void)
{
    Sandbox box = sandbox_open();
    make_evidence(&box, "old", GOOD);
    make_evidence(&box, "new", WORSE);
    return box;
}

static void shell(Sandbox *box, const char *line)
{
    EXPECT_STATUS(RUN(box, "sh", "-c", line), 0);
}

static const char *csv(Sandbox *box, const char *sql, const char *evidence)
{
    return EXPECT_STATUS(NOVA(box, "audit", "query", sql, evidence, "--format", "csv"), 0).out;
}

Test(audit, a_summary_merges_instances_and_lists_what_is_assumed)
{
    Sandbox box = open_versions();
    const char *summary = EXPECT_STATUS(NOVA(&box, "audit", "summary", "old", "new"), 0).out;
    EXPECT_CONTAINS(summary, "functions with the most checks left  kept  in loops\n"
                             "  at                                    1         0\n");
    EXPECT_CONTAINS(summary, "  at                                    1         1\n");

    make_evidence(&box, "c",
                  "extern \"C\" { fn abs(n: i32) -> i32; }\n"
                  "@export(\"twice\") fn twice(n: i32) -> i32 => n + n;\n"
                  "/// Safety: p is readable.\n"
                  "unsafe fn peek(p: *u8) -> u8 => p.read();\n"
                  "/// Safety: abs takes any number.\n"
                  "fn main() { unsafe { abs(1); } }\n");
    summary = EXPECT_STATUS(NOVA(&box, "audit", "summary", "c"), 0).out;
    EXPECT_CONTAINS(summary, "a.nova:2:21: export: twice\n"
                             "  a.nova:6:22: foreign: abs\n"
                             "  a.nova:4:1: unsafe: unsafe fn peek(p: *u8) -> u8\n"
                             "  a.nova:6:13: unsafe: unsafe { abs(1); }\n\ntrusted\n");
    sandbox_close(&box);
}

Test(audit, bad_evidence_has_its_cause_named)
{
    static const char *const cases[][2] = {
        {"head -c -7 old", "cut short"},
        {"head -n -1 old", "cut short"},
        {"head -n 3 old", "cut short"},
        {"head -c 5 old", "cut short"},
        {"true", "empty"},
        {"sed '1s/1$/2/' old", "newer format 2"},
        {"sed 's/$/\\r/' old", "CRLF"},
        {"printf '\\357\\273\\277'; cat old", "byte order mark"},
        {"cat a.nova", "not evidence"},
        {"cat old; tail -n 1 old", "but its header says"},
        {"sed '$s/\\t/ /' old", "11 cells"},
        {"sed 's/^# loops.*/&,0-999999999/' old", "does not fit"},
    };
    Sandbox box = open_versions();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell(&box, arena_printf(box.arena, "(%s) > bad", cases[i][0]));
        EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "diff", "old", "bad"), 2).err, cases[i][1]);
    }
    sandbox_close(&box);
}

Test(audit, evidence_from_another_compiler_opens)
{
    Sandbox box = open_versions();
    shell(&box, "sed -e 's/^# compiler.*/# compiler\\t9.0\\n# novelty\\t1/' -e 's/^# rules\\t/&0/' "
                "-e 's/\\tremoved\\t/\\tfolded\\t/' old > other");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "summary", "other"), 0).out, "folded");
    EXPECT_STATUS(NOVA(&box, "audit", "gate", "other", "--baseline", "old"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--baseline", "other"), 1).out,
                    "folded -> kept");
    const char *sql = "SELECT decision, text IS NULL AS unknown FROM rules WHERE rule = 'index-in-bounds'";
    EXPECT_TEXT(csv(&box, sql, "other"), "decision,unknown\nfolded,1\n");
    EXPECT_TEXT(csv(&box, sql, "old"), "decision,unknown\nremoved,0\n");
    sandbox_close(&box);
}

Test(audit, a_diff_finds_a_loss_in_one_inlined_copy)
{
    Sandbox box = open_versions();
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "diff", "old", "new"), 0).out,
                    "a.nova:1:44: lost: bounds in at (inlined in total), in a loop: removed -> kept\n"
                    "    lost fact: i < xs.length\n");
    EXPECT_CONTAINS(NOVA(&box, "audit", "diff", "new", "old").out, "gained: bounds in at");
    EXPECT_CONTAINS(NOVA(&box, "audit", "diff", "old", "new", "--format", "markdown").out,
                    "| `bounds` | `removed -> kept` | `i < xs.length` |");

    json_t *diff = json_loads(NOVA(&box, "audit", "diff", "old", "new", "--format=json").out, 0, NULL);
    const char *fact = "";
    const char *function = "";
    cr_expect_eq(
        json_unpack(diff, "{s[{ss s{ss}}]}", "changes", "lost_fact", &fact, "new", "function", &function), 0);
    EXPECT_TEXT(fact, "i < xs.length");
    EXPECT_TEXT(function, "total");
    json_decref(diff);
    sandbox_close(&box);
}

Test(audit, a_diff_ignores_moves_and_inline_paths)
{
    Sandbox box = open_versions();
    make_evidence(&box, "moved", "// A comment.\n\n" MAIN TOTAL("i") PICK AT);
    EXPECT_TEXT(EXPECT_STATUS(NOVA(&box, "audit", "diff", "old", "moved"), 0).out, "");

    shell(&box, "sed -i 's/pick(/choose(/g; s/total(/fold(/g' a.nova");
    make_evidence(&box, "renamed", sandbox_read(&box, "a.nova"));
    cr_expect_null(strstr(NOVA(&box, "audit", "diff", "old", "renamed").out, "bounds in at"));
    sandbox_close(&box);
}

Test(audit, a_like_expression_put_first_is_added_and_nothing_is_lost)
{
    const char *program =
        "fn f(xs: Slice<u8>, i: usize) { %s if (i < xs.length) { Console.writeLine(xs[i]); } }\n"
        "fn main() { f(\"a\".bytes(), 0); f(\"a\".bytes(), 7); }\n";
    Sandbox box = sandbox_open();
    make_evidence(&box, "old", arena_printf(box.arena, program, ""));
    make_evidence(&box, "new", arena_printf(box.arena, program, "Console.writeLine(xs[i]);"));
    EXPECT_CONTAINS(NOVA(&box, "audit", "diff", "old", "new").out, "0 lost, 0 gained, 1 added, 0 deleted");
    EXPECT_CONTAINS(NOVA(&box, "audit", "diff", "new", "old").out, "0 lost, 0 gained, 0 added, 1 deleted");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--baseline", "old"), 0).out,
                    "checks in new code: 1");
    sandbox_close(&box);
}

Test(audit, a_shape_decision_is_lost_although_its_record_is_gone)
{
    Sandbox box = sandbox_open();
    make_evidence(
        &box, "old",
        "fn f(n: u32) { for (i in 0..n) { Console.writeLine((i as u64) % 1009); } }\nfn main() { f(9); }\n");
    EXPECT_STATUS(NOVA(&box, "build", "a.nova", "--no-shape", "--emit", "mir", "--evidence", "new"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--baseline", "old"), 1).out,
                    "in a loop: narrow -> kept");

    make_evidence(&box, "old", GOOD);
    make_evidence(&box, "new", WORSE);
    EXPECT_CONTAINS(NOVA(&box, "audit", "diff", "old", "new").out,
                    "lost: loop in total, in a loop: clone -> kept");
    sandbox_close(&box);
}

Test(audit, policies_require_forbid_budget_and_waive)
{
    static const struct {
        const char *rows;
        int status;
        const char *output;
    } cases[] = {
        {"require - total bounds - removed - - -", 1,
         "p:2: requires removed\na.nova:1:44: breach: bounds in at"},
        {"require - pick - divide removed - - -", 0, "warnings: 0"},
        {"forbid - at bounds - kept - - hot", 1, "forbids kept (hot)"},
        {"forbid - pick bounds - kept loop - -", 0, "warnings: 0"},
        {"forbid - total escape - heap - - -", 0, "warnings: 0"},
        {"budget a.nova - bounds - kept - 1 -", 0, "passed"},
        {"budget a.nova - bounds - kept - 0 -", 1, "allows at most 0, and there are 1"},
        {"budget - - bounds - kept - 0 -\nwaive - at - - - - - slow", 0, "waived: 1, warnings: 0"},
        {"forbid - - bounds - kept - - -\nwaive - pick - - - - - rare", 1, "inlined in total"},
        {"forbid - - bounds - kept - - -\nwaive - at - - - - 0 none", 1, "breaches: 1"},
        {"forbid - tota bounds - kept - - -", 0, "p:2: warning: the row matches nothing"},
        {"forbid - total bounds - kpet - - -", 0, "no such pass, kind or decision"},
        {"require - total escape - heap - - -", 0, "no site there is of that kind"},
        {"waive - pick - - - - - rare", 0, "p:2: warning: the waiver is no longer needed"},
        {"", 0, "p: warning: the policy has no rows"},
        {"waive - pick - - - - - -", 2, "p:2: column 9: a waiver needs a reason"},
        {"budget - - - - kept - - -", 2, "p:2: column 8: a budget needs a limit"},
        {"forbid - - - - kept - 3 -", 2, "p:2: column 8"},
        {"require - - - - - - - -", 2, "p:2: column 6"},
        {"permit - - - - kept - - -", 2, "p:2: column 1"},
        {"forbid - to(tal - - kept - - -", 2,
         "p:2: column 3: 'to(tal' is not a pattern: missing closing parenthesis, at offset 6"},
        {"forbid - (.?.?.?.?|.?.?.?){30}\\d - - kept - - -", 2,
         "p:2: the function pattern takes too many steps"},
    };
    Sandbox box = open_versions();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *policy = arena_printf(box.arena, HEADINGS "%s\n", cases[i].rows);
        for (char *space = strchr(policy, ' '); space; space = strchr(space, ' '))
            *space = '\t';
        sandbox_write(&box, "p", policy);
        const Outcome outcome = NOVA(&box, "audit", "gate", "new", "--policy", "p");
        cr_expect_eq(outcome.status, cases[i].status, "%s: %s%s", cases[i].rows, outcome.out, outcome.err);
        EXPECT_CONTAINS(cases[i].status == 2 ? outcome.err : outcome.out, cases[i].output);
    }
    sandbox_close(&box);
}

Test(audit, a_gate_takes_a_spreadsheets_policy_and_its_options)
{
    Sandbox box = open_versions();
    sandbox_write(&box, "p",
                  "\xef\xbb\xbf# Ours\r\n\r\n" HEADINGS
                  "waive\t\"a\\.nova\"\t total \t-\t-\t-\t-\t-\t\"so, \"\"so\"\"\"\t\t\r\n");
    EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--baseline", "old"), 1);
    EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--baseline", "old", "--pass", "escape"), 0);
    EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--baseline", "old", "--policy", "p", "--strict"), 0);
    EXPECT_STATUS(NOVA(&box, "audit", "gate", "old", "--policy", "p", "--strict"), 1);
    EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--baseline", "old", "--pass", "bonds"), 2);
    EXPECT_STATUS(NOVA(&box, "audit", "gate", "new"), 2);
    sandbox_close(&box);
}

Test(audit, a_policys_columns_may_come_in_any_order_and_case)
{
#define MOVED "Reason\tACTION\tfile\tfunction\tpass\tkind\tdecision\tlimit\twhere"
    Sandbox box = open_versions();
    sandbox_write(&box, "p", MOVED "\nso\tbudget\t-\t-\tbounds\t-\tkept\t0\t-\n");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--policy=p"), 1).out,
                    "allows at most 0");
    sandbox_write(&box, "p", MOVED "\n-\twaive\t-\t-\t-\t-\t-\t-\t-\n");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--policy=p"), 2).err,
                    "p:2: column 1: a waiver needs a reason");

    /* Its author may believe that such a column binds. */
    sandbox_write(&box, "p", MOVED "\texpires\n");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "gate", "new", "--policy=p"), 2).err, "only 9 columns");
    sandbox_close(&box);
}

Test(audit, queries_print_rows_and_place_their_mistakes)
{
    static const char *const mistakes[][2] = {
        {"SELECT line,\n  colour FROM decisions", "SQL:2:3: no such column: colour"},
        {"SELECT 1 FROM decision", "SQL:1:15: no such table"},
        {"SELECT 1 FROM", "SQL:1:14: incomplete"},
        {"SELECT 1; SELECT 2", "SQL:1:11: this takes only one"},
        {"DELETE FROM builds RETURNING path", "only reads"},
        {"SELECT 'a' REGEXP '('", "at offset 1"},
    };
    Sandbox box = open_versions();
    const char *sql = "SELECT function, line, decision, loop_depth AS depth FROM decisions "
                      "WHERE kind = 'bounds' AND origin REGEXP '^a' ORDER BY 1";
    EXPECT_TEXT(NOVA(&box, "audit", "query", sql, "old").out, "function  line  decision  depth\n"
                                                              "pick         1  kept          0\n"
                                                              "total        1  removed       1\n");
    EXPECT_TEXT(
        NOVA(&box, "audit", "query", "SELECT 1 AS a, NULL AS a, 0.5 AS b", "old", "--format", "json").out,
        "[\n{\"a\": 1, \"a:2\": null, \"b\": 0.5}\n]\n");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "query", mistakes[i][0], "old"), 2).err,
                        mistakes[i][1]);
    sandbox_close(&box);
}

Test(audit, names_stay_text)
{
    const char *name = "=1+1,\"`|<b>\x1b');--.nova";
    Sandbox box = open_versions();
    sandbox_write(&box, name, WORSE);
    EXPECT_STATUS(NOVA(&box, "build", name, "--emit", "mir", "--evidence", "odd"), 0);
    EXPECT_TEXT(csv(&box, "SELECT file, -1 AS n FROM sources", "odd"),
                "file,n\n\"'=1+1,\"\"`|<b>\x1b');--.nova\",-1\n");
    EXPECT_CONTAINS(NOVA(&box, "audit", "diff", "old", "odd", "--format", "markdown").out,
                    "| `` =1+1,\"`\\|<b> ');--.nova:1:44 `` |");
    cr_expect_null(strchr(NOVA(&box, "audit", "summary", "odd").out, '\x1b'));
    sandbox_close(&box);
}

Test(audit, a_store_takes_each_build_once_and_whole)
{
    const char *count = "SELECT count(*) AS n FROM builds";
    Sandbox box = open_versions();
    EXPECT_TEXT(NOVA(&box, "audit", "query", count, "old", "old", "--db", "db").out, "n\n1\n");
    shell(&box, "cp db before; cp old same; mkfifo pipe");
    EXPECT_STATUS(NOVA(&box, "audit", "query", count, "same", "--db", "db"), 0);
    EXPECT_STATUS(NOVA(&box, "audit", "query", count, "new", "a.nova", "--db", "db"), 2);
    EXPECT_STATUS(NOVA(&box, "audit", "query", "SELEKT", "new", "--db", "db"), 2);

    /* It opens the pipe once it has imported the file before. */
    const Process import = process_start(
        box.folder, WORDS(nova_path(box.arena), "audit", "query", count, "new", "pipe", "--db", "db"));
    const int writer = open(sandbox_path(&box, "pipe"), O_WRONLY | O_CLOEXEC);
    kill(import.id, SIGKILL);
    EXPECT_STATUS(process_finish(box.arena, import), 128 + SIGKILL);
    close(writer);
    EXPECT_TEXT(NOVA(&box, "audit", "query", count, "--db", "db").out, "n\n1\n");
    shell(&box, "cmp db before");
    EXPECT_TEXT(NOVA(&box, "audit", "query", count, "new", "--db", "db").out, "n\n2\n");

    /* The schema's version is the four bytes at 60. */
    shell(&box, "printf '\\002' | dd of=db bs=1 seek=63 conv=notrunc");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "query", count, "--db", "db"), 2).err,
                    "schema version 2");
    EXPECT_CONTAINS(EXPECT_STATUS(NOVA(&box, "audit", "query", count, "new", "--db", "old"), 2).err,
                    "not a database");
    EXPECT_STATUS(NOVA(&box, "audit", "query", count, "--db", "absent"), 2);
    sandbox_close(&box);
}
