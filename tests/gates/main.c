/* The release gates of the analyses, as one program.
 *
 *     analysis-gate PASS | region-arena    the six steps, for those rules
 *     analysis-gate trusted | lines        holds docs/trusted.md to the line counts; prints them
 *     analysis-gate update                 rewrites the decisions, the figures and the line counts */
#include "cli/rules.h"
#include "tests/gates/gates.h"

#include <stdio.h>
#include <string.h>

/* The tree's tables, not the embedded ones, so that a gate sees an edit with no new build. */
static bool load_tables(Gate *gate)
{
    RuleFiles files;
    if (rules_read_folder(gate->arena, "rules", &files))
        return gate_fail(gate, "rules", "the tables cannot be read");
    LIST_EACH (file, &files)
        read_file(gate, arena_printf(gate->arena, "rules/%s.tsv", file->name));
    const char *error = NULL;
    gate->rules = rules_load(gate->arena, files, &error);
    return gate->rules || gate_fail(gate, "rules", "%s", error);
}

static void run_steps(Gate *gate)
{
    json_error_t error;
    json_t *root = json_load_file(FIXTURE_PATH, JSON_REJECT_DUPLICATES, &error);
    if (!root)
        gate_fail(gate, arena_printf(gate->arena, FIXTURE_PATH ":%d", error.line), "%s", error.text);
    if (root && load_tables(gate) && compile_fixtures(gate, root)) {
        check_expectations(gate);
        check_decisions(gate);
        check_forgeries(gate);
        check_figures(gate);
        check_contract(gate);
        check_page(gate);
    }
    json_decref(root);
}

static bool choose_pass(Gate *gate)
{
    gate->is_for_regions = strcmp(gate->name, "region-arena") == 0;
    for (gate->pass = 0; gate->pass < PASS_COUNT; gate->pass++)
        if (strcmp(pass_infos[gate->pass].text, gate->is_for_regions ? "escape" : gate->name) == 0)
            return true;
    return false;
}

int main(int argc, char **argv)
{
    Gate gate = {.name = argc == 2 ? argv[1] : ""};
    gate.updates = strcmp(gate.name, "update") == 0;
    const bool prints = strcmp(gate.name, "lines") == 0;
    const bool counts = prints || strcmp(gate.name, "trusted") == 0;
    if (!choose_pass(&gate) && !gate.updates && !counts)
        return (int)complain(STATUS_USAGE, "usage: analysis-gate PASS|region-arena|trusted|lines|update");

    gate.arena = arena_create();
    if (!counts)
        run_steps(&gate);
    if (counts || gate.updates)
        check_trusted_lines(&gate, prints);
    if (gate.failures)
        fprintf(stderr, "%s: FAILED, in %u places\n", gate.name, gate.failures);
    else if (!counts)
        printf("%s: passed: %u decisions found, %u forgeries refused, %u figures held\n", gate.name,
               gate.expectations, gate.forgeries, gate.figures);
    else if (!prints)
        puts("trusted: passed");
    arena_destroy(gate.arena);
    return gate.failures ? STATUS_REFUSED : STATUS_DONE;
}
