/* Evidence, as `nova verify` reads it: put to the gate, with the fixture whose evidence starts most like it.
 */
#include "evidence/check/gate.h"
#include "tests/parsers/target.h"

#include <assert.h>

#include <glob.h>

typedef struct {
    const Rules *rules;
    LIST(Sample) samples;
} Fixtures;

const void *target_prepare(Arena *arena)
{
    Fixtures *fixtures = ARENA_NEW(arena, Fixtures);
    fixtures->rules = rules_built_in(arena);
    glob_t paths;
    const int failure = glob("{evidence/fixtures,tests/lies/programs}/*.nova", GLOB_BRACE, NULL, &paths);
    assert(!failure && "this runs at the root of the repository");
    for (size_t i = 0; i < paths.gl_pathc; i++)
        LIST_PUSH(arena, &fixtures->samples,
                  sample_compile(arena, arena_printf(arena, "%s", paths.gl_pathv[i]), fixtures->rules));
    globfree(&paths);
    return fixtures;
}

void target_read(Arena *arena, const void *context, Text input, FILE *out)
{
    const Fixtures *fixtures = context;
    const Sample *nearest = fixtures->samples.items;
    LIST_EACH (sample, &fixtures->samples)
        if (common_start(sample->evidence.bytes, input.bytes) >
            common_start(nearest->evidence.bytes, input.bytes))
            nearest = sample;
    Refusal refusal = {0};
    if (gate_check(arena, nearest->program, fixtures->rules, input.bytes, input.size, &refusal))
        return;
    assert(refusal.line && refusal.code && refusal.cause && "a refusal names its line and its cause");
    fputs(refusal.cause, out);
}
