/* Builds each workload and its twin, runs the two in turn, checks their output, and prints a table.
 * `docs/performance.md` says what a workload's folder holds. */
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
#include <unistd.h>

#define NOWHERE "/dev/null"
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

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
    const char *size; /* the programs' argument, or null */
    Cost build;
    Cost medians[TWIN_COUNT];
} Workload;

typedef struct {
    double logs[COST_KINDS];
    int rows;
} Mean;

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

static const char *product(const Bench *bench, const Workload *workload, const char *suffix)
{
    return arena_printf(bench->arena, "%s/%s%s", bench->out, workload->name, suffix);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static Cost run(const char *const *command, Streams streams)
{
    Cost cost;
    if (!measure(command, streams, &cost))
        errx(EXIT_FAILURE, "%s failed on %s", command[0], command[1] ? command[1] : streams.input);
    return cost;
}

static const Streams quiet = {NOWHERE, NOWHERE};

/* False if the twin is Rust and cannot be built: nothing else needs that compiler. */
static bool build(const Bench *bench, Workload *workload)
{
    const char *twin = workload->programs[TWIN_C] = product(bench, workload, "-twin");
    const char *rust = file_of(bench, workload, "main.rs");
    if (!exists(rust))
        run(WORDS("gcc", file_of(bench, workload, "main.c"), "-O2", "-pthread", "-lm", "-o", twin), quiet);
    else if (!measure(WORDS("rustc", rust, "-O", "-o", twin), quiet, &(Cost){0}))
        return false;

    workload->programs[TWIN_NOVA] = product(bench, workload, "-nova");
    const char *head[] = {bench->nova, "build", file_of(bench, workload, "main.nova"), "-o",
                          workload->programs[TWIN_NOVA]};
    Words command = {0};
    for (size_t i = 0; i < COUNT_OF(head); i++)
        LIST_PUSH(bench->arena, &command, head[i]);
    LIST_EACH (flag, &bench->flags)
        LIST_PUSH(bench->arena, &command, *flag);
    LIST_PUSH(bench->arena, &command, NULL);
    workload->build = run(command.items, quiet);
    return true;
}

static const char *make_input(const Bench *bench, const Workload *workload)
{
    const char *source = file_of(bench, workload, "input.c");
    if (!exists(source))
        return NOWHERE;
    const char *writer = product(bench, workload, "-input");
    const char *input = product(bench, workload, ".in");
    run(WORDS("gcc", source, "-O2", "-o", writer), quiet);
    run(WORDS(writer, workload->size), (Streams){NOWHERE, input});
    return input;
}

static void expect_same(const char *output, const char *expected)
{
    if (!measure(WORDS("cmp", "-s", output, expected), quiet, &(Cost){0}))
        errx(EXIT_FAILURE, "%s differs from %s", output, expected);
}

/* The twins take turns to go first, so that neither always inherits the other's state of the machine. */
static void race(const Bench *bench, Workload *workload)
{
    const char *expected = file_of(bench, workload, "expected.txt");
    const char *input = make_input(bench, workload);
    const char *outputs[] = {product(bench, workload, "-twin.out"), product(bench, workload, "-nova.out")};
    Cost *costs[TWIN_COUNT];
    for (int twin = 0; twin < TWIN_COUNT; twin++)
        costs[twin] = ARENA_ARRAY(bench->arena, Cost, (size_t)bench->runs);
    for (int round = 0; round < bench->runs; round++) {
        for (int turn = 0; turn < TWIN_COUNT; turn++) {
            const int twin = (round + turn) % TWIN_COUNT;
            costs[twin][round] =
                run(WORDS(workload->programs[twin], workload->size), (Streams){input, outputs[twin]});
        }
        if (exists(expected))
            expect_same(outputs[TWIN_C], expected);
        expect_same(outputs[TWIN_NOVA], outputs[TWIN_C]);
    }
    for (int twin = 0; twin < TWIN_COUNT; twin++) {
        workload->medians[twin] = median_cost(costs[twin], bench->runs);
        remove(outputs[twin]);
    }
    remove(product(bench, workload, ".in"));
}

static bool is_check(const char *kind)
{
    for (const SiteKindInfo *info = site_kind_infos; info < site_kind_infos + SITE_KIND_COUNT; info++)
        if (strcmp(kind, info->text) == 0)
            return info->pass == PASS_BOUNDS || info->pass == PASS_OVERFLOW;
    return false;
}

static Checks count_checks(const char *program)
{
    Arena *scratch = arena_create();
    Checks checks = {0};
    char *rest = read_text(scratch, arena_printf(scratch, "%s.evidence.tsv", program));
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *fields[COLUMN_COUNT];
        for (int column = 0; column < COLUMN_COUNT; column++)
            fields[column] = strsep(&line, "\t");
        const char *decision = fields[COLUMN_DECISION];
        if (!decision || !is_check(fields[COLUMN_KIND]))
            continue;
        const bool is_kept = strcmp(decision, decision_texts[DECISION_KEPT]) == 0;
        checks.kept += is_kept;
        checks.all++;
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
    char label[64];
    snprintf(label, sizeof label, "%s %s", workload->name, workload->size ? workload->size : "");
    const Cost *c = &workload->medians[TWIN_C];
    const Cost *nova = &workload->medians[TWIN_NOVA];
    const Checks checks = count_checks(workload->programs[TWIN_NOVA]);
    printf("| %-22s | %5.0f | %7.0f | %4.2f | %4.2f | %5.1f | %8.1f | %6.2f | %8.0f | %8.1f | %4u of %3u |\n",
           label, 1000 * c->of[COST_WALL_SECONDS], 1000 * nova->of[COST_WALL_SECONDS],
           ratio(workload, COST_WALL_SECONDS), ratio(workload, COST_CPU_SECONDS), c->of[COST_PEAK_MIB],
           nova->of[COST_PEAK_MIB], ratio(workload, COST_PEAK_MIB),
           1000 * workload->build.of[COST_WALL_SECONDS], size_in_kib(workload->programs[TWIN_NOVA]),
           checks.kept, checks.all);
    fflush(stdout);
}

static void add_to_mean(Mean *mean, const Workload *workload)
{
    mean->rows++;
    for (CostKind kind = 0; kind < COST_KINDS; kind++)
        mean->logs[kind] += log(ratio(workload, kind));
}

static void print_mean(const char *label, const Mean *mean)
{
    if (mean->rows)
        printf("| %-22s |       |         | %4.2f | %4.2f |       |          | %6.2f |          |          | "
               "            |\n",
               label, exp(mean->logs[COST_WALL_SECONDS] / mean->rows),
               exp(mean->logs[COST_CPU_SECONDS] / mean->rows), exp(mean->logs[COST_PEAK_MIB] / mean->rows));
}

/* One null, for a workload that takes no size. */
static Words sizes_of(const Bench *bench, const Workload *workload)
{
    const char *path = file_of(bench, workload, "sizes.txt");
    char *rest = exists(path) ? read_text(bench->arena, path) : NULL;
    Words sizes = {0};
    for (const char *size; rest && (size = strtok_r(rest, "\n", &rest));)
        LIST_PUSH(bench->arena, &sizes, size);
    if (!sizes.count)
        LIST_PUSH(bench->arena, &sizes, NULL);
    return sizes;
}

static void print_table(const Bench *bench, char *const *folders, int count)
{
    puts("| Workload               |  C ms | Nova ms | Time |  CPU | C MiB | Nova MiB | Memory | Build ms | "
         "Size KiB | Checks left |");
    puts("|------------------------|------:|--------:|-----:|-----:|------:|---------:|-------:|---------:|--"
         "-------:|------------:|");
    fflush(stdout);
    Mean all = {0};
    Mean without_allocation = {0};
    for (int i = 0; i < count; i++) {
        Workload workload = {.folder = folders[i], .name = path_file_name(folders[i])};
        if (!build(bench, &workload)) {
            warnx("%s is left out, since rustc did not build its twin", workload.name);
            continue;
        }
        const Words sizes = sizes_of(bench, &workload);
        LIST_EACH (size, &sizes) {
            workload.size = *size;
            race(bench, &workload);
            print_row(&workload);
            add_to_mean(&all, &workload);
            if (exists(file_of(bench, &workload, "no-allocation")))
                add_to_mean(&without_allocation, &workload);
        }
    }
    print_mean("geometric mean", &all);
    print_mean("mean, no allocation", &without_allocation);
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
