/* Turns a derivation into the steps of a witness.
 * Nested sums become one. The checker reads citations with their values as they stand, so each sum also gets
 * the definitions that cancel whatever the prover had written out. */
#include "passes/prover/query.h"

enum { MAX_STEPS = 600 };

typedef struct {
    Arena *arena, *scratch;
    const Knowledge *knowledge;
    Facts assumptions;
    uint32_t steps, depth;
    bool has_failed;
} Emitter;

typedef LIST(Part) Parts;

static Step *emit(Emitter *e, const Fact *fact);

static Step *new_step(Emitter *e, Step step)
{
    e->has_failed |= ++e->steps > MAX_STEPS;
    step.times = 1;
    return step_create(e->arena, step);
}

static void add_part(Emitter *e, Step *step, Wide times, Step *part)
{
    part->times = times;
    LIST_PUSH(e->arena, &step->parts, part);
}

static void flatten(Emitter *e, const Fact *sum, Wide times, Parts *leaves)
{
    e->has_failed |= ++e->steps > MAX_STEPS;
    for (uint32_t i = 0; i < sum->part_count && !e->has_failed; i++) {
        Part part = sum->parts[i];
        e->has_failed |= __builtin_mul_overflow(part.times, times, &part.times);
        if (part.fact->kind == FACT_SUM && !part.fact->is_rounded) {
            flatten(e, part.fact, part.times, leaves);
            continue;
        }
        Part *same = NULL;
        LIST_EACH (leaf, leaves)
            if (leaf->fact == part.fact)
                same = leaf;
        if (same)
            e->has_failed |= __builtin_add_overflow(same->times, part.times, &same->times);
        else
            LIST_PUSH(e->scratch, leaves, part);
    }
}

static const Fact *definition_of(const Emitter *e, Atom atom)
{
    return atom_kind(atom) == ATOM_VALUE ? knowledge_of_atom(e->knowledge, atom)->definition : NULL;
}

/* Cancels the newest term that has a value with a definition. Returns whether there was one. */
static bool write_out_term(Emitter *e, Step *sum, Poly *total)
{
    for (uint32_t i = total->count; i-- > 0;) {
        const Term term = total->terms[i];
        const bool by_first = definition_of(e, term.of.first) != NULL;
        const Fact *definition = definition_of(e, by_first ? term.of.first : term.of.second);
        const Atom other = by_first ? term.of.second : term.of.first;
        if (!definition)
            continue;

        Step *step = emit(e, definition);
        Poly equation = definition->raw;
        if (other.code) {
            Step *scaled = new_step(e, (Step){.kind = STEP_SCALE, .value = {atom_number(other)}});
            add_part(e, scaled, 1, step);
            step = scaled;
            equation = poly_multiply(e->scratch, equation, poly_atom(e->scratch, other));
        }
        add_part(e, sum, -term.times, step);
        *total = poly_combine(e->scratch, 1, *total, -term.times, equation);
        return true;
    }
    return false;
}

/* A step that the checker reads as exactly the fact's form. */
static Step *emit_sum(Emitter *e, const Fact *fact)
{
    Parts leaves = {0};
    if (fact->kind == FACT_SUM)
        flatten(e, fact, 1, &leaves);
    else
        LIST_PUSH(e->scratch, &leaves, (Part){.times = 1, .fact = fact});

    Step *sum = new_step(e, (Step){.kind = STEP_SUM});
    Poly total = poly_constant(0);
    LIST_EACH (leaf, &leaves) {
        if (!leaf->times)
            continue;
        add_part(e, sum, leaf->times, emit(e, leaf->fact));
        total = poly_combine(e->scratch, 1, total, leaf->times, leaf->fact->raw);
    }
    while (!e->has_failed && write_out_term(e, sum, &total))
        continue;

    const Poly tight = poly_tighten(e->scratch, total);
    e->has_failed |=
        tight.is_invalid || !same_terms(tight, fact->form, 1) || tight.constant != fact->form.constant;
    const bool adds_nothing =
        sum->parts.count == 1 && sum->parts.items[0]->times == 1 && tight.terms == total.terms;
    return adds_nothing ? sum->parts.items[0] : sum;
}

static bool is_newest_assumption(const Emitter *e, const Step *step)
{
    return step->kind == STEP_ASSUMED && step->index == e->assumptions.count - 1;
}

static Step *emit_refuting(Emitter *e, const Fact *assumption, const Fact *contradiction)
{
    LIST_PUSH(e->scratch, &e->assumptions, assumption);
    Step *step = emit_sum(e, contradiction);

    /* The checker adds the newest assumption by itself. */
    Step **parts = step->parts.items;
    if (step->kind == STEP_SUM && step->parts.count == 2 && parts[0]->times == 1 && parts[1]->times == 1)
        step = is_newest_assumption(e, parts[0])   ? parts[1]
               : is_newest_assumption(e, parts[1]) ? parts[0]
                                                   : step;
    e->assumptions.count--;
    return step;
}

static Step *emit_assumption(Emitter *e, const Fact *fact)
{
    uint32_t index = 0;
    while (index < e->assumptions.count && e->assumptions.items[index] != fact)
        index++;
    e->has_failed |= index == e->assumptions.count;
    return new_step(e, (Step){.kind = STEP_ASSUMED, .index = index});
}

static Step *emit_head(Emitter *e, const Fact *fact)
{
    if (fact->kind == FACT_PRODUCT)
        return new_step(e, (Step){.kind = STEP_PRODUCT});
    if (fact->kind != FACT_SPLIT)
        return new_step(e, *fact->citation);
    const Statement first_side =
        statement_copy(e->arena, &(Statement){.conclusion = fact->parts[0].assumption->raw});
    return new_step(e,
                    (Step){.kind = STEP_SPLIT, .statement = ARENA_COPY(e->arena, Statement, &first_side, 1)});
}

/* A step that the checker reads as the fact's `raw`. */
static Step *emit(Emitter *e, const Fact *fact)
{
    e->has_failed |= 2 * e->depth + 4 > WITNESS_MAX_DEPTH;
    if (fact->kind == FACT_ASSUMED || e->has_failed)
        return emit_assumption(e, fact);

    e->depth++;
    Step *step = fact->kind == FACT_SUM ? emit_sum(e, fact) : emit_head(e, fact);
    for (uint32_t i = 0; fact->kind != FACT_SUM && i < fact->part_count; i++) {
        const Part *part = &fact->parts[i];
        add_part(e, step, 1,
                 part->assumption ? emit_refuting(e, part->assumption, part->fact) : emit_sum(e, part->fact));
    }
    e->depth--;
    return step;
}

static Emitter emitter_for(const Query *query)
{
    return (Emitter){.arena = query->prover->arena, .scratch = query->arena, .knowledge = query->knowledge};
}

Step *emit_refutation(const Query *query, const Fact *contradiction)
{
    Emitter e = emitter_for(query);
    for (uint32_t i = 0; i < query->premise_count; i++)
        LIST_PUSH(e.scratch, &e.assumptions, query->frames[i].assumption);
    Step *step = emit_refuting(&e, query->frames[query->premise_count].assumption, contradiction);
    return e.has_failed ? NULL : step;
}

Step *emit_citation(const Query *query, const Fact *fact)
{
    Emitter e = emitter_for(query);
    Step *step = emit(&e, fact);
    return e.has_failed ? NULL : step;
}
