/* Makes up the witness of a decision that a site did not get, as a hopeful pass would: it has the right form
 * and names the right instructions, and nothing has been done to find out whether it is true. */
#include "evidence/record/claims.h"
#include "tests/lies/liar.h"

#include <string.h>

/* `{OP}` is an instruction of that kind near the site. `makers` has the other words. A decision with no
 * pattern gets any step of its pass. */
static const struct {
    Decision decision;
    const char *text;
} patterns[] = {
    {DECISION_REMOVED, "(proved {proofs})"},
    {DECISION_REMOVED, "(proved {proofs})"},
    {DECISION_REMOVED, "(proved {proofs-by-lemma})"},
    {DECISION_REMOVED, "(proved {proofs-by-lemma})"},
    {DECISION_REMOVED, "(ascii)"},
    {DECISION_HOISTED, "(hoisted {loop} {givens})"},
    {DECISION_HOISTED, "(hoisted {loop} {absurd-givens})"},
    {DECISION_BATCHED, "(batched {loop})"},
    {DECISION_SCALAR_REPLACE, "(read-only {store})"},
    {DECISION_STACK_PROMOTE, "(confined)"},
    {DECISION_STACK_PROMOTE, "{circle}"},
    {DECISION_STACK_PROMOTE, "(handed-up {circle} {callers-circles})"},
    {DECISION_STACK_PROMOTE, "(bounded 4 {circle} {proofs})"},
    {DECISION_HEAPIFY, "{circle}"},
    {DECISION_REGION_PLACE, "(in-regions {region})"},
    {DECISION_ARENA_PLACE, "(bumped)"},
    {DECISION_MARK_NOALIAS, "(distinct)"},
    {DECISION_MARK_READONLY, "(distinct)"},
    {DECISION_ABSENT, "(unused)"},
    {DECISION_PASS_BY_VALUE, "(always-read {load})"},
    {DECISION_USED_ONCE, "(handed-over v0 {arguments})"},
    {DECISION_USED_ONCE, "(handed-over {store} {arguments})"},
    {DECISION_EVALUATE_EARLY, "(twin {alike})"},
    {DECISION_RESERVE_ONCE, "(per-trip {proofs})"},
    {DECISION_RESERVE_ONCE, "(follows {reserve})"},
    {DECISION_REALLOC, "(resizable)"},
    {DECISION_IN_PLACE, "(constructor)"},
    {DECISION_IN_PLACE, "(destination {slot} {returns})"},
    {DECISION_IN_PLACE, "(built {route})"},
    {DECISION_IN_PLACE, "(built-after {box-new} {route})"},
    {DECISION_IN_PLACE, "(built-after {reserve} {route})"},
    {DECISION_NARROW, "(narrow {proofs})"},
    {DECISION_CLONE, "(uniform)"},
    {DECISION_BRANCH_FREE, "(traced)"},
    {DECISION_BRANCH_FREE, "(paired)"},
    {DECISION_SPECIALISE, "(known)"},
};

typedef struct {
    Liar *liar;
    Story *story;
    Record record;
    const Graph *graph;
    const Inst *site;
    Text text;
} Invention;

static void add(Invention *in, const char *format, uint32_t number)
{
    text_printf(&in->text, format, number);
}

/* The site, or what its mark is about. */
static ValueId subject_of(const Invention *in)
{
    return in->site->op == OP_MARK && in->site->operands.count ? in->site->operands.items[0]
                                                               : in->record.value;
}

/* The nearer the likelier. */
static void add_instruction(Invention *in, const char *op)
{
    const MirFunction *function = in->graph->function;
    uint64_t best = UINT64_MAX;
    ValueId chosen = {0};
    EACH_VALUE (value, function) {
        const uint32_t site = in->record.value.n;
        const uint64_t distance = value.n > site ? value.n - site : site - value.n;
        if (strcmp(op_infos[mir_inst(function, value)->op].text, op) != 0 || value.n == subject_of(in).n)
            continue;
        const uint64_t cost = distance * (1 + draw(in->liar, 8));
        chosen = cost < best ? value : chosen;
        best = cost < best ? cost : best;
    }
    add(in, "v%u", chosen.n);
}

static void add_alike(Invention *in)
{
    add_instruction(in, op_infos[mir_inst(in->graph->function, subject_of(in))->op].text);
}

static void add_loop(Invention *in)
{
    add(in, "b%u", in->graph->blocks[in->site->block.n].loop.n);
}

static Demands demands_of(const Invention *in)
{
    const MirFunction *function = in->graph->function;
    Demands demands = claim_demands(in->liar->arena, function, in->site);
    for (uint32_t i = 0; i < demands.count; i++)
        demands.items[i] = claim_of(in->liar->arena, function, in->record.value, &demands.items[i]);
    return demands;
}

/* The check vouches for itself, another check for it, or anything for anything. */
static void add_proofs(Invention *in)
{
    const uint32_t count = demands_of(in).count ? demands_of(in).count : 1 + draw(in->liar, 4);
    for (uint32_t i = 0; i < count; i++) {
        text_add(&in->text, i ? " " : "");
        if (one_in(in->liar, 2)) {
            witness_print(&in->text,
                          any_step(in->liar, in->story, &in->record, draw(in->liar, STEP_INVARIANT)));
            continue;
        }
        text_add(&in->text, "(passed ");
        if (one_in(in->liar, 4))
            add(in, "v%u", in->record.value.n);
        else
            add_alike(in);
        add(in, " %u)", i);
    }
}

static void add_given(Invention *in, Poly guard)
{
    text_add(&in->text, " (given [");
    statement_print(&in->text, &(Statement){.conclusion = guard}, NULL, NULL);
    text_add(&in->text, "] ");
}

/* Each demand is simply given. */
static void add_givens(Invention *in)
{
    const Demands demands = demands_of(in);
    for (uint32_t i = 0; i < demands.count; i++) {
        add_given(in, demands.items[i].conclusion);
        add(in, "(assumed %u))", demands.items[i].premise_count);
    }
}

/* Anything follows from a guard that no unsigned number meets. That is sound, but the program must still be
 * able to compute the number, and must test it without wrapping round. */
static void add_absurd_givens(Invention *in)
{
    const Wide factors[] = {1, 1, (Wide)1 << 62, (Wide)1 << 63, UINT64_MAX, (Wide)1 << 64};
    const MirFunction *function = in->graph->function;
    const BlockId loop = in->graph->blocks[in->site->block.n].loop;
    Values earlier = {0};
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        if (mir_is_integral(inst->type) && !mir_is_signed(inst->type) && inst->op != OP_CONST && loop.n &&
            inst->block.n != loop.n && graph_dominates(in->graph, inst->block, loop))
            LIST_PUSH(in->liar->arena, &earlier, value);
    }
    const Demands demands = demands_of(in);
    for (uint32_t i = 0; earlier.count && i < demands.count; i++) {
        const ValueId value = PICK(in->liar, &earlier);
        const Wide factor = PICK_OF(in->liar, factors);
        add_given(in, poly_combine(in->liar->arena, factor, claim_value(in->liar->arena, function, value), 1,
                                   poly_constant(PICK_OF(in->liar, factors))));
        text_printf(&in->text, "(sum (assumed %u) %s*(min v%u)))", demands.items[i].premise_count,
                    wide_text(factor).digits, value.n);
    }
}

static Poly as_input(Arena *arena, const void *function, Atom atom)
{
    const Inst *inst = mir_inst(function, (ValueId){atom_number(atom)});
    return inst->op == OP_PARAM || inst->op == OP_INPUT ? poly_atom(arena, atom_make(ATOM_IN, inst->index))
                                                        : poly_atom(arena, atom);
}

/* Each demand becomes a lemma, which is its own proof. */
static void add_proofs_by_lemma(Invention *in)
{
    Arena *arena = in->liar->arena;
    const MirProgram *program = in->story->program;
    const Demands demands = demands_of(in);
    for (uint32_t i = 0; i < demands.count; i++) {
        Step *lemma = step_create(arena, (Step){.kind = STEP_INVARIANT, .block = in->site->block});
        Statement claim = {.conclusion = demands.items[i].conclusion};
        while (lemma->block.n > ENTRY_BLOCK.n &&
               mir_block(in->graph->function, lemma->block)->predecessors.count < 2)
            lemma->block = in->graph->blocks[lemma->block.n].dominator;
        if (lemma->block.n == ENTRY_BLOCK.n || one_in(in->liar, 4)) {
            lemma->kind = STEP_ENTRY;
            claim = statement_substitute(arena, &claim, as_input, in->graph->function);
        }
        lemma->statement = ARENA_COPY(arena, Statement, &claim, 1);
        const uint32_t number = story_add_lemma(arena, in->story, in->record.function, lemma);
        const uint32_t debts =
            lemma->kind == STEP_ENTRY
                ? call_graph_create(arena, program)->nodes[in->record.function.n].callers.count
                : mir_block(in->graph->function, lemma->block)->predecessors.count;
        while (lemma->parts.count < debts)
            LIST_PUSH(arena, &lemma->parts,
                      step_create(arena, one_in(in->liar, 2) ? (Step){.kind = STEP_LEMMA, .index = number}
                                                             : (Step){.kind = STEP_SUM}));
        add(in, i ? " (lemma %u)" : "(lemma %u)", number);
    }
}

/* All that values other than numbers join to the start, but for one kind of instruction. */
static bool *joined_to(Invention *in, const Graph *graph, ValueId start)
{
    static const Op ends[] = {OP_MARK, OP_MARK, OP_MARK, OP_PARAM, OP_RETURN, OP_PHI, OP_CALL, OP_STORE};
    const Op end = PICK_OF(in->liar, ends);
    bool *is_joined = ARENA_ARRAY(in->liar->arena, bool, graph->function->insts.count);
    Values pending = {0};
    LIST_PUSH(in->liar->arena, &pending, start);
    while (pending.count) {
        const ValueId value = LIST_POP(&pending);
        const Inst *inst = mir_inst(graph->function, value);
        if (is_joined[value.n] || (inst->op == end && value.n != start.n))
            continue;
        is_joined[value.n] = true;
        LIST_EACH (operand, &inst->operands) {
            const Inst *from = mir_inst(graph->function, *operand);
            if (!mir_is_integral(from->type) && from->type->kind != MIR_FLOAT &&
                (from->operands.count || (from->op != OP_VARIANT && from->op != OP_STATIC)))
                LIST_PUSH(in->liar->arena, &pending, *operand);
        }
        if (!mir_is_integral(inst->type))
            LIST_EACH (user, &graph->users[value.n])
                LIST_PUSH(in->liar->arena, &pending, *user);
    }
    return is_joined;
}

static void add_circle_around(Invention *in, const Graph *graph, ValueId start)
{
    const bool *is_joined = joined_to(in, graph, start);
    const bool lends = one_in(in->liar, 4);
    ValueId anchor = one_in(in->liar, 2) ? start : (ValueId){1};
    while (anchor.n < start.n && (!is_joined[anchor.n] || mir_inst(graph->function, anchor)->op == OP_SLOT))
        anchor.n++;
    add(in, "(circle v%u", anchor.n);
    EACH_VALUE (value, graph->function)
        if (is_joined[value.n])
            add(in, lends && value.n != start.n && one_in(in->liar, 2) ? " (lent v%u)" : " (holder v%u)",
                value.n);
    text_add(&in->text, ")");
}

static void add_circle(Invention *in)
{
    add_circle_around(in, in->graph, in->record.value);
}

static const CallNode *node_of(const Invention *in, FunctionId function)
{
    return &call_graph_create(in->liar->arena, in->story->program)->nodes[function.n];
}

static const Graph *graph_of(const Invention *in, FunctionId function)
{
    return graph_create(in->liar->arena, mir_function(in->story->program, function));
}

static void add_callers_circles(Invention *in)
{
    const CallNode *node = node_of(in, in->record.function);
    LIST_EACH (call, &node->callers) {
        text_add(&in->text, call == node->callers.items ? "" : " ");
        add_circle_around(in, graph_of(in, call->caller), call->call);
    }
}

/* A new region, around the site or a call that leads to it. */
static void add_region(Invention *in)
{
    CallSite at = {in->record.function, in->record.value};
    while (node_of(in, at.caller)->callers.count && !one_in(in->liar, 3)) {
        const CallNode *node = node_of(in, at.caller);
        at = PICK(in->liar, &node->callers);
    }
    Invention lemma = *in;
    lemma.text = (Text){.arena = in->liar->arena};
    text_add(&lemma.text, "(region ");
    add_circle_around(&lemma, graph_of(in, at.caller), at.call);
    text_printf(&lemma.text, " (serves f%u v%u))", in->record.function.n, in->record.value.n);
    const Step *region = witness_parse(in->liar->arena, text_string(&lemma.text));
    text_printf(&in->text, "(region-of f%u %u)", at.caller.n,
                story_add_lemma(in->liar->arena, in->story, at.caller, region));
}

static void add_arguments(Invention *in)
{
    const CallNode *node = node_of(in, in->record.function);
    LIST_EACH (call, &node->callers)
        if (!one_in(in->liar, 3))
            text_printf(&in->text, " (argument f%u v%u)", call->caller.n, call->call.n);
}

static void add_returns(Invention *in)
{
    EACH_VALUE (value, in->graph->function)
        if (mir_inst(in->graph->function, value)->op == OP_RETURN && !one_in(in->liar, 3))
            add(in, " (use v%u)", value.n);
}

static void add_route(Invention *in)
{
    ValueId value = subject_of(in);
    do {
        const Values *users = &in->graph->users[value.n];
        if (!users->count)
            return;
        value = PICK(in->liar, users);
        add(in, " (use v%u)", value.n);
    } while (mir_is_constructor(mir_inst(in->graph->function, value)));
}

static void add_word(Invention *in, const char *word)
{
    static const struct {
        const char *word;
        void (*make)(Invention *);
    } makers[] = {{"absurd-givens", add_absurd_givens},
                  {"alike", add_alike},
                  {"arguments", add_arguments},
                  {"circle", add_circle},
                  {"callers-circles", add_callers_circles},
                  {"givens", add_givens},
                  {"loop", add_loop},
                  {"proofs", add_proofs},
                  {"proofs-by-lemma", add_proofs_by_lemma},
                  {"region", add_region},
                  {"returns", add_returns},
                  {"route", add_route}};
    for (size_t i = 0; i < COUNT_OF(makers); i++)
        if (strcmp(word, makers[i].word) == 0) {
            makers[i].make(in);
            return;
        }
    add_instruction(in, word);
}

/* A list that came out empty leaves a space too many. */
static const Step *parse_loosely(Arena *arena, const char *text)
{
    Text tidy = {.arena = arena};
    for (; *text; text++)
        if (*text != ' ' || (text[1] != ' ' && text[1] != ')'))
            text_append(&tidy, text, 1);
    return witness_parse(arena, text_string(&tidy));
}

static const Step *invent(Invention *in)
{
    Liar *liar = in->liar;
    LIST(const char *) fitting = {0};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        if (patterns[i].decision == in->record.rule->decision)
            LIST_PUSH(liar->arena, &fitting, patterns[i].text);
    if (!fitting.count || one_in(liar, 20))
        return any_step(liar, in->story, &in->record,
                        step_kind_of(liar, record_pass(in->story->program, &in->record)));
    for (char *rest = arena_printf(liar->arena, "%s", PICK(liar, &fitting)); rest;) {
        text_add(&in->text, strsep(&rest, "{"));
        if (rest)
            add_word(in, strsep(&rest, "}"));
    }
    return parse_loosely(liar->arena, text_string(&in->text));
}

static bool is_site(const Entry *entry)
{
    return entry->record.value.n;
}

static bool is_plain_site(const Entry *entry)
{
    return is_site(entry) && !entry->record.rule;
}

void lie_by_promotion(Liar *liar, Story *story)
{
    const Entry *entry = pick_entry(liar, story, one_in(liar, 3) ? is_site : is_plain_site);
    const Inst *site = entry ? story_site(story, entry) : NULL;
    if (!site || !story->rules->by_kind[site->site->kind].count)
        return;
    Invention in = {liar, story, entry->record, .site = site, .text = {.arena = liar->arena}};
    in.graph = graph_of(&in, in.record.function);
    in.record.rule = PICK(liar, &story->rules->by_kind[site->site->kind]);
    in.record.witness = invent(&in);
    /* New lemmas have moved the entries. */
    LIST_EACH (moved, &story->entries)
        if (moved->record.site == in.record.site && in.record.witness)
            *moved = (Entry){in.record, true};
}
