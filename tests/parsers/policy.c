/* A policy, as `nova audit gate` reads it, and holds a build to it. */
#include "evidence/audit/judge.h"
#include "tests/parsers/target.h"

const void *target_prepare(Arena *arena)
{
    return sample_evidence(arena);
}

void target_read(Arena *arena, const void *evidence, Text input, FILE *out)
{
    Trial trial = {.evidence = evidence, .baseline = evidence};
    const char *error = NULL;
    if (policy_parse(arena, "input.tsv", input.bytes, &trial.policy, &error))
        judge(arena, &trial, out);
    else
        fputs(error, out);
}
