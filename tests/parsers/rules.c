/* A table, as `--rules` reads it, in place of the built-in one that starts most like it. Under any tables
 * that are accepted, the gate must accept what the passes write. */
#include "evidence/check/gate.h"
#include "passes/passes.h"
#include "rules/stricter.h"
#include "tests/parsers/target.h"

#include <assert.h>

const void *target_prepare(Arena *arena)
{
    return sample_compile(arena, SAMPLE_FOLDER "tally.nova", rules_built_in(arena)).program;
}

void target_read(Arena *arena, const void *program, Text input, FILE *out)
{
    const RuleFiles files = rules_built_in_files(arena);
    RuleFile *nearest = files.items;
    LIST_EACH (file, &files)
        if (common_start(file->text, input.bytes) > common_start(nearest->text, input.bytes))
            nearest = file;
    nearest->text = input.bytes;
    const char *error = NULL;
    const Rules *rules = rules_load_stricter(arena, files, &error);
    if (!rules) {
        fputs(error, out);
        return;
    }
    Text evidence = {.arena = arena};
    passes_run(&evidence, program, rules, 0);
    const Plan *plan = gate_check(arena, program, rules, evidence.bytes, evidence.size, &(Refusal){0});
    assert(plan && "the passes keep to the tables");
}
