/* Runs the three phases of the front end. */
#include "frontend/frontend.h"

#include "frontend/flow/build.h"
#include "frontend/ownership/borrows.h"
#include "frontend/ownership/drops.h"
#include "frontend/syntax/parse.h"
#include "frontend/types/check.h"

static const FlowFunction *const *check_bodies(Arena *arena, const Program *program, Diagnostics *diagnostics)
{
    const FlowFunction **bodies = ARENA_ARRAY(arena, const FlowFunction *, program->functions.count);
    const Conduits conduits = conduits_find(arena, program);
    Arena *scratch = arena_create();
    LIST_EACH (function, &program->functions) {
        FlowFunction *body = flow_build(arena, scratch, program->types, *function);
        drops_elaborate(moves_check(scratch, body, diagnostics));
        arena_clear(scratch);
        borrows_check(scratch, body, conduits, diagnostics);
        bodies[(*function)->id] = body;
        arena_clear(scratch);
    }
    arena_destroy(scratch);
    return bodies;
}

CheckedProgram *frontend_check(Arena *arena, const Sources *sources, Diagnostics *diagnostics)
{
    Map names = {.arena = arena};
    const AstFile **files = ARENA_ARRAY(arena, const AstFile *, sources->count);
    for (uint32_t i = 0; i < sources->count; i++)
        files[i] = parse_file(arena, &names, sources->items[i], diagnostics);
    if (diagnostics->errors.count > 0)
        return NULL;

    CheckedProgram *checked = ARENA_NEW(arena, CheckedProgram);
    checked->program = check_program(arena, &names, files, sources->count, diagnostics);
    if (diagnostics->errors.count > 0)
        return NULL;

    checked->bodies = check_bodies(arena, checked->program, diagnostics);
    return diagnostics->errors.count > 0 ? NULL : checked;
}
