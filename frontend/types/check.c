/* Runs the steps of the second phase, each after those whose results it needs. */
#include "frontend/types/check.h"

#include "frontend/types/checker.h"

static void check_declarations(Checker *c)
{
    LIST_EACH (declaration, &c->declarations)
        if (!(*declaration)->is_built_in)
            resolve_generics(c, *declaration);
    LIST_EACH (declaration, &c->declarations)
        if (!(*declaration)->is_built_in)
            resolve_declaration(c, *declaration);
    LIST_EACH (declaration, &c->declarations)
        if ((*declaration)->kind == DECLARATION_IMPL)
            check_impl(c, *declaration);
    check_main(c);
    check_containment(c);
    check_c_interface(c);
}

/* Loan flow comes last: only the bodies tell which type parameters can carry no loans. */
static void check_loan_flows(Checker *c)
{
    LIST_EACH (declaration, &c->declarations)
        if ((*declaration)->function)
            derive_loan_flow(c, *declaration);
    LIST_EACH (declaration, &c->declarations)
        if ((*declaration)->required)
            check_impl_loan_flow(c, *declaration);
    LIST_EACH (anonymous, &c->anonymous_functions)
        derive_anonymous_loan_flow(c, *anonymous);
}

Program *check_package(Arena *arena, Map *names, const AstFile *const *files, uint32_t file_count,
                       CheckOptions options, Diagnostics *diagnostics)
{
    Program *program = ARENA_NEW(arena, Program);
    program->body_arena = arena_create_within(arena);
    program->types = types_create(arena);
    program->implementations.arena = arena;
    Checker checker = {
        .arena = arena,
        .scratch = arena_create(),
        .names = names,
        .options = options,
        .diagnostics = diagnostics,
        .program = program,
        .types = program->types,
        .items.arena = arena,
        .library.arena = arena,
        .library_items.arena = arena,
        .members.arena = arena,
        .error = type_primitive(program->types, PRIMITIVE_ERROR),
    };
    Checker *c = &checker;

    /* So far the names are just the words of the program. */
    const LibrarySet needed = library_needed_by(names);
    declare_built_ins(c);
    load_library(c, needed);
    for (uint32_t i = 0; i < file_count; i++)
        collect_file(c, files[i], false);
    check_declarations(c);
    check_constants(c);
    LIST_EACH (declaration, &c->declarations)
        if ((*declaration)->function && (*declaration)->function->kind == FUNCTION_DEFINED)
            check_function_body(c, *declaration);
    check_requirements(c);
    check_bounds(c);
    check_instances(c);
    check_loan_flows(c);

    arena_destroy(c->scratch);
    return program;
}
