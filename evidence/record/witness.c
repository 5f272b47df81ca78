/* Reads and writes witnesses. What it reads may be hostile. */
#include "evidence/record/witness.h"

#include <string.h>

static const struct {
    const char *text, *immediates;
    int parts;
} shapes[STEP_KIND_COUNT] = {
#define X(name, text, immediates, parts) {text, immediates, parts},
    WITNESS_STEPS(X)
#undef X
};

typedef struct {
    Arena *arena;
    const char *at;
} Parser;

const char *step_text(StepKind kind)
{
    return shapes[kind].text;
}

Pass step_pass(StepKind kind)
{
#define X(name, text, immediates, parts) || kind == STEP_##name
    const bool defines[PASS_COUNT] = {[PASS_ESCAPE] = false ESCAPE_STEPS(X),
                                      [PASS_ALIAS] = false ALIAS_STEPS(X),
                                      [PASS_STRICTNESS] = false STRICTNESS_STEPS(X),
                                      [PASS_GROWTH] = false GROWTH_STEPS(X),
                                      [PASS_CONSTRUCTION] = false CONSTRUCTION_STEPS(X),
                                      [PASS_SHAPE] = false SHAPE_STEPS(X)};
#undef X
    for (Pass pass = 0; pass < PASS_COUNT; pass++)
        if (defines[pass])
            return pass;
    return PASS_BOUNDS;
}

bool step_has_immediate(const Step *step, char shape)
{
    return strchr(shapes[step->kind].immediates, shape) != NULL;
}

Step *step_create(Arena *arena, Step step)
{
    return ARENA_COPY(arena, Step, &step, 1);
}

static bool accept(Parser *p, char wanted)
{
    const bool found = *p->at == wanted;
    p->at += found;
    return found;
}

static size_t word_size(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyz0123456789-");
}

static bool parse_index(Parser *p, uint32_t *index)
{
    Wide number = 0;
    const size_t size = wide_parse(p->at, &number);
    p->at += size;
    *index = (uint32_t)number;
    return size && number >= 0 && number <= ATOM_MAX_NUMBER;
}

static bool parse_immediate(Parser *p, char shape, Step *step)
{
    if (shape == 'n' || shape == 'k')
        return parse_index(p, shape == 'n' ? &step->index : &step->variant);
    if (shape == 'v' || shape == 'b')
        return accept(p, shape) && parse_index(p, shape == 'v' ? &step->value.n : &step->block.n);
    if (shape == 'f')
        return accept(p, shape) && parse_index(p, &step->function.n);
    if (shape == 'i') {
        step->id = arena_string(p->arena, p->at, word_size(p->at));
        p->at += strlen(step->id);
        return true;
    }
    Statement *statement = ARENA_NEW(p->arena, Statement);
    step->statement = statement;
    return accept(p, '[') && statement_parse(p->arena, &p->at, statement) && accept(p, ']');
}

static Step *parse_step(Parser *p, unsigned depth)
{
    if (depth > WITNESS_MAX_DEPTH || !accept(p, '('))
        return NULL;
    Step *step = ARENA_NEW(p->arena, Step);
    const size_t size = word_size(p->at);
    while (strlen(shapes[step->kind].text) != size || strncmp(shapes[step->kind].text, p->at, size) != 0)
        if (++step->kind == STEP_KIND_COUNT)
            return NULL;
    p->at += size;

    for (const char *shape = shapes[step->kind].immediates; *shape; shape++)
        if (!accept(p, ' ') || !parse_immediate(p, *shape, step))
            return NULL;
    while (accept(p, ' ')) {
        Wide times = 1;
        const size_t digits = step->kind == STEP_SUM ? wide_parse(p->at, &times) : 0;
        p->at += digits;
        Step *part = !digits || accept(p, '*') ? parse_step(p, depth + 1) : NULL;
        if (!part)
            return NULL;
        part->times = digits ? times : 1;
        LIST_PUSH(p->arena, &step->parts, part);
    }
    const int parts = shapes[step->kind].parts;
    return accept(p, ')') && (parts == ANY_PARTS || parts == (int)step->parts.count) ? step : NULL;
}

Step *witness_parse(Arena *arena, const char *text)
{
    Parser p = {arena, text};
    Step *step = parse_step(&p, 1);
    return *p.at ? NULL : step;
}

static void print_immediate(Text *out, char shape, const Step *step)
{
    if (shape == 'n' || shape == 'k') {
        text_printf(out, " %u", shape == 'n' ? step->index : step->variant);
    } else if (shape == 'v' || shape == 'b') {
        text_printf(out, " %c%u", shape, shape == 'v' ? step->value.n : step->block.n);
    } else if (shape == 'f') {
        text_printf(out, " f%u", step->function.n);
    } else if (shape == 'i') {
        text_printf(out, " %s", step->id);
    } else {
        text_add(out, " [");
        statement_print(out, step->statement, NULL, NULL);
        text_add(out, "]");
    }
}

void witness_print(Text *out, const Step *step)
{
    text_add(out, "(");
    text_add(out, shapes[step->kind].text);
    for (const char *shape = shapes[step->kind].immediates; *shape; shape++)
        print_immediate(out, *shape, step);
    LIST_EACH (part, &step->parts) {
        text_add(out, " ");
        if (step->kind == STEP_SUM && (*part)->times != 1)
            text_printf(out, "%s*", wide_text((*part)->times).digits);
        witness_print(out, *part);
    }
    text_add(out, ")");
}
