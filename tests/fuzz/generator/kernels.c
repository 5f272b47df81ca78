/* Long loops with plain bodies, over buffers of varied numbers: what the passes batch, clone, copy, make
 * branch-free or give room at once. */
#include "tests/fuzz/generator/loops.h"

enum { MAX_KERNEL_REPEATS = 4 };

static bool any_push(Generator *g)
{
    const Place collection = FIND_PLACE(g, .kinds = KIND(VECTOR) | KIND(STRING), .is_mutable = true);
    if (collection.text)
        push_onto(g, collection);
    return collection.text;
}

static bool store_element(Generator *g)
{
    const Expr target = hinted_element(g, true), source = hinted_element(g, false);
    if (!target.text)
        return false;
    const bool is_copy = same_type(target.type, source.type) && chance(g, 25);
    line(g, "%s = %s;", target.text, is_copy ? source.text : value(g, target.type).text);
    return true;
}

static bool swap_elements(Generator *g)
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

static const char *element_test(Generator *g)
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
        {{1, ALWAYS}, search_exit},         {{2, ALWAYS}, swap_elements},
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
    line(g, "if (%s) {", element_test(g));
    step_in_arm(g, left);
    line(g, "} else {");
    step_in_arm(g, right);
    line(g, "}");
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
        merging_kernel, trailing_kernel, scanning_kernel, scanning_kernel, sifting_kernel};
    const Scope scope = scope_open(g);
    g->context.is_pure = true;
    const Extent extent = any_extent(g, chance(g, 50) ? 14 + below(g, 30) : 250 + below(g, 850));
    g->context.expression_depth += chance(g, 40);
    g->body.cost += (uint64_t)g->context.repeats * extent.trips;
    if (extent.sequences[0].text && chance(g, 25)) {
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

/* Some buffers have few distinct numbers, so that neighbours are often equal. */
static const char *noise(Generator *g, const Type *type, const char *counter)
{
    const uint32_t variety = below(g, 3), shift = chance(g, 70) ? 7 : 62;
    const char *bits = TEXT(g, "(%s.wrappingMul(0x9e%u779b97f4a7c15) >> %u)", counter, variety, shift);
    if (type->kind == KIND_BOOL)
        return TEXT(g, "%s %% 3 == 0", bits);
    if (type->kind == KIND_FLOAT)
        return TEXT(g, "round<%s>(%s %% 1000) / 7.0", type->name, bits);
    const Expr number = converted(g, (Expr){bits, integer_type(g, "usize")}, type);
    return fitted(g, number, type).text;
}

void scramble(Generator *g, Place array)
{
    const char *counter = fresh_name(g, "i");
    g->body.cost += (uint64_t)g->context.repeats * array.type->count;
    line(g, "for (%s in 0..%s.length) { %s[%s] = %s; }", counter, array.text, array.text, counter,
         noise(g, array.type->inner, counter));
}

/* One element may be extreme, so that a loop fails late. */
static void declare_buffer(Generator *g, const Type *element, uint32_t length)
{
    const char *name = fresh_name(g, "v"), *counter = fresh_name(g, "i");
    const bool is_array = chance(g, 50);
    Type *type = ARENA_COPY(g->arena, Type,
                            is_array ? array_of(g, element, length) : wrapped(g, KIND_VECTOR, element), 1);
    type->count = length;
    const Place buffer = whole_place(g, declare(g, name, type, true));
    if (is_array) {
        const char *zero = element->kind == KIND_BOOL ? "false" : element->kind == KIND_FLOAT ? "0.0" : "0";
        line(g, "var %s: %s = [%s; %u];", name, type->name, zero, length);
        scramble(g, buffer);
    } else {
        line(g, "var %s = %s.create();", name, type->name);
        line(g, "for (%s in 0..%uusize) { %s.push(%s)!; }", counter, length, name,
             noise(g, element, counter));
    }
    const bool is_entry = !g->body.function->name;
    if (element->kind == KIND_INTEGER && chance(g, is_entry ? 70 : 5 * g->slip_percent)) {
        const Wide extremes[] = {type_maximum(element), type_minimum(element), element->most + 1,
                                 element->least - 1, (Wide)1 << below(g, element->count)};
        const uint32_t at = chance(g, 40) ? length - 1 : below(g, length);
        const Expr extreme = integer_literal(g, element, extremes[below(g, COUNT_OF(extremes))]);
        line(g, "%s{ %s[%u] = %s; }", is_entry ? "if (input == 2) " : "", name, at, extreme.text);
    }
}

static void call_kernel(Generator *g, uint32_t first_buffer)
{
    Exprs arguments = {0};
    const Scope scope = scope_open(g);
    if (chance(g, 50))
        LIST_PUSH(g->arena, &arguments, pure_value(g, any_scalar(g)));
    for (uint32_t i = first_buffer; i < g->body.variables.count; i++) {
        const Place buffer = whole_place(g, g->body.variables.items[i]);
        const bool is_mutable = chance(g, i == first_buffer ? 85 : 25);
        LIST_PUSH(g->arena, &arguments,
                  chance(g, 80) ? lend_elements(g, buffer, "..", is_mutable)
                                : lend_place(g, buffer, is_mutable));
    }
    line(g, "%s;", define_and_call(g, (Function){.is_kernel = true}, arguments).text);
    scope_close(g, scope);
}

/* Elements that are believed to be small get arithmetic with no clamps. */
static const Type *element_type(Generator *g)
{
    const Type *type = chance(g, 20) ? integer_type(g, "u8") : any_scalar(g);
    if (type->kind != KIND_INTEGER || chance(g, 35))
        return type;
    const Wide most = ((Wide)2 << below(g, chance(g, 70) ? type->count / 2 : type->count - 1)) - 1;
    return ranged(g, type, chance(g, 40) ? 1 : -most, most);
}

/* The lengths lie about the sizes of the blocks in which loops are run. */
bool kernel_on_buffers(Generator *g)
{
    static const uint32_t lengths[] = {16, 17, 32, 50, 64, 130, 256, 300, 1024, 1090};
    if (g->context.repeats > MAX_KERNEL_REPEATS)
        return false;
    const Scope scope = scope_open(g);
    const uint32_t length = lengths[below(g, COUNT_OF(lengths) - (g->context.repeats > 1 ? 4 : 0))];
    const Type *element = element_type(g);
    for (uint32_t count = 1 + chance(g, 65); count; count--) {
        declare_buffer(g, element, length - 1 + below(g, 3));
        element = chance(g, 70) ? element : element_type(g);
    }
    g->fuel -= 8;
    g->body.cost += (uint64_t)g->context.repeats * length;
    if (chance(g, 65))
        call_kernel(g, scope.variables);
    else
        kernel_loop(g);
    for (uint32_t i = scope.variables; i < g->body.variables.count; i++)
        observe(g, whole_place(g, g->body.variables.items[i]));
    scope_close(g, scope);
    return true;
}
