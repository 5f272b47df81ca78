/* Reads and writes statements. What it reads may be hostile. */
#include "rules/statement.h"

#include <string.h>

static const char *const atom_prefixes[ATOM_KIND_COUNT] = {
    [ATOM_VALUE] = "v", [ATOM_QUOTIENT] = "q", [ATOM_TRIPS] = "t", [ATOM_IN] = "in", [ATOM_OUT] = "out"};

#define X(name, text) text,
static const char *const role_texts[ROLE_COUNT] = {FACT_ROLES(X)};
#undef X

bool statement_is_valid(const Statement *statement)
{
    for (uint32_t i = 0; i < statement->premise_count; i++)
        if (statement->premises[i].is_invalid)
            return false;
    return !statement->conclusion.is_invalid;
}

Statement statement_copy(Arena *arena, const Statement *statement)
{
    Statement copy = *statement;
    for (uint32_t i = 0; i <= copy.premise_count; i++) {
        Poly *e = i < copy.premise_count ? &copy.premises[i] : &copy.conclusion;
        e->terms = ARENA_COPY(arena, Term, e->terms, e->count);
    }
    return copy;
}

Statement statement_substitute(Arena *arena, const Statement *statement, Binding binding, const void *context)
{
    Statement result = *statement;
    for (uint32_t i = 0; i < statement->premise_count; i++)
        result.premises[i] = poly_substitute(arena, statement->premises[i], binding, context);
    result.conclusion = poly_substitute(arena, statement->conclusion, binding, context);
    return result;
}

static bool accept(const char **text, const char *token)
{
    const char *start = *text + strspn(*text, " ");
    if (strncmp(start, token, strlen(token)) != 0)
        return false;
    *text = start + strlen(token);
    return true;
}

static bool is_word(const char *word, size_t size, const char *wanted)
{
    return wanted && strlen(wanted) == size && strncmp(word, wanted, size) == 0;
}

static Poly parse_factor(Arena *arena, const char **text)
{
    const char *word = *text + strspn(*text, " ");
    const size_t letters = strspn(word, "abcdefghijklmnopqrstuvwxyz_");
    Wide number = 0;
    const size_t digits = word[letters] == '-' ? 0 : wide_parse(word + letters, &number);
    *text = word + letters + digits;
    if (!letters)
        return digits ? poly_offset(poly_constant(0), number) : POLY_INVALID;

    for (uint32_t role = 0; role < ROLE_COUNT && !digits; role++)
        if (is_word(word, letters, role_texts[role]))
            return poly_atom(arena, atom_make(ATOM_ROLE, role));
    for (AtomKind kind = 0; kind < ATOM_KIND_COUNT && digits && number <= ATOM_MAX_NUMBER; kind++)
        if (is_word(word, letters, atom_prefixes[kind]))
            return poly_atom(arena, atom_make(kind, (uint32_t)number));
    return POLY_INVALID;
}

static Poly parse_side(Arena *arena, const char **text)
{
    Poly sum = poly_constant(0);
    Wide sign = accept(text, "-") ? -1 : 1;
    while (sign && !sum.is_invalid) {
        Poly term = parse_factor(arena, text);
        while (!term.is_invalid && accept(text, "*"))
            term = poly_multiply(arena, term, parse_factor(arena, text));
        sum = poly_combine(arena, 1, sum, sign, term);
        sign = accept(text, "+") ? 1 : accept(text, "-") ? -1 : 0;
    }
    return sum;
}

static Poly parse_relation(Arena *arena, const char **text, bool *is_equation)
{
    static const struct {
        const char *token;
        int sign, gap;
    } relations[] = {{"<=", 1, 0}, {">=", -1, 0}, {"<", 1, 1}, {">", -1, 1}, {"=", 1, 0}};

    const Poly left = parse_side(arena, text);
    for (size_t i = 0; i < COUNT_OF(relations); i++)
        if (accept(text, relations[i].token)) {
            const Poly right = parse_side(arena, text);
            *is_equation = relations[i].token[0] == '=';
            return poly_offset(poly_combine(arena, relations[i].sign, left, -relations[i].sign, right),
                               relations[i].gap);
        }
    return POLY_INVALID;
}

bool statement_parse(Arena *arena, const char **text, Statement *statement)
{
    *statement = (Statement){0};
    for (bool concludes = false; !concludes;) {
        statement->conclusion = parse_relation(arena, text, &statement->is_equation);
        concludes = accept(text, "=>");
        if (!concludes && !accept(text, ","))
            return !statement->premise_count && statement_is_valid(statement);
        if (statement->is_equation || statement->premise_count == STATEMENT_MAX_PREMISES)
            return false;
        statement->premises[statement->premise_count++] = statement->conclusion;
    }
    statement->conclusion = parse_relation(arena, text, &statement->is_equation);
    return statement_is_valid(statement);
}

static void name_atom(Text *out, const void *context, Atom atom, bool factor)
{
    (void)context, (void)factor;
    if (atom_kind(atom) == ATOM_ROLE)
        text_add(out, role_texts[atom_number(atom)]);
    else
        text_printf(out, "%s%u", atom_prefixes[atom_kind(atom)], atom_number(atom));
}

typedef struct {
    Text *out;
    AtomNamer namer;
    const void *context;
    const char *times;
} Printer;

/* The terms that have this sign, without it, and then the constant. */
static void print_side(const Printer *p, Poly e, int sign, Wide constant)
{
    const char *plus = "";
    for (uint32_t i = 0; i < e.count; i++) {
        const Wide times = e.terms[i].times * sign;
        const Monomial monomial = e.terms[i].of;
        if (times < 0)
            continue;
        text_add(p->out, plus);
        if (times != 1)
            text_printf(p->out, "%s%s", wide_text(times).digits, p->times);
        if (monomial.second.code) {
            p->namer(p->out, p->context, monomial.second, true);
            text_add(p->out, p->times);
        }
        p->namer(p->out, p->context, monomial.first, times != 1 || monomial.second.code);
        plus = " + ";
    }
    if (constant || !*plus)
        text_printf(p->out, "%s%s", plus, wide_text(constant).digits);
}

static void print_relation(const Printer *p, Poly e, bool is_equation)
{
    bool has_left = false;
    bool has_right = false;
    for (uint32_t i = 0; i < e.count; i++)
        *(e.terms[i].times > 0 ? &has_left : &has_right) = true;

    /* Against a bare number the terms come first: `x >= 1`, not `0 < x`. */
    if (!has_left || !has_right) {
        const int sign = has_right ? -1 : 1;
        print_side(p, e, sign, 0);
        text_printf(p->out, " %s %s",
                    is_equation ? "="
                    : has_right ? ">="
                                : "<=",
                    wide_text(-sign * e.constant).digits);
        return;
    }
    const bool is_strict = e.constant > 0 && !is_equation;
    print_side(p, e, 1, e.constant > 0 ? e.constant - is_strict : 0);
    text_add(p->out, is_equation ? " = " : is_strict ? " < " : " <= ");
    print_side(p, e, -1, e.constant < 0 ? -e.constant : 0);
}

void statement_print(Text *out, const Statement *statement, AtomNamer namer, const void *context)
{
    const Printer p = {out, namer ? namer : name_atom, context, namer ? " * " : "*"};
    for (uint32_t i = 0; i < statement->premise_count; i++) {
        print_relation(&p, statement->premises[i], false);
        text_add(out, i + 1 < statement->premise_count ? ", " : " => ");
    }
    print_relation(&p, statement->conclusion, statement->is_equation);
}
