/* Step 5: holds the committed figures to those counted with the pass off, with one rule gone, and with all
 * on. An update may change the numbers, but each rule must still improve its figure. */
#include "tests/gates/gates.h"
#include "tests/gates/measure.h"

#include <inttypes.h>
#include <string.h>

#define FIGURES_STEM "perf/native-analysis-benchmarks"

enum { ROW_RULE, ROW_PROGRAM, ROW_FIGURE };
enum { PASS_OFF, RULE_OFF, ALL_ON, SETTING_COUNT };

#define X(name, text, more_is_better) {text, more_is_better},
static const struct {
    const char *text;
    bool more_is_better;
} figure_infos[FIGURE_COUNT] = {FIGURES(X)};
#undef X

static const Rules *rules_without(Gate *gate, const Rule *rule)
{
    RuleFiles files = {0};
    const char *table =
        arena_printf(gate->arena, "%s-rules", pass_infos[site_kind_infos[rule->kind].pass].text);
    LIST_EACH (file, &gate->rules->files) {
        Text text = {.arena = gate->arena};
        const Rows rows = table_split(gate->arena, file);
        LIST_EACH (row, &rows)
            if (strcmp(file->name, table) != 0 || strcmp(row->cells.items[0], rule->id) != 0)
                table_write_row(&text, row);
        LIST_PUSH(gate->arena, &files, (RuleFile){file->name, text_string(&text)});
    }
    return rules_load(gate->arena, files, &(const char *){NULL});
}

static bool count(Gate *gate, const Row *row, const Rule *rule, uint64_t counts[SETTING_COUNT])
{
    const char *place = row_place(gate, row);
    const Fixture *fixture = find_fixture(gate, place, row->cells.items[ROW_PROGRAM]);
    Figure figure = 0;
    while (figure < FIGURE_COUNT && strcmp(figure_infos[figure].text, row->cells.items[ROW_FIGURE]) != 0)
        figure++;
    if (!fixture || figure == FIGURE_COUNT)
        return fixture && gate_fail(gate, place, "'%s' is no figure", row->cells.items[ROW_FIGURE]);

    const Plan *plans[SETTING_COUNT] = {
        make_plan(gate, fixture, gate->rules, PASS_BIT(site_kind_infos[rule->kind].pass), NULL),
        make_plan(gate, fixture, rules_without(gate, rule), 0, NULL), fixture->plan};
    const char *output = NULL;
    for (int setting = 0; setting < SETTING_COUNT; setting++) {
        const Measurement run = plans[setting] ? measure(gate->arena, plans[setting]) : (Measurement){0};
        if (!run.output || (output && strcmp(output, run.output) != 0))
            return gate_fail(gate, place, "the program fails, or does not print the same in every setting");
        output = run.output;
        counts[setting] = run.figures[figure];
    }
    if (figure_infos[figure].more_is_better ? counts[ALL_ON] <= counts[RULE_OFF]
                                            : counts[ALL_ON] >= counts[RULE_OFF])
        return gate_fail(gate, place,
                         "rule %s gains nothing: %" PRIu64 " without it, and %" PRIu64 " with it", rule->id,
                         counts[RULE_OFF], counts[ALL_ON]);
    gate->figures++;
    return true;
}

void check_figures(Gate *gate)
{
    const Text committed = read_file(gate, FIGURES_STEM ".tsv");
    const Lines lines = split_at(gate->arena, text_string(&committed), "\n");
    const Rows rows = read_table(gate, FIGURES_STEM);
    Lines measured = {0};
    LIST_EACH (row, &rows) {
        const char *const *cells = row->cells.items;
        const Rule *rule = find_rule(gate, row_place(gate, row), cells[ROW_RULE]);
        if (!rule || !gate_covers(gate, rule))
            continue;
        LIST_PUSH(gate->arena, &measured, rule->id);
        uint64_t counts[SETTING_COUNT] = {0};
        if (count(gate, row, rule, counts) && row->line <= lines.count)
            lines.items[row->line - 1] = arena_printf(
                gate->arena, "%s\t%s\t%s\t%" PRIu64 "\t%" PRIu64 "\t%" PRIu64, cells[ROW_RULE],
                cells[ROW_PROGRAM], cells[ROW_FIGURE], counts[PASS_OFF], counts[RULE_OFF], counts[ALL_ON]);
    }
    require_every_rule(gate, FIGURES_STEM ".tsv", &measured, "figure");
    const Text fresh = join_lines(gate->arena, &lines);
    hold_file(gate, FIGURES_STEM ".tsv", &fresh);
}
