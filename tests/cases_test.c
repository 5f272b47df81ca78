/* Compiles every case, and compares its errors, or its output and its end, with what the case says. */
#include "interp/interp.h"
#include "tests/case.h"

#include <criterion/parameterized.h>
#include <stdio.h>
#include <stdlib.h>

enum { PANIC_STATUS = 134 };

typedef enum {
    GCC,
    SANITIZED,
    GCC_NO_OPT,
    CLANG,
    CLANG_NO_OPT,
    INTERPRETED,
    INTERPRETED_APPLIED,
    CONFIGURATION_COUNT
} Configuration;

#define GCC_STRICT "gcc -Wall -Wextra -Werror"
#define CLANG_STRICT "clang -Wall -Wextra -Werror"

static const struct {
    const char *name;
    const char *const words[10];
} configurations[] = {
    [GCC] = {"gcc", {"run", "--cc", GCC_STRICT}},
    [SANITIZED] = {"clang with sanitizers",
                   {"run", "--cc", CLANG_STRICT, "--allocator=malloc", "--cflag=-O0",
                    "--cflag=-fsanitize=address,undefined", "--cflag=-fno-sanitize-recover=all"}},
    [GCC_NO_OPT] = {"gcc, --no-opt", {"run", "--cc", GCC_STRICT, "--no-opt"}},
    [CLANG] = {"clang", {"run", "--cc", CLANG_STRICT}},
    [CLANG_NO_OPT] = {"clang, --no-opt", {"run", "--cc", CLANG_STRICT, "--no-opt"}},
    [INTERPRETED] = {"interpreted", {"run", "--interp"}},
    [INTERPRETED_APPLIED] = {"interpreted, plan applied", {"run", "--interp=applied"}},
};

/* Criterion copies a parameter to another process, so it holds no pointer. */
typedef struct {
    char path[256];
    Configuration configuration;
} Job;

static bool runs_in(const char *path, Configuration configuration)
{
    bool is_workload = strstr(path, "/workloads/");
    if (configuration == SANITIZED || configuration == INTERPRETED || configuration == INTERPRETED_APPLIED)
        return !is_workload;
    return configuration == GCC || is_workload || strstr(path, "/traps/") || strstr(path, "/proofs/");
}

static void free_jobs(struct criterion_test_params *jobs)
{
    cr_free(jobs->params);
}

static struct criterion_test_params list_jobs(bool refused)
{
    Arena *arena = arena_create();
    Strings paths = case_paths(arena);
    Job *jobs = cr_calloc((size_t)paths.count * CONFIGURATION_COUNT + 1, sizeof(Job));
    size_t count = 0;
    LIST_EACH (path, &paths) {
        Case test = case_load(arena, *path);
        if ((case_mark(&test, MARK_ERROR) != NULL) != refused)
            continue;
        for (Configuration configuration = GCC; configuration < (refused ? GCC + 1 : CONFIGURATION_COUNT);
             configuration++) {
            if (!runs_in(*path, configuration))
                continue;
            snprintf(jobs[count].path, sizeof jobs->path, "%s", *path);
            jobs[count++].configuration = configuration;
        }
    }
    arena_destroy(arena);
    return cr_make_param_array(Job, jobs, count, free_jobs);
}

/* What follows `FILE:LINE:COLUMN` at the start of `text`, or null if that is not the mark's position. */
static const char *after_position(Arena *arena, const char *text, const Mark *mark)
{
    const char *prefix = arena_printf(arena, "%s:%u:", mark->file, mark->line);
    if (strncmp(text, prefix, strlen(prefix)) != 0)
        return NULL;
    char *rest = NULL;
    unsigned long column = strtoul(text + strlen(prefix), &rest, 10);
    return column > 0 && (mark->column == 0 || mark->column == column) ? rest : NULL;
}

/* Takes from `errors` one that answers the mark. */
static bool take_error(Arena *arena, Strings *errors, const Mark *mark)
{
    const char *code = arena_printf(arena, ": error[%s]: ", mark->word);
    LIST_EACH (error, errors) {
        const char *rest = after_position(arena, *error, mark);
        if (rest && strncmp(rest, code, strlen(code)) == 0) {
            *error = LIST_POP(errors);
            return true;
        }
    }
    return false;
}

ParameterizedTestParameters(cases, refused)
{
    return list_jobs(true);
}

ParameterizedTest(Job *job, cases, refused)
{
    Arena *arena = arena_create();
    Case test = case_load(arena, job->path);
    Outcome outcome = case_compile(arena, &test, WORDS("check"));
    cr_assert(outcome.status == 1 && outcome.out_size == 0, "%s: status %d, not 1\n%.2000s", job->path,
              outcome.status, outcome.err);

    Strings lines = split(arena, outcome.err, '\n');
    Strings errors = {0};
    LIST_EACH (line, &lines)
        if (strstr(*line, ": error[N"))
            LIST_PUSH(arena, &errors, *line);
    LIST_EACH (mark, &test.marks)
        if (mark->kind == MARK_ERROR)
            cr_expect(take_error(arena, &errors, mark), "%s:%u: missing %s@%u", mark->file, mark->line,
                      mark->word, mark->column);
    LIST_EACH (error, &errors)
        cr_expect_fail("unexpected %s", *error);
    arena_destroy(arena);
}

static const char *panic_reason(Arena *arena, const Mark *mark)
{
    static const char *const reasons[][2] = {
        {"bounds", "index out of bounds"},
        {"range", "slice range out of bounds"},
        {"overflow", "integer overflow"},
        {"divide", "division by zero"},
        {"shift", "shift amount out of range"},
        {"length", "slice lengths differ"},
        {"boundary", "string slice not on a character boundary"},
        {"float", "float out of range"},
        {"null", "unwrapped null"},
        {"err", "unwrapped an Err value"},
        {"assert", "assertion failed"},
    };
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        if (strcmp(mark->word, reasons[i][0]) == 0)
            return reasons[i][1];
    cr_assert(mark->word[0] == '"', "%s:%u: unknown kind of panic", mark->file, mark->line);
    return arena_string(arena, mark->word + 1, strlen(mark->word) - 2);
}

static bool is_marked_panic(Arena *arena, const char *message, const Mark *mark)
{
    const char *opening = arena_printf(arena, "nova panic: %s at ", panic_reason(arena, mark));
    const char *rest = strncmp(message, opening, strlen(opening)) == 0
                           ? after_position(arena, message + strlen(opening), mark)
                           : NULL;
    return rest && strcmp(rest, "\n") == 0;
}

static void expect_output(const char *name, const Outcome *outcome, const Text *expected)
{
    const char *wanted = text_string(expected);
    size_t same = 0;
    size_t line_start = 0;
    uint32_t line = 1;
    for (; same < outcome->out_size && same < expected->size && outcome->out[same] == wanted[same]; same++)
        if (wanted[same] == '\n') {
            line++;
            line_start = same + 1;
        }
    const char *found = outcome->out + line_start;
    wanted += line_start;
    cr_expect(same == outcome->out_size && same == expected->size,
              "%s: line %u of the output is '%.*s', not '%.*s'", name, line, (int)strcspn(found, "\n"), found,
              (int)strcspn(wanted, "\n"), wanted);
}

ParameterizedTestParameters(cases, run)
{
    return list_jobs(false);
}

ParameterizedTest(Job *job, cases, run)
{
    Arena *arena = arena_create();
    Case test = case_load(arena, job->path);
    const char *name = arena_printf(arena, "%s (%s)", job->path, configurations[job->configuration].name);
    const Mark *panic = case_mark(&test, MARK_PANICS);
    const Mark *exits = case_mark(&test, MARK_EXITS);
    int status = panic ? PANIC_STATUS : exits ? (int)strtol(exits->word, NULL, 10) : 0;

    /* A case may ask for more memory than there is, and must then get an `Err`. */
    setenv("ASAN_OPTIONS", "allocator_may_return_null=1:detect_stack_use_after_return=1", 1);
    Outcome outcome = case_compile(arena, &test, configurations[job->configuration].words);
    if (outcome.status == INTERP_REFUSAL_STATUS && strstr(outcome.err, "nova: the interpreter cannot run "))
        cr_skip_test("%s: %s", name, outcome.err);
    cr_assert(outcome.status == status, "%s: status %d, not %d\n%.2000s", name, outcome.status, status,
              outcome.err);
    expect_output(name, &outcome, &test.output);
    if (panic)
        cr_expect(is_marked_panic(arena, outcome.err, panic),
                  "%s: expected the panic %s at %u:%u, found\n%.2000s", name, panic->word, panic->line,
                  panic->column, outcome.err);
    arena_destroy(arena);
}

/* Criterion passes a test that has no parameters. */
Test(cases, are_found)
{
    Arena *arena = arena_create();
    const char *only = getenv("NOVA_ONLY");
    cr_expect(case_paths(arena).count >= (only && only[0] ? 1 : 200),
              "cases are missing; run from the root of the tree");
    arena_destroy(arena);
}
