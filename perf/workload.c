/* Builds the programs in a workload's folder, runs them in turn, and checks their output. */
#include "perf/workload.h"

#include "cli/files.h"

#include <err.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NOWHERE "/dev/null"

static const Streams quiet = {NOWHERE, NOWHERE};

void mean_add(Mean *mean, double ratio)
{
    mean->logs += log(ratio);
    mean->count++;
}

double mean_value(Mean mean)
{
    return exp(mean.logs / mean.count);
}

char *read_text(Arena *arena, const char *path)
{
    Text text = {.arena = arena};
    if (!file_read(path, INT32_MAX, &text))
        err(EXIT_FAILURE, "%s", path);
    return arena_string(arena, text_string(&text), text.size);
}

bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool succeeds(const char *const *command)
{
    return measure(command, quiet, &(Cost){0});
}

static Cost run(const char *const *command, Streams streams)
{
    Cost cost;
    if (!measure(command, streams, &cost)) {
        fputs("failed:", stderr);
        for (; *command; command++)
            fprintf(stderr, " %s", *command);
        fputc('\n', stderr);
        exit(EXIT_FAILURE);
    }
    return cost;
}

Workload workload_in(const Bench *bench, const char *folder)
{
    return (Workload){bench, folder, path_file_name(folder),
                      path_file_name(path_folder(bench->arena, folder))};
}

const char *workload_file(const Workload *workload, const char *name)
{
    return arena_printf(workload->bench->arena, "%s/%s", workload->folder, name);
}

const char *workload_product(const Workload *workload, const char *suffix)
{
    const Bench *bench = workload->bench;
    return arena_printf(bench->arena, "%s/%s-%s%s", bench->out, workload->set, workload->name, suffix);
}

Words workload_sizes(const Workload *workload)
{
    Arena *arena = workload->bench->arena;
    const char *path = workload_file(workload, "sizes.txt");
    char *rest = exists(path) ? read_text(arena, path) : NULL;
    Words sizes = {0};
    for (const char *size; rest && (size = strtok_r(rest, "\n", &rest));)
        LIST_PUSH(arena, &sizes, size);
    if (!sizes.count)
        LIST_PUSH(arena, &sizes, NULL);
    return sizes;
}

void build_plain_c(const Workload *workload, const char *program)
{
    run(WORDS("gcc", workload_file(workload, "main.c"), "-O2", "-pthread", "-Wl,--as-needed", "-lm", "-llz4",
              "-ljansson", "-o", program),
        quiet);
}

static void add_words(Arena *arena, Words *command, const char *const *words)
{
    for (; *words; words++)
        LIST_PUSH(arena, command, *words);
}

Cost build_nova(const Workload *workload, const char *output, const char *const *flags)
{
    const Bench *bench = workload->bench;
    Words command = {0};
    add_words(bench->arena, &command,
              WORDS(bench->nova, "build", workload_file(workload, "main.nova"), "-o", output));
    if (exists(workload_file(workload, "part.nova")))
        LIST_PUSH(bench->arena, &command, workload_file(workload, "part.nova"));
    add_words(bench->arena, &command, flags);
    LIST_EACH (flag, &bench->flags)
        LIST_PUSH(bench->arena, &command, *flag);
    LIST_PUSH(bench->arena, &command, NULL);
    return run(command.items, quiet);
}

static const char *make_input(const Workload *workload, const char *size)
{
    const char *source = workload_file(workload, "input.c");
    if (!exists(source))
        return NOWHERE;
    const char *writer = workload_product(workload, "-input");
    const char *input = workload_product(workload, ".in");
    run(WORDS("gcc", source, "-O2", "-o", writer), quiet);
    run(WORDS(writer, size), (Streams){NOWHERE, input});
    return input;
}

static void expect_same(const char *output, const char *expected)
{
    if (!succeeds(WORDS("cmp", "-s", output, expected)))
        errx(EXIT_FAILURE, "%s differs from %s", output, expected);
}

typedef struct {
    Entrant *entrant;
    const char *output;
    Cost *costs; /* one for each round */
} Lane;

/* The entrants take turns to go first, so that none always inherits the same state of the machine. */
void race(const Workload *workload, const char *size, Entrant *entrants, int count)
{
    Arena *arena = workload->bench->arena;
    const int runs = workload->bench->runs;
    const char *expected = workload_file(workload, "expected.txt");
    const char *input = make_input(workload, size);
    Lane *lanes = ARENA_ARRAY(arena, Lane, (size_t)count);
    int used = 0;
    for (Entrant *entrant = entrants; entrant < entrants + count; entrant++)
        if (entrant->program)
            lanes[used++] = (Lane){entrant, arena_printf(arena, "%s.out", entrant->program),
                                   ARENA_ARRAY(arena, Cost, (size_t)runs)};
    for (int round = 0; round < runs; round++) {
        for (int turn = 0; turn < used; turn++) {
            const Lane *lane = &lanes[(round + turn) % used];
            lane->costs[round] = run(WORDS(lane->entrant->program, size), (Streams){input, lane->output});
        }
        if (exists(expected))
            expect_same(lanes[0].output, expected);
        for (int i = 1; i < used; i++)
            expect_same(lanes[i].output, lanes[0].output);
    }
    for (int i = 0; i < used; i++) {
        lanes[i].entrant->median = median_cost(lanes[i].costs, runs);
        remove(lanes[i].output);
    }
    remove(workload_product(workload, ".in"));
}
