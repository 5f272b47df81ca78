/* A source file, through the whole front end to verified MIR. */
#include "frontend/lower/lower.h"
#include "tests/parsers/target.h"

#include <assert.h>

const void *target_prepare(Arena *arena)
{
    (void)arena;
    return NULL;
}

void target_read(Arena *arena, const void *context, Text input, FILE *out)
{
    (void)context;
    Sources sources = {0};
    LIST_PUSH(arena, &sources, source_create(arena, "input.nova", input.bytes, input.size));
    Diagnostics diagnostics = {.arena = arena};
    const CheckedProgram *checked = frontend_check(arena, &sources, &diagnostics);
    assert(!checked == (diagnostics.errors.count > 0) && "a refusal has an error, and only a refusal");
    if (checked)
        lower_program(arena, &sources, checked);
    diagnostics_print(&diagnostics, out);
}
