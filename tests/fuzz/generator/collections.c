/* Statements that index, grow and shrink collections. */
#include "tests/fuzz/generator/generator.h"

#include <string.h>

enum { MAX_REPEATED_BYTES = 30 };

/* The arguments of a collection's method may read it, but not keep a loan of it. */
static const char *argument(Generator *g, Place collection, const Type *type)
{
    const Scope scope = scope_open(g);
    take_loan(g, collection.root, type->is_scoped);
    const Expr expr = value(g, type);
    scope_close(g, scope);
    return expr.text;
}

static const char *small_count(Generator *g, Place collection, uint32_t limit)
{
    return TEXT(g, "%s %% %u", argument(g, collection, integer_type(g, "usize")), limit);
}

void push_onto(Generator *g, Place collection)
{
    note_use(g, collection.root, true);
    if (collection.type->kind == KIND_STRING) {
        if (chance(g, 70))
            line(g, "%s.append(%s)!;", collection.text, text_literal(g));
        else
            line(g, "%s.appendNumber(%s)!;", collection.text, argument(g, collection, any_integer(g)));
        return;
    }
    const char *element = argument(g, collection, collection.type->inner);
    if (element)
        line(g, "%s.push(%s)!;", collection.text, element);
}

static void remove_from(Generator *g, Place vector)
{
    const char *method = one_of(g, "remove swapRemove");
    if (!slip(g))
        line(g, "if (%s.length > 0) {", vector.text);
    else
        line(g, "{");
    line(g, "%s.%s(%s);\n}", vector.text, method, index_into(g, vector));
}

static void change_vector(Generator *g, Place vector)
{
    const Type *element = vector.type->inner;
    const char *name = vector.text, *count = small_count(g, vector, chance(g, 80) ? 12 : 300);
    const bool is_plain = element->is_copy && can_make(element);
    const char *source =
        is_plain && chance(g, 30) ? argument(g, vector, lent(g, KIND_SLICE, element, false)) : NULL;
    switch (source ? 0 : 1 + below(g, 7)) {
    case 0: line(g, "%s.extend(%s)!;", name, source); break;
    case 1: line(g, "%s.truncate(%s);", name, count); break;
    case 2: line(g, "%s.reserve(%s)!;", name, count); break;
    case 3: remove_from(g, vector); break;
    case 4:
        if (can_make(element)) {
            const char *past = slip(g) ? " + 1" : "";
            line(g, "%s.insert((%s).min(%s.length)%s, %s)!;", name, count, name, past,
                 argument(g, vector, element));
            break;
        }
        __attribute__((fallthrough));
    case 5:
        if (is_plain) {
            line(g, "%s.resize(%s, %s)!;", name, count, argument(g, vector, element));
            break;
        }
        __attribute__((fallthrough));
    default: line(g, "%s.%s();", name, one_of(g, "pop pop pop clear"));
    }
}

bool change_collection(Generator *g)
{
    const Place place = FIND_PLACE(g, .kinds = KIND(VECTOR) | KIND(STRING), .is_mutable = true);
    if (!place.text)
        return false;
    if (chance(g, 50))
        push_onto(g, place);
    else if (place.type->kind == KIND_VECTOR)
        change_vector(g, place);
    else if (chance(g, 80))
        line(g, "%s.append(%s)!;", place.text, argument(g, place, simple_type(g, KIND_VIEW)));
    else
        line(g, "%s.clear();", place.text);
    return true;
}

/* The common length is found first, since the target is borrowed while the source is evaluated. */
static bool copy_elements(Generator *g, Place target)
{
    const Place source = FIND_PLACE(g, .kinds = SLICEABLE, .element = target.type->inner);
    if (!source.text)
        return false;
    const char *count = fresh_name(g, "n");
    line(g, "let %s = %s.length.min(%s.length);", count, target.text, source.text);
    line(g, "%s[..%s].copyFrom(%s[%u..%s]);", target.text, count, source.text, slip(g), count);
    return true;
}

static bool split_elements(Generator *g, Place target)
{
    const char *halves = fresh_name(g, "h"), *middle = fresh_name(g, "n");
    line(g, "let %s = %s.length / 2 + %u;", middle, target.text, slip(g));
    line(g, "let %s = %s[..].splitAtMut(%s);", halves, target.text, middle);
    const Type *half = lent(g, KIND_SLICE, target.type->inner, true);
    for (uint32_t side = 0; side < 2; side++) {
        const char *name = fresh_name(g, "v");
        line(g, "let %s = %s.%s;", name, halves, side ? "right" : "left");
        declare(g, name, half, true);
    }
    g->context.may_defer = false;
    statements(g, 2);
    return true;
}

bool change_elements(Generator *g)
{
    const Place target = FIND_PLACE(g, .kinds = SLICEABLE, .is_mutable = true);
    if (!target.text || !can_make(target.type->inner) || target.type->is_open)
        return false;
    const Type *element = target.type->inner;
    if (chance(g, 25)) {
        const char *first = fresh_name(g, "n"), *second = fresh_name(g, "n");
        line(g, "if (%s.length > 0) {", target.text);
        line(g, "let %s: usize = %s;", first, index_into(g, target));
        line(g, "let %s: usize = %s;", second, index_into(g, target));
        line(g, "%s[..].swap(%s, %s);\n}", target.text, first, second);
        return true;
    }
    const char *range = range_within(g, target);
    const Scope scope = scope_open(g);
    take_loan(g, target.root, true);
    bool is_written = element->is_copy && copy_elements(g, target);
    if (!is_written && element->is_copy && chance(g, 60)) {
        line(g, "%s[%s].fill(%s);", target.text, range, value(g, element).text);
        is_written = true;
    }
    is_written = is_written || (g->fuel > 0 && split_elements(g, target));
    scope_close(g, scope);
    return is_written;
}

static void use_map(Generator *g, Place map)
{
    const char *key = argument(g, map, map.type->argument);
    if (chance(g, 70))
        line(g, "%s.put(%s, %s)!;", map.text, key, argument(g, map, map.type->inner));
    else
        line(g, "Console.writeLine(%s.remove(%s) == null);", map.text, key);
}

bool use_library(Generator *g)
{
    const Place place = FIND_PLACE(g, .kinds = KIND(MAP) | KIND(VECTOR) | TEXTS);
    if (!place.text)
        return false;
    if (TEXTS >> place.type->kind & 1) {
        line(g, "Console.writeLine(%s.parseInt<%s>() == null);", place.text, any_integer(g)->name);
        return true;
    }
    if (!place.is_mutable || (place.type->kind == KIND_VECTOR && place.type->inner->kind != KIND_INTEGER))
        return false;
    note_use(g, place.root, true);
    if (place.type->kind == KIND_MAP)
        use_map(g, place);
    else if (chance(g, 30))
        line(g, "%s.sortBy((a, b) => ((a > b) as i32) - ((a < b) as i32));", place.text);
    else
        line(g, "%s.retain((a) => a %% 3 != %u);", place.text, below(g, 3));
    return true;
}

bool element_access(Generator *g)
{
    const Hint *hint = find_hint(g, NULL);
    if (!hint)
        return false;
    const Place sequence = hint->sequence;
    const Type *type = sequence.type->inner;
    const bool is_text = TEXTS >> sequence.type->kind & 1;
    if (is_text && chance(g, 40)) {
        if (!slip(g))
            line(g, "if (%s[%s] < 128)", sequence.text, hint->index);
        line(g, "{ Console.writeLine(%s[%s]); }", sequence.text, range_within(g, sequence));
        return true;
    }
    if (chance(g, 15) && !sequence.type->is_open) {
        line(g, "Console.writeLine(%s[%s].length);", sequence.text, range_within(g, sequence));
        return true;
    }
    const Place element = {.text = TEXT(g, "%s[%s]", sequence.text, index_into(g, sequence)),
                           .type = type,
                           .root = sequence.root};
    if (is_text || !sequence.is_mutable || !can_make(type) || chance(g, 40)) {
        observe(g, element);
        return true;
    }
    note_use(g, sequence.root, true);
    line(g, "%s = %s;", element.text, argument(g, sequence, type));
    return true;
}

/* The test of `index`, in one of the ways that people write it. */
static const char *bounds_test(Generator *g, const char *index, uint32_t reach, const char *length)
{
    const char *less = slip(g) ? "<=" : "<";
    if (reach)
        return chance(g, 50)
                   ? TEXT(g, "%s + %u %s %s", index, reach, less, length)
                   : TEXT(g, "%s >= %u && %s %s %s - %u", length, reach, index, less, length, reach);
    return chance(g, 70) ? TEXT(g, "%s %s %s", index, less, length)
                         : TEXT(g, "!(%s %s %s)", length, less[1] ? "<" : "<=", index);
}

/* Statements between the test and the access may make the test stale. */
bool guarded_access(Generator *g)
{
    const uint32_t first_use = g->body.uses.count;
    const Place sequence = FIND_PLACE(g, .kinds = SEQUENCES);
    if (!sequence.text)
        return false;
    const char *index = pure_value(g, index_type(g, chance(g, 70) ? 12 : UINT32_MAX)).text;
    const uint32_t reach = chance(g, 30) ? 1 + below(g, 3) : 0;
    if (strlen(index) > MAX_REPEATED_BYTES) {
        const char *name = fresh_name(g, "v");
        line(g, "let %s = %s;", name, index);
        note_use(g, declare(g, index = name, index_type(g, UINT32_MAX), false), false);
    }
    const Scope scope = scope_open(g);
    line(g, "if (%s) {", bounds_test(g, index, reach, TEXT(g, "%s.length", sequence.text)));
    add_hint(g, sequence, reach ? TEXT(g, "(%s + %u)", index, reach) : index, first_use);
    if (chance(g, 50))
        statements(g, 2);
    element_access(g);
    line(g, "}");
    scope_close(g, scope);
    return true;
}
