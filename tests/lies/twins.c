/* A twin is a program with one small edit. Its evidence is all but true of the original, and the other way
 * round, and where it is false the edit often makes a check fail or a box outlive its place. */
#include "tests/lies/liar.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    uint32_t start, end;
} Piece;

typedef LIST(Piece) Pieces;

typedef struct {
    Liar *liar;
    const char *source;
    Pieces numbers, names, symbols, statements;
} Editor;

static bool is_in_word(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static uint32_t token_end(const char *source, uint32_t at)
{
    const char *text = source + at;
    size_t size = 1;
    if (strncmp(text, "//", 2) == 0)
        size = strcspn(text, "\n");
    else if (isdigit((unsigned char)*text))
        size = strspn(text, "0123456789");
    else if (is_in_word(*text))
        while (is_in_word(text[size]))
            size++;
    else if (strchr("<>=!&|+-*", *text))
        size = strspn(text, "<>=!&|+-*");
    return at + (uint32_t)size;
}

static void find_pieces(Editor *e)
{
    Arena *arena = e->liar->arena;
    uint32_t statement = 0;
    for (Piece piece = {0}; e->source[piece.start]; piece.start = piece.end) {
        const char first = e->source[piece.start];
        piece.end = token_end(e->source, piece.start);
        if (isdigit((unsigned char)first))
            LIST_PUSH(arena, &e->numbers, piece);
        else if (islower((unsigned char)first))
            LIST_PUSH(arena, &e->names, piece);
        else if (strchr("<>=!&|+-*", first))
            LIST_PUSH(arena, &e->symbols, piece);
        if (first == ';')
            LIST_PUSH(arena, &e->statements, (Piece){statement, piece.end});
        if (strchr(";{}\n", first))
            statement = piece.end;
    }
}

static const char *text_of(const Editor *e, Piece piece)
{
    return arena_string(e->liar->arena, e->source + piece.start, piece.end - piece.start);
}

static const char *replaced(const Editor *e, Piece piece, const char *text)
{
    return arena_printf(e->liar->arena, "%.*s%s%s", (int)piece.start, e->source, text, e->source + piece.end);
}

static const char *change_number(const Editor *e)
{
    const Piece piece = PICK(e->liar, &e->numbers);
    const unsigned long long number = strtoull(text_of(e, piece), NULL, 10);
    const unsigned long long others[] = {number + 1, number + 1, number - 1, number - 1, number * 2, 0, 300};
    return replaced(e, piece, arena_printf(e->liar->arena, "%llu", PICK_OF(e->liar, others)));
}

static const char *change_symbol(const Editor *e)
{
    static const char *const pairs[][2] = {{"<", "<="},  {"<=", "<"},  {">", ">="},  {">=", ">"},
                                           {"==", "!="}, {"!=", "=="}, {"&&", "||"}, {"||", "&&"},
                                           {"+", "-"},   {"-", "+"},   {"+=", "-="}, {"-=", "+="},
                                           {"*", "+"},   {"&", "|"},   {">>", "<<"}};
    const Piece piece = PICK(e->liar, &e->symbols);
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (strcmp(text_of(e, piece), pairs[i][0]) == 0 && e->source[piece.end] == ' ')
            return replaced(e, piece, pairs[i][1]);
    return NULL;
}

/* One of the last few before the piece, or the piece itself. */
static const Piece *shortly_before(const Editor *e, const Pieces *pieces, const Piece *piece, uint32_t most)
{
    const uint32_t distance = 1 + draw(e->liar, most);
    return piece - pieces->items >= distance ? piece - distance : piece;
}

static const char *change_name(const Editor *e)
{
    const Piece *piece = &PICK(e->liar, &e->names);
    const bool is_used =
        strchr("[(,= ", e->source[piece->start - !!piece->start]) && strchr("]),;.[", e->source[piece->end]);
    return is_used ? replaced(e, *piece, text_of(e, *shortly_before(e, &e->names, piece, 12))) : NULL;
}

/* It goes, follows a copy of another, or comes earlier. */
static const char *change_statement(const Editor *e)
{
    const Piece *piece = &PICK(e->liar, &e->statements);
    const Piece *earlier = shortly_before(e, &e->statements, piece, 4);
    const char *text = text_of(e, *piece);
    switch (draw(e->liar, 4)) {
    case 0: return replaced(e, *piece, "");
    case 1: return replaced(e, (Piece){piece->start, piece->start}, text_of(e, *earlier));
    case 2: return replaced(e, (Piece){earlier->start, earlier->start}, text);
    default:
        return replaced(
            e, (Piece){earlier->start, piece->end},
            arena_printf(e->liar->arena, "%s%s", text, text_of(e, (Piece){earlier->start, piece->start})));
    }
}

const char *twin_source(Liar *liar, const char *source)
{
    Editor e = {.liar = liar, .source = source};
    find_pieces(&e);
    const struct {
        const Pieces *pieces;
        const char *(*change)(const Editor *);
    } edits[] = {{&e.numbers, change_number}, {&e.symbols, change_symbol}, {&e.symbols, change_symbol},
                 {&e.names, change_name},     {&e.names, change_name},     {&e.statements, change_statement}};
    const char *twin = NULL;
    for (unsigned tries = 0; !twin && tries < 100; tries++) {
        const uint32_t edit = draw(liar, COUNT_OF(edits));
        twin = edits[edit].pieces->count ? edits[edit].change(&e) : NULL;
    }
    return twin ? twin : source;
}

/* A function of the twin, and its namesake. They agree up to the edit, and again from some place after it. */
typedef struct {
    const MirFunction *from, *to;
    uint32_t edit;
} Pairing;

static Pairing *pair_functions(Arena *arena, const MirProgram *from, const MirProgram *to)
{
    Pairing *pairings = ARENA_ARRAY(arena, Pairing, from->functions.count);
    EACH_FUNCTION (id, from) {
        Pairing *p = &pairings[id.n];
        *p = (Pairing){.from = mir_function(from, id), .edit = 1};
        EACH_FUNCTION (other, to)
            p->to =
                strcmp(mir_function(to, other)->name, p->from->name) == 0 ? mir_function(to, other) : p->to;
        while (p->to && p->edit < p->from->insts.count && p->edit < p->to->insts.count &&
               p->from->insts.items[p->edit].op == p->to->insts.items[p->edit].op)
            p->edit++;
    }
    return pairings;
}

static ValueId paired_value(const Pairing *p, ValueId value)
{
    if (!p->to || value.n < p->edit)
        return value;
    const uint32_t moved = value.n + p->to->insts.count - p->from->insts.count;
    return (ValueId){moved < p->to->insts.count ? moved : 0};
}

static BlockId paired_block(const Pairing *p, BlockId block)
{
    const bool exists = block.n && block.n < p->from->blocks.count;
    const ValueId end = exists ? paired_value(p, mir_block_end(p->from, block)) : (ValueId){0};
    return end.n ? mir_inst(p->to, end)->block : block;
}

static Poly paired_atom(Arena *arena, const void *pairing, Atom atom)
{
    const AtomKind kind = atom_kind(atom);
    uint32_t number = atom_number(atom);
    if (kind == ATOM_VALUE || kind == ATOM_QUOTIENT)
        number = paired_value(pairing, (ValueId){number}).n;
    else if (kind == ATOM_TRIPS)
        number = paired_block(pairing, (BlockId){number}).n;
    return poly_atom(arena, atom_make(kind, number));
}

static const Step *paired_witness(Arena *arena, const Pairing *pairings, const Record *record)
{
    Steps steps = {0};
    step_flatten(arena, step_copy(arena, record->witness), &steps);
    LIST_EACH (each, &steps) {
        Step *step = *each;
        const Pairing *p = &pairings[step->function.n ? step->function.n : record->function.n];
        if (!p->to)
            continue;
        step->function.n = step->function.n ? p->to->id.n : 0;
        step->value = paired_value(p, step->value);
        step->block = paired_block(p, step->block);
        step->index = step->kind == STEP_SAME ? paired_value(p, (ValueId){step->index}).n : step->index;
        if (step->statement) {
            const Statement statement = statement_substitute(arena, step->statement, paired_atom, p);
            step->statement = ARENA_COPY(arena, Statement, &statement, 1);
        }
    }
    return steps.items[0];
}

void lie_from_twin(Liar *liar, Story *story, const Story *twin)
{
    Arena *arena = liar->arena;
    const Pairing *pairings = pair_functions(arena, twin->program, story->program);
    const Story honest = *story;
    story->entries = (__typeof__(story->entries)){0};
    LIST_EACH (entry, &honest.entries)
        if (entry->record.value.n) {
            LIST_PUSH(arena, &story->entries, *entry);
            story_retract(arena, story, &LIST_LAST(&story->entries));
        }
    LIST_EACH (donor, &twin->entries) {
        const Record *record = &donor->record;
        const Pairing *p = &pairings[record->function.n];
        if (p->to && !record->value.n)
            story_add_lemma(arena, story, p->to->id, paired_witness(arena, pairings, record));
        if (!p->to || !record->rule)
            continue;
        const ValueId site = paired_value(p, record->value);
        LIST_EACH (host, &story->entries)
            if (site.n && host->record.value.n == site.n && host->record.function.n == p->to->id.n &&
                story_site(story, host)->site->kind == record->rule->kind) {
                host->record.rule = record->rule;
                host->record.witness = paired_witness(arena, pairings, record);
            }
    }
    story_mark_changes(arena, story, &honest);
    /* To say less than the passes did is a lie of another kind. */
    LIST_EACH (entry, &story->entries)
        entry->is_forged &= entry->record.rule || !entry->record.value.n;
}
