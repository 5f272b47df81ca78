/* Branches whose arms do the same to different values. One arm is written, and the other is its text with
 * some names exchanged and some numbers and operators changed. */
#include "tests/fuzz/generator/generator.h"

#include <ctype.h>
#include <string.h>

enum { LEAVES_ONLY = 3 }; /* an expression depth */

typedef struct {
    const char *from, *to;
} Exchange;

typedef LIST(Exchange) Exchanges;

static bool can_stand_in(const Generator *g, const Variable *a, const Variable *b)
{
    return a != b && same_type(a->type, b->type) && a->is_reference == b->is_reference &&
           (is_scalar(a->type) || is_sequence(a->type)) && a != g->body.countdown && b != g->body.countdown &&
           can_read(g, a) && can_read(g, b) && can_write(g, a) == can_write(g, b);
}

static void exchange(Generator *g, Exchanges *exchanges, Variable *a, Variable *b)
{
    LIST_EACH (known, exchanges)
        if (known->from == a->name || known->from == b->name)
            return;
    note_use(g, a, can_write(g, a));
    note_use(g, b, can_write(g, b));
    LIST_PUSH(g->arena, exchanges, (Exchange){a->name, b->name});
    LIST_PUSH(g->arena, exchanges, (Exchange){b->name, a->name});
}

/* A typed number only moves towards zero, so it still fits. */
static const char *mirrored_word(Generator *g, Exchanges exchanges, char *word)
{
    LIST_EACH (known, &exchanges)
        if (strcmp(known->from, word) == 0)
            return known->to;
    const size_t digits = strspn(word, "0123456789");
    if (digits && (word[digits] == 'u' || word[digits] == 'i') && word[digits - 1] > '1' && chance(g, 50))
        word[digits - 1]--;
    return word;
}

static const char *mirrored(Generator *g, Exchanges exchanges, const char *arm)
{
    Text text = {.arena = g->arena};
    while (*arm) {
        size_t size = 0;
        while (isalnum((unsigned char)arm[size]))
            size++;
        if (size)
            text_add(&text, mirrored_word(g, exchanges, arena_string(g->arena, arm, size)));
        else
            text_printf(&text, "%c", strncmp(arm, "+ ", 2) == 0 && slip(g) ? '-' : *arm);
        arm += size ? size : 1;
    }
    return text_string(&text);
}

/* Arithmetic with no clamp, which may fail in the arm that is not taken. */
static bool raw_update(Generator *g)
{
    Expr target = chance(g, 50) ? hinted_element(g, true) : NO_EXPR;
    if (!target.text) {
        const Place place = FIND_PLACE(g, .kinds = KIND(INTEGER), .is_mutable = true, .is_unboxed = true);
        target = (Expr){place.text, place.type};
    }
    if (!target.text || target.type->kind != KIND_INTEGER)
        return false;
    const char *operand = integer(g, target.type).text;
    if (chance(g, 10 + 3 * g->slip_percent))
        line(g, "%s %s= %s;", target.text, one_of(g, "+ + - *"), operand);
    else
        line(g, "%s = %s%s;", target.text, operand, one_of(g, " .wrappingAdd(3) .wrappingMul(5)"));
    return true;
}

static bool leaf_call(Generator *g)
{
    Expr call = self_call(g, NULL);
    if (!call.text)
        call = indirect_call(g, NULL);
    if (call.text)
        line(g, "%s;", call.text);
    return call.text;
}

static void leaf_return(Generator *g)
{
    const Type *result = g->context.result;
    if (!g->context.may_return || !result || !is_scalar(result))
        return;
    const Expr again = self_call(g, result);
    line(g, "return %s;", again.text ? again.text : value(g, result).text);
}

static uint32_t moved_count(const Generator *g)
{
    uint32_t count = 0;
    LIST_EACH (variable, &g->body.variables)
        count += (*variable)->is_moved;
    return count;
}

static const char *first_arm(Generator *g, const char *ending)
{
    static const StatementForm forms[] = {
        {{8, ALWAYS}, raw_update},   {{5, ALWAYS}, store_element}, {{1, ALWAYS}, swap_elements},
        {{2, ALWAYS}, accumulation}, {{6, ALWAYS}, leaf_call},
    };
    Text text = {.arena = g->arena};
    const Scope scope = scope_open(g);
    g->context.out = &text;
    g->context.expression_depth = LEAVES_ONLY - chance(g, 15);
    for (uint32_t count = below(g, 3) + !*ending, tries = 0; count && tries < 6; tries++)
        count -= DRAW(g, forms).write(g);
    text_add(&text, ending);
    if (g->body.countdown && chance(g, 60))
        leaf_return(g);
    scope_close(g, scope);
    return text_string(&text);
}

/* A test of which the processor could not guess the outcome. */
static const char *order_test(Generator *g)
{
    const Expr a = hinted_element(g, false), b = hinted_element(g, false);
    if (!a.text || a.type->kind == KIND_BOOL)
        return element_test(g);
    const bool is_pair = same_type(a.type, b.type) && strcmp(a.text, b.text) != 0;
    const char *other = is_pair ? b.text : value(g, a.type).text;
    return TEXT(g, "%s %s %s", a.text, one_of(g, "< <= > >="), other);
}

void write_twins(Generator *g, Variable *cursor, Variable *other_cursor)
{
    Exchanges exchanges = {0};
    if (cursor)
        exchange(g, &exchanges, cursor, other_cursor);
    const char *test = order_test(g), *second_test = chance(g, 25) ? element_test(g) : NULL;
    const uint32_t moved = moved_count(g);
    const char *arm = first_arm(g, cursor ? TEXT(g, "%s += 1;\n", cursor->name) : "");
    for (uint32_t tries = moved_count(g) > moved ? 0 : 3 * g->body.variables.count; tries; tries--) {
        Variable *a = ANY_OF(g, g->body.variables), *b = ANY_OF(g, g->body.variables);
        if (can_stand_in(g, a, b))
            exchange(g, &exchanges, a, b);
    }
    const char *twin = mirrored(g, exchanges, arm);
    const char *odd = cursor ? TEXT(g, "%s += 1;\n%s += 1;\n", cursor->name, other_cursor->name) : "";
    const bool is_twin_last = chance(g, 50);
    line(g, "if (%s) {\n%s} else %s{\n%s}", test, arm,
         second_test ? TEXT(g, "if (%s) {\n%s} else ", second_test, is_twin_last ? odd : twin) : "",
         second_test && !is_twin_last ? odd : twin);
    g->fuel -= 4;
}

bool twin_branch(Generator *g)
{
    if (!g->context.loop_depth && !g->body.countdown)
        return false;
    write_twins(g, NULL, NULL);
    return true;
}
