/* Builds the shape `functions` through ccache, and again after each of some small edits. Gives how many C
 * files were compiled each time. */
#include "cli/files.h"
#include "perf/measure.h"
#include "perf/shape.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LOG_MAX_BYTES = 1 << 24 };

/* Each is a script for sed, and adds to those before it. */
static const struct {
    const char *name, *script;
} edits[] = {
    {"first build", ""},
    {"no change", ""},
    {"a comment moves every line", "1i // A comment."},
    {"an expression changes", "s/total += 100;/total += 100 * key as u64;/"},
    {"a function is added", "s/^fn survey50(.*/fn dots(n: usize) { for (i in 0..n) { Console.write(\".\"); } "
                            "}\\n&dots(text.length);/"},
    {"a function falls out of use", "/writeLine(survey150(/d"},
};

static Cost run(const char *const *command)
{
    Cost cost;
    if (!measure(command, (Streams){"/dev/null", "/dev/null"}, &cost))
        errx(EXIT_FAILURE, "'%s' failed", command[0]);
    return cost;
}

static unsigned logged(Arena *arena, const char *event)
{
    Text log = {.arena = arena};
    if (!file_read("ccache.log", LOG_MAX_BYTES, &log))
        err(EXIT_FAILURE, "cannot read ccache's log");
    unsigned count = 0;
    for (const char *at = text_string(&log); (at = strstr(at, event)); at++)
        count++;
    return count;
}

int main(int argc, char **argv)
{
    if (argc != 4)
        errx(EXIT_FAILURE, "usage: bench-rebuild COMPILER SHAPE LINES, in an empty folder");
    Arena *arena = arena_create();
    const char *source = shape_write(arena, argv[2], (uint32_t)strtoul(argv[3], NULL, 10), ".").items[0];
    setenv("CCACHE_DIR", "cache", 1);
    setenv("CCACHE_STATSLOG", "ccache.log", 1);

    puts("| Build | C files compiled | Processor seconds |\n|---|--:|--:|");
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        run((const char *[]){"sed", "-i", edits[i].script, source, NULL});
        unlink("ccache.log");
        const Cost cost = run((const char *[]){argv[1], "build", source, "--cc", "ccache gcc", NULL});
        printf("| %s | %u | %.1f |\n", edits[i].name, logged(arena, "\ncache_miss\n"),
               cost.of[COST_CPU_SECONDS]);
        fflush(stdout);
    }
    arena_destroy(arena);
    return EXIT_SUCCESS;
}
