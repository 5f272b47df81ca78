/* Puts `main.c` together: types, data, the table of panic sites, functions, and C's `main`. */
#include "backend-c/print/print.h"

#include "backend-c/print/printer.h"
#include "mir/calls.h"

#include <string.h>

void include_header(Unit *unit, const char *header)
{
    if (map_get(&unit->headers, header, strlen(header)))
        return;
    map_put(&unit->headers, header, strlen(header), unit);
    text_printf(&unit->includes, "#include %s\n", header);
}

static const char *parameter_declaration(Printer *printer, uint32_t index)
{
    const MirParam *parameter = &printer->function->params.items[index];
    const char *name = printer->parameter_names[index];
    if (parameter->access != ACCESS_READ_ONLY && parameter->access != ACCESS_NO_ALIAS)
        return declaration(printer->unit, printer->scratch, parameter->type, name);
    const char *qualifier = parameter->access == ACCESS_READ_ONLY ? "const " : "";
    return declaration(printer->unit, printer->scratch, parameter->type->element,
                       arena_printf(printer->scratch, "%s*restrict %s", qualifier, name));
}

static const char *signature(Printer *printer)
{
    const MirFunction *function = printer->function;
    bool *is_used = ARENA_ARRAY(printer->scratch, bool, function->params.count);
    LIST_EACH (value, &mir_block(function, ENTRY_BLOCK)->insts)
        if (mir_inst(function, *value)->op == OP_PARAM && printer->graph->users[value->n].count)
            is_used[mir_inst(function, *value)->index] = true;

    Text text = {.arena = printer->scratch};
    text_printf(&text, "%s(", printer->unit->function_names[function->id.n]);
    for (uint32_t i = 0; i < function->params.count; i++)
        text_printf(&text, "%s%s%s", i ? ", " : "", is_used[i] ? "" : "NOVA_UNUSED ",
                    parameter_declaration(printer, i));
    text_add(&text, function->params.count ? ")" : "void)");
    return declaration(printer->unit, printer->scratch, function->result, text_string(&text));
}

static const char *specifiers(const MirFunction *function, const CallNode *node)
{
    if (function->is_cold)
        return "NOVA_COLD ";

    /* Inlining would carry the box's storage into a recursive frame, where the gate refuses it. */
    if (function->has_placed_memory && node->under_recursion)
        return function->symbol ? "NOVA_NOINLINE " : "static NOVA_NOINLINE ";
    if (function->symbol)
        return "";
    if (function->has_wide_clone)
        return "static NOVA_CLONED ";

    /* With `inline`, gcc unfolds a recursive function until it is large, and no faster. */
    return node->is_recursive ? "static " : "static inline ";
}

static void print_functions(Unit *unit, Text *prototypes, Text *definitions)
{
    const CallGraph *calls = call_graph_create(unit->arena, unit->program);
    Arena *scratch = arena_create();
    EACH_FUNCTION (id, unit->program) {
        const MirFunction *function = mir_function(unit->program, id);
        const Graph *graph = graph_create(scratch, function);
        Printer printer = {.unit = unit,
                           .scratch = scratch,
                           .function = function,
                           .graph = graph,
                           .folded = find_folded_values(scratch, graph),
                           .out = definitions,
                           .span = function->span};
        name_variables(&printer);

        const char *head =
            arena_printf(scratch, "%s%s", specifiers(function, &calls->nodes[id.n]), signature(&printer));
        text_printf(prototypes, function->symbol ? "%s __asm__(\"%s\");\n" : "%s;\n", head, function->symbol);
        text_add(definitions, "\n");
        print_line(&printer, "%s", head);
        print_line(&printer, "{");
        printer.depth++;
        print_body(&printer);
        printer.depth--;
        print_line(&printer, "}");
        arena_clear(scratch);
    }
    arena_destroy(scratch);
}

static void print_entry_point(Unit *unit, Text *out)
{
    const MirFunction *main = mir_function(unit->program, unit->program->main);
    text_printf(out,
                main->result->kind == MIR_VOID ? "%s    %s();\n    return nova_finish(0);\n}\n"
                                               : "%s    return nova_finish(%s());\n}\n",
                "\nint main(int argc, char **argv)\n{\n    nova_start(argc, argv);\n",
                unit->function_names[main->id.n]);
}

static void add_section(Text *out, const Text *section)
{
    if (!section->size)
        return;
    text_add(out, "\n");
    text_append(out, section->bytes, section->size);
}

void print_program(Text *out, const AppliedPlan *applied, BackendOptions options)
{
    const MirProgram *program = applied->program;
    Arena *arena = arena_create();
    const Text empty = {.arena = arena};
    Unit unit = {.arena = arena,
                 .program = program,
                 .type_names = ARENA_ARRAY(arena, const char *, program->types->count),
                 .static_names = ARENA_ARRAY(arena, const char *, program->statics.count),
                 .options = options,
                 .packed_types = find_packed_types(arena, program->types),
                 .plain_names = {.arena = arena},
                 .headers = {.arena = arena},
                 .plain_functions = {.arena = arena},
                 .renamings = empty,
                 .includes = empty,
                 .directives = empty,
                 .typedefs = empty,
                 .statics = empty,
                 .linked_names = {.arena = arena},
                 .links = empty,
                 .sites = empty};
    Text prototypes = empty;
    Text definitions = empty;
    include_header(&unit, "\"nova.h\"");
    LIST_EACH (header, &program->interface.headers)
        include_header(&unit, arena_printf(arena, "<%s>", *header));
    name_functions(&unit);
    print_exported_constants(&unit);

    /* C's `main` comes first, where no `#line` has yet moved it into a Nova file. */
    if (program->main.n)
        print_entry_point(&unit, &definitions);
    else if (!options.is_freestanding)
        text_add(&definitions, "\nNOVA_GUEST_OF_C\n");
    print_functions(&unit, &prototypes, &definitions);
    Text types = empty;
    print_type_definitions(&unit, &types);

    text_append(out, unit.renamings.bytes, unit.renamings.size);
    text_append(out, unit.includes.bytes, unit.includes.size);
    add_section(out, &unit.directives);
    add_section(out, &unit.typedefs);
    text_append(out, types.bytes, types.size);
    add_section(out, &unit.statics);
    text_printf(out,
                "\nNOVA_INLINE const NovaSite *nova_site(u32 number)\n{\n"
                "    static const NovaSite sites[] = {\n%s    };\n    return &sites[number];\n}\n",
                unit.site_count ? text_string(&unit.sites) : "        {0},\n");
    add_section(out, &prototypes);
    add_section(out, &unit.links);
    text_append(out, definitions.bytes, definitions.size);
    arena_destroy(arena);
}
