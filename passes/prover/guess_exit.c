/* Guesses what a callee promises of its results, in terms of its operands. */
#include "passes/prover/query.h"

#include <string.h>

enum { MAX_GUESSES = 4, MAX_CALL_OPERANDS = 16, MAX_PAIRS = 12, STEPS_PER_PAIR = 2000 };

typedef struct {
    Query *query;
    const Knowledge *knowledge;
    ValueId call;
    ValueId result; /* the call, or its payload */
    uint32_t guesses;
} Guesser;

ValueId result_behind(const Knowledge *knowledge, Atom atom)
{
    const ValueId value = {atom_number(atom)};
    if (atom_kind(atom) != ATOM_VALUE && atom_kind(atom) != ATOM_QUOTIENT)
        return (ValueId){0};
    const Inst *inst = mir_inst(knowledge->function, value);
    if (inst->op == OP_OUTPUT)
        return inst->operands.items[1];
    return claim_call_of(knowledge->function, value).n ? value : (ValueId){0};
}

static bool crosses_call(const Guesser *g, Atom atom)
{
    const ValueId result = result_behind(g->knowledge, atom);
    return !atom.code || atom_kind(atom) == ATOM_IN || result.n == g->call.n || result.n == g->result.n;
}

static uint32_t keep_interface(const void *context, Monomial monomial)
{
    return !crosses_call(context, monomial.first) || !crosses_call(context, monomial.second);
}

static Poly bind_interface(Arena *arena, const void *context, Atom atom)
{
    const Guesser *g = context;
    const Inst *inst = knowledge_inst(g->knowledge, atom);
    if (!crosses_call(g, atom))
        return POLY_INVALID;
    return poly_atom(arena, atom_kind(atom) == ATOM_IN
                                ? atom
                                : atom_make(ATOM_OUT, inst && inst->op == OP_OUTPUT ? inst->index : 0));
}

static bool try_exit(Guesser *g, Poly guess)
{
    const Statement statement = {.conclusion = guess};
    const Inst *result = mir_inst(g->knowledge->function, g->result);
    const bool is_relayed = g->result.n == g->query->relay.call.n &&
                            poly_coefficient(guess, (Monomial){.first = atom_make(ATOM_OUT, 0)});
    const Step lemma = {.kind = result->op == OP_PAYLOAD || is_relayed ? STEP_EXIT_WITH : STEP_EXIT,
                        .variant = result->op == OP_PAYLOAD ? result->variant : g->query->relay.variant,
                        .statement = &statement};
    g->guesses++;
    return lemma_try(g->query->prover, mir_inst(g->knowledge->function, g->call)->callee, lemma, true);
}

static bool is_named_operand(const Guesser *g, uint32_t index)
{
    const Inst *call = mir_inst(g->knowledge->function, g->call);
    return index < MAX_CALL_OPERANDS &&
           mir_operand(g->knowledge->function, call, index)->type->kind == MIR_INT &&
           claim_input(mir_function(g->query->prover->program, call->callee), index).n;
}

/* `out >= 100` after a call with 100 more likely means `out >= in`, which other calls can use as well. */
static bool try_exit_over_constants(Guesser *g, Poly guess)
{
    Arena *arena = g->query->arena;
    const Inst *call = mir_inst(g->knowledge->function, g->call);
    const Wide sign = guess.terms[0].times > 0 ? -1 : 1;
    for (uint32_t i = 0; i < call->operands.count && guess.count == 1 && !guess.terms[0].of.second.code;
         i++) {
        const Poly operand = knowledge_form(arena, g->knowledge, call->operands.items[i]);
        const Poly general = poly_combine(arena, 1, (Poly){.terms = guess.terms, .count = 1}, sign,
                                          poly_atom(arena, atom_make(ATOM_IN, i)));
        if (is_named_operand(g, i) && !operand.count && sign * operand.constant >= guess.constant &&
            try_exit(g, general))
            return true;
    }
    return false;
}

/* Projects again, onto the call's operands and results alone. */
bool guess_exit_lemma(Query *query, ValueId result)
{
    const ValueId call = claim_call_of(query->knowledge->function, result);
    Guesser *g = &(Guesser){.query = query, .knowledge = query->knowledge, .call = call, .result = result};
    const Values *operands = &mir_inst(g->knowledge->function, call)->operands;
    const uint32_t frames = query->frame_count;
    for (uint32_t i = 0; i < operands->count; i++) {
        if (!is_named_operand(g, i))
            continue;
        Fact *same = knowledge_assume(
            query->arena, g->knowledge,
            poly_subtract(query->arena, poly_atom(query->arena, atom_make(ATOM_IN, i)),
                          claim_value(query->arena, g->knowledge->function, operands->items[i])));
        same->is_equation = true;
        query_assume(query, same);
    }
    const Facts residues = project(query, keep_interface, g);
    query->frame_count = frames;

    LIST_EACH (residue, &residues) {
        const Poly guess =
            poly_deny(query->arena, poly_substitute(query->arena, (*residue)->form, bind_interface, g));
        bool names_result = false;
        POLY_EACH_ATOM (atom, guess)
            names_result |= atom_kind(*atom) == ATOM_OUT;
        if (names_result && g->guesses < MAX_GUESSES &&
            (try_exit_over_constants(g, guess) || try_exit(g, guess)))
            return true;
    }
    return false;
}

static void try_both_ways(Prover *prover, FunctionId id, uint32_t out, uint32_t in)
{
    Arena *arena = prover->scratch;
    const Poly growth = poly_subtract(arena, poly_atom(arena, atom_make(ATOM_OUT, out)),
                                      poly_atom(arena, atom_make(ATOM_IN, in)));
    for (int sign = -1; sign <= 1; sign += 2) {
        const Statement guess = {.conclusion = poly_combine(arena, sign, growth, 0, growth)};
        prover->budget = STEPS_PER_PAIR;
        lemma_try(prover, id, (Step){.kind = STEP_EXIT, .statement = &guess}, false);
    }
}

/* A field as it comes in and as it goes out, or a size that is asked for and the length of what is made. */
static bool may_be_related(const MirProgram *program, const MirFunction *function, const Inst *in,
                           const Inst *out)
{
    if (in->op == OP_INPUT)
        return in->name && out->name && strcmp(in->name, out->name) == 0;
    return in->op == OP_PARAM && function->result->fields.count && out->type == program->types->length &&
           mir_types_agree(in->type, out->type);
}

/* It takes a chain of such lemmas to show that `zeroes(n)` and `ones(n)` are equally long, or that a parser's
 * position never falls, and no single guess would find the chain. */
void relate_outputs_to_inputs(Prover *prover, FunctionId id)
{
    const MirFunction *function = mir_function(prover->program, id);
    BlockId last = {function->blocks.count - 1};
    while (last.n && mir_inst(function, mir_block_end(function, last))->op != OP_RETURN)
        last.n--;
    const Inst *end = last.n ? mir_inst(function, mir_block_end(function, last)) : NULL;
    uint32_t pairs = 0;
    for (uint32_t out = 0; end && out < end->operands.count; out++)
        LIST_EACH (value, &mir_block(function, ENTRY_BLOCK)->insts)
            if (pairs < MAX_PAIRS && may_be_related(prover->program, function, mir_inst(function, *value),
                                                    mir_operand(function, end, out))) {
                pairs++;
                try_both_ways(prover, id, out, mir_inst(function, *value)->index);
            }
    arena_clear(prover->scratch);
}
