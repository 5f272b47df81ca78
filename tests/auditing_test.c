/* Audits as users run them: the walks in the README and the manual, and the example project with an installed
 * compiler. */
#include "cli/files.h"
#include "evidence/audit/regex.h"
#include "mir/site.h"
#include "tests/support.h"

#include <ctype.h>

/* Runs a line of shell with `nova` taken from the folder, and free of the Make that runs the tests. */
static Outcome run_line(Sandbox *box, const char *programs, const char *line)
{
    const char *script = "PATH=$0:$PATH; unset NOVA MAKELEVEL; export MAKEFLAGS=\"-I $0/../include\" "
                         "GITHUB_STEP_SUMMARY=summary.md; eval \"$1\"";
    return RUN_IN(box, sandbox_path(box, "project"), "sh", "-c", script, programs, line);
}

static Sandbox open_copy(const char *example)
{
    Sandbox box = sandbox_open();
    EXPECT_STATUS(RUN_IN(&box, ".", "cp", "-r", example, sandbox_path(&box, "project")), 0);
    return box;
}

/* `...` is any text. A line or column has two digits or more, and may move as the example is edited. */
static void add_expected_line(Text *pattern, const char *line)
{
    if (strcmp(line, "...") == 0) {
        text_add(pattern, "(.*\n)*");
        return;
    }
    while (*line) {
        const size_t digits = strspn(line, "0123456789");
        const bool is_cut = strncmp(line, "...", 3) == 0;
        if (is_cut || digits > 1)
            text_add(pattern, is_cut ? ".*" : "[0-9]+");
        else
            text_printf(pattern, "%s%c", isalnum((unsigned char)*line) ? "" : "\\", *line);
        line += is_cut ? 3 : digits > 1 ? digits : 1;
    }
    text_add(pattern, "\n");
}

/* Runs each line of the page that starts with a prompt, and returns how many there are. */
static uint32_t walk_through(Sandbox *box, const char *page)
{
    const Text manual = read_text(box->arena, page);
    const Strings lines = split(box->arena, text_string(&manual), '\n');
    uint32_t commands = 0;
    for (const char **line = lines.items; line < lines.items + lines.count; line++) {
        if (strncmp(*line, "$ ", 2) != 0)
            continue;
        const Outcome outcome =
            EXPECT_STATUS(run_line(box, path_folder(box->arena, nova_path(box->arena)), *line + 2), 0);
        Text pattern = {.arena = box->arena};
        for (const char **shown = line + 1; strncmp(*shown, "$ ", 2) != 0 && strcmp(*shown, "```") != 0;
             shown++)
            add_expected_line(&pattern, *shown);
        const char *error = NULL;
        Regex *expected = regex_compile(box->arena, text_string(&pattern), true, &error);
        cr_assert_null(error, "%s", error);
        cr_expect_eq(regex_match(expected, outcome.out), REGEX_HIT, "%s printed:\n%s", *line, outcome.out);
        commands++;
    }
    return commands;
}

Test(auditing, the_readmes_example_runs_as_written)
{
    Sandbox box = sandbox_open();
    const Outcome program = RUN_IN(&box, ".", "sed", "-n", "/^```nova/,/^```$/{/^```/!p}", "README.md");
    sandbox_write(&box, "project/total.nova", program.out);
    cr_expect_geq(walk_through(&box, "README.md"), 3);
    sandbox_close(&box);
}

Test(auditing, the_manuals_walk_runs_as_written)
{
    Sandbox box = open_copy("examples/lz4");
    cr_expect_geq(walk_through(&box, "docs/auditing.md"), 15);
    sandbox_close(&box);
}

Test(auditing, the_example_project_is_gated_by_an_installed_compiler)
{
    Sandbox box = open_copy("examples/audited");
    const char *install = "unset MAKEFLAGS; make -o \"$0\" install BUILD=\"$(dirname \"$0\")\" PREFIX=\"$1\"";
    EXPECT_STATUS(RUN_IN(&box, ".", "sh", "-c", install, nova_path(box.arena), sandbox_path(&box, "prefix")),
                  0);
    const char *programs = sandbox_path(&box, "prefix/bin");

    static const char step[] = "- run: ";
    const Strings workflow =
        split(box.arena, sandbox_read(&box, "project/.github/workflows/audit.yml"), '\n');
    LIST_EACH (line, &workflow)
        if (strstr(*line, step))
            EXPECT_STATUS(run_line(&box, programs, strstr(*line, step) + strlen(step)), 0);
    EXPECT_TEXT(run_line(&box, programs, "build/checksum").out, "300286872\n3\n");
    EXPECT_CONTAINS(sandbox_read(&box, "project/summary.md"), "0 lost");

    /* A table that is too short for a byte brings back a bounds check, and no other pass minds. */
    EXPECT_STATUS(run_line(&box, programs, "sed -i 's/; 256]/; 100]/' checksum.nova"), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(run_line(&box, programs, "make bounds-analysis-check"), 2).out,
                    "lost fact: byte < counts.length");
    Text others = {.arena = box.arena};
    text_add(&others, "make analysis-summary analysis-diff analysis-report");
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        if (pass != PASS_BOUNDS)
            text_printf(&others, " %s-analysis-check", pass_infos[pass].text);
    EXPECT_STATUS(run_line(&box, programs, text_string(&others)), 0);

    EXPECT_CONTAINS(EXPECT_STATUS(run_line(&box, programs, "rm baseline.tsv; make analysis-check"), 2).err,
                    "'make analysis-baseline' writes it");
    EXPECT_STATUS(run_line(&box, programs, "make analysis-baseline analysis-check NOVA_POLICY="), 0);
    EXPECT_CONTAINS(EXPECT_STATUS(run_line(&box, programs, "make analysis-check"), 2).out,
                    "no loop tests an index");
    sandbox_close(&box);
}
