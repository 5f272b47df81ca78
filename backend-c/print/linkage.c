/* What is reached through an address or a C symbol: tables of code, C functions, and exports.
 *
 * A C symbol is only ever an assembler label on a name of our own. So its prototype here cannot clash with
 * the one in a header, and it needs only the types that the MIR has. */
#include "backend-c/print/printer.h"

#include <string.h>

/* The types of the operands from `first` on, in parentheses. */
static const char *parameter_types(Printer *printer, const Inst *call, uint32_t first)
{
    Text text = {.arena = printer->scratch};
    text_add(&text, first == call->operands.count ? "(void" : "(");
    for (uint32_t i = first; i < call->operands.count; i++)
        text_printf(&text, "%s%s", i == first ? "" : ", ",
                    type_name(printer->unit, mir_operand(printer->function, call, i)->type));
    text_add(&text, ")");
    return text_string(&text);
}

const char *function_pointer_type(Printer *printer, const Inst *call)
{
    const char *declarator = arena_printf(printer->scratch, "(*)%s", parameter_types(printer, call, 1));
    return declaration(printer->unit, printer->scratch, call->type, declarator);
}

/* Declares `before NAME after;` unless that has been done, and gives the name. */
static const char *declare_once(Printer *printer, const char *stem, const char *before, const char *after)
{
    Unit *unit = printer->unit;
    const char *key = arena_printf(printer->scratch, "%s %s", before, after);
    const char *name = map_get(&unit->linked_names, key, strlen(key));
    if (!name) {
        name = arena_printf(unit->arena, "nova_%s_%zu", stem, unit->linked_names.count);
        map_put(&unit->linked_names, key, strlen(key), name);
        text_printf(&unit->links, "%s%s%s;\n", before, name, after);
    }
    return name;
}

const char *foreign_name(Printer *printer, const Inst *inst)
{
    const char *result =
        inst->op == OP_SYMBOL ? "void " : declaration(printer->unit, printer->scratch, inst->type, "");
    const char *after =
        arena_printf(printer->scratch, "%s __asm__(\"%s\")", parameter_types(printer, inst, 0), inst->symbol);
    return declare_once(printer, arena_printf(printer->scratch, "c_%s", inst->symbol), result, after);
}

const char *table_name(Printer *printer, const Inst *table)
{
    return declare_once(printer, "table", "static const NovaCode ", expand(printer, table, "[] = {#*}"));
}

void print_exported_constants(Unit *unit)
{
    LIST_EACH (constant, &unit->program->interface.constants)
        print_static(
            unit,
            arena_printf(unit->arena, "nova_export_%s[] __asm__(\"%s\")", constant->symbol, constant->symbol),
            constant->data, true);
}

static void add_symbol(Map *symbols, const char *symbol)
{
    if (symbol)
        map_put(symbols, symbol, strlen(symbol), symbol);
}

Map find_c_symbols(Arena *arena, const MirProgram *program)
{
    Map symbols = {.arena = arena};
    LIST_EACH (constant, &program->interface.constants)
        add_symbol(&symbols, constant->symbol);
    EACH_FUNCTION (id, program) {
        add_symbol(&symbols, mir_function(program, id)->symbol);
        LIST_EACH (inst, &mir_function(program, id)->insts)
            if (inst->op == OP_FOREIGN || inst->op == OP_SYMBOL)
                add_symbol(&symbols, inst->symbol);
    }
    return symbols;
}
