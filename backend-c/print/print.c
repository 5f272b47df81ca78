/* Puts `main.c` together: types, data, the table of panic sites, functions, and C's `main`. */
#include "backend-c/print/print.h"

#include "backend-c/print/printer.h"
#include "mir/calls.h"

static const char *signature(Printer *printer)
{
    const MirFunction *function = printer->function;
    bool *is_used = ARENA_ARRAY(printer->scratch, bool, function->params.count);
    LIST_EACH (value, &mir_block(function, ENTRY_BLOCK)->insts)
        if (mir_inst(function, *value)->op == OP_PARAM && printer->graph->users[value->n].count)
            is_used[mir_inst(function, *value)->index] = true;

    Text text = {.arena = printer->scratch};
    text_printf(&text, "%s(", function_name(printer->scratch, function));
    for (uint32_t i = 0; i < function->params.count; i++)
        text_printf(&text, "%s%s%s", i ? ", " : "", is_used[i] ? "" : "NOVA_UNUSED ",
                    declaration(printer->unit, printer->scratch, function->params.items[i].type,
                                parameter_name(printer->scratch, function, i)));
    text_add(&text, function->params.count ? ")" : "void)");
    return declaration(printer->unit, printer->scratch, function->result, text_string(&text));
}

static void print_functions(Unit *unit, const AppliedPlan *applied, Text *prototypes, Text *definitions)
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
                           .depth = 1};

        /* Inlining would carry the box's storage into a recursive frame, where the gate refuses it. */
        const bool keeps_own_frame = applied->has_promoted_box[id.n] && calls->nodes[id.n].under_recursion;
        const char *head = arena_printf(scratch, "static %s %s", keeps_own_frame ? "NOVA_NOINLINE" : "inline",
                                        signature(&printer));
        text_printf(prototypes, "%s;\n", head);
        text_printf(definitions, "\n%s\n{\n", head);
        print_body(&printer);
        text_add(definitions, "}\n");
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
                "\nint main(void)\n{\n    nova_start();\n", function_name(unit->arena, main));
}

static void add_section(Text *out, const Text *section)
{
    if (!section->size)
        return;
    text_add(out, "\n");
    text_append(out, section->bytes, section->size);
}

void print_program(Text *out, const AppliedPlan *applied)
{
    const MirProgram *program = applied->program;
    Arena *arena = arena_create();
    const Text empty = {.arena = arena};
    Unit unit = {.arena = arena,
                 .program = program,
                 .type_names = ARENA_ARRAY(arena, const char *, program->types->count),
                 .static_names = ARENA_ARRAY(arena, const char *, program->statics.count),
                 .typedefs = empty,
                 .statics = empty,
                 .sites = empty};
    Text types = empty;
    Text prototypes = empty;
    Text definitions = empty;
    print_type_definitions(&unit, &types);
    print_functions(&unit, applied, &prototypes, &definitions);
    print_entry_point(&unit, &definitions);

    add_section(out, &unit.typedefs);
    text_append(out, types.bytes, types.size);
    add_section(out, &unit.statics);
    text_printf(out, "\nconst NovaSite nova_sites[] = {\n%s};\n",
                unit.site_count ? text_string(&unit.sites) : "    {0},\n");
    add_section(out, &prototypes);
    text_append(out, definitions.bytes, definitions.size);
    arena_destroy(arena);
}
