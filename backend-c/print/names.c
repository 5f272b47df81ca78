/* C identifiers made from the source's names.
 *
 * Each ends in a number that is unique in its scope, after a mark of its kind: `_fn` for functions, `_t` for
 * types, `_p` for parameters, and `_` for values and members. No keyword, and no name in the runtime, ends
 * that way. The C library's macros that do, such as `M_PI_2`, begin with a capital or an underscore. */
#include "backend-c/print/printer.h"

enum { MAX_STEM = 48 };

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_letter(char c)
{
    return is_capital(c) || (c >= 'a' && c <= 'z');
}

/* The letters and digits of `source`, with an underscore for each run of anything else. */
static char *identifier(Arena *arena, const char *source, const char *mark, uint32_t number)
{
    char stem[MAX_STEM + 2];
    int size = 0;
    for (const char *c = source ? source : ""; *c && size < MAX_STEM; c++) {
        if (!is_letter(*c) && !(size && is_digit(*c)))
            continue;
        if (size && !is_letter(c[-1]) && !is_digit(c[-1]))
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
    if (is_capital(name[0]))
        name[0] += 'a' - 'A';
    return name;
}

const char *function_name(Arena *arena, const MirFunction *function)
{
    return identifier(arena, function->name, "_fn", function->id.n);
}

const char *struct_name(Arena *arena, const char *name, uint32_t number)
{
    return identifier(arena, name, "_t", number);
}

const char *parameter_name(Arena *arena, const MirFunction *function, uint32_t index)
{
    return identifier(arena, function->params.items[index].name, "_p", index);
}

const char *value_name(const Printer *printer, ValueId value)
{
    const char *name = mir_inst(printer->function, value)->name;
    return name ? local_identifier(printer->scratch, name, value.n)
                : arena_printf(printer->scratch, "v%u", value.n);
}

const char *field_name(Arena *arena, const MirType *type, uint32_t field)
{
    const char *name = type->fields.items[field].name;

    /* The runtime knows the fields of slices and vectors by name. */
    return type->kind == MIR_STRUCT ? local_identifier(arena, name, field) : name;
}

const char *variant_name(Arena *arena, const MirType *type, uint32_t variant)
{
    return local_identifier(arena, type->variants.items[variant].name, variant);
}
