/* Has each pass's decisions carried out on a copy of the program, and the result verified. */
#include "backend-c/apply/editor.h"
#include "mir/verify.h"

static void (*const stages[])(Application *) = {
    apply_checks, apply_shape, apply_alias, apply_growth, apply_escape, apply_construction, apply_strictness};

void apply_to_sites(Application *application, Pass pass, SiteEdit edit)
{
    EACH_FUNCTION (id, plan_program(application->plan)) {
        const MirFunction *original = mir_function(plan_program(application->plan), id);
        EACH_VALUE (value, original) {
            const Site *site = mir_inst(original, value)->site;
            if (!site || site_kind_infos[site->kind].pass != pass)
                continue;
            const Order order = plan_order(application->plan, id, value);
            if (order.decision != site_kind_infos[site->kind].fallback)
                edit(application, &application->editors[id.n], value, order);
        }
    }
}

AppliedPlan plan_apply(Arena *arena, const Plan *plan)
{
    const MirProgram *original = plan_program(plan);
    Application application = {
        .arena = arena_create(), .plan = plan, .program = mir_program_copy(arena, original)};
    MirProgram *program = application.program;
    application.home_loads.arena = application.arena;
    application.editors = ARENA_ARRAY(application.arena, Editor, original->functions.count);
    EACH_FUNCTION (id, original) {
        application.editors[id.n] =
            (Editor){.builder = {.program = program, .function = program->functions.items[id.n]},
                     .original = graph_create(application.arena, mir_function(original, id))};
        strip_ghosts(&application.editors[id.n]);
    }
    for (size_t i = 0; i < COUNT_OF(stages); i++) {
        stages[i](&application);
        EACH_FUNCTION (id, original)
            editor_flush(&application.editors[id.n]);
    }

    apply_loop_copies(&application);
    EACH_FUNCTION (id, program) {
        mir_compact(program, program->functions.items[id.n]);
        merge_arms(&application, program->functions.items[id.n]);
    }
    apply_specialisation(&application);
    mir_drop_unreachable_functions(program);
    apply_absent_fields(&application);
    arena_destroy(application.arena);
    mir_verify(program, "applying the plan");
    return (AppliedPlan){program};
}
