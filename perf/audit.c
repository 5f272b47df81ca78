/* Gives the processor time of each `nova audit` command on the evidence of a generated program, at two sizes.
 */
#include "cli/files.h"
#include "evidence/record/header.h"
#include "perf/measure.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_RECORDS = 5000, LARGE_RECORDS = 500000, SAMPLE_FUNCTIONS = 100 };
enum { FUNCTIONS_PER_GROUP = 100, EDITED_EVERY = 50, STATEMENTS = 8, MAX_WORDS = 12, MAX_BYTES = 1 << 30 };

typedef struct {
    const char *title;
    const char *words[MAX_WORDS]; /* after `nova audit` */
} Command;

static const char sql[] = "SELECT function, count(*) AS n FROM decisions WHERE decision = 'kept' GROUP BY 1 "
                          "ORDER BY n DESC LIMIT 10";

static const Command commands[] = {
    {"summary", {"summary", "new.tsv"}},
    {"diff", {"diff", "old.tsv", "new.tsv"}},
    {"gate", {"gate", "new.tsv", "--policy", "policy.tsv", "--baseline", "old.tsv"}},
    {"query", {"query", sql, "new.tsv"}},
    {"query --db", {"query", sql, "new.tsv", "--db", "store.db"}},
    {"report, HTML", {"report", "new.tsv", "--format", "html", "-o", "report"}},
    {"report, JSON", {"report", "new.tsv", "--format", "json", "-o", "report"}},
    {"report, SARIF", {"report", "new.tsv", "--format", "sarif", "-o", "report"}},
    {"report, Markdown", {"report", "new.tsv", "--format", "markdown", "-o", "report"}},
    {"HTML, no replay", {"report", "new.tsv", "--format", "html", "-o", "report", "--no-replay"}},
};

static const char policy[] = "action\tfile\tfunction\tpass\tkind\tdecision\twhere\tlimit\treason\n"
                             "require\t.*\\.nova\tscan[0-9]+\toverflow\tdivide\tremoved\t-\t-\t-\n"
                             "forbid\t-\t-\tescape\t-\theap\tloop\t-\t-\n"
                             "budget\t-\tscan.*\tbounds\t-\tkept\t-\t1000000\t-\n"
                             "waive\t-\tscan[0-9]*0\t-\t-\t-\t-\t-\tthese were edited\n";

static Cost run(const char *const *words)
{
    Cost cost;
    if (!measure(words, (Streams){"/dev/null", "output"}, &cost))
        errx(EXIT_FAILURE, "'nova %s %s' failed", words[1], words[2]);
    return cost;
}

/* Most checks go and some stay. The edit loosens a test, which brings some back. */
static void add_function(Text *text, uint32_t number, bool is_edited)
{
    text_printf(text, "fn scan%u(xs: Slice<u8>, table: Slice<u8>, at: usize) -> u8 {\n    var sum: u8 = 0;\n",
                number);
    text_printf(text, "    if (at %s xs.length) { return 0; }\n    for (i in 0..xs.length) {\n",
                is_edited ? "==" : ">=");
    for (int i = 0; i < STATEMENTS; i++)
        text_printf(text, "        sum = sum ^ xs[i] ^ xs[i / %d] >> %d;\n", i + 2, i % 7);
    text_add(text, "        sum = sum ^ table[sum as usize];\n    }\n    return sum ^ xs[at];\n}\n\n");
}

/* Returns how many records the evidence has. */
static uint32_t make_evidence(const char *nova, uint32_t functions, bool has_edits, const char *path)
{
    Arena *arena = arena_create();
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < functions; i++)
        add_function(&text, i, has_edits && i % EDITED_EVERY == 0);
    Text calls = {.arena = arena};
    for (uint32_t first = 0; first < functions; first += FUNCTIONS_PER_GROUP) {
        text_printf(&text, "fn group%u(xs: Slice<u8>, table: Slice<u8>, at: usize) {\n", first);
        for (uint32_t i = first; i < functions && i < first + FUNCTIONS_PER_GROUP; i++)
            text_printf(&text, "    Console.writeLine(scan%u(xs, table, at));\n", i);
        text_add(&text, "}\n\n");
        text_printf(&calls, "    group%u(xs, table, at);\n", first);
    }
    text_printf(&text,
                "fn main() {\n    run(\"some text\".bytes(), \"a table\".bytes(), 3);\n    run(\"\".bytes(), "
                "\"\".bytes(), 99);\n}\n\n"
                "fn run(xs: Slice<u8>, table: Slice<u8>, at: usize) {\n%s}\n",
                text_string(&calls));
    write_input("program.nova", &text);
    run((const char *[]){nova, "build", "program.nova", "--emit", "mir", "-o", "/dev/null", "--evidence",
                         path, NULL});

    text.size = 0;
    if (!file_read(path, MAX_BYTES, &text))
        err(EXIT_FAILURE, "cannot read %s", path);
    const uint32_t records = header_record_count(text_string(&text));
    arena_destroy(arena);
    return records;
}

static Cost time_command(const char *nova, const Command *command)
{
    const char *words[MAX_WORDS + 2] = {nova, "audit"};
    for (int i = 0; i < MAX_WORDS; i++)
        words[i + 2] = command->words[i];
    unlink("store.db");
    return run(words);
}

int main(int argc, char **argv)
{
    Arena *arena = arena_create();
    const char *nova = argc == 3 ? path_resolve(arena, argv[1]) : NULL;
    if (!nova || chdir(argv[2]) != 0)
        errx(EXIT_FAILURE, "usage: bench-audit COMPILER FOLDER");
    Text text = {.arena = arena};
    text_add(&text, policy);
    write_input("policy.tsv", &text);

    /* How many records a function has depends on the passes. */
    const uint64_t sample = make_evidence(nova, SAMPLE_FUNCTIONS, false, "old.tsv");
    const uint64_t wanted[] = {SMALL_RECORDS, LARGE_RECORDS};
    uint32_t records[COUNT_OF(wanted)];
    Cost costs[COUNT_OF(wanted)][COUNT_OF(commands)];
    for (size_t size = 0; size < COUNT_OF(wanted); size++) {
        const uint32_t functions = (uint32_t)(wanted[size] * SAMPLE_FUNCTIONS / sample) + 1;
        make_evidence(nova, functions, false, "old.tsv");
        records[size] = make_evidence(nova, functions, true, "new.tsv");
        for (size_t i = 0; i < COUNT_OF(commands); i++)
            costs[size][i] = time_command(nova, &commands[i]);
    }

    printf("| nova audit       | ms at %5u | ms at %6u | Growth |   MiB |\n", records[0], records[1]);
    puts("|------------------|------------:|-------------:|-------:|------:|");
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        const double small = costs[0][i].of[COST_CPU_SECONDS];
        const double large = costs[1][i].of[COST_CPU_SECONDS];
        printf("| %-16s | %11.0f | %12.0f | %6.0f | %5.0f |\n", commands[i].title, 1000 * small, 1000 * large,
               large / small, costs[1][i].of[COST_PEAK_MIB]);
    }
    arena_destroy(arena);
    return EXIT_SUCCESS;
}
