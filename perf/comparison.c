/* Prints a row for each workload and size, which compares Nova with its twin, and then the means. */
#include "perf/comparison.h"

#include "evidence/record/record.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { TWIN, NOVA, TUNED_C, RUST, ENTRANT_COUNT, FIRST_RIVAL = TUNED_C };

typedef struct {
    unsigned kept, all;
} Checks;

typedef struct {
    Entrant entrants[ENTRANT_COUNT];
    Cost build;
} Row;

/* Of each entrant's costs over the twin's. */
typedef struct {
    Mean of[ENTRANT_COUNT][COST_KINDS];
} Means;

/* Null if the source, the compiler or a library is missing: nothing else needs them. */
static const char *try_build(const char *source, const char *program, const char *const *command)
{
    if (!exists(source))
        return NULL;
    if (succeeds(command))
        return program;
    warnx("%s did not build %s, which is left out", command[0], program);
    return NULL;
}

static const char *build_twin(const Workload *workload)
{
    const char *program = workload_product(workload, "-twin");
    const char *rust = workload_file(workload, "main.rs");
    if (exists(rust) && !exists(workload_file(workload, "main.c")))
        return try_build(rust, program, WORDS("rustc", rust, "-O", "-o", program));
    build_plain_c(workload, program);
    return program;
}

static const char *build_tuned_c(const Workload *workload)
{
    const char *source = workload_file(workload, "main.c");
    const char *program = workload_product(workload, "-tuned");
    return try_build(
        source, program,
        WORDS("gcc", source, "-O3", "-march=native", "-pthread", "-lmimalloc", "-lm", "-o", program));
}

static const char *build_rust(const Workload *workload)
{
    const char *source = workload_file(workload, "main.rs");
    const char *program = workload_product(workload, "-rust");
    return try_build(
        source, program,
        WORDS("rustc", source, "-O", "-C", "overflow-checks=on", "--edition", "2021", "-o", program));
}

/* False if there is no twin. */
static bool build(const Workload *workload, bool with_rivals, Row *row)
{
    row->entrants[TWIN].program = build_twin(workload);
    if (!row->entrants[TWIN].program)
        return false;
    row->entrants[NOVA].program = workload_product(workload, "-nova");
    row->build = build_nova(workload, row->entrants[NOVA].program, WORDS(NULL));
    if (with_rivals) {
        row->entrants[TUNED_C].program = build_tuned_c(workload);
        row->entrants[RUST].program = build_rust(workload);
    }
    return true;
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

static double ratio(const Row *row, int entrant, CostKind kind)
{
    return row->entrants[entrant].median.of[kind] / row->entrants[TWIN].median.of[kind];
}

static void add_to_means(Means *means, const Row *row)
{
    for (int entrant = 0; entrant < ENTRANT_COUNT; entrant++)
        for (CostKind kind = 0; kind < COST_KINDS; kind++)
            if (row->entrants[entrant].program)
                mean_add(&means->of[entrant][kind], ratio(row, entrant, kind));
}

/* A mean of only some of the rows could not be compared with Nova's. */
static void print_rivals(const Means *means)
{
    for (int rival = FIRST_RIVAL; rival < ENTRANT_COUNT; rival++) {
        const Mean time = means->of[rival][COST_WALL_SECONDS];
        if (time.count == means->of[NOVA][COST_WALL_SECONDS].count)
            printf(" %7.2f |", mean_value(time));
        else
            printf(" %7s |", "-");
    }
}

static void print_row(const char *label, const Row *row, bool with_rivals)
{
    const Cost *c = &row->entrants[TWIN].median;
    const Cost *nova = &row->entrants[NOVA].median;
    printf("| %-22s | %5.0f | %7.0f | %4.2f |", label, 1000 * c->of[COST_WALL_SECONDS],
           1000 * nova->of[COST_WALL_SECONDS], ratio(row, NOVA, COST_WALL_SECONDS));
    if (with_rivals) {
        Means alone = {0};
        add_to_means(&alone, row);
        print_rivals(&alone);
    }
    const char *program = row->entrants[NOVA].program;
    const Checks checks = count_checks(program);
    printf(" %4.2f | %5.1f | %8.1f | %6.2f | %8.0f | %8.1f | %4u of %3u |\n",
           ratio(row, NOVA, COST_CPU_SECONDS), c->of[COST_PEAK_MIB], nova->of[COST_PEAK_MIB],
           ratio(row, NOVA, COST_PEAK_MIB), 1000 * row->build.of[COST_WALL_SECONDS], size_in_kib(program),
           checks.kept, checks.all);
    fflush(stdout);
}

static void print_means(const char *label, const Means *means, bool with_rivals)
{
    const Mean *nova = means->of[NOVA];
    if (!nova[COST_WALL_SECONDS].count)
        return;
    printf("| %-22s |       |         | %4.2f |", label, mean_value(nova[COST_WALL_SECONDS]));
    if (with_rivals)
        print_rivals(means);
    printf(" %4.2f |       |          | %6.2f |          |          |             |\n",
           mean_value(nova[COST_CPU_SECONDS]), mean_value(nova[COST_PEAK_MIB]));
}

static void print_heading(bool with_rivals)
{
    printf("| Workload               |  C ms | Nova ms | Time |%s"
           "  CPU | C MiB | Nova MiB | Memory | Build ms | Size KiB | Checks left |\n",
           with_rivals ? " Tuned C |    Rust |" : "");
    printf("|------------------------|------:|--------:|-----:|%s"
           "-----:|------:|---------:|-------:|---------:|---------:|------------:|\n",
           with_rivals ? "--------:|--------:|" : "");
    fflush(stdout);
}

void print_comparison(const Bench *bench, char *const *folders, int count, bool with_rivals)
{
    print_heading(with_rivals);
    Means all = {0};
    Means without_allocation = {0};
    for (int i = 0; i < count; i++) {
        const Workload workload = workload_in(bench, folders[i]);
        Row row = {0};
        if (!build(&workload, with_rivals, &row))
            continue;
        const Words sizes = workload_sizes(&workload);
        LIST_EACH (size, &sizes) {
            race(&workload, *size, row.entrants, ENTRANT_COUNT);
            print_row(arena_printf(bench->arena, "%s %s", workload.name, *size ? *size : ""), &row,
                      with_rivals);
            add_to_means(&all, &row);
            if (exists(workload_file(&workload, "no-allocation")))
                add_to_means(&without_allocation, &row);
        }
    }
    print_means("geometric mean", &all, with_rivals);
    print_means("mean, no allocation", &without_allocation, with_rivals);
}
