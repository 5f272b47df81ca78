/* libFuzzer's entry points. Each input gets an arena of its own, so a block that outlives it is a leak. */
#include "tests/parsers/target.h"

#include "cli/audit.h"
#include "cli/files.h"
#include "frontend/lower/lower.h"
#include "passes/passes.h"

#include <err.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>

static Arena *lasting;
static const void *context;
static FILE *nowhere;

Sample sample_compile(Arena *arena, const char *path, const Rules *rules)
{
    Text text = {.arena = arena};
    if (!file_read(path, SOURCE_MAX_BYTES, &text))
        err(EXIT_FAILURE, "%s", path);
    Sources *sources = ARENA_NEW(arena, Sources);
    LIST_PUSH(arena, sources, source_create(arena, path, text_string(&text), text.size));
    const CheckedProgram *checked = frontend_check(arena, sources, &(Diagnostics){.arena = arena});
    if (!checked)
        errx(EXIT_FAILURE, "%s does not compile", path);
    Sample sample = {lower_program(arena, sources, checked), {.arena = arena}};
    frontend_free_bodies(checked);
    passes_run(&sample.evidence, sample.program, rules, 0);
    return sample;
}

const Evidence *sample_evidence(Arena *arena)
{
    const Evidence *evidence = audit_load(arena, SAMPLE_FOLDER "evidence.tsv");
    if (!evidence)
        exit(EXIT_FAILURE);
    return evidence_with_implied(arena, evidence);
}

size_t common_start(const char *a, const char *b)
{
    size_t size = 0;
    while (a[size] && a[size] == b[size])
        size++;
    return size;
}

static bool is_fenced(const char *object, size_t size)
{
    return __asan_address_is_poisoned(object - 1) && __asan_address_is_poisoned(object + size);
}

/* Otherwise a run that finds nothing would mean nothing. */
static bool arenas_hide_nothing(void)
{
    Arena *arena = arena_create();
    char *first = ARENA_ARRAY(arena, char, 3);
    const char *grown = arena_grow(arena, first, 3, 5);
    const bool is_watched = is_fenced(grown, 5) && is_fenced(arena_printf(arena, "%d", 42), 3) &&
                            __asan_address_is_poisoned(first);
    arena_clear(arena);
    const bool is_freed = __asan_address_is_poisoned(grown);
    arena_destroy(arena);
    return is_watched && is_freed;
}

int LLVMFuzzerInitialize(const int *count, char ***words)
{
    (void)count, (void)words;
    if (!arenas_hide_nothing())
        errx(EXIT_FAILURE, "the arenas hide overruns or late uses from AddressSanitizer");
    nowhere = fopen("/dev/null", "w");
    lasting = arena_create();
    context = target_prepare(lasting);
    return 0;
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size)
{
    Arena *arena = arena_create();
    const Text input = {arena, arena_string(arena, bytes, size), (uint32_t)size, (uint32_t)size + 1};
    target_read(arena, context, input, nowhere);
    arena_destroy(arena);
    return 0;
}
