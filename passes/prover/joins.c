/* Bounds each variable where paths meet, by a value from before they parted. After ten statements like
 * `if (found) { at += 1; }`, a proof by cases would have a thousand; these lemmas take twenty small ones. */
#include "passes/prover/query.h"

enum { STEPS_PER_JOIN = 400, MAX_PREDECESSORS = 24 };

/* The value lies from `base + offsets[0]` to `base + offsets[1]`, on the paths where it is of that form at
 * all. */
typedef struct {
    Poly base;
    Wide offsets[2];
    bool is_found;
} Spread;

typedef struct {
    Prover *prover;
    const Knowledge *knowledge;
    Arena *arena;
    Spread *spreads; /* by ValueId, of phis */
} Joins;

static Spread spread_of(const Joins *j, ValueId value)
{
    Poly form = knowledge_form(j->arena, j->knowledge, value);
    const Wide constant = form.constant;
    form.constant = 0;
    Spread spread = {form, {0, 0}, true};
    if (form.count == 1 && form.terms[0].times == 1 &&
        j->spreads[atom_number(form.terms[0].of.first)].is_found)
        spread = j->spreads[atom_number(form.terms[0].of.first)];
    spread.offsets[0] += constant;
    spread.offsets[1] += constant;
    return spread;
}

static void bound_phi(const Joins *j, ValueId value)
{
    const Inst *phi = mir_inst(j->knowledge->function, value);
    Spread all = {0};
    LIST_EACH (operand, &phi->operands) {
        const Spread one = spread_of(j, *operand);
        if (one.base.count && !is_visible_at(j->knowledge, phi->block, one.base))
            continue;
        if (!all.is_found) {
            all = one;
        } else if (same_terms(all.base, one.base, 1)) {
            all.offsets[0] = one.offsets[0] < all.offsets[0] ? one.offsets[0] : all.offsets[0];
            all.offsets[1] = one.offsets[1] > all.offsets[1] ? one.offsets[1] : all.offsets[1];
        }
    }
    if (!all.is_found)
        return;

    Arena *scratch = j->prover->scratch;
    const Poly moved = poly_subtract(scratch, poly_atom(scratch, atom_make(ATOM_VALUE, value.n)), all.base);
    all.is_found = false;
    for (int up = 0; up < 2; up++) {
        const Statement bound = {.conclusion = poly_combine(scratch, up ? 1 : -1, moved, up ? -1 : 1,
                                                            poly_constant(all.offsets[up]))};
        j->prover->budget = STEPS_PER_JOIN;
        all.is_found |=
            statement_is_valid(&bound) &&
            lemma_try(j->prover, j->knowledge->function->id,
                      (Step){.kind = STEP_INVARIANT, .block = phi->block, .statement = &bound}, false);
    }
    j->spreads[value.n] = all;
    arena_clear(scratch);
}

void bound_joins(Prover *prover, FunctionId id)
{
    const Knowledge *knowledge = prover->knowledge[id.n];
    Arena *arena = arena_create();
    const Joins j = {prover, knowledge, arena, ARENA_ARRAY(arena, Spread, knowledge->function->insts.count)};
    EACH_VALUE (value, knowledge->function) {
        const Inst *inst = mir_inst(knowledge->function, value);
        if (inst->op == OP_PHI && inst->type->kind == MIR_INT && inst->type->bits > 8 &&
            inst->operands.count <= MAX_PREDECESSORS && !graph_is_header(knowledge->graph, inst->block))
            bound_phi(&j, value);
    }
    arena_destroy(arena);
}
