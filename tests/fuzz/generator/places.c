/* Finds places: variables, and the fields, elements and contents within them. */
#include "tests/fuzz/generator/generator.h"

enum { MAX_STEPS = 3, MAX_INDEX_DEPTH = 4 };

/* A place that has no text yet, since only the chosen one needs indices. */
typedef struct {
    Place place;
    uint32_t fields[MAX_STEPS]; /* which one each step takes, where it is into a struct */
    uint32_t step_count;
} Path;

typedef struct {
    Generator *g;
    Wanted wanted;
    Path chosen;
    uint32_t total_weight;
} Search;

Place whole_place(Generator *g, Variable *variable)
{
    return (Place){.text = variable->name,
                   .type = variable->type,
                   .root = variable,
                   .is_mutable = can_write(g, variable),
                   .is_movable = can_move(g, variable),
                   .is_reference = variable->is_reference};
}

Place boxed_place(Place box)
{
    box.type = box.type->inner;
    box.is_boxed = true;
    return box;
}

/* The text is left as it is. */
static Place step_into(Place place, uint32_t field)
{
    if (place.type->kind == KIND_BOX)
        return boxed_place(place);
    if (place.type->kind == KIND_STRUCT) {
        place.is_movable &= !place.type->declaration->has_drop_block;
        place.type = place.type->variants.items[0].members.items[field];
        place.is_mutable &= !place.type->is_scoped || place.type->is_mutable;
    } else {
        place.is_mutable &= SLICEABLE >> place.type->kind & 1;
        place.is_movable = false;
        place.type = place.type->inner;
    }
    place.is_reference = place.is_boxed = false;
    return place;
}

Place field_place(Generator *g, Place parent, uint32_t field)
{
    Place place = step_into(parent, field);
    place.text = TEXT(g, "%s.f%u", parent.text, field);
    return place;
}

static bool is_wanted(const Wanted *wanted, Place place)
{
    return (!wanted->kinds || wanted->kinds >> place.type->kind & 1) &&
           (!wanted->type || same_type(wanted->type, place.type)) &&
           (!wanted->element || same_type(wanted->element, place.type->inner)) &&
           (!wanted->is_mutable || place.is_mutable) && (!wanted->is_movable || place.is_movable) &&
           (!(wanted->is_unboxed || wanted->is_movable) || !place.is_boxed);
}

static bool is_hinted(const Generator *g, Place sequence)
{
    LIST_EACH (hint, &g->body.hints)
        if (hint->sequence.root == sequence.root && same_type(hint->sequence.type, sequence.type))
            return true;
    return false;
}

/* How much likelier an element is than its sequence. One that may be empty is mostly left alone. */
static uint32_t element_factor(Generator *g, Place sequence)
{
    if (g->context.expression_depth > MAX_INDEX_DEPTH)
        return 0;
    return is_hinted(g, sequence) ? 5 : sequence.type->kind == KIND_ARRAY || slip(g);
}

static void visit(Search *search, Path path, uint32_t weight)
{
    const Type *type = path.place.type;
    if (is_wanted(&search->wanted, path.place) && below(search->g, search->total_weight += weight) < weight)
        search->chosen = path;
    if (path.step_count == MAX_STEPS)
        return;
    uint32_t parts =
        type->kind == KIND_STRUCT ? type->variants.items[0].members.count : type->kind == KIND_BOX;
    if (is_sequence(type)) {
        weight *= element_factor(search->g, path.place);
        parts = weight > 0;
    }
    for (uint32_t i = 0; i < parts; i++) {
        Path longer = path;
        longer.place = step_into(path.place, i);
        longer.fields[longer.step_count++] = i;
        visit(search, longer, weight);
    }
}

static Place spell(Generator *g, const Path *path)
{
    Place place = whole_place(g, path->place.root);
    for (uint32_t i = 0; i < path->step_count; i++) {
        if (place.type->kind == KIND_STRUCT) {
            place = field_place(g, place, path->fields[i]);
            continue;
        }
        if (is_sequence(place.type))
            place.text = TEXT(g, "%s[%s]", place.text, index_into(g, place));
        place = step_into(place, 0);
    }
    return place;
}

Place find_place(Generator *g, Wanted wanted)
{
    Search search = {.g = g, .wanted = wanted};
    LIST_EACH (variable, &g->body.variables) {
        const bool is_barred = wanted.is_lent && g->context.lender && *variable != g->context.lender;
        if (can_read(g, *variable) && !is_barred)
            visit(&search, (Path){.place = whole_place(g, *variable)}, 3 + (*variable)->index);
    }
    if (!search.total_weight)
        return (Place){0};
    note_use(g, search.chosen.place.root, wanted.is_mutable);
    return spell(g, &search.chosen);
}

static const char *small_index(Generator *g, Wide most)
{
    g->context.expression_depth += 2;
    const char *index = pure_value(g, index_type(g, most)).text;
    g->context.expression_depth -= 2;
    return index;
}

const char *index_into(Generator *g, Place sequence)
{
    const Hint *hint = find_hint(g, sequence.text);
    if (hint && slip(g))
        return TEXT(g, "%s %s 1", hint->index, one_of(g, "+ + -"));
    if (hint && chance(g, 10))
        return chance(g, 50) ? TEXT(g, "%s.length - %u - %s", sequence.text, 1 - slip(g), hint->index)
                             : TEXT(g, "%s / 2", hint->index);
    if (hint)
        return hint->index;
    if (sequence.type->kind == KIND_ARRAY)
        return small_index(g, sequence.type->count - 1);
    if (chance(g, 30))
        return chance(g, 50) ? "0" : TEXT(g, "%s.length - 1", sequence.text);
    return TEXT(g, "%s %% %s.length", small_index(g, UINT64_MAX), sequence.text);
}

const char *range_within(Generator *g, Place sequence)
{
    const char *length = TEXT(g, "%s.length", sequence.text);
    const Hint *hint = find_hint(g, sequence.text);
    if (!hint && chance(g, 50))
        return "..";
    const char *middle = hint            ? hint->index
                         : chance(g, 30) ? TEXT(g, "%s / 2", length)
                                         : TEXT(g, "%s.min(%s)", small_index(g, 20), length);
    const uint32_t past = (hint != NULL) + slip(g);
    const char *end = past ? TEXT(g, "%s + %u", middle, past) : middle;
    switch (below(g, 4)) {
    case 0: return TEXT(g, "..%s", end);
    case 1: return TEXT(g, "%s..", end);
    case 2: return TEXT(g, "%s..%s", middle, hint ? end : length);
    default: return TEXT(g, "%s / 2..%s", middle, end);
    }
}

/* A scalar must have its own type, and not that of a way to it, even where none is expected. */
Expr read_place(Generator *g, Place place)
{
    if (!place.text || !is_scalar(place.type) || !(place.is_reference || place.is_boxed))
        return (Expr){place.text, place.type};
    return place.type->kind == KIND_BOOL ? EXPR(g, place.type, "(%s == true)", place.text)
                                         : EXPR(g, place.type, "(%s as %s)", place.text, place.type->name);
}

Expr hinted_element(Generator *g, bool is_mutable)
{
    for (uint32_t tries = 0; tries < 3; tries++) {
        const Hint *hint = find_hint(g, NULL);
        if (!hint || !is_scalar(hint->sequence.type->inner) ||
            (is_mutable && (!hint->sequence.is_mutable || !(SLICEABLE >> hint->sequence.type->kind & 1))))
            continue;
        note_use(g, hint->sequence.root, is_mutable);
        return EXPR(g, hint->sequence.type->inner, "%s[%s]", hint->sequence.text, hint->index);
    }
    return NO_EXPR;
}
