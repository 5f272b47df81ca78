/* Chooses what kind of program a seed gives, and puts its parts together. */
#include "tests/fuzz/generate.h"

#include "tests/fuzz/generator/generator.h"

#include <string.h>

static void choose_style(Generator *g)
{
    static const uint32_t percents[FEATURE_COUNT] = {
        [ALWAYS] = 100,        [WITH_FLOATS] = 15,   [WITH_STRUCTS] = 55,   [WITH_ENUMS] = 25,
        [WITH_OPTIONALS] = 30, [WITH_ARRAYS] = 55,   [WITH_VECTORS] = 50,   [WITH_BOXES] = 40,
        [WITH_TEXT] = 20,      [WITH_DROPS] = 30,    [WITH_RECURSION] = 25, [WITH_GENERICS] = 15,
        [WITH_DYN] = 12,       [WITH_CLOSURES] = 18, [WITH_ARENAS] = 12,    [WITH_LIBRARY] = 4,
        [WITH_KERNELS] = 45,   [WITH_ROUTINES] = 30,
    };
    static const uint32_t slip_percents[] = {0, 2, 4, 8, 15};
    for (Feature feature = 0; feature < FEATURE_COUNT; feature++)
        g->features |= (uint32_t)chance(g, percents[feature]) << feature;
    g->slip_percent = slip_percents[below(g, COUNT_OF(slip_percents))];
}

/* The few fixed items, each only if the program names it. */
static void add_support(Text *source)
{
    static const struct {
        const char *mention, *item;
    } support[] = {
        {"Counter", "interface Counter {\nfn peek(borrow this, by: u8) -> u32;\n"
                    "fn advance(borrow mut this, by: u8) -> u32;\n}\n"},
        {"typed<", "fn typed<T>(value: T) -> T => value;\n"},
        {"boxed<", "fn boxed<T>(value: T) -> Box<T> => Box.create(value)!;\n"},
    };
    for (size_t i = 0; i < COUNT_OF(support); i++)
        if (strstr(text_string(source), support[i].mention))
            text_add(source, support[i].item);
}

static void add_digests(Generator *g, Text *source)
{
    static const char *const scalars[] = {"u8",  "u16", "u32",   "u64", "usize", "i8",  "i16",
                                          "i32", "i64", "isize", "f32", "f64",   "bool"};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        const char *name = scalars[i];
        const char *bits = *name == 'b'   ? "x as u64"
                           : *name == 'f' ? "if (x == x) x.bits() as u64 else 1"
                                          : "truncate<u64>(x)";
        if (strstr(text_string(source), TEXT(g, "digest%s(", name)))
            text_printf(source,
                        "fn digest%s(all: Slice<%s>) {\nvar hash: u64 = 1;\n"
                        "for (x in all) { hash = hash.wrappingMul(31).wrappingAdd(%s); }\n"
                        "Console.writeLine(hash);\n}\n",
                        name, name, bits);
    }
}

static const char *indented(Arena *arena, const char *source)
{
    Text text = {.arena = arena};
    int depth = 0;
    for (int size; *source; source += size + 1) {
        size = (int)strcspn(source, "\n");
        depth -= *source == '}';
        text_printf(&text, "%*s%.*s\n", 4 * depth, "", size, source);
        depth += source[size - 1] == '{';
    }
    return text_string(&text);
}

const char *generate_program(Arena *arena, uint64_t seed)
{
    Generator g = {.arena = arena, .random = {seed}, .items = {.arena = arena}};
    g.random.state = random_next(&g.random); /* so that neighbouring seeds share no numbers */
    choose_style(&g);
    choose_favourites(&g);
    g.fuel = (int32_t)(40 + below(&g, chance(&g, 90) ? 70 : 260));
    write_entry(&g);

    Text source = {.arena = arena};
    LIST_EACH (declaration, &g.declarations)
        text_printf(&source, "%s}\n", text_string(&(*declaration)->source));
    text_add(&source, text_string(&g.items));
    add_support(&source);
    add_digests(&g, &source);
    return indented(arena, text_string(&source));
}
