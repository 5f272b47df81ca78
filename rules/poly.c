/* Exact polynomial arithmetic. Trusted: no step wraps, and only `poly_tighten` rounds. */
#include "rules/poly.h"

/* Numbers stay within this, so that negating one cannot overflow. */
#define WIDE_LIMIT ((Wide)1 << 126)

static bool is_small(Wide n)
{
    return n == (int64_t)n;
}

static bool multiply(Wide a, Wide b, Wide *product)
{
    if (!is_small(a) || !is_small(b))
        return !__builtin_mul_overflow(a, b, product);
    *product = a * b;
    return true;
}

static bool combine(Wide m, Wide a, Wide n, Wide b, Wide *result)
{
    Wide left = 0;
    Wide right = 0;
    return multiply(m, a, &left) && multiply(n, b, &right) && !__builtin_add_overflow(left, right, result) &&
           -WIDE_LIMIT < *result && *result < WIDE_LIMIT;
}

static Poly single_term(Arena *arena, Wide times, Monomial monomial)
{
    const Term term = {times, monomial};
    return (Poly){.terms = ARENA_COPY(arena, Term, &term, 1), .count = 1};
}

Poly poly_atom(Arena *arena, Atom atom)
{
    return single_term(arena, 1, (Monomial){.first = atom});
}

Poly poly_combine(Arena *arena, Wide m, Poly a, Wide n, Poly b)
{
    Term terms[2 * POLY_MAX_TERMS];
    Poly sum = {0};
    if (a.is_invalid || b.is_invalid || !combine(m, a.constant, n, b.constant, &sum.constant))
        return POLY_INVALID;

    for (uint32_t i = 0, j = 0; i < a.count || j < b.count;) {
        const bool in_a =
            j == b.count || (i < a.count && monomial_key(a.terms[i].of) <= monomial_key(b.terms[j].of));
        const bool in_b =
            !in_a || (j < b.count && monomial_key(a.terms[i].of) == monomial_key(b.terms[j].of));
        Term *term = &terms[sum.count];
        term->of = in_a ? a.terms[i].of : b.terms[j].of;
        const Wide from_a = in_a ? a.terms[i++].times : 0;
        const Wide from_b = in_b ? b.terms[j++].times : 0;
        if (!combine(m, from_a, n, from_b, &term->times))
            return POLY_INVALID;
        sum.count += term->times != 0;
    }
    if (sum.count > POLY_MAX_TERMS)
        return POLY_INVALID;
    sum.terms = ARENA_COPY(arena, Term, terms, sum.count);
    return sum;
}

Poly poly_subtract(Arena *arena, Poly a, Poly b)
{
    return poly_combine(arena, 1, a, -1, b);
}

Poly poly_offset(Poly a, Wide constant)
{
    return combine(1, a.constant, 1, constant, &a.constant) ? a : POLY_INVALID;
}

Poly poly_deny(Arena *arena, Poly e)
{
    return poly_subtract(arena, poly_constant(1), e);
}

Poly poly_multiply(Arena *arena, Poly a, Poly b)
{
    Poly a_terms = a;
    a_terms.constant = 0;
    Poly product = poly_combine(arena, a.constant, b, b.constant, a_terms);
    for (const Term *x = a.terms; a.count && x < a.terms + a.count; x++)
        for (const Term *y = b.terms; b.count && y < b.terms + b.count; y++) {
            if (x->of.second.code || y->of.second.code || product.is_invalid)
                return POLY_INVALID;
            const bool x_first = x->of.first.code >= y->of.first.code;
            const Monomial both = {x_first ? x->of.first : y->of.first, x_first ? y->of.first : x->of.first};
            product = poly_combine(arena, 1, product, x->times, single_term(arena, y->times, both));
        }
    return product;
}

Poly poly_tighten(Arena *arena, Poly e)
{
    Wide factor = 0;
    for (uint32_t i = 0; i < e.count && factor != 1; i++)
        factor = wide_gcd(factor, e.terms[i].times);
    if (factor <= 1)
        return e;

    Term *terms = ARENA_COPY(arena, Term, e.terms, e.count);
    for (uint32_t i = 0; i < e.count; i++)
        terms[i].times /= factor;
    return (Poly){
        .terms = terms, .count = e.count, .constant = e.constant / factor + (e.constant % factor > 0)};
}

Wide poly_coefficient(Poly e, Monomial monomial)
{
    for (uint32_t i = 0; i < e.count; i++)
        if (monomial_key(e.terms[i].of) == monomial_key(monomial))
            return e.terms[i].times;
    return 0;
}

Poly poly_substitute(Arena *arena, Poly e, Binding binding, const void *context)
{
    Poly result = e.is_invalid ? e : poly_constant(e.constant);
    for (uint32_t i = 0; i < e.count; i++) {
        const Monomial monomial = e.terms[i].of;
        Poly bound = binding(arena, context, monomial.first);
        if (monomial.second.code)
            bound = poly_multiply(arena, bound, binding(arena, context, monomial.second));
        result = poly_combine(arena, 1, result, e.terms[i].times, bound);
    }
    return result;
}
