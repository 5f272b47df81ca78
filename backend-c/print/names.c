/* C identifiers made from the source's names.
 *
 * Each ends in a number that is unique in its scope, after a mark of its kind: `_fn` for functions, `_t` for
 * types, `_p` for parameters, and `_` for values and members. No keyword, and no name in the runtime, ends
 * that way. The C library's macros that do, such as `M_PI_2`, begin with a capital or an underscore.
 *
 * For a debugger, variables and fields keep their plain names wherever those can clash with nothing. */
#include "backend-c/print/printer.h"

#include <string.h>

enum { MAX_STEM = 48 };

#define DIGITS "0123456789"
#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define WORD_BYTES SMALL_LETTERS CAPITALS DIGITS "_"

static bool is_among(char c, const char *bytes)
{
    return c && strchr(bytes, c);
}

/* The letters and digits of `source`, with an underscore for each run of anything else. */
static char *identifier(Arena *arena, const char *source, const char *mark, uint32_t number)
{
    char stem[MAX_STEM + 2];
    int size = 0;
    for (const char *c = source ? source : ""; *c && size < MAX_STEM; c++) {
        if (!is_among(*c, size ? SMALL_LETTERS CAPITALS DIGITS : SMALL_LETTERS CAPITALS))
            continue;
        if (size && !is_among(c[-1], SMALL_LETTERS CAPITALS DIGITS))
            stem[size++] = '_';
        stem[size++] = *c;
    }
    if (!size)
        stem[size++] = 'v';
    return arena_printf(arena, "%.*s%s%u", size, stem, mark, number);
}

static const char *local_identifier(Arena *arena, const char *source, uint32_t number)
{
    char *name = identifier(arena, source, "_", number);
    if (is_among(name[0], CAPITALS))
        name[0] += 'a' - 'A';
    return name;
}

/* Whether it is no word of C, of the runtime or of the printer. */
static bool is_free_word(Arena *arena, const char *name)
{
    static const char keywords[] =
        " asm auto bool break case char const continue default defined do double else "
        "enum extern false float for goto if inline int long register restrict return "
        "short signed sizeof static struct switch true typedef typeof union unsigned "
        "void volatile while ";
    if (!is_among(name[0], SMALL_LETTERS) || name[strspn(name, WORD_BYTES)] || strncmp(name, "nova", 4) == 0)
        return false;
    const char last = name[strlen(name) - 1];
    if (!is_among(last, DIGITS))
        return last != '_' && !strstr(keywords, arena_printf(arena, " %s ", name));
    const char *stem = arena_printf(arena, " %.*s ", (int)strcspn(name, DIGITS), name);
    return !strchr(name, '_') && !strstr(" data f i next u v ", stem);
}

/* If it may be used, makes sure that no header has left a macro of that name. */
static bool take_plain_name(Unit *unit, Arena *arena, const char *name)
{
    if (unit->options.debug != DEBUG_FULL || !name || !is_free_word(arena, name))
        return false;
    if (!map_get(&unit->plain_names, name, strlen(name))) {
        map_put(&unit->plain_names, name, strlen(name), name);
        text_printf(&unit->directives, "#undef %s\n", name);
    }
    return true;
}

/* The first variable of a name in the function gets it plain. */
static const char *variable_name(Printer *printer, Map *taken, const char *source, const char *numbered)
{
    if (!take_plain_name(printer->unit, printer->scratch, source) || map_get(taken, source, strlen(source)))
        return numbered;
    map_put(taken, source, strlen(source), source);
    return source;
}

void name_variables(Printer *printer)
{
    const MirFunction *function = printer->function;
    Arena *arena = printer->scratch;
    Map taken = {.arena = arena};
    printer->value_names = ARENA_ARRAY(arena, const char *, function->insts.count);
    printer->parameter_names = ARENA_ARRAY(arena, const char *, function->params.count);
    EACH_VALUE (id, function) {
        const Inst *inst = mir_inst(function, id);
        if (printer->folded[id.n] && inst->op != OP_SLOT)
            continue;
        const char *numbered =
            inst->name ? local_identifier(arena, inst->name, id.n) : arena_printf(arena, "v%u", id.n);
        printer->value_names[id.n] =
            inst->op == OP_SLOT ? variable_name(printer, &taken, inst->name, numbered) : numbered;
    }
    for (uint32_t i = 0; i < function->params.count; i++) {
        const char *source = function->params.items[i].name;
        printer->parameter_names[i] =
            variable_name(printer, &taken, source, identifier(arena, source, "_p", i));
    }
}

const char *function_name(Arena *arena, const MirFunction *function)
{
    return identifier(arena, function->name, "_fn", function->id.n);
}

const char *struct_name(Arena *arena, const char *name, uint32_t number)
{
    return identifier(arena, name, "_t", number);
}

const char *field_name(Unit *unit, Arena *arena, const MirType *type, uint32_t field)
{
    const char *name = type->fields.items[field].name;

    /* The runtime knows the fields of slices and vectors by name. */
    return type->kind != MIR_STRUCT || take_plain_name(unit, arena, name)
               ? name
               : local_identifier(arena, name, field);
}

const char *variant_name(Arena *arena, const MirType *type, uint32_t variant)
{
    return local_identifier(arena, type->variants.items[variant].name, variant);
}

/* A local symbol would capture the references to a C function of the same name. */
const char *debugger_symbol(Unit *unit, Arena *arena, const MirFunction *function)
{
    static const char made_by_compilers[] =
        " bcmp calloc fputc fputs main memcmp memcpy memmove memset putchar puts "
        "sqrt sqrtf stderr stdin stdout environ ";
    const char *name = function->name;
    if (unit->options.debug != DEBUG_FULL || !is_among(name[0], SMALL_LETTERS CAPITALS) ||
        name[strspn(name, WORD_BYTES ".")])
        return NULL;
    const bool is_taken = strstr(made_by_compilers, arena_printf(arena, " %s ", name)) ||
                          runtime_calls(name) || map_get(&unit->c_symbols, name, strlen(name)) ||
                          !strncmp(name, "nova", 4);
    return is_taken ? arena_printf(arena, "nova.%s", name) : name;
}
