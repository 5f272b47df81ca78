/* Writes what a proof cites, and the denial of its goal. None of the proof's sums is written, so the solver
 * must find the contradiction by its own arithmetic.
 *
 * A cited fact is asserted as an implication from its premises, so it holds in both cases of a split, and the
 * solver makes the split itself. What a case of a join cites holds only in that case, so a join is a
 * disjunction. Where the proof multiplies, the script points to the product with an instance of a law that is
 * true of any two integers: that can speed the solver up, and cannot change its answer. */
#include "evidence/audit/smt.h"

#include "base/diagnostics.h"
#include "evidence/record/names.h"

#include <string.h>

typedef struct {
    Arena *arena;
    const MirFunction *function;
    Map seen;
    Text declarations, body;
    bool multiplies, is_nonlinear;
} Script;

static const char laws[] =
    "(define-fun product-law ((f Int) (g Int)) Bool (=> (and (<= f 0) (<= g 0)) (>= (* f g) 0)))\n"
    "(define-fun scale-law ((f Int) (g Int)) Bool (=> (= f 0) (= (* f g) 0)))\n";

/* Nothing in it can end the comment. */
static void write_comment(Text *out, Arena *arena, const char *text)
{
    text_printf(out, "; %s\n", printable_text(arena, text, strlen(text)));
}

static void write_atom(Script *s, Atom atom)
{
    const uint32_t number = atom_number(atom);
    const AtomKind kind = atom_kind(atom);
    const char letter = (char)(kind == ATOM_VALUE ? 'v' : kind == ATOM_TRIPS ? 't' : 'q');
    text_printf(&s->body, " %c%u", letter, number);
    if (map_get(&s->seen, &atom, sizeof atom))
        return;
    map_put(&s->seen, &atom, sizeof atom, s);
    text_printf(&s->declarations, "(declare-const %c%u Int) ", letter, number);
    write_comment(&s->declarations, s->arena,
                  kind == ATOM_VALUE   ? name_of_value(s->arena, s->function, (ValueId){number})
                  : kind == ATOM_TRIPS ? "the trips of a loop"
                                       : "a quotient, or a variant's field");
}

static void write_number(Script *s, Wide number)
{
    const WideText text = wide_text(number);
    text_printf(&s->body, number < 0 ? " (- %s)" : " %s", text.digits + (number < 0));
}

static void write_term(Script *s, const Term *term)
{
    const bool is_product = term->times != 1 || term->of.second.code;
    text_add(&s->body, is_product ? " (*" : "");
    if (term->times != 1)
        write_number(s, term->times);
    write_atom(s, term->of.first);
    if (term->of.second.code) {
        write_atom(s, term->of.second);
        s->is_nonlinear = true;
    }
    text_add(&s->body, is_product ? ")" : "");
}

static void write_poly(Script *s, Poly e)
{
    const bool has_constant = e.constant || !e.count;
    const bool is_sum = e.count + has_constant > 1;
    text_add(&s->body, is_sum ? " (+" : "");
    for (uint32_t i = 0; i < e.count; i++)
        write_term(s, &e.terms[i]);
    if (has_constant)
        write_number(s, e.constant);
    text_add(&s->body, is_sum ? ")" : "");
}

static void write_relation(Script *s, Poly e, bool is_equation)
{
    text_add(&s->body, is_equation ? " (=" : " (<=");
    write_poly(s, e);
    text_add(&s->body, " 0)");
}

static void write_statement(Script *s, const Statement *statement)
{
    text_add(&s->body, statement->premise_count ? " (=>" : "");
    for (uint32_t i = 0; i < statement->premise_count; i++)
        write_relation(s, statement->premises[i], false);
    write_relation(s, statement->conclusion, statement->is_equation);
    text_add(&s->body, statement->premise_count ? ")" : "");
}

/* A fact is an assertion of its own, or else one more line of the case that holds it. */
static void open_fact(Script *s, int depth)
{
    text_printf(&s->body, "%*s", depth ? 4 * depth - 1 : 0, depth ? "" : "(assert");
}

static void close_fact(Script *s, int depth, const char *comment)
{
    text_add(&s->body, depth ? " " : ") ");
    write_comment(&s->body, s->arena, comment);
}

static void write_citation(Script *s, const Derivation *node, int depth)
{
    Step head = *node->step;
    head.parts = (Steps){0};
    Text comment = {.arena = s->arena};
    witness_print(&comment, &head);
    text_printf(&comment, " %s", name_statement(s->arena, s->function, node->claim));
    open_fact(s, depth);
    write_statement(s, node->claim);
    close_fact(s, depth, text_string(&comment));
}

static void write_law(Script *s, const Derivation *node, int depth)
{
    const bool is_product = node->step->kind == STEP_PRODUCT;
    s->multiplies = s->is_nonlinear = true;
    open_fact(s, depth);
    text_add(&s->body, is_product ? " (product-law" : " (scale-law");
    write_poly(s, node->parts[0].fact.conclusion);
    write_poly(s, is_product ? node->parts[1].fact.conclusion
                             : claim_value(s->arena, s->function, node->step->value));
    text_add(&s->body, ")");
    close_fact(s, depth, "true of any integers");
}

static void write_facts(Script *s, const Derivation *node, int depth);

static void write_join(Script *s, const Derivation *node, int depth)
{
    const Blocks *predecessors = &mir_block(s->function, node->step->block)->predecessors;
    open_fact(s, depth);
    text_add(&s->body, " (or\n");
    for (uint32_t i = 0; i < node->step->parts.count; i++) {
        text_printf(&s->body, "%*s(and true ; from b%u\n", 4 * depth + 2, "", predecessors->items[i].n);
        write_facts(s, &node->parts[i], depth + 1);
        text_printf(&s->body, "%*s)\n", 4 * depth + 2, "");
    }
    text_printf(&s->body, "%*s)", 4 * depth, "");
    close_fact(s, depth, arena_printf(s->arena, "the ways into b%u", node->step->block.n));
}

static void write_facts(Script *s, const Derivation *node, int depth)
{
    if (node->step->kind == STEP_JOIN) {
        write_join(s, node, depth);
        return;
    }
    for (uint32_t i = 0; i < node->step->parts.count; i++)
        write_facts(s, &node->parts[i], depth);
    if (node->claim)
        write_citation(s, node, depth);
    else if (node->step->kind == STEP_PRODUCT || node->step->kind == STEP_SCALE)
        write_law(s, node, depth);
}

void smt_write(Text *out, Arena *scratch, const SeenProof *proof, const char *title)
{
    Script s = {.arena = scratch,
                .function = mir_function(proof->subject->program, proof->debt.function),
                .seen = {.arena = scratch},
                .declarations = {.arena = scratch},
                .body = {.arena = scratch}};
    write_facts(&s, &proof->root, 0);
    text_add(&s.body, "(assert (not");
    write_statement(&s, &proof->debt.goal);
    text_add(&s.body, ")");
    close_fact(&s, 0,
               arena_printf(scratch, "goal: %s", name_statement(scratch, s.function, &proof->debt.goal)));

    write_comment(out, scratch, title);
    write_comment(out, scratch,
                  arena_printf(scratch, "owed before v%u of %s", proof->debt.point.n, s.function->name));
    text_printf(out, "(set-logic %s)\n%s%s%s(check-sat)\n", s.is_nonlinear ? "QF_NIA" : "QF_LIA",
                s.multiplies ? laws : "", text_string(&s.declarations), text_string(&s.body));
}
