/* Gives the compiler's own processor time and memory on each shape of program, at two sizes, and on request
 * the C compiler's time beside them. */
#include "cli/files.h"
#include "perf/measure.h"
#include "perf/shape.h"

#include <err.h>
#include <glob.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { SMALL_LINES = 10000, LARGE_LINES = 100000, SMALL_RUNS = 5 };

/* gcc may take very long on one huge function, so each of its processes is stopped after so many seconds. */
enum { SYNTAX_SECONDS = 6, COMPILE_SECONDS = 120 };

typedef struct {
    Arena *arena;
    const char *nova;
    Words sources; /* of the program in hand */
} Bench;

typedef struct {
    Cost check, emit;
} OwnCosts;

/* `words` ends with null, and the files follow it. */
static const char **command_of(Arena *arena, const char *const *words, Words files)
{
    Words command = {0};
    for (; *words; words++)
        LIST_PUSH(arena, &command, *words);
    LIST_EACH (file, &files)
        LIST_PUSH(arena, &command, *file);
    LIST_PUSH(arena, &command, NULL);
    return command.items;
}

static Cost run(Arena *arena, const char *const *words, Words files, int runs)
{
    const char **command = command_of(arena, words, files);
    Cost *costs = ARENA_ARRAY(arena, Cost, (size_t)runs);
    for (int i = 0; i < runs; i++)
        if (!measure(command, (Streams){"/dev/null", "/dev/null"}, &costs[i]))
            errx(EXIT_FAILURE, "'%s %s' failed", command[0], command[1]);
    return median_cost(costs, runs);
}

typedef struct {
    double seconds;
    bool was_stopped;
} Rival;

static Rival run_capped(Arena *arena, const char *const *words, Words files, int seconds)
{
    const char *script = arena_printf(arena, "ulimit -c 0; ulimit -t %d; exec \"$@\" 2> log", seconds);
    Words rest = {0};
    for (const char **word = command_of(arena, words, files); *word; word++)
        LIST_PUSH(arena, &rest, *word);
    Cost cost;
    const bool has_finished =
        measure(command_of(arena, (const char *[]){"sh", "-c", script, "sh", NULL}, rest),
                (Streams){"/dev/null", "/dev/null"}, &cost);
    if (!has_finished && 2 * cost.of[COST_CPU_SECONDS] < seconds)
        errx(EXIT_FAILURE, "'%s %s' failed; see 'log' in the folder", words[0], words[1]);
    return (Rival){cost.of[COST_CPU_SECONDS], !has_finished};
}

/* Leaves the program in `program`, and its C in `program/c`. */
static OwnCosts time_shape(Bench *b, const char *shape, uint32_t lines, int runs)
{
    scratch_remove("program");
    if (mkdir("program", 0777) != 0)
        err(EXIT_FAILURE, "cannot make a folder");
    /* What this process holds when it forks counts towards the child's peak. */
    Arena *texts = arena_create();
    const Words paths = shape_write(texts, shape, lines, "program");
    b->sources = (Words){0};
    LIST_EACH (path, &paths)
        LIST_PUSH(b->arena, &b->sources, arena_string(b->arena, *path, strlen(*path)));
    arena_destroy(texts);
    malloc_trim(0);
    const Cost check = run(b->arena, (const char *[]){b->nova, "check", NULL}, b->sources, SMALL_RUNS);
    const char *const emit[] = {b->nova, "build", "--emit", "c", "-o", "program/c", NULL};
    return (OwnCosts){check, run(b->arena, emit, b->sources, runs)};
}

static void print_growth(Cost small, Cost large)
{
    printf(" %7.2f | %6.1f | %5.0f | %6.1f |", large.of[COST_CPU_SECONDS],
           large.of[COST_CPU_SECONDS] / small.of[COST_CPU_SECONDS], large.of[COST_PEAK_MIB],
           large.of[COST_PEAK_MIB] / small.of[COST_PEAK_MIB]);
}

static Rival time_syntax_check(Bench *b)
{
    glob_t found;
    if (glob("program/c/*.c", 0, NULL, &found) != 0)
        errx(EXIT_FAILURE, "no C was written");
    const Words files = {(const char **)found.gl_pathv, (uint32_t)found.gl_pathc, 0};
    const Rival gcc =
        run_capped(b->arena, (const char *[]){"gcc", "-fsyntax-only", "-w", NULL}, files, SYNTAX_SECONDS);
    globfree(&found);
    return gcc;
}

static void print_row(Bench *b, const char *shape, bool compiles_c)
{
    const OwnCosts small = time_shape(b, shape, SMALL_LINES, SMALL_RUNS);
    const OwnCosts large = time_shape(b, shape, LARGE_LINES, 1);
    const char *name = path_file_name(shape);
    printf("| %-10.*s |", (int)strcspn(name, "."), name);
    print_growth(small.check, large.check);
    const Rival syntax = time_syntax_check(b);
    printf(" %c %6.1f |", syntax.was_stopped ? '>' : ' ', syntax.seconds);
    print_growth(small.emit, large.emit);
    if (compiles_c) {
        const char *const build[] = {b->nova, "build", "--cc", "gcc", "-o", "program/exe", NULL};
        const double own = large.emit.of[COST_CPU_SECONDS];
        const Rival all = run_capped(b->arena, build, b->sources, COMPILE_SECONDS);
        const double rest = all.seconds - own;
        printf(" %c%4.0f | %c%4.2f |", all.was_stopped ? '>' : ' ', rest, all.was_stopped ? '<' : ' ',
               own / rest);
    }
    puts("");
    fflush(stdout);
}

int main(int argc, char **argv)
{
    const bool compiles_c = argc > 1 && strcmp(argv[1], "--with-cc") == 0;
    Bench b = {.arena = arena_create()};
    Words paths = {0};
    for (int i = 1 + compiles_c; i < argc; i++) {
        LIST_PUSH(b.arena, &paths, path_resolve(b.arena, argv[i]));
        if (!LIST_LAST(&paths))
            err(EXIT_FAILURE, "cannot find %s", argv[i]);
    }
    if (paths.count < 3 || chdir(paths.items[1]) != 0)
        errx(EXIT_FAILURE, "usage: bench-scale [--with-cc] COMPILER FOLDER SHAPE...");
    b.nova = paths.items[0];

    printf("| Shape      | Check s | Growth |   MiB | Growth | Syntax s |   All s | Growth |   MiB | Growth "
           "|%s\n",
           compiles_c ? " gcc s | Share |" : "");
    printf("|------------|--------:|-------:|------:|-------:|---------:|--------:|-------:|------:|-------:|"
           "%s\n",
           compiles_c ? "------:|------:|" : "");
    for (uint32_t i = 2; i < paths.count; i++)
        print_row(&b, paths.items[i], compiles_c);
    arena_destroy(b.arena);
    return EXIT_SUCCESS;
}
