/* C identifiers made from the source's names.
 *
 * Each ends in a number that is unique in its scope, after a mark of its kind: `_fn` for functions, `_t` for
 * types, `_p` for parameters, and `_` for values and members. No keyword, and no name in the runtime, ends
 * that way. The C library's macros that do, such as `M_PI_2`, begin with a capital or an underscore.
 *
 * For a debugger, functions, variables and fields keep their plain names wherever those can clash with
 * nothing. */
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

/* `list` has a space before and after each word. */
static bool is_listed(Arena *arena, const char *list, const char *word)
{
    return strstr(list, arena_printf(arena, " %s ", word));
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
        return last != '_' && !is_listed(arena, keywords, name);
    const char *stem = arena_string(arena, name, strcspn(name, DIGITS));
    return !strchr(name, '_') && !is_listed(arena, " f i next u v ", stem);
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
    if (!take_plain_name(printer->unit, printer->scratch, source) || map_get(taken, source, strlen(source)) ||
        map_get(&printer->unit->plain_functions, source, strlen(source)))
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

const char *struct_name(Arena *arena, const char *name, uint32_t number)
{
    return identifier(arena, name, "_t", number);
}

const char *field_name(Unit *unit, Arena *arena, const MirType *type, uint32_t field)
{
    if (type->c_type)
        return type->fields.items[field].c_name;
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

/* A function of the program would capture the runtime's calls of a C function with the same name. */
static bool can_name_function(Arena *arena, const char *name)
{
    static const char in_use[] =
        " aligned always_inline artificial bcmp calloc capacity cold data environ fputc fputs "
        "main memcmp memcpy memmove memset noinline putchar puts sqrt sqrtf stderr "
        "stdin stdout unused ";
    return is_free_word(arena, name) && !is_listed(arena, in_use, name) && !runtime_calls(name);
}

void name_functions(Unit *unit, const Partition *partition)
{
    const Map c_symbols = find_c_symbols(unit->arena, unit->program);
    unit->function_names = ARENA_ARRAY(unit->arena, const char *, unit->program->functions.count);
    EACH_FUNCTION (id, unit->program) {
        const char *name = mir_function(unit->program, id)->name;
        if (unit->options.debug == DEBUG_FULL && can_name_function(unit->arena, name) &&
            !map_get(&c_symbols, name, strlen(name))) {
            /* The C library may declare the name too, so its headers are made to declare another. */
            text_printf(&unit->renamings, "#define %s nova_hidden_%s\n", name, name);
            take_plain_name(unit, unit->arena, name);
            map_put(&unit->plain_functions, name, strlen(name), name);
            unit->function_names[id.n] = name;
        } else {
            unit->function_names[id.n] = identifier(unit->arena, name, "_fn", partition->numbers[id.n]);
        }
    }
}
