/* Builds each function's graph, checks its moves, elaborates its drops, and checks its borrows. */
#include "frontend/ownership/ownership.h"

#include "frontend/flow/build.h"
#include "frontend/ownership/borrows.h"
#include "frontend/ownership/drops.h"

typedef struct {
    Arena *arena, *scratch;
    const Program *program;
    Diagnostics *diagnostics;
    FlowFunction **bodies;
    Surroundings surroundings;
} Phase;

static void check_function(Phase *p, const Function *function)
{
    if (p->bodies[function->id])
        return;
    FlowFunction *body = p->bodies[function->id] =
        flow_build(p->arena, p->scratch, p->program->types, function);
    drops_elaborate(moves_check(p->scratch, body, p->diagnostics));
    flow_keep_blocks(body);
    arena_clear(p->scratch);

    /* A closure has no signature for its captures, so its maker needs to know what its body does. */
    LIST_EACH (local, &function->locals) {
        const Nominal *nominal = (*local)->type->nominal;
        if (nominal && nominal->closure)
            check_function(p, nominal->closure);
    }
    borrows_check(p->scratch, body, &p->surroundings, p->diagnostics);
    arena_clear(p->scratch);
}

FlowFunction *const *ownership_check(Arena *arena, const Program *program, Diagnostics *diagnostics)
{
    const uint32_t count = program->functions.count;
    Phase p = {.arena = arena,
               .scratch = arena_create(),
               .program = program,
               .diagnostics = diagnostics,
               .bodies = ARENA_ARRAY(arena, FlowFunction *, count),
               .surroundings = {conduits_find(arena, program), ARENA_ARRAY(arena, CaptureStores, count)}};
    LIST_EACH (function, &program->functions)
        check_function(&p, *function);
    arena_destroy(p.scratch);
    return p.bodies;
}
