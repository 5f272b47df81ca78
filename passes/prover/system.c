/* Fourier-Motzkin elimination with integer rounding. Most derived rows are implied by the variables' ranges
 * and are dropped at once, which is what keeps it small. */
#include "passes/prover/system.h"

#include <assert.h>

enum { MAX_ROWS = 96, MAX_DERIVED_TERMS = 10, INEXACT_PENALTY = 64 };

static uint64_t hash_monomial(Monomial monomial)
{
    const uint64_t mixed = monomial_key(monomial) * 0x9e3779b97f4a7c15U;
    return mixed ^ mixed >> 37;
}

static uint64_t hash_terms(Poly e)
{
    uint64_t hash = 0;
    for (uint32_t i = 0; i < e.count; i++)
        hash += (uint64_t)e.terms[i].times * hash_monomial(e.terms[i].of);
    return hash;
}

/* Where the monomial is in the index, or would go. */
static size_t index_place(const System *system, Monomial monomial)
{
    size_t place = hash_monomial(monomial) >> 56;
    while (system->index[place] &&
           monomial_key(system->ranges.items[system->index[place] - 1].of) != monomial_key(monomial))
        place = (place + 1) % SYSTEM_INDEX_SIZE;
    return place;
}

static Range *find_range(const System *system, Monomial monomial)
{
    const uint8_t entry = system->index[index_place(system, monomial)];
    return entry ? &system->ranges.items[entry - 1] : NULL;
}

/* Gives each variable a range. Returns a bit for each, or 0 if there are too many. */
static uint64_t enter_variables(System *system, Poly e)
{
    uint64_t variables = 0;
    for (uint32_t i = 0; i < e.count; i++) {
        uint8_t *entry = &system->index[index_place(system, e.terms[i].of)];
        if (!*entry && system->ranges.count == SYSTEM_MAX_VARIABLES)
            return 0;
        if (!*entry) {
            LIST_PUSH(system->arena, &system->ranges, (Range){.of = e.terms[i].of});
            *entry = (uint8_t)system->ranges.count;
        }
        variables |= (uint64_t)1 << *entry % 64;
    }
    return variables;
}

const Range *system_range(const System *system, Monomial monomial)
{
    return find_range(system, monomial);
}

static Wide magnitude(Wide n)
{
    return n < 0 ? -n : n;
}

/* The bound that keeps `sign` times the term from being smaller, or null. */
static const Fact *bound_below(const System *system, const Term *term, int sign)
{
    const Range *range = find_range(system, term->of);
    if (!range)
        return NULL;
    return (term->times > 0) == (sign > 0) ? range->lower : range->upper;
}

/* The least that `sign * e` can be within the ranges, if they tell. */
static bool least_value(const System *system, Poly e, int sign, Wide *least)
{
    *least = sign * e.constant;
    for (uint32_t i = 0; i < e.count; i++) {
        const Fact *bound = bound_below(system, &e.terms[i], sign);
        Wide part = 0;
        if (!bound || __builtin_mul_overflow(magnitude(e.terms[i].times), bound->form.constant, &part) ||
            __builtin_add_overflow(*least, part, least))
            return false;
    }
    return true;
}

/* The fact, with every term but `kept` replaced by its bound. */
static const Fact *substitute_bounds(const System *system, const Fact *fact, uint32_t kept)
{
    Part parts[POLY_MAX_TERMS + 1];
    uint32_t count = 0;
    parts[count++] = (Part){.times = 1, .fact = fact};
    for (uint32_t i = 0; i < fact->form.count; i++) {
        const Term *term = &fact->form.terms[i];
        if (i == kept)
            continue;
        parts[count] = (Part){.times = magnitude(term->times), .fact = bound_below(system, term, 1)};
        if (!parts[count++].fact)
            return NULL;
    }
    return fact_sum(system->arena, parts, count);
}

static uint32_t mark_of(uint64_t hash)
{
    return (uint32_t)(hash >> 32) % SYSTEM_ROW_MARKS;
}

/* Most searches fail, and the marks tell so at once. */
static Inequality *find_row(const System *system, Poly e, int sign)
{
    const uint64_t hash = sign > 0 ? hash_terms(e) : -hash_terms(e);
    if (!(system->row_marks[mark_of(hash) / 64] >> mark_of(hash) % 64 & 1))
        return NULL;
    LIST_EACH (row, &system->rows)
        if (row->hash == hash && same_terms(row->fact->form, e, sign))
            return row;
    return NULL;
}

static const Fact *tightened(Arena *arena, const Fact *fact)
{
    const bool is_tight = fact->kind == FACT_SUM || poly_tighten(arena, fact->form).terms == fact->form.terms;
    return is_tight ? fact : fact_sum(arena, &(Part){.times = 1, .fact = fact}, 1);
}

const Fact *system_conflict(const System *system, const Fact *fact)
{
    fact = tightened(system->arena, fact);
    const Inequality *opposite = find_row(system, fact->form, -1);
    if (opposite && opposite->fact->form.constant + fact->form.constant > 0)
        return fact_add(system->arena, 1, fact, 1, opposite->fact);
    Wide least = 0;
    return least_value(system, fact->form, 1, &least) && least > 0
               ? substitute_bounds(system, fact, UINT32_MAX)
               : NULL;
}

static bool add_row(System *system, const Fact *fact, Lineage lineage)
{
    Inequality *row = find_row(system, fact->form, 1);
    /* A row that stands for another must not be pruned where that one would not be. */
    if (row)
        row->lineage = lineage =
            (Lineage){lineage.rows & row->lineage.rows, lineage.variables | row->lineage.variables};
    if (row ? row->fact->form.constant >= fact->form.constant : system->rows.count >= MAX_ROWS)
        return false;
    if (!row) {
        LIST_PUSH(system->arena, &system->rows, (Inequality){.hash = hash_terms(fact->form)});
        row = &LIST_LAST(&system->rows);
        system->row_marks[mark_of(row->hash) / 64] |= (uint64_t)1 << mark_of(row->hash) % 64;
    }
    row->fact = fact;
    row->lineage = lineage;
    Inequality *opposite = find_row(system, fact->form, -1);
    if (opposite && opposite->fact->form.constant + fact->form.constant == 0)
        row->is_equation = opposite->is_equation = true;
    return true;
}

/* A gathered row has no lineage yet. */
static void add_inequality(System *system, const Fact *fact, Lineage lineage)
{
    if (!fact || system->contradiction)
        return;
    --*system->budget;
    fact = tightened(system->arena, fact);
    Wide slack = 0;
    if (least_value(system, fact->form, -1, &slack) && slack >= 0)
        return;
    system->contradiction = system_conflict(system, fact);
    if (system->contradiction || !fact->form.count)
        return;

    const uint64_t variables = enter_variables(system, fact->form);
    if (!variables)
        return;
    if (!lineage.variables && fact->form.count > 1)
        lineage =
            (Lineage){system->gathered_rows < 64 ? (uint64_t)1 << system->gathered_rows++ : 0, variables};
    if (fact->form.count == 1) {
        Range *range = find_range(system, fact->form.terms[0].of);
        *(fact->form.terms[0].times > 0 ? &range->upper : &range->lower) = fact;
    } else if (!add_row(system, fact, lineage)) {
        return;
    }
    if (fact->rests_on & system->watched)
        LIST_PUSH(system->arena, &system->residues, fact);
}

void system_add(System *system, const Fact *fact)
{
    add_inequality(system, fact, (Lineage){0});
    if (fact && fact->is_equation)
        add_inequality(system, fact_sum(system->arena, &(Part){.times = -1, .fact = fact}, 1), (Lineage){0});
}

void system_propagate(System *system)
{
    /* Last first, since facts are gathered outward from the goal. */
    for (uint32_t i = system->rows.count; i-- > 0;) {
        const Fact *fact = system->rows.items[i].fact;
        for (uint32_t term = 0; term < fact->form.count; term++)
            add_inequality(system, substitute_bounds(system, fact, term), (Lineage){0});
    }
}

System system_copy(const System *system)
{
    System copy = *system;
    copy.ranges.items = ARENA_COPY(system->arena, Range, system->ranges.items, system->ranges.count);
    copy.ranges.capacity = copy.ranges.count;
    copy.rows.items = ARENA_COPY(system->arena, Inequality, system->rows.items, system->rows.count);
    copy.rows.capacity = copy.rows.count;
    copy.residues.capacity = copy.residues.count;
    return copy;
}

/* How a variable occurs in the rows. Each pair is indexed by whether its coefficient is positive. */
typedef struct {
    uint32_t rows[2];
    bool is_scaled[2];
    bool has_definition;
} Occurrence;

static uint32_t cost_of(const Range *range, const Occurrence *use)
{
    if (use->has_definition)
        return 0;
    /* Between two scaled bounds there may be a rational and no integer, which elimination would forget. */
    return use->rows[0] * use->rows[1] + (range->lower ? use->rows[1] : 0) +
           (range->upper ? use->rows[0] : 0) + (use->is_scaled[0] && use->is_scaled[1] ? INEXACT_PENALTY : 0);
}

static const Range *choose_variable(const System *system, Ranking ranking, const void *context)
{
    Occurrence *uses = ARENA_ARRAY(system->arena, Occurrence, system->ranges.count);
    LIST_EACH (row, &system->rows)
        for (uint32_t i = 0; i < row->fact->form.count; i++) {
            const Term *term = &row->fact->form.terms[i];
            Occurrence *use = &uses[find_range(system, term->of) - system->ranges.items];
            use->rows[term->times > 0]++;
            use->is_scaled[term->times > 0] |= magnitude(term->times) > 1;
            use->has_definition |= row->is_equation && magnitude(term->times) == 1;
        }

    const Range *best = NULL;
    uint64_t best_score = 0;
    for (uint32_t i = 0; i < system->ranges.count; i++) {
        const Range *range = &system->ranges.items[i];
        const uint64_t rank = ranking ? ranking(context, range->of) : 1;
        const uint64_t score = rank << 32 | (UINT32_MAX - cost_of(range, &uses[i]));
        if (rank && uses[i].rows[0] + uses[i].rows[1] && score > best_score) {
            best = range;
            best_score = score;
        }
    }
    return best;
}

/* By Imbert's theorem, a sum of more rows than it has lost variables, plus one, follows from the other sums.
 * One more row is let through, since rounding and the ranges are outside that argument. */
static void cancel(System *system, Monomial monomial, const Inequality *upper, const Inequality *lower)
{
    assert(upper->fact && lower->fact);
    Wide above = poly_coefficient(upper->fact->form, monomial);
    Wide below = -poly_coefficient(lower->fact->form, monomial);
    const Wide common = wide_gcd(above, below);
    if (common > 1) {
        above /= common;
        below /= common;
    }
    const Lineage lineage = {upper->lineage.rows | lower->lineage.rows,
                             upper->lineage.variables | lower->lineage.variables};
    const int most_terms = __builtin_popcountll(lineage.variables) + 2 - __builtin_popcountll(lineage.rows);
    const Fact *sum = fact_add(system->arena, below, upper->fact, above, lower->fact);
    if (sum && (sum->form.count <= 1 ||
                ((int)sum->form.count <= most_terms && sum->form.count <= MAX_DERIVED_TERMS)))
        add_inequality(system, sum, lineage);
    else
        --*system->budget;
}

static void eliminate(System *system, Range range)
{
    LIST(Inequality) sides[2] = {0};
    Inequality definition[2] = {0};
    uint32_t kept = 0;
    LIST_EACH (row, &system->rows) {
        const Wide times = poly_coefficient(row->fact->form, range.of);
        const Fact *other = definition[times < 0].fact;
        if (!times)
            system->rows.items[kept++] = *row;
        else if (row->is_equation && magnitude(times) == 1 && !definition[times > 0].fact &&
                 (!other || same_terms(other->form, row->fact->form, -1)))
            definition[times > 0] = *row;
        else
            LIST_PUSH(system->arena, &sides[times > 0], *row);
    }
    system->rows.count = kept;
    if (range.lower)
        LIST_PUSH(system->arena, &sides[0], (Inequality){.fact = range.lower});
    if (range.upper)
        LIST_PUSH(system->arena, &sides[1], (Inequality){.fact = range.upper});

    /* With an equation it is enough to substitute. */
    if (definition[0].fact && definition[1].fact) {
        LIST_EACH (upper, &sides[1])
            cancel(system, range.of, upper, &definition[0]);
        LIST_EACH (lower, &sides[0])
            cancel(system, range.of, &definition[1], lower);
        return;
    }
    LIST_EACH (upper, &sides[1])
        LIST_EACH (lower, &sides[0])
            if ((upper->fact != range.upper || lower->fact != range.lower) && !system->contradiction &&
                *system->budget > 0)
                cancel(system, range.of, upper, lower);
}

void system_eliminate(System *system, Ranking ranking, const void *context)
{
    while (!system->contradiction && *system->budget > 0) {
        const Range *range = choose_variable(system, ranking, context);
        if (!range)
            return;
        eliminate(system, *range);
    }
}
