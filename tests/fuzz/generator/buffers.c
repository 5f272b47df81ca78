/* Arrays and vectors of varied numbers, and the kernels that run on them. */
#include "tests/fuzz/generator/generator.h"

enum { MAX_KERNEL_REPEATS = 4 };

/* Some buffers have few distinct numbers, so that neighbours are often equal. */
Noise any_noise(Generator *g)
{
    const uint32_t variety = below(g, 3), shift = chance(g, 70) ? 7 : 62;
    return (Noise){variety, shift, chance(g, 20) ? 2 + below(g, 4) : 0};
}

static const char *noise_at(Generator *g, Noise noise, const Type *type, const char *counter)
{
    const char *run = noise.run_bits ? TEXT(g, "(%s >> %u)", counter, noise.run_bits) : counter;
    const char *bits =
        TEXT(g, "(%s.wrappingMul(0x9e%u779b97f4a7c15) >> %u)", run, noise.variety, noise.shift);
    if (type->kind == KIND_BOOL)
        return TEXT(g, "%s %% 3 == 0", bits);
    if (type->kind == KIND_FLOAT)
        return TEXT(g, "round<%s>(%s %% 1000) / 7.0", type->name, bits);
    const Expr number = converted(g, (Expr){bits, integer_type(g, "usize")}, type);
    return fitted(g, number, type).text;
}

static void fill_array(Generator *g, Place array, Noise noise)
{
    const char *counter = fresh_name(g, "i");
    g->body.cost += (uint64_t)g->context.repeats * array.type->count;
    line(g, "for (%s in 0..%s.length) { %s[%s] = %s; }", counter, array.text, array.text, counter,
         noise_at(g, noise, array.type->inner, counter));
}

void scramble(Generator *g, Place array)
{
    fill_array(g, array, any_noise(g));
}

/* One element may be extreme, so that a loop fails late. */
Place declare_buffer(Generator *g, const Type *element, uint32_t length, Noise noise)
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
        fill_array(g, buffer, noise);
    } else {
        line(g, "var %s = %s.create();", name, type->name);
        line(g, "for (%s in 0..%uusize) { %s.push(%s)!; }", counter, length, name,
             noise_at(g, noise, element, counter));
    }
    const bool is_entry = !g->body.function->name;
    if (element->kind == KIND_INTEGER && chance(g, is_entry ? 70 : 5 * g->slip_percent)) {
        const Wide extremes[] = {type_maximum(element), type_minimum(element), element->most + 1,
                                 element->least - 1, (Wide)1 << below(g, element->count)};
        const uint32_t at = chance(g, 40) ? length - 1 : below(g, length);
        const Expr extreme = integer_literal(g, element, extremes[below(g, COUNT_OF(extremes))]);
        line(g, "%s{ %s[%u] = %s; }", is_entry ? "if (input == 2) " : "", name, at, extreme.text);
    }
    return buffer;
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
        const uint32_t near_length = length - 1 + below(g, 3);
        declare_buffer(g, element, near_length, any_noise(g));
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
