/* Loops. Each counts to a limit that is fixed before it, and nothing in its body can write its counter. */
#include "tests/fuzz/generator/loops.h"

enum { MAX_REPEATS = 1200, USUAL_LENGTH = 12 };

Loop enter_loop(Generator *g, uint32_t trips)
{
    const Loop loop = {.scope = scope_open(g)};
    g->context.loop_depth++;
    g->context.repeats *= trips ? trips : 1;
    g->context.may_break = g->context.may_continue = true;
    return loop;
}

void leave_loop(Generator *g, Loop loop)
{
    if (loop.step)
        line(g, "%s", loop.step);
    line(g, "}");
    scope_close(g, loop.scope);
}

static uint32_t usual_length(Place sequence)
{
    return sequence.type->count ? sequence.type->count : USUAL_LENGTH;
}

static Extent small_extent(Generator *g, uint32_t most)
{
    const Type *type = chance(g, 50) ? integer_type(g, "usize") : unranged(g, any_integer(g));
    if (most > type_maximum(type) / 2)
        most = (uint32_t)(type_maximum(type) / 2);
    const Expr limit = integer_literal(g, type, most);
    Extent extent = {.limit = limit, .trips = most};
    if (chance(g, 25))
        extent.limit.text = hidden(g, limit.text);
    else if (chance(g, 40))
        extent.limit.text =
            TEXT(g, "%s.min(%s)", pure_value(g, ranged(g, type, 1, type->most)).text, limit.text);
    return extent;
}

Extent any_extent(Generator *g, uint32_t most)
{
    Extent extent = {.first_use = g->body.uses.count};
    const Place sequence =
        chance(g, g->context.is_pure ? 92 : 70) ? FIND_PLACE(g, .kinds = SEQUENCES) : (Place){0};
    if (!sequence.text || usual_length(sequence) * g->context.repeats > MAX_REPEATS)
        return small_extent(g, most * g->context.repeats > MAX_REPEATS ? 2 : most);
    extent.trips = usual_length(sequence);
    extent.sequences[0] = sequence;
    const char *limit = TEXT(g, "%s.length", sequence.text);
    const Place other =
        chance(g, g->context.is_pure ? 75 : 35) ? FIND_PLACE(g, .kinds = SEQUENCES) : (Place){0};
    if (other.text) {
        extent.sequences[1] = other;
        limit = slip(g) ? limit : TEXT(g, "%s.min(%s.length)", limit, other.text);
    }
    limit = slip(g) ? TEXT(g, "(%s + 1)", limit) : limit;
    extent.limit = (Expr){chance(g, 30) ? hidden(g, limit) : limit,
                          index_type(g, sequence.type->kind == KIND_ARRAY ? extent.trips : UINT16_MAX)};
    return extent;
}

static void hint_at(Generator *g, const Extent *extent, const char *index)
{
    for (size_t i = 0; i < COUNT_OF(extent->sequences); i++)
        if (extent->sequences[i].text)
            add_hint(g, extent->sequences[i], index, extent->first_use);
}

static const char *declare_counter(Generator *g, const char *name, const Extent *extent)
{
    const Type *limit = extent->limit.type;
    note_use(g, declare(g, name, ranged(g, limit, 0, limit->most - 1), false), false);
    return name;
}

static Loop for_loop(Generator *g, const Extent *extent)
{
    const char *name = fresh_name(g, "i");
    const uint32_t start = chance(g, 20);
    line(g, "for (%s in %u..%s) {", name, start, extent->limit.text);
    const Loop loop = enter_loop(g, extent->trips);
    hint_at(g, extent, declare_counter(g, name, extent));
    if (start)
        hint_at(g, extent, TEXT(g, "(%s - 1)", name));
    return loop;
}

/* Each trip takes a few neighbouring elements: by constant offsets, or in a short inner loop. */
static Loop strided_loop(Generator *g, const Extent *extent)
{
    const char *name = fresh_name(g, "i"), *inner = fresh_name(g, "i");
    const uint32_t stride = 1 + below(g, 4), reach = stride + below(g, 2) + (stride == 1);
    const char *limit = TEXT(g, "(%s.max(%u) - %u) / %u", extent->limit.text, reach, reach - stride, stride);
    line(g, "for (%s in 0..%s) {", name, limit);
    Loop loop = enter_loop(g, extent->trips);
    const char *base = stride == 1 ? name : TEXT(g, "%u * %s", stride, name);
    declare_counter(g, name, extent);
    if (chance(g, 30)) {
        line(g, "for (%s in 0..%u%s) {", inner, reach + slip(g), extent->limit.type->name);
        loop.step = "}";
        hint_at(g, extent, TEXT(g, "(%s + %s)", base, declare_counter(g, inner, extent)));
        return loop;
    }
    for (uint32_t offset = 0; offset < reach; offset++)
        hint_at(g, extent, TEXT(g, offset ? "(%s + %u)" : "(%s)", base, offset));
    return loop;
}

static const char *fix_limit(Generator *g, const Extent *extent)
{
    const char *limit = fresh_name(g, "n");
    line(g, "let %s: %s = %s;", limit, extent->limit.type->name, extent->limit.text);
    return limit;
}

static Loop rising_loop(Generator *g, const Extent *extent)
{
    const char *limit = fix_limit(g, extent), *name = fresh_name(g, "i");
    const uint32_t stride = chance(g, 65) ? 1 : 2 + below(g, 3), reach = stride > 1 ? below(g, stride) : 0;
    const char *test =
        TEXT(g, "%s%s %s %s", name, reach ? TEXT(g, " + %u", reach) : "", slip(g) ? "<=" : "<", limit);
    line(g, "var %s: %s = 0;", name, extent->limit.type->name);
    line(g, chance(g, 80) ? "while (%s) {" : "loop {\nif (!(%s)) { break; }", test);
    Loop loop = enter_loop(g, extent->trips);
    loop.step = TEXT(g, "%s += %u;", name, stride);
    g->context.may_continue = g->context.may_defer = false;
    hint_at(g, extent, declare_counter(g, name, extent));
    if (reach)
        hint_at(g, extent, TEXT(g, "(%s + %u)", name, reach));
    return loop;
}

static Loop falling_loop(Generator *g, const Extent *extent)
{
    const char *name = fresh_name(g, "i");
    line(g, "var %s: %s = %s;", name, extent->limit.type->name, extent->limit.text);
    line(g, "while (%s > 0) {\n%s %s;", name, name, one_of(g, "-=1 -=1 -=1 /=2"));
    const Loop loop = enter_loop(g, extent->trips);
    hint_at(g, extent, declare_counter(g, name, extent));
    return loop;
}

/* Two indices close in on each other, by halves or by ones. */
static Loop narrowing_loop(Generator *g, const Extent *extent)
{
    const char *low = fresh_name(g, "i"), *high = fresh_name(g, "i"), *middle = fresh_name(g, "i");
    const char *type = extent->limit.type->name;
    line(g, "var %s: %s = 0;\nvar %s: %s = %s;", low, type, high, type, extent->limit.text);
    line(g, "while (%s < %s) {", low, high);
    line(g, "let %s = %s;", middle,
         chance(g, 50) ? TEXT(g, "%s + (%s - %s) / 2", low, high, low) : TEXT(g, "%s - 1", high));
    const Loop loop = enter_loop(g, extent->trips);
    hint_at(g, extent, declare_counter(g, middle, extent));
    line(g, "if (%s) { %s = %s + 1; } else { %s = %s; }", condition(g).text, low, middle, high, middle);
    return loop;
}

/* The inner loop of two that walk a sequence as rows and columns. It closes both. */
static Loop grid_loop(Generator *g, const Extent *extent)
{
    const char *limit = fix_limit(g, extent), *type = extent->limit.type->name;
    const char *width = fresh_name(g, "n"), *row = fresh_name(g, "i"), *column = fresh_name(g, "i");
    const char *columns = TEXT(g, "%u%s", extent->trips > 100 ? 16 + below(g, 30) : 1 + below(g, 5), type);
    const uint32_t border = chance(g, 40);
    line(g, "let %s = %s;", width, chance(g, 50) ? columns : hidden(g, columns));
    line(g, "for (%s in %u..%s / %s) {", row, border, limit, width);
    line(g, "for (%s in %u..%s%s) {", column, border, width, slip(g) ? " + 1" : "");
    Loop loop = enter_loop(g, extent->trips);
    loop.step = "}";
    declare_counter(g, row, extent);
    note_use(g, declare(g, width, ranged(g, extent->limit.type, 1, 45), false), false);
    hint_at(g, extent, TEXT(g, "(%s * %s + %s)", row, width, declare_counter(g, column, extent)));
    if (border) {
        hint_at(g, extent, TEXT(g, "(%s * %s + %s - 1)", row, width, column));
        hint_at(g, extent, TEXT(g, "((%s - 1) * %s + %s)", row, width, column));
    }
    return loop;
}

static Loop each_loop(Generator *g, const Extent *extent)
{
    const Place sequence = extent->sequences[0];
    if (!sequence.text || !(SLICEABLE >> sequence.type->kind & 1) || sequence.is_boxed ||
        sequence.type->is_open)
        return for_loop(g, extent);
    const Type *element = sequence.type->inner;
    const char *name = fresh_name(g, "x");
    const bool is_sliced = chance(g, 25);
    line(g, "for (%s in %s) {", name,
         is_sliced ? TEXT(g, "%s[%s]", sequence.text, range_within(g, sequence)) : sequence.text);
    const Loop loop = enter_loop(g, extent->trips);
    take_loan(g, sequence.root, false);
    declare(g, name, element->is_copy ? element : lent(g, KIND_REFERENCE, element, false), false);
    return loop;
}

Loop begin_loop(Generator *g, Extent extent)
{
    static const struct {
        Odds odds;
        Loop (*begin)(Generator *, const Extent *);
    } forms[] = {
        {{10, ALWAYS}, for_loop},    {{5, ALWAYS}, each_loop},      {{4, ALWAYS}, rising_loop},
        {{2, ALWAYS}, falling_loop}, {{1, ALWAYS}, narrowing_loop}, {{2, ALWAYS}, grid_loop},
        {{3, ALWAYS}, strided_loop},
    };
    return DRAW(g, forms).begin(g, &extent);
}

bool any_loop(Generator *g)
{
    const Loop loop = begin_loop(g, any_extent(g, 1 + below(g, 9)));
    block(g, 3);
    leave_loop(g, loop);
    return true;
}

/* The counts lie about 16 trips, and about the 256 bytes of a small buffer. */
void filling_loop(Generator *g, Place collection)
{
    const bool is_long = collection.type->inner->is_copy && g->context.repeats < 4 && chance(g, 35);
    const Extent extent = small_extent(g, !is_long        ? 1 + below(g, 6)
                                          : chance(g, 80) ? 14 + below(g, 54)
                                                          : 300);
    const Loop loop = for_loop(g, &extent);
    g->body.cost += g->context.repeats;
    push_onto(g, collection);
    leave_loop(g, loop);
}
