/* Runs the phases of the front end. */
#include "frontend/frontend.h"

#include "frontend/effects/effects.h"
#include "frontend/ownership/ownership.h"
#include "frontend/syntax/parse.h"

CheckedProgram *frontend_check_with(Arena *arena, const Sources *sources, CheckOptions options,
                                    Diagnostics *diagnostics)
{
    Map names = {.arena = arena};
    Arena *syntax = arena_create_within(arena);
    const AstFile **files = ARENA_ARRAY(syntax, const AstFile *, sources->count);
    for (uint32_t i = 0; i < sources->count; i++)
        files[i] = parse_file(syntax, &names, sources->items[i], diagnostics);
    if (diagnostics->errors.count > 0)
        return NULL;

    CheckedProgram *checked = ARENA_NEW(arena, CheckedProgram);
    checked->program = check_package(arena, &names, files, sources->count, options, diagnostics);
    arena_clear(syntax);
    if (diagnostics->errors.count > 0)
        return NULL;

    FlowFunction *const *bodies =
        ownership_check(checked->program->body_arena, checked->program, diagnostics);
    if (diagnostics->errors.count > 0)
        return NULL;

    effects_check(checked->program, bodies, diagnostics);
    checked->bodies = (const FlowFunction *const *)bodies;
    return diagnostics->errors.count > 0 ? NULL : checked;
}
