/* Multiplies facts, so that linear reasoning can bound a product. For a term `x * y`, each short fact about
 * `x` is multiplied by the lower bound of `y`: `i < n` and `n >= 0` give `i * n + n <= n * n`. */
#include "passes/prover/query.h"

enum { MAX_PRODUCT_TERMS = 6, MAX_FACTOR_TERMS = 3 };

static bool can_be_factor(const Fact *fact)
{
    if (!fact || fact->form.count > MAX_FACTOR_TERMS)
        return false;
    for (uint32_t i = 0; i < fact->form.count; i++)
        if (fact->form.terms[i].of.second.code || atom_kind(fact->form.terms[i].of.first) != ATOM_VALUE)
            return false;
    return true;
}

static void add_product(System *system, const Fact *a, const Fact *b)
{
    if (can_be_factor(a) && can_be_factor(b))
        system_add(system, fact_product(system->arena, a, b));
}

static Range range_of(const System *system, Atom atom)
{
    const Range *range = system_range(system, (Monomial){.first = atom});
    return range ? *range : (Range){.of.first = atom};
}

static void multiply_rows(System *system, const System *linear, Atom atom, const Fact *factor)
{
    LIST_EACH (row, &linear->rows)
        if (poly_coefficient(row->fact->form, (Monomial){.first = atom}))
            add_product(system, row->fact, factor);
}

bool add_products(System *system)
{
    bool has_products = false;
    LIST_EACH (range, &system->ranges)
        has_products |= range->of.second.code != 0;
    if (!has_products)
        return false;

    system_propagate(system);
    const System linear = system_copy(system);
    /* The list grows as products bring in new terms. */
    for (uint32_t i = 0, done = 0; i < system->ranges.count && done < MAX_PRODUCT_TERMS; i++) {
        const Monomial product = system->ranges.items[i].of;
        if (!product.second.code)
            continue;
        done++;
        const Range x = range_of(&linear, product.first);
        const Range y = range_of(&linear, product.second);
        add_product(system, x.lower, y.lower);
        add_product(system, x.upper, y.lower);
        add_product(system, x.lower, y.upper);
        add_product(system, x.upper, y.upper);
        multiply_rows(system, &linear, product.first, y.lower);
        multiply_rows(system, &linear, product.second, x.lower);
    }
    return true;
}
