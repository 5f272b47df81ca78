/* Derives facts from facts. */
#include "passes/prover/fact.h"

Fact *fact_create(Arena *arena, Fact fact, const Part *parts, uint32_t count)
{
    fact.parts = ARENA_COPY(arena, Part, parts, count);
    fact.part_count = count;
    for (uint32_t i = 0; i < count; i++)
        fact.rests_on |= parts[i].fact->rests_on;
    return ARENA_COPY(arena, Fact, &fact, 1);
}

static const Fact *rounded(Arena *arena, Poly sum, const Part *parts, uint32_t count)
{
    if (sum.is_invalid)
        return NULL;
    const Poly form = poly_tighten(arena, sum);
    return fact_create(
        arena, (Fact){.kind = FACT_SUM, .is_rounded = form.terms != sum.terms, .form = form, .raw = form},
        parts, count);
}

const Fact *fact_sum(Arena *arena, const Part *parts, uint32_t count)
{
    Poly sum = poly_constant(0);
    for (uint32_t i = 0; i < count; i++)
        sum = poly_combine(arena, 1, sum, parts[i].times, parts[i].fact->form);
    return rounded(arena, sum, parts, count);
}

const Fact *fact_add(Arena *arena, Wide m, const Fact *a, Wide n, const Fact *b)
{
    const Part parts[] = {{.times = m, .fact = a}, {.times = n, .fact = b}};
    return rounded(arena, poly_combine(arena, m, a->form, n, b->form), parts, COUNT_OF(parts));
}

const Fact *fact_product(Arena *arena, const Fact *a, const Fact *b)
{
    const Poly form = poly_subtract(arena, poly_constant(0), poly_multiply(arena, a->form, b->form));
    const Part parts[] = {{.fact = a}, {.fact = b}};
    if (form.is_invalid)
        return NULL;
    return fact_create(arena, (Fact){.kind = FACT_PRODUCT, .form = form, .raw = form}, parts,
                       COUNT_OF(parts));
}

bool same_terms(Poly a, Poly b, int sign)
{
    if (a.count != b.count)
        return false;
    for (uint32_t i = 0; i < a.count; i++)
        if (monomial_key(a.terms[i].of) != monomial_key(b.terms[i].of) ||
            a.terms[i].times != sign * b.terms[i].times)
            return false;
    return true;
}
