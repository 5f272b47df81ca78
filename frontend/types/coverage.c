/* Decides whether a match covers every value, and whether each arm can be reached.
 *
 * The arms are the rows of a matrix, with a column for each part of the value that is yet to be tested.
 * Splitting on a column gives a smaller matrix for each constructor that the column names, and one for all
 * the others. Where the first row tests nothing more, its arm is reached; where no row is left, a value is
 * missed. The problem is NP-hard, so the work has a budget. */
#include "frontend/types/body.h"

#include "base/text.h"

#include <stdlib.h>

enum { MAX_CELLS = 1 << 23, MAX_SPLIT_DEPTH = 10000, MAX_EXAMPLE_BYTES = 200 };

/* A part of the matched value, with what the splits so far have assumed of it. */
typedef struct Part {
    const Type *type;
    bool is_known;
    Wide constructor; /* a variant's index, or the value */
    struct Part *payloads;
} Part;

typedef struct {
    uint32_t arm;
    const Pattern **cells; /* null where the row tests nothing */
} Row;

typedef struct {
    Part **columns;
    uint32_t width;
    LIST(Row) rows;
} Matrix;

typedef struct {
    Checker *checker;
    Part value;
    bool *is_reached; /* by arm */
    const char *missed;
    uint64_t cells;
    bool is_exhausted;
} Coverage;

/* A row that names a constructor in the column that is being split. */
typedef struct {
    Wide constructor;
    uint32_t row;
} Choice;

typedef LIST(Choice) Choices;
typedef LIST(uint32_t) RowIndices;

static const Pattern *test_of(const Pattern *pattern)
{
    return pattern->kind == PATTERN_INTEGER || pattern->kind == PATTERN_VARIANT ? pattern : NULL;
}

static TypeList payloads_of(Coverage *v, const Part *part)
{
    if (!part->is_known || part->type->kind != TYPE_ENUM)
        return (TypeList){0};
    return type_payloads(v->checker->types, part->type, (uint32_t)part->constructor);
}

static void write_example(Coverage *v, Text *text, const Part *part)
{
    if (!part || !part->is_known || text->size > MAX_EXAMPLE_BYTES) {
        text_add(text, "_");
        return;
    }
    const Nominal *nominal = part->type->nominal;
    if (!nominal) {
        text_add(text, part->type->kind != TYPE_BOOL ? wide_text(part->constructor).digits
                       : part->constructor           ? "true"
                                                     : "false");
        return;
    }
    if (nominal->kind == NOMINAL_ENUM)
        text_printf(text, "%s.", nominal->name);
    text_add(text, nominal->variants.items[part->constructor].name);
    uint32_t count = payloads_of(v, part).count;
    for (uint32_t i = 0; i < count; i++) {
        text_add(text, i ? ", " : "(");
        write_example(v, text, part->payloads ? &part->payloads[i] : NULL);
    }
    text_add(text, count ? ")" : "");
}

static void note_missed(Coverage *v)
{
    if (v->missed)
        return;
    Text text = {.arena = v->checker->arena};
    write_example(v, &text, &v->value);
    v->missed = text_string(&text);
}

static int compare_choices(const void *left, const void *right)
{
    const Choice *a = left, *b = right;
    if (a->constructor != b->constructor)
        return a->constructor < b->constructor ? -1 : 1;
    return (a->row > b->row) - (a->row < b->row);
}

static void explore(Coverage *v, const Matrix *matrix, uint32_t depth);

/* Adds a row whose cell in `column` gives way to cells for the payloads, at the end. Returns whether the row
 * still tests anything, since no row after one that does not can be reached. */
static bool add_row(Coverage *v, Matrix *smaller, const Matrix *matrix, uint32_t column, const Row *row)
{
    Arena *scratch = v->checker->scratch;
    v->cells += smaller->width + 1;
    const Pattern **cells = ARENA_ARRAY(scratch, const Pattern *, smaller->width);
    uint32_t width = 0;
    for (uint32_t i = 0; i < matrix->width; i++)
        if (i != column)
            cells[width++] = row->cells[i];
    const Pattern *split = row->cells[column];
    if (split && split->kind == PATTERN_VARIANT)
        LIST_EACH (payload, &split->variant.payloads)
            cells[width++] = test_of(*payload);
    LIST_PUSH(scratch, &smaller->rows, (Row){row->arm, cells});

    for (uint32_t i = 0; i < width; i++)
        if (cells[i])
            return true;
    return false;
}

/* Explores the rows that are `chosen`, and those that take `any` constructor, in their order. */
static void explore_split(Coverage *v, const Matrix *matrix, uint32_t column, Choices chosen, RowIndices any,
                          uint32_t depth)
{
    Arena *scratch = v->checker->scratch;
    Part *part = matrix->columns[column];
    TypeList payloads = chosen.count ? payloads_of(v, part) : (TypeList){0};
    Matrix smaller = {.columns = ARENA_ARRAY(scratch, Part *, matrix->width + payloads.count)};
    v->cells += matrix->width + (uint64_t)payloads.count * (sizeof(Part) / sizeof(Part *));
    for (uint32_t i = 0; i < matrix->width; i++)
        if (i != column)
            smaller.columns[smaller.width++] = matrix->columns[i];
    part->payloads = payloads.count ? ARENA_ARRAY(scratch, Part, payloads.count) : NULL;
    for (uint32_t i = 0; i < payloads.count; i++) {
        part->payloads[i].type = payloads.items[i];
        smaller.columns[smaller.width++] = &part->payloads[i];
    }

    for (uint32_t i = 0, j = 0; (i < chosen.count || j < any.count) && v->cells <= MAX_CELLS;) {
        bool is_chosen = j == any.count || (i < chosen.count && chosen.items[i].row < any.items[j]);
        uint32_t row = is_chosen ? chosen.items[i++].row : any.items[j++];
        if (!add_row(v, &smaller, matrix, column, &matrix->rows.items[row]))
            break;
    }
    explore(v, &smaller, depth + 1);
}

static void split(Coverage *v, const Matrix *matrix, uint32_t column, uint32_t depth)
{
    Choices choices = {0};
    RowIndices any = {0};
    for (uint32_t row = 0; row < matrix->rows.count; row++) {
        const Pattern *cell = matrix->rows.items[row].cells[column];
        if (!cell)
            LIST_PUSH(v->checker->scratch, &any, row);
        else
            LIST_PUSH(v->checker->scratch, &choices,
                      (Choice){cell->kind == PATTERN_VARIANT ? cell->variant.index : cell->integer, row});
    }
    if (choices.count > 1)
        qsort(choices.items, choices.count, sizeof(Choice), compare_choices);

    Part *part = matrix->columns[column];
    Wide first_absent = 0;
    for (uint32_t start = 0, end = 0; start < choices.count && !v->is_exhausted; start = end) {
        part->is_known = true;
        part->constructor = choices.items[start].constructor;
        while (end < choices.count && choices.items[end].constructor == part->constructor)
            end++;
        first_absent += first_absent == part->constructor;
        explore_split(v, matrix, column, (Choices){.items = choices.items + start, .count = end - start}, any,
                      depth);
    }

    /* Literals never cover an integer type. */
    const Type *type = part->type;
    part->is_known = type->kind != TYPE_INTEGER;
    part->constructor = first_absent;
    if (type->kind == TYPE_INTEGER || first_absent < (type->nominal ? type->nominal->variants.count : 2))
        explore_split(v, matrix, column, (Choices){0}, any, depth);
    part->is_known = false;
}

static void explore(Coverage *v, const Matrix *matrix, uint32_t depth)
{
    v->is_exhausted |= v->cells > MAX_CELLS || depth > MAX_SPLIT_DEPTH;
    if (v->is_exhausted)
        return;
    if (matrix->rows.count == 0) {
        note_missed(v);
        return;
    }
    const Row *first = &matrix->rows.items[0];
    for (uint32_t column = 0; column < matrix->width; column++) {
        if (first->cells[column]) {
            split(v, matrix, column, depth);
            return;
        }
    }
    v->is_reached[first->arm] = true;
}

void check_coverage(Checker *c, const Expr *match, Span scrutinee)
{
    arena_clear(c->scratch);
    uint32_t count = match->match.arms.count;
    const Arm *arms = match->match.arms.items;
    Coverage coverage = {.checker = c,
                         .value.type = match->match.scrutinee->type,
                         .is_reached = ARENA_ARRAY(c->scratch, bool, count)};
    Matrix matrix = {.columns = &(Part *){&coverage.value}, .width = 1};
    const Pattern **cells = ARENA_ARRAY(c->scratch, const Pattern *, count);
    for (uint32_t i = 0; i < count; i++) {
        cells[i] = test_of(arms[i].pattern);
        LIST_PUSH(c->scratch, &matrix.rows, (Row){i, &cells[i]});
    }
    /* With no arms there is still a column to split, and an enum with no variants leaves nothing of it. */
    if (count == 0)
        split(&coverage, &matrix, 0, 0);
    else
        explore(&coverage, &matrix, 0);

    if (coverage.is_exhausted) {
        refuse(c, ERROR_UNSUPPORTED, scrutinee,
               "this 'match' is too intricate to check; split it into several");
        return;
    }
    if (coverage.missed)
        refuse(c, ERROR_MATCH_NOT_EXHAUSTIVE, scrutinee, "no arm matches '%s'", coverage.missed);
    for (uint32_t i = 0; i < count; i++)
        if (!coverage.is_reached[i])
            refuse(c, ERROR_UNREACHABLE_ARM, arms[i].pattern->span,
                   "earlier arms match all that this one does");
}
