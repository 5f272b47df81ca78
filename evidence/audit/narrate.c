/* Puts a proof into words. The checker proves everything by contradiction; here the denial of a goal is
 * shown only if a step uses it, so most proofs read forwards, from their facts to their goal. */
#include "evidence/audit/narrate.h"

#include "evidence/record/names.h"

#include <string.h>

enum { MAX_PRIMES = 3 };

typedef struct {
    Arena *arena;
    const SeenProof *proof;
    const MirFunction *function;
    ProofRows rows, legend;
    uint32_t depth, numbered;
    LIST(uint32_t) assumptions; /* the row of each open one; 0 if no step uses it */
    Map names;                  /* by atom */
    Map namesakes;              /* by name: how many atoms have it */
} Narrator;

static uint32_t tell(Narrator *n, const Derivation *node);

static Span span_of(const Narrator *n, ValueId value)
{
    return mir_inst(n->function, value)->span;
}

/* A variable has a value for each assignment, and a proof may speak of several: the later to appear get
 * primes. An expression is put in brackets, since the proof takes it as one number. */
static const char *coin_name(Narrator *n, Atom atom)
{
    const uint32_t number = atom_number(atom);
    const bool is_trips = atom_kind(atom) == ATOM_TRIPS;
    const char *name = is_trips ? "trips" : name_of_value(n->arena, n->function, (ValueId){number});
    if (atom_kind(atom) == ATOM_QUOTIENT)
        name = arena_printf(
            n->arena, mir_inst(n->function, (ValueId){number})->op == OP_REM ? "quotient(%s)" : "payload(%s)",
            name);
    else if (strchr(name, ' '))
        name = arena_printf(n->arena, "(%s)", name);

    uint32_t *count = map_get(&n->namesakes, name, strlen(name));
    if (!count)
        map_put(&n->namesakes, name, strlen(name), count = ARENA_NEW(n->arena, uint32_t));
    const uint32_t primes = (*count)++;
    const char *coined = primes <= MAX_PRIMES ? arena_printf(n->arena, "%s%.*s", name, (int)primes, "'''")
                                              : arena_printf(n->arena, "%s'%u", name, primes);
    if (is_trips)
        LIST_PUSH(n->arena, &n->legend,
                  (ProofRow){.fact = coined,
                             .why = "counts the rounds of the loop",
                             .place = loop_span(n->function, (BlockId){number})});
    else if (primes)
        LIST_PUSH(
            n->arena, &n->legend,
            (ProofRow){.fact = coined,
                       .why = arena_printf(n->arena, "is another value of %s, v%u in the MIR", name, number),
                       .place = span_of(n, (ValueId){number})});
    return coined;
}

static void name_atoms(Narrator *n, Poly e)
{
    POLY_EACH_ATOM (atom, e)
        if (!map_get(&n->names, atom, sizeof *atom))
            map_put(&n->names, atom, sizeof *atom, coin_name(n, *atom));
}

static void write_atom(Text *out, const void *names, Atom atom, bool factor)
{
    (void)factor;
    text_add(out, map_get(names, &atom, sizeof atom));
}

/* `b >= 1` or `b <= 0`, of a bool. */
static bool is_truth_value(const Narrator *n, Poly e)
{
    if (e.count != 1 || e.terms[0].of.second.code || atom_kind(e.terms[0].of.first) != ATOM_VALUE)
        return false;
    const Inst *inst = mir_inst(n->function, (ValueId){atom_number(e.terms[0].of.first)});
    return inst->type->kind == MIR_BOOL &&
           (e.constant ? e.constant == 1 && e.terms[0].times == -1 : e.terms[0].times == 1);
}

static const char *fact_text(Narrator *n, Poly e, bool is_equation)
{
    if (poly_is_absurd(e))
        return "a contradiction";
    name_atoms(n, e);
    Text text = {.arena = n->arena};
    if (!is_equation && is_truth_value(n, e)) {
        write_atom(&text, &n->names, e.terms[0].of.first, false);
        text_add(&text, e.constant ? " is true" : " is false");
    } else {
        statement_print(&text, &(Statement){.is_equation = is_equation, .conclusion = e}, write_atom,
                        &n->names);
    }
    return text_string(&text);
}

static uint32_t add_row(Narrator *n, ProofRow row)
{
    row.depth = n->depth;
    row.number = ++n->numbered;
    LIST_PUSH(n->arena, &n->rows, row);
    return row.number;
}

static bool uses_assumption(const Step *step, uint32_t index)
{
    LIST_EACH (part, &step->parts)
        if (uses_assumption(*part, index))
            return true;
    return step->kind == STEP_ASSUMED && step->index == index;
}

/* Returns the row of the contradiction. */
static uint32_t refute(Narrator *n, Poly supposed, const char *why, const Derivation *node)
{
    const uint32_t first = add_row(n, (ProofRow){.fact = fact_text(n, supposed, false), .why = why});
    LIST_PUSH(n->arena, &n->assumptions, first);
    uint32_t last = tell(n, node);
    n->assumptions.count--;
    if (!poly_is_absurd(node->fact.conclusion))
        last = add_row(n, (ProofRow){.fact = "a contradiction",
                                     .why = arena_printf(n->arena, "(%u) + (%u)", first, last)});
    return last;
}

/* Returns the row that says the goal, or something stronger. */
static uint32_t establish(Narrator *n, Poly goal, const Derivation *node)
{
    if (!uses_assumption(node->step, n->assumptions.count)) {
        LIST_PUSH(n->arena, &n->assumptions, 0);
        const uint32_t row = tell(n, node);
        n->assumptions.count--;
        return row;
    }
    if (node->step->kind == STEP_ASSUMED)
        return add_row(n, (ProofRow){.fact = fact_text(n, goal, false), .why = "arithmetic alone"});
    const uint32_t supposition = n->numbered + 1;
    n->depth++;
    refute(n, poly_deny(n->arena, goal), "suppose the opposite", node);
    n->depth--;
    return add_row(n, (ProofRow){.fact = fact_text(n, goal, false),
                                 .why = arena_printf(n->arena, "since (%u) is impossible", supposition)});
}

/* Where a citation comes from. */
static ProofRow source_of(const Narrator *n, const Step *step)
{
    const Inst *inst = mir_inst(n->function, step->value);
    const FunctionId own = n->function->id;
    switch (step->kind) {
    case STEP_MIN:
    case STEP_MAX:
        return (ProofRow){.why = inst->type == n->proof->subject->program->types->length
                                     ? "the range of a length"
                                     : arena_printf(n->arena, "the range of %s", inst->type->name)};
    case STEP_TRIPS: return (ProofRow){.why = "a count is not negative"};
    case STEP_FACT:
        return (ProofRow){.why = arena_printf(n->arena, "the fact '%s' of the operation", step->id),
                          .place = inst->span};
    case STEP_EDGE:
        return (ProofRow){.why = "the condition", .place = claim_branch_into(n->function, step->block)->span};
    case STEP_PASSED: return (ProofRow){.why = "the check that passed", .place = inst->span};
    case STEP_PHI: return (ProofRow){.why = "its value in this case"};
    case STEP_SAME: return (ProofRow){.why = "the same computation, repeated", .place = inst->span};
    case STEP_LEMMA:
    case STEP_HOLDS: return (ProofRow){.why = "the lemma", .lemma_owner = own, .lemma = step->index};
    case STEP_RETURNED:
        return (ProofRow){.why = "the lemma of the call",
                          .place = inst->span,
                          .lemma_owner =
                              mir_inst(n->function, claim_call_of(n->function, step->value))->callee,
                          .lemma = step->index};
    default: return (ProofRow){.why = arena_printf(n->arena, "a '%s' step", step_text(step->kind))};
    }
}

/* A comparison that a branch tested reads better as one row than as two. */
static bool is_tested_comparison(const Derivation *node)
{
    return node->step->kind == STEP_FACT && node->step->parts.count == 1 &&
           node->parts[0].step->kind == STEP_EDGE;
}

static ProofRow tell_citation(Narrator *n, const Derivation *node)
{
    if (is_tested_comparison(node))
        return source_of(n, node->parts[0].step);
    ProofRow row = source_of(n, node->step);
    Text why = {.arena = n->arena};
    for (uint32_t i = 0; i < node->claim->premise_count; i++)
        text_printf(&why, "%s(%u), ", i ? "" : "by ",
                    establish(n, node->claim->premises[i], &node->parts[i]));
    text_printf(&why, "%s%s", why.size ? "and " : "", row.why);
    row.why = text_string(&why);
    return row;
}

static const char *tell_sum(Narrator *n, const Derivation *node)
{
    Text why = {.arena = n->arena};
    Poly sum = poly_constant(0);
    for (uint32_t i = 0; i < node->step->parts.count; i++) {
        const Wide times = node->parts[i].step->times;
        const uint32_t row = tell(n, &node->parts[i]);
        text_add(&why, times < 0 ? (i ? " − " : "−") : i ? " + " : "");
        if (times != 1 && times != -1)
            text_printf(&why, "%s × ", wide_text(times).digits + (times < 0));
        text_printf(&why, "(%u)", row);
        sum = poly_combine(n->arena, 1, sum, times, node->parts[i].fact.conclusion);
    }
    const Poly given = node->fact.conclusion;
    if (sum.count && sum.terms[0].times != given.terms[0].times)
        text_printf(&why, ", divided by %s and rounded",
                    wide_text(sum.terms[0].times / given.terms[0].times).digits);
    return why.size ? text_string(&why) : "arithmetic alone";
}

static const char *tell_cases(Narrator *n, const Derivation *node)
{
    const Step *step = node->step;
    Text why = {.arena = n->arena};
    text_add(&why, "in every case:");
    for (uint32_t i = 0; i < step->parts.count; i++) {
        const char *title = arena_printf(n->arena, "case %u of %u", i + 1, step->parts.count);
        uint32_t end;
        n->depth++;
        if (step->kind == STEP_SPLIT) {
            const Poly e = step->statement->conclusion;
            end = refute(n, i ? poly_deny(n->arena, e) : e, title, &node->parts[i]);
        } else {
            const BlockId from = mir_block(n->function, step->block)->predecessors.items[i];
            LIST_PUSH(n->arena, &n->rows,
                      (ProofRow){.depth = n->depth,
                                 .fact = title,
                                 .why = arena_printf(n->arena, "control came through b%u of the MIR", from.n),
                                 .place = span_of(n, mir_block_end(n->function, from))});
            end = tell(n, &node->parts[i]);
        }
        n->depth--;
        text_printf(&why, "%s (%u)", i ? "," : "", end);
    }
    return text_string(&why);
}

static const char *tell_derivation(Narrator *n, const Derivation *node)
{
    const Step *step = node->step;
    if (step->kind == STEP_SUM)
        return tell_sum(n, node);
    if (step->kind == STEP_SPLIT || step->kind == STEP_JOIN)
        return tell_cases(n, node);
    const uint32_t first = tell(n, &node->parts[0]);
    if (step->kind == STEP_PRODUCT)
        return arena_printf(n->arena, "(%u) × (%u)", first, tell(n, &node->parts[1]));
    return arena_printf(n->arena, "(%u) × %s", first, name_of_value(n->arena, n->function, step->value));
}

/* Returns the row that says the step's fact. */
static uint32_t tell(Narrator *n, const Derivation *node)
{
    if (node->step->kind == STEP_ASSUMED)
        return n->assumptions.items[node->step->index];
    ProofRow row = node->claim ? tell_citation(n, node) : (ProofRow){.why = tell_derivation(n, node)};
    row.fact = fact_text(n, node->fact.conclusion, node->fact.is_equation);
    return add_row(n, row);
}

/* A check's demand is owed at the check itself; a lemma, wherever it starts to hold. */
static ProofRow occasion_of(const Narrator *n)
{
    const Inst *point = mir_inst(n->function, n->proof->debt.point);
    const Blocks *successors = &mir_block(n->function, point->block)->successors;
    if (point->op == OP_CALL || point->op == OP_RETURN)
        return (ProofRow){.why = point->op == OP_CALL ? "Before the call" : "At the return",
                          .place = point->span};
    if (point->op == OP_JUMP)
        return (ProofRow){.why = successors->items[0].n > point->block.n ? "On entering the loop"
                                                                         : "On going round the loop",
                          .place = loop_span(n->function, successors->items[0])};
    return (ProofRow){.why = "To show", .place = point->span};
}

ProofRows narrate_proof(Arena *arena, const SeenProof *proof)
{
    const Statement *goal = &proof->debt.goal;
    Narrator n = {.arena = arena,
                  .proof = proof,
                  .function = mir_function(proof->subject->program, proof->debt.function),
                  .names = {.arena = arena},
                  .namesakes = {.arena = arena}};
    ProofRow head = occasion_of(&n);
    head.fact = fact_text(&n, goal->conclusion, false);
    LIST_PUSH(arena, &n.rows, head);
    for (uint32_t i = 0; i < goal->premise_count; i++)
        LIST_PUSH(arena, &n.assumptions,
                  add_row(&n, (ProofRow){.fact = fact_text(&n, goal->premises[i], false), .why = "given"}));

    const uint32_t last = establish(&n, goal->conclusion, &proof->root);
    if (strcmp(LIST_LAST(&n.rows).fact, head.fact) != 0)
        add_row(&n, (ProofRow){.fact = head.fact, .why = arena_printf(arena, "follows from (%u)", last)});
    LIST_EACH (row, &n.legend)
        LIST_PUSH(arena, &n.rows, *row);
    return n.rows;
}
