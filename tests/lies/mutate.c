/* Changes true records a little: their immediates, statements and parts, or the site that they stand at. */
#include "tests/lies/liar.h"

#include <string.h>

static const MirFunction *function_of(const Story *story, const Record *record)
{
    return mir_function(story->program, record->function);
}

Entry *pick_entry(Liar *liar, const Story *story, bool (*test)(const Entry *))
{
    typedef LIST(Entry *) Entries;
    Entries by_pass[PASS_COUNT] = {0};
    LIST(const Entries *) passes = {0};
    LIST_EACH (entry, &story->entries) {
        if (!test(entry))
            continue;
        Entries *entries = &by_pass[record_pass(story->program, &entry->record)];
        if (!entries->count)
            LIST_PUSH(liar->arena, &passes, entries);
        LIST_PUSH(liar->arena, entries, entry);
    }
    const Entries *chosen = passes.count ? PICK(liar, &passes) : NULL;
    return chosen ? PICK(liar, chosen) : NULL;
}

/* Mostly a neighbour or any number in range, and now and then one at or past an end. */
static uint32_t other_number(Liar *liar, uint32_t number, uint32_t count)
{
    const uint32_t ends[] = {0, count, count + 1, ATOM_MAX_NUMBER};
    if (one_in(liar, 8))
        return PICK_OF(liar, ends) & ATOM_MAX_NUMBER;
    if (one_in(liar, 3))
        return draw(liar, count) & ATOM_MAX_NUMBER;
    const uint32_t distance = 1 + draw(liar, 2);
    return number >= distance && one_in(liar, 2) ? number - distance : (number + distance) & ATOM_MAX_NUMBER;
}

static ValueId other_value(Liar *liar, const MirFunction *function, ValueId value)
{
    Values alike = {0};
    if (value.n && value.n < function->insts.count && one_in(liar, 2))
        EACH_VALUE (other, function)
            if (other.n != value.n && mir_inst(function, other)->op == mir_inst(function, value)->op)
                LIST_PUSH(liar->arena, &alike, other);
    return alike.count ? PICK(liar, &alike) : (ValueId){other_number(liar, value.n, function->insts.count)};
}

static Atom other_atom(Liar *liar, const MirFunction *function, Atom atom)
{
    const AtomKind kind = atom.code && !one_in(liar, 3) ? atom_kind(atom) : 1 + draw(liar, ATOM_ROLE);
    const uint32_t number = atom_number(atom);
    if (kind == ATOM_VALUE || kind == ATOM_QUOTIENT)
        return atom_make(kind, other_value(liar, function, (ValueId){number}).n);
    if (kind == ATOM_ROLE)
        return atom_make(kind, draw(liar, ROLE_COUNT));
    return atom_make(kind, other_number(liar, number, kind == ATOM_TRIPS ? function->blocks.count : 4));
}

static Poly other_poly(Liar *liar, const MirFunction *function, Poly e)
{
    Arena *arena = liar->arena;
    const Wide offsets[] = {1, 1, -1, -1, 2, 255, (Wide)1 << 64, -((Wide)1 << 64), (Wide)1 << 126};
    const Term term = e.count ? e.terms[draw(liar, e.count)] : (Term){.times = 1};
    const Poly alone = {.terms = &term, .count = e.count != 0};
    const Poly atom = poly_atom(arena, other_atom(liar, function, term.of.first));
    Poly other;
    switch (draw(liar, 8)) {
    case 0: other = poly_deny(arena, e); break;
    case 1: other = poly_subtract(arena, e, alone); break;
    case 2: other = poly_combine(arena, 1, e, PICK_OF(liar, offsets), alone); break;
    case 3: other = poly_combine(arena, 1, poly_subtract(arena, e, alone), term.times, atom); break;
    case 4: other = one_in(liar, 2) ? poly_multiply(arena, e, atom) : poly_subtract(arena, e, atom); break;
    default: other = poly_offset(e, PICK_OF(liar, offsets));
    }
    return other.is_invalid ? e : other;
}

/* Weaker or stronger. */
static const Statement *other_statement(Liar *liar, const MirFunction *function, const Statement *statement)
{
    Statement other = statement ? *statement : (Statement){0};
    Poly *premise = other.premise_count ? &other.premises[draw(liar, other.premise_count)] : NULL;
    if (premise && one_in(liar, 3))
        *premise = other.premises[--other.premise_count];
    else if (premise && one_in(liar, 2))
        *premise = other_poly(liar, function, *premise);
    else if (one_in(liar, 8) && other.premise_count < STATEMENT_MAX_PREMISES)
        other.premises[other.premise_count++] = other_poly(liar, function, other.conclusion);
    else if (one_in(liar, 8))
        other.is_equation = !other.is_equation;
    else
        other.conclusion = other_poly(liar, function, other.conclusion);
    return ARENA_COPY(liar->arena, Statement, &other, 1);
}

static const char *other_id(Liar *liar, const Story *story, const Record *record, const Step *step)
{
    const MirFunction *function = function_of(story, record);
    if (step->kind != STEP_FACT) {
        const SiteKind kind = record->value.n && !one_in(liar, 8)
                                  ? mir_inst(function, record->value)->site->kind
                                  : draw(liar, SITE_KIND_COUNT);
        return story->rules->by_kind[kind].count ? PICK(liar, &story->rules->by_kind[kind])->id : "none";
    }
    const bool exists = step->value.n && step->value.n < function->insts.count;
    const FactRows *rows =
        &story->rules->by_op[exists && !one_in(liar, 4) ? mir_inst(function, step->value)->op : OP_LT];
    return rows->count ? PICK(liar, rows)->id : "none";
}

static void change_immediate(Liar *liar, const Story *story, const Record *record, Step *step, char shape)
{
    const MirFunction *function = function_of(story, record);
    if (step_has_immediate(step, 'f') && step->function.n &&
        step->function.n < story->program->functions.count)
        function = mir_function(story->program, step->function);
    switch (shape) {
    case 'f': step->function.n = other_number(liar, step->function.n, story->program->functions.count); break;
    case 'v': step->value = other_value(liar, function, step->value); break;
    case 'b': step->block.n = other_number(liar, step->block.n, function->blocks.count); break;
    case 'k': step->variant = other_number(liar, step->variant, 2); break;
    case 'n': step->index = other_number(liar, step->index, step->index + GUARD_COUNT); break;
    case 'i': step->id = other_id(liar, story, record, step); break;
    default: step->statement = other_statement(liar, function, step->statement);
    }
}

static const char shapes[] = "fvbknis";

static int part_count(StepKind kind)
{
#define X(name, text, immediates, parts) parts,
    static const int counts[] = {WITNESS_STEPS(X)};
#undef X
    return counts[kind];
}

Step *any_step(Liar *liar, const Story *story, const Record *record, StepKind kind)
{
    Step *step = step_create(
        liar->arena, (Step){.kind = kind, .function = record->function, .value = record->value, .times = 1});
    for (const char *shape = shapes; *shape; shape++)
        if (step_has_immediate(step, *shape) && (!strchr("fn", *shape) || one_in(liar, 2)))
            change_immediate(liar, story, record, step, *shape);
    for (int i = 0; i < part_count(kind); i++)
        LIST_PUSH(liar->arena, &step->parts, any_step(liar, story, record, draw(liar, STEP_SUM)));
    return step;
}

StepKind step_kind_of(Liar *liar, Pass pass)
{
    StepKind kind = draw(liar, STEP_KIND_COUNT);
    while (step_pass(kind) != (pass == PASS_OVERFLOW ? PASS_BOUNDS : pass) && !one_in(liar, 30))
        kind = draw(liar, STEP_KIND_COUNT);
    return kind;
}

static void change_kind(Liar *liar, const Story *story, const Record *record, Step *step)
{
    const Step *other = any_step(liar, story, record, step_kind_of(liar, step_pass(step->kind)));
    step->kind = other->kind;
    step->id = step->id ? step->id : other->id;
    step->statement = step->statement ? step->statement : other->statement;
    if (part_count(step->kind) != ANY_PARTS && part_count(step->kind) != (int)step->parts.count)
        step->parts = other->parts;
}

/* A step from any record, most likely one of the same function. */
static Step *borrowed_step(Liar *liar, const Story *story, const Record *record)
{
    const Record *donor = record;
    for (unsigned tries = 0; tries < 20 && (donor == record || donor->function.n != record->function.n);
         tries++) {
        const Record *other = &PICK(liar, &story->entries).record;
        donor = other->witness ? other : donor;
    }
    Steps steps = {0};
    step_flatten(liar->arena, step_copy(liar->arena, donor->witness), &steps);
    Step *step = PICK(liar, &steps);
    step->times = 1;
    return step;
}

static void change_parts(Liar *liar, const Story *story, const Record *record, Step *step)
{
    static const Wide multipliers[] = {0, -1, 2, 3, (Wide)1 << 126};
    Steps *parts = &step->parts;
    Step **part = &PICK(liar, parts);
    Step **other = &PICK(liar, parts);
    Step *const chosen = *part;
    const bool may_resize = part_count(step->kind) == ANY_PARTS;
    if (may_resize && one_in(liar, 2)) {
        memmove(part, part + 1, (size_t)(&LIST_LAST(parts) - part) * sizeof(Step *));
        parts->count--;
    } else if (step->kind == STEP_SUM && one_in(liar, 2)) {
        chosen->times = PICK_OF(liar, multipliers);
    } else if (chosen->kind == STEP_HOLDER || chosen->kind == STEP_LENT) {
        chosen->kind = chosen->kind == STEP_LENT ? STEP_HOLDER : STEP_LENT;
    } else if (may_resize && one_in(liar, 4)) {
        LIST_PUSH(liar->arena, parts, step_copy(liar->arena, chosen));
    } else if (part != other && one_in(liar, 2)) {
        *part = *other;
        *other = chosen;
    } else {
        *part = chosen->parts.count && one_in(liar, 2) ? PICK(liar, &chosen->parts)
                                                       : borrowed_step(liar, story, record);
    }
}

static void change_step(Liar *liar, const Story *story, const Record *record, Step *step)
{
    LIST(char) immediates = {0};
    for (const char *shape = shapes; *shape; shape++)
        if (step_has_immediate(step, *shape))
            LIST_PUSH(liar->arena, &immediates, *shape);
    if (step->parts.count && (!immediates.count || one_in(liar, 3)))
        change_parts(liar, story, record, step);
    else if (immediates.count && !one_in(liar, 6))
        change_immediate(liar, story, record, step, PICK(liar, &immediates));
    else if (part_count(step->kind) == ANY_PARTS && one_in(liar, 2))
        LIST_PUSH(liar->arena, &step->parts,
                  any_step(liar, story, record, step_kind_of(liar, step_pass(step->kind))));
    else
        change_kind(liar, story, record, step);
}

static void change_witness(Liar *liar, const Story *story, Entry *entry)
{
    if (!entry)
        return;
    Steps steps = {0};
    step_flatten(liar->arena, step_copy(liar->arena, entry->record.witness), &steps);
    change_step(liar, story, &entry->record, one_in(liar, 3) ? steps.items[0] : PICK(liar, &steps));
    entry->record.witness = steps.items[0];
    entry->is_forged = true;
}

static bool optimises(const Entry *entry)
{
    return entry->record.rule != NULL;
}

static bool is_lemma(const Entry *entry)
{
    return !entry->record.value.n;
}

static bool is_written_site(const Entry *entry)
{
    return entry->record.value.n && entry->record.witness;
}

static bool is_advice(const Entry *entry)
{
    return is_written_site(entry) && !optimises(entry);
}

void lie_in_witness(Liar *liar, Story *story)
{
    change_witness(liar, story, pick_entry(liar, story, optimises));
}

void lie_in_lemma(Liar *liar, Story *story)
{
    Entry *entry = pick_entry(liar, story, is_lemma);
    if (!entry || !one_in(liar, 5)) {
        change_witness(liar, story, entry);
        return;
    }
    /* It goes, comes twice, or is said of another function. */
    const Record lemma = entry->record;
    if (one_in(liar, 2)) {
        story_retract(liar->arena, story, entry);
        LIST_EACH (other, &story->entries)
            other->is_forged |= other->record.function.n == lemma.function.n;
        return;
    }
    const FunctionId other = {1 + draw(liar, story->program->functions.count - 1)};
    story_add_lemma(liar->arena, story, one_in(liar, 2) ? other : lemma.function, lemma.witness);
}

void lie_in_advice(Liar *liar, Story *story)
{
    if (one_in(liar, 2)) {
        change_witness(liar, story, pick_entry(liar, story, is_advice));
        return;
    }
    Entry *entry = pick_entry(liar, story, is_written_site);
    if (!entry)
        return;
    const StepKind kind = one_in(liar, 4) ? STEP_OFF + draw(liar, STEP_USE - STEP_OFF)
                                          : step_kind_of(liar, record_pass(story->program, &entry->record));
    entry->record.rule = NULL;
    entry->record.witness = record_pass(story->program, &entry->record) == PASS_SHAPE
                                ? NULL
                                : any_step(liar, story, &entry->record, kind);
    entry->is_forged = true;
}

/* Other decisions may have counted on this one. */
void lie_by_omission(Liar *liar, Story *story)
{
    Entry *entry = pick_entry(liar, story, optimises);
    if (!entry)
        return;
    story_retract(liar->arena, story, entry);
    entry->is_forged = true;
}

void lie_by_transplant(Liar *liar, Story *story)
{
    const Entry *donor = pick_entry(liar, story, optimises);
    if (!donor)
        return;
    const bool stays_near = one_in(liar, 2);
    LIST(Entry *) hosts = {0};
    LIST_EACH (entry, &story->entries)
        if (entry != donor && entry->record.value.n &&
            story_site(story, entry)->site->kind == donor->record.rule->kind &&
            (stays_near ? entry->record.function.n == donor->record.function.n
                        : entry->record.rule != donor->record.rule))
            LIST_PUSH(liar->arena, &hosts, entry);
    if (!hosts.count)
        return;
    Entry *host = PICK(liar, &hosts);
    Steps steps = {0};
    step_flatten(liar->arena, step_copy(liar->arena, donor->record.witness), &steps);
    const uint32_t shift = one_in(liar, 2) ? host->record.value.n - donor->record.value.n : 0;
    LIST_EACH (step, &steps)
        (*step)->value.n = ((*step)->value.n + shift) & ATOM_MAX_NUMBER;
    host->record.rule = donor->record.rule;
    host->record.witness = steps.items[0];
    host->is_forged = true;
}
