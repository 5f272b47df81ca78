/* Long loops with plain bodies, over buffers of varied numbers: what the passes batch, clone, copy, make
 * branch-free or give room at once. */
#include "tests/fuzz/generator/loops.h"

static bool any_push(Generator *g)
{
    const Place collection = FIND_PLACE(g, .kinds = KIND(VECTOR) | KIND(STRING), .is_mutable = true);
    if (collection.text)
        push_onto(g, collection);
    return collection.text;
}

bool store_element(Generator *g)
{
    const Expr target = hinted_element(g, true), source = hinted_element(g, false);
    if (!target.text)
        return false;
    const bool is_copy = same_type(target.type, source.type) && chance(g, 25);
    line(g, "%s = %s;", target.text, is_copy ? source.text : value(g, target.type).text);
    return true;
}

bool swap_elements(Generator *g)
{
    const Expr a = hinted_element(g, true), b = hinted_element(g, true);
    if (!same_type(a.type, b.type))
        return false;
    const char *name = fresh_name(g, "v");
    line(g, "let %s = %s;\n%s = %s;\n%s = %s;", name, a.text, a.text, b.text, b.text, name);
    return true;
}

static bool store_through_local(Generator *g)
{
    const Expr loaded = value(g, any_scalar(g));
    const char *name = fresh_name(g, "v");
    line(g, "let %s = %s;", name, loaded.text);
    declare(g, name, loaded.type, false);
    store_element(g);
    return true;
}

const char *element_test(Generator *g)
{
    const Expr a = hinted_element(g, false), b = hinted_element(g, false);
    if (!a.text || a.type->kind == KIND_BOOL)
        return condition(g).text;
    const char *other = same_type(a.type, b.type) && chance(g, 70) ? b.text : value(g, a.type).text;
    return TEXT(g, "%s %s %s", a.text, one_of(g, "< <= > >= == !="), other);
}

static void plain_statements(Generator *g, uint32_t count);

static bool plain_branch(Generator *g)
{
    g->fuel -= 2;
    line(g, "if (%s) {", element_test(g));
    plain_statements(g, 1);
    if (chance(g, 50)) {
        line(g, "} else {");
        plain_statements(g, 1);
    }
    line(g, "}");
    return true;
}

static bool search_exit(Generator *g)
{
    line(g, "if (%s) { break; }", element_test(g));
    return true;
}

static void plain_statements(Generator *g, uint32_t count)
{
    static const StatementForm forms[] = {
        {{8, ALWAYS}, accumulation},        {{16, ALWAYS}, store_element}, {{3, ALWAYS}, any_push},
        {{2, ALWAYS}, store_through_local}, {{1, ALWAYS}, element_access}, {{5, ALWAYS}, plain_branch},
        {{1, ALWAYS}, search_exit},         {{2, ALWAYS}, swap_elements},  {{3, ALWAYS}, twin_branch},
    };
    const Scope scope = scope_open(g);
    for (uint32_t tries = 0; count && tries < 8; tries++)
        count -= DRAW(g, forms).write(g);
    scope_close(g, scope);
}

/* A total that starts at 0, about the middle of its type, or so near its limit that the loop may pass it. */
static Variable *declare_total(Generator *g)
{
    const Type *type = integer_type(g, one_of(g, "u32 u64 u64 usize i32 i64"));
    const Wide margin = below(g, 2u << below(g, 20));
    const Wide starts[] = {0,
                           0,
                           type->most / 2 - margin,
                           type->most / 2 + margin,
                           type->least + margin,
                           type->most - margin * (slip(g) ? 1 : 1000)};
    const Wide start = starts[below(g, COUNT_OF(starts))];
    const char *name = fresh_name(g, "v"), *initial = integer_literal(g, type, start).text;
    line(g, "var %s = %s;", name, chance(g, 50) ? initial : hidden(g, initial));
    return declare(g, name, type, true);
}

static void add_to_total(Generator *g, const Variable *total)
{
    const char *test = chance(g, 25) ? TEXT(g, "if (%s) ", element_test(g)) : "";
    Expr addend = hinted_element(g, false);
    if (!addend.text || addend.type->kind != KIND_INTEGER || chance(g, 60))
        addend = integer(g, chance(g, 50) ? total->type : any_integer(g));
    const char symbol = total->type->is_signed && chance(g, 25) ? '-' : '+';
    line(g, "%s{ %s %c= %s; }", test, total->name, symbol, converted(g, addend, total->type).text);
}

static void counted_kernel(Generator *g, Extent extent)
{
    Variable *total = chance(g, 50) ? declare_total(g) : NULL;
    const Loop loop = begin_loop(g, extent);
    const uint32_t others = total ? chance(g, 50) : 1 + chance(g, 30), before = below(g, others + 1);
    if (total && chance(g, 70))
        take_loan(g, total, true);
    plain_statements(g, before);
    if (total)
        add_to_total(g, total);
    plain_statements(g, others - before);
    leave_loop(g, loop);
}

/* Only the loop's own steps can write it. */
static const char *declare_cursor(Generator *g, const Extent *extent, Place sequence)
{
    const char *name = fresh_name(g, "i");
    line(g, "var %s: usize = 0;", name);
    note_use(g, declare(g, name, index_type(g, UINT16_MAX), false), false);
    add_hint(g, sequence, name, extent->first_use);
    return name;
}

static Place second_sequence(const Extent *extent)
{
    return extent->sequences[extent->sequences[1].text != NULL];
}

static void step_in_arm(Generator *g, const char *cursor)
{
    plain_statements(g, below(g, 2));
    line(g, "%s += 1;", cursor);
}

/* The data decide which of two cursors moves, as in a merge. */
static void merging_kernel(Generator *g, Extent extent, const char *limit)
{
    const char *left = declare_cursor(g, &extent, extent.sequences[0]);
    const char *right = declare_cursor(g, &extent, second_sequence(&extent));
    line(g, "while (%s < %s && %s %s %s) {", left, limit, right, slip(g) ? "<=" : "<", limit);
    const Loop loop = enter_loop(g, extent.trips);
    if (chance(g, 80)) {
        Variable **end = g->body.variables.items + g->body.variables.count;
        write_twins(g, end[-2], end[-1]);
    } else {
        line(g, "if (%s) {", element_test(g));
        step_in_arm(g, left);
        line(g, "} else {");
        step_in_arm(g, right);
        line(g, "}");
    }
    leave_loop(g, loop);
}

/* A second cursor moves on some trips, as in a partition or a filter. */
static void trailing_kernel(Generator *g, Extent extent, const char *limit)
{
    const char *trailer = declare_cursor(g, &extent, second_sequence(&extent));
    extent.limit.text = limit;
    const Loop loop = begin_loop(g, extent);
    line(g, "if (%s) {", element_test(g));
    plain_statements(g, 1);
    line(g, "%s += %u;\n}", trailer, 1 + slip(g));
    leave_loop(g, loop);
}

/* A cursor moves while a test holds, as in a search or a comparison. */
static void scanning_kernel(Generator *g, Extent extent, const char *limit)
{
    const char *cursor = declare_cursor(g, &extent, extent.sequences[0]);
    add_hint(g, second_sequence(&extent), cursor, extent.first_use);
    const char *bound = slip(g) ? "<=" : "<";
    line(g, "while (%s %s %s && %s) {", cursor, bound, limit, element_test(g));
    const Loop loop = enter_loop(g, extent.trips);
    plain_statements(g, chance(g, 25));
    line(g, "%s += 1;", cursor);
    leave_loop(g, loop);
}

/* A cursor goes down a heap. */
static void sifting_kernel(Generator *g, Extent extent, const char *limit)
{
    const char *parent = declare_cursor(g, &extent, extent.sequences[0]), *child = fresh_name(g, "i");
    const char *heap = extent.sequences[0].text;
    line(g, "while (2 * %s + 1 < %s) {\nvar %s = 2 * %s + 1;", parent, limit, child, parent);
    const Loop loop = enter_loop(g, 10);
    note_use(g, declare(g, child, index_type(g, UINT16_MAX), false), false);
    add_hint(g, extent.sequences[0], child, extent.first_use);
    const char *test = extent.sequences[0].type->inner->kind == KIND_INTEGER
                           ? TEXT(g, "%s[%s] < %s[%s + 1]", heap, child, heap, child)
                           : condition(g).text;
    line(g, "if (%s + 1 %s %s && %s) { %s += 1; }", child, slip(g) ? "<=" : "<", limit, test, child);
    plain_statements(g, 1 + below(g, 2));
    line(g, "%s = %s;", parent, child);
    leave_loop(g, loop);
}

bool kernel_loop(Generator *g)
{
    static void (*const with_cursors[])(Generator *, Extent, const char *) = {
        merging_kernel,  merging_kernel,  merging_kernel, trailing_kernel,
        scanning_kernel, scanning_kernel, sifting_kernel};
    const Scope scope = scope_open(g);
    g->context.is_pure = true;
    const Extent extent = any_extent(g, chance(g, 50) ? 14 + below(g, 30) : 250 + below(g, 850));
    g->context.expression_depth += chance(g, 40);
    g->body.cost += (uint64_t)g->context.repeats * extent.trips;
    if (extent.sequences[0].text && chance(g, 35)) {
        const char *limit = fresh_name(g, "n");
        line(g, "let %s = %s;", limit, extent.limit.text);
        with_cursors[below(g, COUNT_OF(with_cursors))](g, extent, limit);
    } else {
        counted_kernel(g, extent);
    }
    for (uint32_t i = scope.variables; i < g->body.variables.count; i++)
        observe(g, whole_place(g, g->body.variables.items[i]));
    scope_close(g, scope);
    return true;
}
