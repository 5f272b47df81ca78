/* Reads the benchmark's options, and prints the table that they ask for. */
#include "perf/attribution.h"
#include "perf/comparison.h"

#include <err.h>
#include <getopt.h>
#include <stdlib.h>

enum { MAX_RUNS = 1000, EXIT_USAGE = 2 };

static _Noreturn void usage(void)
{
    errx(EXIT_USAGE, "usage: bench --nova COMPILER --out FOLDER [--runs N] [--flag=NOVA_FLAG]... "
                     "[--rivals | --attribution CHART] WORKLOAD...");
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
        {"rivals", no_argument, NULL, 'v'},
        {"attribution", required_argument, NULL, 'a'},
        {0},
    };
    Bench bench = {.arena = arena_create(), .runs = 1};
    bool with_rivals = false;
    const char *chart = NULL;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;)
        switch (option) {
        case 'n': bench.nova = optarg; break;
        case 'o': bench.out = optarg; break;
        case 'r': bench.runs = parse_runs(optarg); break;
        case 'f': LIST_PUSH(bench.arena, &bench.flags, optarg); break;
        case 'v': with_rivals = true; break;
        case 'a': chart = optarg; break;
        default: usage();
        }
    if (!bench.nova || !bench.out || optind == argc || (chart && with_rivals))
        usage();
    if (chart)
        print_attribution(&bench, argv + optind, argc - optind, chart);
    else
        print_comparison(&bench, argv + optind, argc - optind, with_rivals);
    arena_destroy(bench.arena);
    return EXIT_SUCCESS;
}
