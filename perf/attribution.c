/* Builds each workload with one thing after another switched off, and races all the builds against plain C.
 */
#include "perf/attribution.h"

#include "cli/files.h"
#include "mir/site.h"
#include "perf/chart.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    const char *label;
    const char *flags[3]; /* ends with null */
} Configuration;

#define WITHOUT_PASS(name, text, option) {"no " text " pass", {"--" option}},
/* clang-format off */
static const Configuration configurations[] = {
    {"everything on", {NULL}},
    MIR_PASSES(WITHOUT_PASS)
    {"--allocator malloc", {"--allocator=malloc"}},
    {"--no-opt", {"--no-opt"}},
    {"--no-opt --allocator malloc", {"--no-opt", "--allocator=malloc"}},
};
/* clang-format on */

enum { EVERYTHING_ON = 0, CONFIGURATION_COUNT = COUNT_OF(configurations) };

static const char *product(const Workload *workload, int configuration, const char *suffix)
{
    return workload_product(workload, arena_printf(workload->bench->arena, "-%d%s", configuration, suffix));
}

static const char *emit_c(const Workload *workload, int configuration)
{
    const char *folder = product(workload, configuration, "-c");
    const char *const *flags = configurations[configuration].flags;
    scratch_remove(folder);
    build_nova(workload, folder, WORDS("--emit=c", flags[0], flags[1]));
    return folder;
}

/* A configuration whose C is the same as with everything on is left with no program. */
static void build(const Workload *workload)
{
    build_plain_c(workload, workload_product(workload, "-twin"));
    const char *usual_c = emit_c(workload, EVERYTHING_ON);
    for (int i = 0; i < CONFIGURATION_COUNT; i++) {
        const char *program = product(workload, i, "");
        if (i != EVERYTHING_ON && succeeds(WORDS("diff", "-rq", usual_c, emit_c(workload, i))))
            remove(program);
        else
            build_nova(workload, program, configurations[i].flags);
    }
}

static bool next_child_succeeds(void)
{
    int status = 0;
    return wait(&status) > 0 && WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

/* One process for each workload, and as many at once as there are processors. */
static void build_all(const Bench *bench, char *const *folders, int count)
{
    const long processors = sysconf(_SC_NPROCESSORS_ONLN);
    bool ok = true;
    int running = 0;
    for (int i = 0; ok && i < count; i++) {
        const pid_t child = fork();
        if (child < 0)
            err(EXIT_FAILURE, "fork");
        if (child == 0) {
            const Workload workload = workload_in(bench, folders[i]);
            build(&workload);
            _exit(EXIT_SUCCESS);
        }
        if (++running >= processors) {
            ok = next_child_succeeds();
            running--;
        }
    }
    for (; running > 0; running--)
        ok &= next_child_succeeds();
    if (!ok)
        errx(EXIT_FAILURE, "a program could not be built");
}

static void add_times(const Workload *workload, Mean *means)
{
    Entrant entrants[1 + CONFIGURATION_COUNT] = {{.program = workload_product(workload, "-twin")}};
    Entrant *builds = entrants + 1;
    for (int i = 0; i < CONFIGURATION_COUNT; i++) {
        const char *program = product(workload, i, "");
        builds[i].program = exists(program) ? program : NULL;
    }
    const Words sizes = workload_sizes(workload);
    LIST_EACH (size, &sizes) {
        race(workload, *size, entrants, COUNT_OF(entrants));
        for (int i = 0; i < CONFIGURATION_COUNT; i++) {
            const Cost *cost = &builds[builds[i].program ? i : EVERYTHING_ON].median;
            mean_add(&means[i], cost->of[COST_WALL_SECONDS] / entrants[0].median.of[COST_WALL_SECONDS]);
        }
    }
}

static void print_table(const Chart *chart)
{
    printf("| %-27s |", "Configuration");
    LIST_EACH (series, &chart->series)
        printf(" %9s |", series->title);
    printf("\n|-----------------------------|");
    for (uint32_t i = 0; i < chart->series.count; i++)
        printf("----------:|");
    for (uint32_t row = 0; row < chart->labels.count; row++) {
        printf("\n| %-27s |", chart->labels.items[row]);
        LIST_EACH (series, &chart->series)
            printf(" %9.2f |", mean_value(series->means[row]));
    }
    putchar('\n');
}

void print_attribution(const Bench *bench, char *const *folders, int count, const char *chart_path)
{
    build_all(bench, folders, count);
    Chart chart = {0};
    for (int i = 0; i < CONFIGURATION_COUNT; i++)
        LIST_PUSH(bench->arena, &chart.labels, configurations[i].label);
    for (int i = 0; i < count; i++) {
        const Workload workload = workload_in(bench, folders[i]);
        if (!chart.series.count || strcmp(LIST_LAST(&chart.series).title, workload.set) != 0)
            LIST_PUSH(bench->arena, &chart.series,
                      (Series){workload.set, ARENA_ARRAY(bench->arena, Mean, CONFIGURATION_COUNT)});
        add_times(&workload, LIST_LAST(&chart.series).means);
    }
    print_table(&chart);
    chart_write(&chart, chart_path);
}
