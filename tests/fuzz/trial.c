/* The frozen MIR in the interpreter is the reference. The compiler runs in a child, and each run in a child
 * of that, so nothing is started twice and nothing that goes wrong ends the campaign. */
#include "tests/fuzz/trial.h"

#include "backend-c/apply/apply.h"
#include "cli/commands.h"
#include "cli/files.h"
#include "evidence/audit/evidence.h"
#include "evidence/check/gate.h"
#include "frontend/frontend.h"
#include "frontend/lower/lower.h"
#include "interp/interp.h"
#include "passes/passes.h"
#include "tests/lies/child.h"

#include <ctype.h>
#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { COMPILER_MILLISECONDS = 10000, SLOWDOWN_ALLOWED = 20, SIGNAL_STATUS_BASE = 128 };

#define SOURCE_PATH "program.nova"
#define SANITIZED " --allocator=malloc --cflag=-fsanitize=address,undefined --cflag=-fno-sanitize-recover=all"

/* Each with the linker that is quickest for it, since linking is a tenth of a trial. */
#define GCC "--cc=gcc --cflag=-fuse-ld=gold"
#define CLANG "--cc=clang --cflag=-fuse-ld=lld"

#define X(name, text) text,
const char *const verdict_texts[VERDICT_COUNT] = {VERDICTS(X)};
#undef X

const Build builds[BUILD_COUNT] = {
    {GCC, 6},
    {CLANG " --cflag=-O0" SANITIZED, 7},
    {GCC " --cflag=-O0" SANITIZED, 2},
    {CLANG, 2},
    {CLANG " --no-opt --cflag=-O0" SANITIZED, 1},
    {GCC " --no-opt --cflag=-O0" SANITIZED, 1},
    {GCC " --no-opt", 1},
};

typedef struct {
    Arena *arena;
    const Method *method;
    const char *source;
    const char *folder; /* for the executable */
    Trial *trial;       /* shared with the parent */
    ChildEnd references[MAX_INPUTS];
} Bench;

typedef struct {
    const MirProgram *program; /* null for the executable */
    const Plan *plan;
    uint32_t argument_count;
} Run;

static bool conclude(Bench *bench, Verdict verdict, const char *detail)
{
    bench->trial->verdict = verdict;
    snprintf(bench->trial->detail, sizeof bench->trial->detail, "%s", detail);
    return false;
}

static void start(const void *argument)
{
    const Run *run = argument;
    char *words[MAX_INPUTS + 1] = {"./program"};
    for (uint32_t i = 1; i <= run->argument_count; i++)
        words[i] = "a";
    if (run->program)
        interp_run(run->program, run->plan, (const char *const *)words + 1, run->argument_count);
    execv(words[0], words);
    err(EXIT_FAILURE, "%s", words[0]);
}

/* Optimisation may save attempts, so of the allocation report only the live blocks are kept. */
static ChildEnd run_once(Bench *bench, Run run, uint32_t milliseconds)
{
    ChildEnd end = child_run(bench->arena, start, &run, milliseconds);
    const char *errors = text_string(&end.err), *attempts = strstr(errors, "attempts=");
    if (attempts) {
        end.err = (Text){.arena = bench->arena};
        text_printf(&end.err, "%.*s%s", (int)(attempts - errors), errors, attempts + strcspn(attempts, " "));
    }
    return end;
}

static bool says(const ChildEnd *end, const char *text)
{
    return strstr(text_string(&end->err), text);
}

static bool run_references(Bench *bench, const MirProgram *program, const Plan *plan)
{
    for (uint32_t input = 0; input < bench->method->inputs; input++) {
        const ChildEnd end = run_once(bench, (Run){program, plan, input}, bench->method->run_milliseconds);
        if (end.status == SIGNAL_STATUS_BASE + SIGVTALRM || end.status == SIGNAL_STATUS_BASE + SIGXFSZ ||
            says(&end, "stack overflow") || says(&end, "deadlock") || says(&end, "interpreter cannot run"))
            return conclude(bench, VERDICT_TOO_LONG, "");
        const bool has_panicked = says(&end, "nova panic"), has_returned = says(&end, "live=");
        if (says(&end, "nova fault") || (has_returned && !says(&end, "live=0\n")) ||
            (end.status > SIGNAL_STATUS_BASE && !has_panicked && !has_returned && end.err.size))
            return conclude(bench, VERDICT_FAULTED, text_string(&end.err));
        bench->references[input] = end;
        bench->trial->runs++;
        bench->trial->panics += has_panicked;
    }
    return true;
}

static bool agrees(Bench *bench, const MirProgram *program, Verdict otherwise)
{
    for (uint32_t input = 0; input < bench->method->inputs; input++) {
        const ChildEnd *expected = &bench->references[input];
        const ChildEnd end =
            run_once(bench, (Run){program, NULL, input}, SLOWDOWN_ALLOWED * bench->method->run_milliseconds);
        const uint32_t line = first_differing_line(text_string(&expected->out), expected->out.size,
                                                   text_string(&end.out), end.out.size);
        if (line || end.status != expected->status ||
            strcmp(text_string(&end.err), text_string(&expected->err)) != 0)
            return conclude(bench, otherwise,
                            arena_printf(bench->arena,
                                         "%.600s\nwith %u arguments: status %d, first different line %u; "
                                         "expected status %d and\n%s",
                                         text_string(&end.err), input, end.status, line, expected->status,
                                         text_string(&expected->err)));
    }
    return true;
}

static void build(const void *argument)
{
    const Bench *bench = argument;
    LIST(char *) words = {0};
    char *rest = arena_printf(bench->arena, "nova build " SOURCE_PATH " --cflag=-Wall --cflag=-Wextra %s %s",
                              "--cflag=-Werror", bench->method->build->options);
    for (char *word; (word = strtok_r(rest, " ", &rest));)
        LIST_PUSH(bench->arena, &words, word);
    Options options;
    const Status usage = options_parse(bench->arena, (int)words.count, words.items, &options);
    exit(usage ? (int)usage : command_execute(bench->arena, &options));
}

static void try_executable(Bench *bench)
{
    if (chdir(bench->folder) != 0 || !file_fill(open(SOURCE_PATH, O_WRONLY | O_CREAT | O_CLOEXEC, 0600),
                                                bench->source, strlen(bench->source)))
        err(EXIT_FAILURE, "%s", bench->folder);
    const ChildEnd built = child_run(bench->arena, build, bench, COMPILER_MILLISECONDS);
    const char *messages = text_string(&built.err), *error = strstr(messages, "error");
    if (built.status)
        conclude(bench, VERDICT_UNBUILT, error ? error : messages);
    else
        agrees(bench, NULL, VERDICT_COMPILED);
}

static void note_fired(Bench *bench, const Text *bytes)
{
    Trial *trial = bench->trial;
    const char *error = NULL;
    char *copy = arena_string(bench->arena, bytes->bytes, bytes->size);
    const Evidence *evidence = evidence_parse(bench->arena, "evidence", copy, bytes->size, &error);
    if (!evidence)
        errx(EXIT_FAILURE, "%s", error);
    Map seen = {.arena = bench->arena};
    LIST_EACH (record, &evidence->records) {
        const char *name = record->is_lemma
                               ? arena_printf(bench->arena, "lemma %s", record->cells[COLUMN_DECISION])
                               : record->cells[COLUMN_RULE];
        if (strcmp(name, NO_RULE) == 0 || map_get(&seen, name, strlen(name)) ||
            trial->fired_count == MAX_FIRED)
            continue;
        map_put(&seen, name, strlen(name), name);
        snprintf(trial->fired[trial->fired_count++], FIRED_NAME_BYTES, "%s", name);
    }
}

static const MirProgram *lowered(Bench *bench)
{
    Arena *arena = bench->arena;
    Sources *sources = ARENA_NEW(arena, Sources);
    LIST_PUSH(arena, sources,
              source_create(arena, SOURCE_PATH, bench->source, (uint32_t)strlen(bench->source)));
    Diagnostics diagnostics = {.arena = arena};
    const CheckedProgram *checked = frontend_check(arena, sources, &diagnostics);
    if (checked && checked->program->main)
        return lower_program(arena, sources, checked);
    const Diagnostic *first = diagnostics.errors.items;
    conclude(bench, VERDICT_REJECTED,
             checked ? "it has no main" : arena_printf(arena, "N%04u\n%s", first->code, first->message));
    return NULL;
}

static void compile_and_compare(const void *argument)
{
    Bench bench = *(const Bench *)argument;
    setenv("NOVA_ALLOC_REPORT", "1", true);
    setenv("ASAN_OPTIONS", "detect_leaks=0:symbolize=0", true); /* the report shows a leak sooner */
    const MirProgram *program = lowered(&bench);
    if (!program)
        return;
    Text evidence = {.arena = bench.arena};
    Refusal refusal = {0};
    passes_run(&evidence, program, bench.method->rules, 0);
    const Plan *plan = gate_check(bench.arena, program, bench.method->rules, text_string(&evidence),
                                  evidence.size, &refusal);
    if (!plan) {
        conclude(&bench, VERDICT_REFUSED, arena_printf(bench.arena, "%s: %s", refusal.code, refusal.cause));
        return;
    }
    note_fired(&bench, &evidence);
    if (run_references(&bench, program, plan) &&
        agrees(&bench, plan_apply(bench.arena, plan).program, VERDICT_APPLIED) && bench.method->build)
        try_executable(&bench);
}

Trial trial_run(const Method *method, const char *source)
{
    Bench bench = {
        .arena = arena_create(), .method = method, .source = source, .trial = shared_memory(sizeof(Trial))};
    if (method->build && !(bench.folder = scratch_create(bench.arena, "nova-fuzz")))
        err(EXIT_FAILURE, "a temporary folder");
    const ChildEnd end = child_run(bench.arena, compile_and_compare, &bench, COMPILER_MILLISECONDS);
    if (end.status)
        conclude(&bench, VERDICT_CRASHED,
                 arena_printf(bench.arena, "%s\nstatus %d", text_string(&end.err), end.status));
    const Trial trial = *bench.trial;
    if (bench.folder)
        scratch_remove(bench.folder);
    munmap(bench.trial, sizeof trial);
    arena_destroy(bench.arena);
    return trial;
}

static const char *next_letter(const char *text)
{
    while (*text && *text != '\n' && !isalpha((unsigned char)*text))
        text++;
    return text;
}

bool trials_are_alike(const Trial *a, const Trial *b)
{
    enum { LETTERS_COMPARED = 60 };
    if (a->verdict == VERDICT_REJECTED && strncmp(a->detail, b->detail, strlen("N0000")) != 0)
        return false;
    const char *left = next_letter(a->detail), *right = next_letter(b->detail);
    for (int i = 1; i < LETTERS_COMPARED && *left == *right && *left && *left != '\n'; i++) {
        left = next_letter(left + 1);
        right = next_letter(right + 1);
    }
    return a->verdict == b->verdict && *left == *right;
}
