/* Puts each C file together: types, data, panic sites and functions.
 *
 * Where the program has several parts, `main.c` holds only C's `main`, the exported constants and each part's
 * table of panic sites. Positions in the source then stand in no other file, so an edit that moves lines
 * changes only that one. */
#include "backend-c/print/print.h"

#include "backend-c/print/printer.h"
#include "mir/calls.h"

#include <string.h>

/* What all of a program's files share. */
typedef struct {
    Arena *arena;
    const char *preamble;
    Partition partition;
    const CallGraph *calls;
    Unit *main;
    Text site_tables;
} Whole;

void include_header(Unit *unit, const char *header)
{
    if (map_get(&unit->headers, header, strlen(header)))
        return;
    map_put(&unit->headers, header, strlen(header), unit);
    text_printf(&unit->includes, "#include %s\n", header);
}

const char *use_function(Unit *unit, FunctionId id)
{
    LIST_PUSH(unit->arena, &unit->used_functions, id);
    return unit->function_names[id.n];
}

/* With no name, it is for a prototype. */
static const char *parameter_declaration(Unit *unit, Arena *arena, const MirParam *parameter,
                                         const char *name)
{
    if (parameter->access != ACCESS_READ_ONLY && parameter->access != ACCESS_NO_ALIAS)
        return name ? declaration(unit, arena, parameter->type, name) : type_name(unit, parameter->type);
    const char *qualifier = parameter->access == ACCESS_READ_ONLY ? "const " : "";
    return declaration(unit, arena, parameter->type->element,
                       arena_printf(arena, "%s*restrict %s", qualifier, name ? name : ""));
}

/* `body` is null for a function of another file. */
static const char *signature(Unit *unit, Arena *arena, const MirFunction *function, const Printer *body)
{
    bool *is_used = ARENA_ARRAY(arena, bool, function->params.count);
    LIST_EACH (value, &mir_block(function, ENTRY_BLOCK)->insts)
        if (body && mir_inst(function, *value)->op == OP_PARAM && body->graph->users[value->n].count)
            is_used[mir_inst(function, *value)->index] = true;

    Text text = {.arena = arena};
    text_printf(&text, "%s(", unit->function_names[function->id.n]);
    for (uint32_t i = 0; i < function->params.count; i++)
        text_printf(&text, "%s%s%s", i ? ", " : "", !body || is_used[i] ? "" : "NOVA_UNUSED ",
                    parameter_declaration(unit, arena, &function->params.items[i],
                                          body ? body->parameter_names[i] : NULL));
    text_add(&text, function->params.count ? ")" : "void)");
    return declaration(unit, arena, function->result, text_string(&text));
}

static const char *linkage(const MirFunction *function, bool is_shared)
{
    return function->symbol ? "" : is_shared ? "NOVA_SHARED " : "static ";
}

static const char *inlining(const MirFunction *function, const CallNode *node, bool is_shared)
{
    if (function->is_cold)
        return "NOVA_SELDOM ";

    /* Inlining would carry the box's storage into a recursive frame, where the gate refuses it. */
    if (function->has_placed_memory && node->under_recursion)
        return "NOVA_NOINLINE ";
    if (function->symbol)
        return "";
    if (function->has_wide_clone)
        return "NOVA_CLONED ";

    /* With `inline`, gcc unfolds a recursive function until it is large, and no faster. */
    return node->is_recursive ? "" : is_shared ? "extern inline " : "inline ";
}

static void print_prototype(Unit *unit, const MirFunction *function, const char *head)
{
    text_printf(&unit->prototypes, function->symbol ? "%s __asm__(\"%s\");\n" : "%s;\n", head,
                function->symbol);
}

static void print_functions(const Whole *whole, Unit *unit, const Part *part)
{
    Arena *scratch = arena_create();
    LIST_EACH (id, &part->functions) {
        const MirFunction *function = mir_function(unit->program, *id);
        const Graph *graph = graph_create(scratch, function);
        Printer printer = {.unit = unit,
                           .scratch = scratch,
                           .function = function,
                           .graph = graph,
                           .folded = find_folded_values(scratch, graph),
                           .out = &unit->definitions,
                           .span = function->span};
        EACH_VALUE (value, function)
            use_type(unit, mir_inst(function, value)->type);
        name_variables(&printer);

        const bool is_shared =
            whole->partition.is_shared[id->n] && whole->partition.homes[id->n].n == part->head.n;
        const char *head = arena_printf(scratch, "%s%s%s", linkage(function, is_shared),
                                        inlining(function, &whole->calls->nodes[id->n], is_shared),
                                        signature(unit, scratch, function, &printer));
        print_prototype(unit, function, head);
        unit->is_declared[id->n] = true;
        text_add(&unit->definitions, "\n");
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

static void declare_other_files_functions(Unit *unit)
{
    LIST_EACH (id, &unit->used_functions) {
        if (unit->is_declared[id->n])
            continue;
        unit->is_declared[id->n] = true;
        const MirFunction *function = mir_function(unit->program, *id);
        print_prototype(unit, function,
                        arena_printf(unit->arena, "%s%s%s", linkage(function, true),
                                     function->is_cold ? "NOVA_SELDOM " : "",
                                     signature(unit, unit->arena, function, NULL)));
    }
}

static void print_entry_point(Unit *unit)
{
    const MirFunction *main = mir_function(unit->program, unit->program->main);
    text_printf(&unit->definitions,
                main->result->kind == MIR_VOID ? "%s    %s();\n    return nova_finish(0);\n}\n"
                                               : "%s    return nova_finish(%s());\n}\n",
                "\nint main(int argc, char **argv)\n{\n    nova_start(argc, argv);\n",
                use_function(unit, main->id));
}

/* Takes from `model` what is the same in every file. */
static Unit open_unit(Arena *arena, const Unit *model)
{
    const MirProgram *program = model->program;
    const Text empty = {.arena = arena};
    Unit unit = {.arena = arena,
                 .program = program,
                 .options = model->options,
                 .packed_types = model->packed_types,
                 .function_names = model->function_names,
                 .type_names = ARENA_ARRAY(arena, const char *, program->types->count),
                 .type_reach = ARENA_ARRAY(arena, uint8_t, program->types->count),
                 .static_names = ARENA_ARRAY(arena, const char *, program->statics.count),
                 .is_declared = ARENA_ARRAY(arena, bool, program->functions.count),
                 .plain_names = {.arena = arena},
                 .headers = {.arena = arena},
                 .plain_functions = {.arena = arena},
                 .linked_names = {.arena = arena},
                 .renamings = empty,
                 .includes = empty,
                 .directives = empty,
                 .typedefs = empty,
                 .statics = empty,
                 .links = empty,
                 .sites = empty,
                 .prototypes = empty,
                 .definitions = empty};
    include_header(&unit, "\"nova.h\"");
    LIST_EACH (header, &program->interface.headers)
        include_header(&unit, arena_printf(arena, "<%s>", *header));
    return unit;
}

static void add_section(Text *out, const Text *section)
{
    if (!section->size)
        return;
    text_add(out, "\n");
    text_append(out, section->bytes, section->size);
}

static const char *site_rows(const Unit *unit)
{
    return unit->site_count ? text_string(&unit->sites) : "        {0},\n";
}

/* `table` names the unit's panic sites in `main.c`. With none, they are printed in place. */
static CFile close_unit(const Whole *whole, Unit *unit, const char *name, const char *table)
{
    declare_other_files_functions(unit);
    Text types = {.arena = unit->arena};
    print_type_definitions(unit, &types);

    Text out = {.arena = whole->arena};
    text_add(&out, whole->preamble);
    if (whole->partition.parts.count)
        text_printf(&out, "#define NOVA_PROGRAM \"_%u\"\n", whole->partition.tag);
    text_append(&out, unit->renamings.bytes, unit->renamings.size);
    text_append(&out, unit->includes.bytes, unit->includes.size);
    add_section(&out, &unit->directives);
    add_section(&out, &unit->typedefs);
    text_append(&out, types.bytes, types.size);
    add_section(&out, &unit->statics);
    if (table)
        text_printf(&out, "\nextern NOVA_SHARED const NovaSite %s[];\n", table);
    else
        text_append(&out, whole->site_tables.bytes, whole->site_tables.size);
    text_add(&out, "\nNOVA_INLINE const NovaSite *nova_site(u32 number)\n{\n");
    if (!table)
        text_printf(&out, "    static const NovaSite sites[] = {\n%s    };\n", site_rows(unit));
    text_printf(&out, "    return &%s[number];\n}\n", table ? table : "sites");
    add_section(&out, &unit->prototypes);
    add_section(&out, &unit->links);
    text_append(&out, unit->definitions.bytes, unit->definitions.size);
    return (CFile){name, text_string(&out), out.size};
}

static CFile print_part(Whole *whole, const Part *part)
{
    Arena *arena = arena_create();
    Unit unit = open_unit(arena, whole->main);
    print_functions(whole, &unit, part);
    const char *table = arena_printf(arena, "nova_sites_%u", whole->partition.numbers[part->head.n]);
    text_printf(&whole->site_tables, "\nNOVA_SHARED const NovaSite %s[] = {\n%s};\n", table,
                site_rows(&unit));
    const char *name = arena_printf(whole->arena, PART_PREFIX "%s.c", unit.function_names[part->head.n]);
    const CFile file = close_unit(whole, &unit, name, table);
    arena_destroy(arena);
    return file;
}

void print_program(Arena *arena, CProgram *out, const char *preamble, const AppliedPlan *applied,
                   BackendOptions options)
{
    const MirProgram *program = applied->program;
    Arena *scratch = arena_create();
    Unit main = open_unit(scratch, &(Unit){.program = program,
                                           .options = options,
                                           .packed_types = find_packed_types(scratch, program->types)});
    Whole whole = {.arena = arena,
                   .preamble = preamble,
                   .partition = partition_program(scratch, program, options),
                   .calls = call_graph_create(scratch, program),
                   .main = &main,
                   .site_tables = {.arena = scratch}};
    name_functions(&main, &whole.partition);
    print_exported_constants(&main);

    /* C's `main` comes first, where no `#line` has yet moved it into a Nova file. */
    if (program->main.n)
        print_entry_point(&main);
    else if (!options.is_freestanding)
        text_add(&main.definitions, "\nNOVA_GUEST_OF_C\n");

    const uint32_t first = out->files.count;
    LIST_PUSH(arena, &out->files, (CFile){0});
    LIST_EACH (part, &whole.partition.parts)
        LIST_PUSH(arena, &out->files, print_part(&whole, part));
    if (!whole.partition.parts.count) {
        Part everything = {0};
        EACH_FUNCTION (id, program)
            LIST_PUSH(scratch, &everything.functions, id);
        print_functions(&whole, &main, &everything);
    }
    out->files.items[first] = close_unit(&whole, &main, "main.c", NULL);
    arena_destroy(scratch);
}
