/* Builds each workload and its C twin, runs the two in turn, checks their output, and prints a table. */
#include "cli/files.h"
#include "evidence/record/record.h"
#include "perf/measure.h"

#include <err.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_RUNS = 1000, EXIT_USAGE = 2 };

typedef enum { TWIN_C, TWIN_NOVA, TWIN_COUNT } Twin;

typedef LIST(const char *) Words;

typedef struct {
    Arena *arena;
    const char *nova, *out;
    Words flags;
    int runs;
} Bench;

typedef struct {
    unsigned kept, all;
} Checks;

typedef struct {
    const char *folder, *name;
    const char *programs[TWIN_COUNT];
    const char *output; /* the file that takes each command's standard output */
    Cost build;
    Cost medians[TWIN_COUNT];
} Workload;

static char *read_text(Arena *arena, const char *path)
{
    Text text = {.arena = arena};
    if (!file_read(path, INT32_MAX, &text))
        err(EXIT_FAILURE, "%s", path);
    return arena_string(arena, text_string(&text), text.size);
}

static const char *file_of(const Bench *bench, const Workload *workload, const char *name)
{
    return arena_printf(bench->arena, "%s/%s", workload->folder, name);
}

static Cost run(const Workload *workload, const char *const *command)
{
    Cost cost;
    if (!measure(command, workload->output, &cost))
        errx(EXIT_FAILURE, "%s: %s failed", workload->name, command[0]);
    return cost;
}

static void build(const Bench *bench, Workload *workload)
{
    const char *c_source = file_of(bench, workload, "main.c");
    run(workload, (const char *[]){"gcc", "-O2", c_source, "-o", workload->programs[TWIN_C], NULL});

    const char *nova_source = file_of(bench, workload, "main.nova");
    const char *head[] = {bench->nova, "build", nova_source, "-o", workload->programs[TWIN_NOVA]};
    Words command = {0};
    for (size_t i = 0; i < COUNT_OF(head); i++)
        LIST_PUSH(bench->arena, &command, head[i]);
    LIST_EACH (flag, &bench->flags)
        LIST_PUSH(bench->arena, &command, *flag);
    LIST_PUSH(bench->arena, &command, NULL);
    workload->build = run(workload, command.items);
}

/* The twins take turns to go first, so that neither always inherits the other's state of the machine. */
static void race(const Bench *bench, Workload *workload)
{
    const char *expected = read_text(bench->arena, file_of(bench, workload, "expected.txt"));
    Cost *costs[TWIN_COUNT];
    for (int twin = 0; twin < TWIN_COUNT; twin++)
        costs[twin] = ARENA_ARRAY(bench->arena, Cost, (size_t)bench->runs);
    for (int round = 0; round < bench->runs; round++)
        for (int turn = 0; turn < TWIN_COUNT; turn++) {
            const int twin = (round + turn) % TWIN_COUNT;
            costs[twin][round] = run(workload, (const char *[]){workload->programs[twin], NULL});
            if (strcmp(read_text(bench->arena, workload->output), expected) != 0)
                errx(EXIT_FAILURE, "%s printed the wrong output; see %s", workload->programs[twin],
                     workload->output);
        }
    for (int twin = 0; twin < TWIN_COUNT; twin++)
        workload->medians[twin] = median_cost(costs[twin], bench->runs);
}

static Checks count_checks(const char *program)
{
    Arena *scratch = arena_create();
    Checks checks = {0};
    char *rest = read_text(scratch, arena_printf(scratch, "%s.evidence.tsv", program));
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *decision = NULL;
        for (int column = 0; column <= COLUMN_DECISION; column++)
            decision = strsep(&line, "\t");
        if (!decision)
            continue;
        const bool is_kept = strcmp(decision, decision_texts[DECISION_KEPT]) == 0;
        checks.kept += is_kept;
        checks.all += is_kept || strcmp(decision, decision_texts[DECISION_REMOVED]) == 0;
    }
    arena_destroy(scratch);
    return checks;
}

static double size_in_kib(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        err(EXIT_FAILURE, "%s", path);
    return (double)status.st_size / 1024;
}

static double ratio(const Workload *workload, CostKind kind)
{
    return workload->medians[TWIN_NOVA].of[kind] / workload->medians[TWIN_C].of[kind];
}

static void print_row(const Workload *workload)
{
    const Cost *c = &workload->medians[TWIN_C];
    const Cost *nova = &workload->medians[TWIN_NOVA];
    const Checks checks = count_checks(workload->programs[TWIN_NOVA]);
    printf("| %-15s | %5.0f | %7.0f | %4.2f | %4.2f | %5.1f | %8.1f | %6.2f | %8.0f | %8.1f | %5u of %2u |\n",
           workload->name, 1000 * c->of[COST_WALL_SECONDS], 1000 * nova->of[COST_WALL_SECONDS],
           ratio(workload, COST_WALL_SECONDS), ratio(workload, COST_CPU_SECONDS), c->of[COST_PEAK_MIB],
           nova->of[COST_PEAK_MIB], ratio(workload, COST_PEAK_MIB),
           1000 * workload->build.of[COST_WALL_SECONDS], size_in_kib(workload->programs[TWIN_NOVA]),
           checks.kept, checks.all);
    fflush(stdout);
}

static void print_table(const Bench *bench, char *const *folders, int count)
{
    puts("| Workload        |  C ms | Nova ms | Time |  CPU | C MiB | Nova MiB | Memory | Build ms | Size "
         "KiB | Checks left |");
    puts("|-----------------|------:|--------:|-----:|-----:|------:|---------:|-------:|---------:|---------"
         ":|------------:|");
    double means[COST_KINDS] = {1, 1, 1};
    for (int i = 0; i < count; i++) {
        Workload workload = {.folder = folders[i], .name = path_file_name(folders[i])};
        workload.programs[TWIN_C] = arena_printf(bench->arena, "%s/%s-c", bench->out, workload.name);
        workload.programs[TWIN_NOVA] = arena_printf(bench->arena, "%s/%s-nova", bench->out, workload.name);
        workload.output = arena_printf(bench->arena, "%s/%s.out", bench->out, workload.name);
        build(bench, &workload);
        race(bench, &workload);
        print_row(&workload);
        for (CostKind kind = 0; kind < COST_KINDS; kind++)
            means[kind] *= pow(ratio(&workload, kind), 1.0 / count);
    }
    printf("| geometric mean  |       |         | %4.2f | %4.2f |       |          | %6.2f |          |      "
           "    |             |\n",
           means[COST_WALL_SECONDS], means[COST_CPU_SECONDS], means[COST_PEAK_MIB]);
}

static _Noreturn void usage(void)
{
    errx(EXIT_USAGE,
         "usage: bench --nova COMPILER --out FOLDER [--runs N] [--flag=NOVA_FLAG]... WORKLOAD...");
}

static int parse_runs(const char *text)
{
    char *end = NULL;
    const long runs = strtol(text, &end, 10);
    if (*end || runs < 1 || runs > MAX_RUNS)
        errx(EXIT_USAGE, "the number of runs must be from 1 to %d, not '%s'", MAX_RUNS, text);
    return (int)runs;
}

int main(int argc, char **argv)
{
    static const struct option options[] = {
        {"nova", required_argument, NULL, 'n'},
        {"out", required_argument, NULL, 'o'},
        {"runs", required_argument, NULL, 'r'},
        {"flag", required_argument, NULL, 'f'},
        {0},
    };
    Bench bench = {.arena = arena_create(), .runs = 1};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        switch (option) {
        case 'n': bench.nova = optarg; break;
        case 'o': bench.out = optarg; break;
        case 'r': bench.runs = parse_runs(optarg); break;
        case 'f': LIST_PUSH(bench.arena, &bench.flags, optarg); break;
        default: usage();
        }
    if (!bench.nova || !bench.out || optind == argc)
        usage();
    print_table(&bench, argv + optind, argc - optind);
    arena_destroy(bench.arena);
    return EXIT_SUCCESS;
}
