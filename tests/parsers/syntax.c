/* A source file, as far as its syntax tree. This is many times quicker than the whole front end. */
#include "cli/json_diagnostics.h"
#include "frontend/syntax/parse.h"
#include "tests/parsers/target.h"

const void *target_prepare(Arena *arena)
{
    (void)arena;
    return NULL;
}

void target_read(Arena *arena, const void *context, Text input, FILE *out)
{
    (void)context;
    Diagnostics diagnostics = {.arena = arena};
    parse_file(arena, &(Map){.arena = arena}, source_create(arena, "input.nova", input.bytes, input.size),
               &diagnostics);
    diagnostics_print(&diagnostics, out);
    diagnostics_print_json(&diagnostics, out);
}
