/* Constants: numbers, strings, static data, and the table of panic sites. */
#include "backend-c/print/printer.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STRING_LINE = 80, NUMBERS_LINE = 8 };

static Code number(const char *text)
{
    return (Code){text, text[0] == '-' ? BINDS_AS_PREFIX : BINDS_AS_POSTFIX};
}

/* The literal has the type that C would promote a variable to. */
Code integer_literal(Arena *arena, const MirType *type, Wide value)
{
    if (type->kind == MIR_BOOL)
        return number(value ? "true" : "false");
    if (type->bits < 32)
        return number(arena_printf(arena, "%s", wide_text(value).digits));

    /* C has no negative literals, and the magnitude of the minimum does not fit. */
    if (value < 0 && value == type->min)
        return number(type->bits == 32 ? "INT32_MIN" : "INT64_MIN");
    return number(arena_printf(arena, "%s%s%s", wide_text(value).digits, mir_is_signed(type) ? "" : "U",
                               type->bits == 64 ? "L" : ""));
}

Code float_literal(Arena *arena, const MirType *type, double value)
{
    const char *suffix = type->bits == 32 ? "f" : "";
    if (isnan(value))
        return number(arena_printf(arena, "__builtin_nan%s(\"\")", suffix));
    if (isinf(value))
        return number(arena_printf(arena, "%s__builtin_inf%s()", value < 0 ? "-" : "", suffix));

    const char *digits = arena_printf(arena, "%.*g", DBL_DIG, value);
    if (strtod(digits, NULL) != value)
        digits = arena_printf(arena, "%.*g", DBL_DECIMAL_DIG, value);
    return number(arena_printf(arena, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix));
}

/* `?` could start a trigraph. An octal escape has three digits, so it cannot swallow the next byte. */
static void print_escaped(Text *out, const char *bytes, size_t size)
{
    text_add(out, "\"");
    for (size_t i = 0; i < size; i++) {
        const unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n')
            text_add(out, "\\n");
        else if (byte == '"' || byte == '\\' || byte == '?')
            text_printf(out, "\\%c", byte);
        else if (byte < ' ' || byte > '~')
            text_printf(out, "\\%03o", byte);
        else
            text_append(out, &bytes[i], 1);
    }
    text_add(out, "\"");
}

void print_string(Text *out, const char *string)
{
    print_escaped(out, string, strlen(string));
}

static void print_bytes(Text *out, const char *bytes, size_t size)
{
    for (; size > STRING_LINE; bytes += STRING_LINE, size -= STRING_LINE) {
        print_escaped(out, bytes, STRING_LINE);
        text_add(out, "\n    ");
    }
    print_escaped(out, bytes, size);
}

static Code element_literal(Arena *arena, const MirStatic *data, uint64_t index)
{
    const MirType *type = data->element;
    union {
        uint64_t integer;
        float f32;
        double f64;
    } element = {0};
    memcpy(&element, (const char *)data->bytes + index * type->size, type->size);
    if (type->kind == MIR_FLOAT)
        return float_literal(arena, type, type->bits == 32 ? element.f32 : element.f64);
    const Wide value = element.integer;
    return integer_literal(arena, type, value > type->max ? value - ((Wide)1 << type->bits) : value);
}

static void print_elements(Unit *unit, const MirStatic *data)
{
    text_add(&unit->statics, "{");
    for (uint64_t i = 0; i < data->count; i++)
        text_printf(&unit->statics, "%s%s,", i % NUMBERS_LINE ? " " : "\n    ",
                    element_literal(unit->arena, data, i).text);
    text_add(&unit->statics, data->count ? "\n}" : "0}");
}

void print_static(Unit *unit, const char *declarator, const MirStatic *data, bool is_exported)
{
    text_printf(&unit->statics, "%sconst %s %s = ", is_exported ? "" : "static ",
                type_name(unit, data->element), declarator);

    /* A string would make an export one byte too long. */
    if (data->element == unit->program->types->u8 && !is_exported)
        print_bytes(&unit->statics, data->bytes, data->count);
    else
        print_elements(unit, data);
    text_add(&unit->statics, ";\n");
}

const char *static_name(Unit *unit, const MirStatic *data)
{
    const char **name = &unit->static_names[data->number];
    if (!*name) {
        *name = arena_printf(unit->arena, "nova_data%u", unit->static_count++);
        print_static(unit, arena_printf(unit->arena, "%s[]", *name), data, false);
    }
    return *name;
}

uint32_t add_panic_site(Unit *unit, PanicReason reason, Span span)
{
    const char *path = span.file ? span.file->path : "<generated>";
    const Position position = span.file ? span_position(span) : (Position){0};
    if (unit->options.is_freestanding)
        text_printf(&unit->sites, "        [%u] = {%s, ", unit->site_count, panic_kind_name(reason));
    else
        text_printf(&unit->sites, "        [%u] = {\"%s\", ", unit->site_count, panic_texts[reason]);
    print_string(&unit->sites, path);
    text_printf(&unit->sites, ", %u, %u},\n", position.line, position.column);
    return unit->site_count++;
}
