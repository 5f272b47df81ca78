/* Compiles every case, and compares its errors, or its output and its end, with what the case says. */
#include "cli/files.h"
#include "evidence/record/record.h"
#include "interp/interp.h"
#include "tests/case.h"
#include "tests/failing.h"

#include <criterion/parameterized.h>
#include <stdio.h>
#include <stdlib.h>

enum { PANIC_STATUS = 134 };

typedef enum {
    GCC,
    SANITIZED,
    THREAD_SANITIZED,
    GCC_NO_OPT,
    CLANG,
    CLANG_NO_OPT,
    INTERPRETED,
    INTERPRETED_APPLIED,
    IN_PARTS,
    AARCH64,
    CONFIGURATION_COUNT
} Configuration;

#define GCC_STRICT "gcc -Wall -Wextra -Werror"
/* Linking is much of the cost of a small case, and lld is the quicker. */
#define CLANG_STRICT "clang -Wall -Wextra -Werror -fuse-ld=lld"

static const struct {
    const char *name;
    const char *const words[10];
} configurations[] = {
    [GCC] = {"gcc", {"run", "--cc", GCC_STRICT}},
    [SANITIZED] = {"clang with sanitizers",
                   {"build", "--cc", CLANG_STRICT, "--allocator=malloc", "--cflag=-O0",
                    "--cflag=-fsanitize=address,undefined", "--cflag=-fno-sanitize-recover=all"}},
    [THREAD_SANITIZED] = {"clang with ThreadSanitizer",
                          {"run", "--cc", CLANG_STRICT, "--cflag=-O0", "--cflag=-fsanitize=thread"}},
    [GCC_NO_OPT] = {"gcc, --no-opt", {"run", "--cc", GCC_STRICT, "--no-opt"}},
    [CLANG] = {"clang", {"run", "--cc", CLANG_STRICT}},
    [CLANG_NO_OPT] = {"clang, --no-opt", {"run", "--cc", CLANG_STRICT, "--no-opt"}},
    [INTERPRETED] = {"interpreted", {"run", "--interp"}},
    [INTERPRETED_APPLIED] = {"interpreted, plan applied", {NULL}},
    [IN_PARTS] = {"gcc, in parts", {"run", "--cc", GCC_STRICT, "--part-size=1"}},
    [AARCH64] = {"AArch64", {"build", "--cc", "aarch64-linux-gnu-" GCC_STRICT, "--cflag=-static"}},
};

/* Such a configuration runs only, and alone, if $NOVA_CONFIGURATION names it. */
static const char *const requests[CONFIGURATION_COUNT] = {[IN_PARTS] = "parts", [AARCH64] = "aarch64"};

/* Criterion copies a parameter to another process, so it holds no pointer. */
typedef struct {
    char path[256];
    Configuration configuration;
} Job;

static bool runs_in(const Case *test, Configuration configuration)
{
    bool is_workload = strstr(test->path, "/workloads/");
    const char *request = getenv("NOVA_CONFIGURATION");
    if (request || requests[configuration])
        return request && requests[configuration] && strcmp(request, requests[configuration]) == 0;
    switch (configuration) {
    case GCC: return true;
    case SANITIZED: return !is_workload;
    case THREAD_SANITIZED: return test->starts_threads;
    case INTERPRETED:
    case INTERPRETED_APPLIED: return !is_workload && !path_ends_with(LIST_LAST(&test->files), ".c");
    default: return is_workload || strstr(test->path, "/traps/") || strstr(test->path, "/proofs/");
    }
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
            if (!runs_in(&test, configuration))
                continue;
            snprintf(jobs[count].path, sizeof jobs->path, "%s", *path);
            jobs[count++].configuration = configuration;
        }
    }
    arena_destroy(arena);
    return cr_make_param_array(Job, jobs, count, free_jobs);
}

ParameterizedTestParameters(cases, refused)
{
    return list_jobs(true);
}

ParameterizedTest(Job *job, cases, refused)
{
    Arena *arena = arena_create();
    Case test = case_load(arena, job->path);
    case_expect_errors(arena, &test);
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
    const char *rest =
        starts_with(message, opening) ? after_position(arena, message + strlen(opening), mark) : NULL;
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

static void expect_marked_end(Arena *arena, const Case *test, const char *name, const Outcome *outcome)
{
    const Mark *panic = case_mark(test, MARK_PANICS);
    const Mark *exits = case_mark(test, MARK_EXITS);
    int status = panic ? PANIC_STATUS : exits ? (int)strtol(exits->word, NULL, 10) : 0;
    cr_assert(outcome->status == status, "%s: status %d, not %d\n%.2000s", name, outcome->status, status,
              outcome->err);
    expect_output(name, outcome, &test->output);
    if (panic)
        cr_expect(is_marked_panic(arena, outcome->err, panic),
                  "%s: expected the panic %s at %u:%u, found\n%.2000s", name, panic->word, panic->line,
                  panic->column, outcome->err);
}

static const char *build(Sandbox *box, Case *test, const char *name, Configuration configuration)
{
    const char *program = sandbox_path(box, "program");
    LIST_PUSH(box->arena, &test->marks,
              (Mark){.kind = MARK_OPTIONS, .word = arena_printf(box->arena, "-o%s", program)});
    Outcome built = case_compile(box->arena, test, configurations[configuration].words);
    cr_assert(built.status == 0, "%s: %.2000s", name, built.err);
    return program;
}

static void run_emulated(Sandbox *box, Case *test, const char *name)
{
    /* qemu runs `vfork` as `fork`, so `posix_spawn` cannot tell that a program is missing. */
    if (path_ends_with(test->path, "/processes.nova")) {
        sandbox_close(box);
        cr_skip_test("the emulator hides why a program did not start");
    }
    Outcome outcome = RUN_IN(box, ".", "qemu-aarch64", build(box, test, name, AARCH64));
    const char *remark = strstr(outcome.err, "qemu: uncaught target signal");
    if (remark)
        outcome.err = arena_string(box->arena, outcome.err, (size_t)(remark - outcome.err));
    expect_marked_end(box->arena, test, name, &outcome);
}

/* One executable serves for the plain run and for all those in which an allocation fails. */
static void run_sanitized(Sandbox *box, Case *test, const char *name)
{
    const char *program = build(box, test, name, SANITIZED);

    /* A case may ask for more memory than there is, and must then get an `Err`. */
    setenv("ASAN_OPTIONS", "allocator_may_return_null=1:detect_stack_use_after_return=1", 1);
    setenv("NOVA_ALLOC_REPORT", "1", 1);
    Outcome outcome = RUN_IN(box, ".", program);
    expect_marked_end(box->arena, test, name, &outcome);
    cr_assert(allocation_count(&outcome, "live=") == 0, "%s: %.2000s", name, outcome.err);
    fail_allocations(box, ".", name, WORDS(program), allocation_count(&outcome, "attempts="));
}

/* Switching off a pass that decided nothing changes nothing, so only the others are tried. */
static void run_with_each_pass_off(Sandbox *box, const Case *test, const char *name)
{
    Arena *arena = box->arena;
    const Strings lines = split(arena, sandbox_read(box, "e.tsv"), '\n');
    for (Pass pass = 0; pass < PASS_COUNT; pass++) {
        bool decides = false;
        LIST_EACH (line, &lines) {
            const Strings cells = split(arena, *line, '\t');
            decides |= cells.count == COLUMN_COUNT &&
                       strcmp(cells.items[COLUMN_PASS], pass_infos[pass].text) == 0 &&
                       strcmp(cells.items[COLUMN_RULE], NO_RULE) != 0;
        }
        if (!decides)
            continue;
        const char *option = arena_printf(arena, "--%s", pass_infos[pass].option);
        const Outcome outcome = case_compile(arena, test, WORDS("run", "--interp=applied", option));
        expect_marked_end(arena, test, arena_printf(arena, "%s with %s", name, option), &outcome);
    }
}

ParameterizedTestParameters(cases, run)
{
    return list_jobs(false);
}

ParameterizedTest(Job *job, cases, run)
{
    Sandbox box = sandbox_open();
    Case test = case_load(box.arena, job->path);
    const char *name = arena_printf(box.arena, "%s (%s)", job->path, configurations[job->configuration].name);
    if (job->configuration == SANITIZED) {
        run_sanitized(&box, &test, name);
    } else if (job->configuration == AARCH64) {
        run_emulated(&box, &test, name);
    } else {
        const bool is_applied = job->configuration == INTERPRETED_APPLIED;
        Outcome outcome = case_compile(
            box.arena, &test,
            is_applied ? WORDS("run", "--interp=applied", "--evidence", sandbox_path(&box, "e.tsv"))
                       : configurations[job->configuration].words);
        if ((test.starts_threads || test.calls_c) && outcome.status == INTERP_REFUSAL_STATUS &&
            strstr(outcome.err, "nova: the interpreter cannot run ")) {
            sandbox_close(&box);
            cr_skip_test("the interpreter runs neither threads nor C");
        }
        expect_marked_end(box.arena, &test, name, &outcome);
        if (is_applied)
            run_with_each_pass_off(&box, &test, name);
    }
    sandbox_close(&box);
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
