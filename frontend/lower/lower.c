/* Lowers `main` and the exports, and then each function that something lowered calls. */
#include "frontend/lower/lower.h"

#include "frontend/lower/c_header.h"
#include "frontend/lower/lowering.h"
#include "frontend/lower/sites.h"

#include "mir/verify.h"

#include <stdlib.h>
#include <string.h>

/* A draft is several times the size of its result, so it is made in `scratch` and only the result is kept. */
static void lower_instance(Lowering *l, Arena *scratch, const Instance *instance)
{
    MirProgram workbench = {.arena = scratch, .sources = l->program->sources, .types = l->program->types};
    MirFunction *function = mir_function_copy(scratch, instance->function);
    draft_start(l->draft, &workbench, function);
    l->draft->builder.span = function->span;
    l->is_exposer = l->exposers && instance->body && l->exposers[instance->body->function->id];
    switch (instance->kind) {
    case INSTANCE_BODY: lower_body(l, instance); break;
    case INSTANCE_DESTRUCTOR: lower_destructor(l, instance); break;
    case INSTANCE_ENTRY: lower_entry(l, instance); break;
    }
    draft_finish(l->draft, l->for_debugging);
    *instance->function = *mir_function_copy(l->arena, function);
    arena_clear(scratch);
}

/* Marks make a function's lists grow, so only the marked copy is kept. */
static void add_sites(Lowering *l, Arena *scratch)
{
    MirProgram *program = l->program;
    bool *has_field_sites = ARENA_ARRAY(l->arena, bool, program->types->count);
    EACH_FUNCTION (id, program) {
        MirFunction *function = mir_function_copy(scratch, mir_function(program, id));
        add_reference_sites(program, function);
        add_shape_sites(program, function);
        add_construction_sites(program, function);
        if (!l->for_debugging)
            add_strictness_sites(program, function, has_field_sites);
        program->functions.items[id.n] = mir_function_copy(program->arena, function);
        arena_clear(scratch);
    }
}

static int compare_symbols(const void *a, const void *b)
{
    return strcmp((*(const Function *const *)a)->symbol, (*(const Function *const *)b)->symbol);
}

static int compare_constant_symbols(const void *a, const void *b)
{
    return strcmp((*(const Constant *const *)a)->symbol, (*(const Constant *const *)b)->symbol);
}

/* Exports are numbered by symbol, so that evidence does not depend on the order of the files. */
static void declare_interface(Lowering *l, const Program *program)
{
    LIST(const Function *) functions = {0};
    LIST(const Constant *) constants = {0};
    LIST_EACH (function, &program->functions)
        if ((*function)->symbol)
            LIST_PUSH(l->arena, &functions, *function);
    LIST_EACH (constant, &program->exported_constants)
        LIST_PUSH(l->arena, &constants, *constant);
    if (functions.count)
        qsort(functions.items, functions.count, sizeof(const Function *), compare_symbols);
    if (constants.count)
        qsort(constants.items, constants.count, sizeof(const Constant *), compare_constant_symbols);

    MirInterface *interface = &l->program->interface;
    LIST_EACH (function, &functions) {
        Instance *entry = entry_of(l, instance_of(l, *function, (TypeList){0}), ENTRY_C);
        declare_instance(l, entry);
        entry->function->symbol = (*function)->symbol;
    }
    LIST_EACH (constant, &constants)
        export_constant(l, *constant);
    LIST_EACH (header, &program->headers)
        LIST_PUSH(l->program->arena, &interface->headers, *header);
    interface->declarations = c_declarations(l->program->arena, program);
}

static const MirProgram *lower_all(Arena *arena, const Sources *sources, const CheckedProgram *checked,
                                   bool for_debugging)
{
    const Program *program = checked->program;
    Arena *tables = arena_create();
    Arena *scratch = arena_create();
    const Map empty = {.arena = tables};
    Lowering l = {.arena = tables,
                  .checked = checked,
                  .for_debugging = for_debugging,
                  .types = program->types,
                  .program = mir_program_create(arena, sources),
                  .layouts = empty,
                  .drop_costs = empty,
                  .texts = empty,
                  .instances = empty,
                  .destructors = empty,
                  .relays = empty,
                  .function_names = empty,
                  .exposers = find_exposers(tables, checked),
                  .constants = ARENA_ARRAY(tables, const MirStatic *, program->constant_count),
                  .local_uses = ARENA_ARRAY(tables, const struct LocalUse *, program->functions.count),
                  .draft = &(Draft){.arena = scratch}};
    LIST_PUSH(tables, &l.called, NULL);

    if (program->main) {
        Instance *start = instance_of(&l, program->main, (TypeList){0});
        declare_instance(&l, start);
        l.program->main = start->function->id;
    }
    declare_interface(&l, program);
    LIST_EACH (span, &program->unsafe_code)
        LIST_PUSH(arena, &l.program->unsafe_code, *span);
    for (uint32_t i = 1; i < l.called.count; i++)
        lower_instance(&l, scratch, l.called.items[i]);

    mir_drop_unreachable_functions(l.program);
    add_sites(&l, scratch);
    arena_destroy(scratch);
    arena_destroy(tables);
    mir_verify(l.program, "lowering");
    return l.program;
}

const MirProgram *lower_program(Arena *arena, const Sources *sources, const CheckedProgram *checked)
{
    return lower_all(arena, sources, checked, false);
}

const MirProgram *lower_program_for_debugging(Arena *arena, const Sources *sources,
                                              const CheckedProgram *checked)
{
    return lower_all(arena, sources, checked, true);
}
