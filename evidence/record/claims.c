/* Builds the statements that proofs are made of. Trusted. */
#include "evidence/record/claims.h"

#include "evidence/record/same.h"

typedef struct {
    const MirFunction *function;
    const Graph *graph;
    ValueId value;
    BlockId header;
    uint32_t predecessor;
    const Poly *field; /* what `out0` is, in a lemma for a variant */
} Place;

static Statement at_most(Arena *arena, Poly low, Poly high)
{
    return (Statement){.conclusion = poly_subtract(arena, low, high)};
}

static void demand(Demands *demands, Statement statement)
{
    demands->items[demands->count++] = statement;
}

static Statement given(Statement premise, Statement statement)
{
    statement.premises[statement.premise_count++] = premise.conclusion;
    return statement;
}

static void demand_fit(Arena *arena, Demands *demands, const Inst *inst, Poly exact)
{
    const bool is_signed = mir_is_signed(inst->type);
    if (is_signed || inst->op != OP_SUB)
        demand(demands, at_most(arena, exact, poly_constant(inst->type->max)));
    if (is_signed || inst->op == OP_SUB)
        demand(demands, at_most(arena, poly_constant(inst->type->min), exact));
}

static void demand_divisor(Arena *arena, Demands *demands, const Inst *inst, Poly a, Poly b)
{
    const Statement not_negative = at_most(arena, poly_constant(0), b);
    const Statement positive = at_most(arena, poly_constant(1), b);
    if (!mir_is_signed(inst->type)) {
        demand(demands, positive);
        return;
    }
    demand(demands, given(not_negative, positive));
    if (inst->op == OP_DIV) /* not MIN / -1 */
        demand(demands, given(at_most(arena, poly_constant(-1), b),
                              given(at_most(arena, a, poly_constant(inst->type->min)), not_negative)));
}

Demands claim_demands(Arena *arena, const MirFunction *function, const Inst *inst)
{
    Demands demands = {0};
    if (!inst->site)
        return demands;
    const Poly a = poly_atom(arena, atom_make(ATOM_ROLE, ROLE_A));
    const Poly b = poly_atom(arena, atom_make(ATOM_ROLE, ROLE_B));
    switch (inst->site->kind) {
    case SITE_BOUNDS: demand(&demands, at_most(arena, poly_offset(a, 1), b)); break;
    case SITE_RANGE:
        demand(&demands, at_most(arena, a, b));
        demand(&demands, at_most(arena, b, poly_atom(arena, atom_make(ATOM_ROLE, ROLE_C))));
        break;
    case SITE_LENGTH:
        demand(&demands, at_most(arena, a, b));
        demand(&demands, at_most(arena, b, a));
        break;
    case SITE_OVERFLOW:
        demand_fit(arena, &demands, inst,
                   inst->op == OP_MUL ? poly_multiply(arena, a, b)
                                      : poly_combine(arena, 1, a, inst->op == OP_SUB ? -1 : 1, b));
        break;
    case SITE_DIVIDE: demand_divisor(arena, &demands, inst, a, b); break;
    case SITE_SHIFT:
        demand(&demands, at_most(arena, b, poly_constant(inst->type->bits - 1)));
        if (mir_is_signed(mir_operand(function, inst, 1)->type))
            demand(&demands, at_most(arena, poly_constant(0), b));
        break;
    case SITE_UTF8:
    case SITE_ALLOCATION:
    case SITE_GROWTH:
    case SITE_CONSTRUCTION:
    case SITE_WIDTH:
    case SITE_LOOP:
    case SITE_BRANCH:
    case SITE_CALL:
    case SITE_REFERENCE:
    case SITE_DEMAND:
    case SITE_FIELD:
    case SITE_RESULT:
    case SITE_CAPTURE:
    case SITE_KIND_COUNT: break;
    }
    return demands;
}

Poly claim_value(Arena *arena, const MirFunction *function, ValueId value)
{
    if (!value.n || value.n >= function->insts.count || !mir_is_integral(mir_inst(function, value)->type))
        return POLY_INVALID;
    const Inst *inst = mir_inst(function, value);
    return inst->op == OP_CONST ? poly_constant(inst->integer)
                                : poly_atom(arena, atom_make(ATOM_VALUE, value.n));
}

static Poly operand_value(Arena *arena, const MirFunction *function, ValueId user, uint32_t index)
{
    const Values *operands = &mir_inst(function, user)->operands;
    return index < operands->count ? claim_value(arena, function, operands->items[index]) : POLY_INVALID;
}

static Poly bind_role(Arena *arena, const void *context, Atom atom)
{
    const Place *place = context;
    const MirType *type = mir_inst(place->function, place->value)->type;
    const Role role = atom_kind(atom) == ATOM_ROLE ? atom_number(atom) : ROLE_COUNT;
    switch (role) {
    case ROLE_R: return claim_value(arena, place->function, place->value);
    case ROLE_A:
    case ROLE_B:
    case ROLE_C: return operand_value(arena, place->function, place->value, role - ROLE_A);
    case ROLE_MIN: return poly_constant(type->min);
    case ROLE_MAX: return poly_constant(type->max);
    case ROLE_QUOTIENT: return poly_atom(arena, atom_make(ATOM_QUOTIENT, place->value.n));
    case ROLE_CONST_B:
    case ROLE_POW_B: {
        const Poly b = operand_value(arena, place->function, place->value, 1);
        if (b.is_invalid || b.count || (role == ROLE_POW_B && (b.constant < 0 || b.constant > 63)))
            return POLY_INVALID;
        return role == ROLE_POW_B ? poly_constant((Wide)1 << b.constant) : b;
    }
    case ROLE_COUNT: break;
    }
    return POLY_INVALID;
}

Statement claim_of(Arena *arena, const MirFunction *function, ValueId value, const Statement *over_roles)
{
    return statement_substitute(arena, over_roles, bind_role, &(Place){.function = function, .value = value});
}

static bool is_in_class(const MirType *type, TypeClass class)
{
    switch (class) {
    case TYPES_ANY: return true;
    case TYPES_SIGNED: return mir_is_signed(type);
    case TYPES_UNSIGNED: return !mir_is_signed(type);
    case TYPES_BOOL: return type->kind == MIR_BOOL;
    }
    return false;
}

Statement claim_fact(Arena *arena, const MirFunction *function, ValueId value, const FactRow *row)
{
    const Inst *inst = mir_inst(function, value);
    if (inst->op != row->op || !mir_is_integral(inst->type) || !is_in_class(inst->type, row->types))
        return (Statement){.conclusion = POLY_INVALID};
    return claim_of(arena, function, value, &row->statement);
}

Statement claim_range(Arena *arena, const MirFunction *function, ValueId value, bool upper)
{
    const MirType *type = mir_inst(function, value)->type;
    const Poly number = claim_value(arena, function, value);
    return upper ? at_most(arena, number, poly_constant(type->max))
                 : at_most(arena, poly_constant(type->min), number);
}

Statement claim_trips(Arena *arena, BlockId header)
{
    return at_most(arena, poly_constant(0), poly_atom(arena, atom_make(ATOM_TRIPS, header.n)));
}

const Inst *claim_branch_into(const MirFunction *function, BlockId block)
{
    const Blocks *predecessors = &mir_block(function, block)->predecessors;
    if (predecessors->count != 1)
        return NULL;
    const Inst *end = mir_inst(function, mir_block_end(function, predecessors->items[0]));
    return end->op == OP_BRANCH ? end : NULL;
}

Statement claim_edge(Arena *arena, const MirFunction *function, BlockId block)
{
    const Inst *branch = claim_branch_into(function, block);
    if (!branch)
        return (Statement){.conclusion = POLY_INVALID};
    const Poly condition = claim_value(arena, function, branch->operands.items[0]);
    const bool is_true = mir_block(function, branch->block)->successors.items[0].n == block.n;
    return is_true ? at_most(arena, poly_constant(1), condition)
                   : at_most(arena, condition, poly_constant(0));
}

Statement claim_phi(Arena *arena, const MirFunction *function, ValueId phi, uint32_t predecessor)
{
    Statement equal =
        at_most(arena, claim_value(arena, function, phi), operand_value(arena, function, phi, predecessor));
    equal.is_equation = true;
    return equal;
}

static Poly bind_on_edge(Arena *arena, const void *context, Atom atom)
{
    const Place *place = context;
    const ValueId value = {atom_number(atom)};
    if (atom_kind(atom) == ATOM_TRIPS && atom_number(atom) == place->header.n) {
        const BlockId from =
            mir_block(place->function, place->header)->predecessors.items[place->predecessor];
        return from.n < place->header.n ? poly_constant(0) : poly_offset(poly_atom(arena, atom), 1);
    }
    if (atom_kind(atom) == ATOM_VALUE && mir_inst(place->function, value)->block.n == place->header.n)
        return operand_value(arena, place->function, value, place->predecessor);
    return poly_atom(arena, atom);
}

ValueId claim_input(const MirFunction *function, uint32_t index)
{
    LIST_EACH (value, &mir_block(function, ENTRY_BLOCK)->insts) {
        const Inst *inst = mir_inst(function, *value);
        if ((inst->op == OP_PARAM || inst->op == OP_INPUT) && inst->index == index)
            return *value;
    }
    return (ValueId){0};
}

ValueId claim_output(const Graph *caller, ValueId call, uint32_t index)
{
    if (index == 0 && mir_inst(caller->function, call)->type->kind != MIR_VOID)
        return call;
    LIST_EACH (user, &caller->users[call.n]) {
        const Inst *inst = mir_inst(caller->function, *user);
        if (inst->op == OP_OUTPUT && inst->operands.items[1].n == call.n && inst->index == index)
            return *user;
    }
    return (ValueId){0};
}

static Poly bind_in_callee(Arena *arena, const void *context, Atom atom)
{
    const Place *place = context;
    if (atom_kind(atom) == ATOM_IN)
        return claim_value(arena, place->function, claim_input(place->function, atom_number(atom)));
    if (atom.code == atom_make(ATOM_OUT, 0).code && place->field)
        return *place->field;
    if (atom_kind(atom) == ATOM_OUT && place->value.n)
        return operand_value(arena, place->function, place->value, atom_number(atom));
    return POLY_INVALID;
}

Statement claim_at_entry(Arena *arena, const MirFunction *function, const Statement *lemma)
{
    return statement_substitute(arena, lemma, bind_in_callee, &(Place){.function = function});
}

static Poly bind_in_caller(Arena *arena, const void *context, Atom atom)
{
    const Place *place = context;
    if (atom_kind(atom) == ATOM_IN)
        return operand_value(arena, place->function, place->value, atom_number(atom));
    if (atom.code == atom_make(ATOM_OUT, 0).code && place->field)
        return *place->field;
    if (atom_kind(atom) == ATOM_OUT && place->graph)
        return claim_value(arena, place->function,
                           claim_output(place->graph, place->value, atom_number(atom)));
    return POLY_INVALID;
}

ValueId claim_call_of(const MirFunction *function, ValueId value)
{
    if (mir_inst(function, value)->op == OP_PAYLOAD && mir_inst(function, value)->field == 0)
        value = mir_inst(function, value)->operands.items[0];
    return mir_inst(function, value)->op == OP_CALL ? value : (ValueId){0};
}

Statement claim_returned(Arena *arena, const Graph *caller, const Step *lemma, ValueId result, Relay relay)
{
    const Inst *inst = mir_inst(caller->function, result);
    const bool is_payload = inst->op == OP_PAYLOAD && inst->variant == lemma->variant;
    const bool is_relayed =
        inst->op == OP_CALL && result.n == relay.call.n && relay.variant == lemma->variant;
    if (lemma->kind == STEP_EXIT ? inst->op != OP_CALL
                                 : lemma->kind != STEP_EXIT_WITH || !(is_payload || is_relayed))
        return (Statement){.conclusion = POLY_INVALID};

    const Poly field = is_payload ? claim_value(arena, caller->function, result)
                                  : poly_atom(arena, atom_make(ATOM_QUOTIENT, result.n));
    const Place place = {.function = caller->function,
                         .graph = caller,
                         .value = claim_call_of(caller->function, result),
                         .field = lemma->kind == STEP_EXIT_WITH ? &field : NULL};
    return statement_substitute(arena, lemma->statement, bind_in_caller, &place);
}

Statement claim_same(Arena *arena, const Graph *graph, ValueId a, ValueId b)
{
    const Poly difference =
        poly_subtract(arena, claim_value(arena, graph->function, a), claim_value(arena, graph->function, b));
    return (Statement){.is_equation = true,
                       .conclusion = !difference.is_invalid && same_value(arena, graph, a, b) ? difference
                                                                                              : POLY_INVALID};
}

/* A return of another variant owes nothing. One of unknown make owes the lemma of an unknown field. */
static void owe_at_return(Arena *arena, const MirFunction *function, const Step *lemma, ValueId end,
                          Debts *debts)
{
    Debt debt = {.function = function->id, .point = end};
    Poly field = POLY_INVALID;
    if (lemma->kind == STEP_EXIT_WITH) {
        const ValueId result = mir_inst(function, end)->operands.items[0];
        const bool is_built = mir_inst(function, result)->op == OP_VARIANT;
        if (is_built && mir_inst(function, result)->variant != lemma->variant)
            return;
        field = is_built ? operand_value(arena, function, result, 0)
                         : poly_atom(arena, atom_make(ATOM_QUOTIENT, result.n));
        debt.relay = (Relay){result, lemma->variant};
    }
    const Place place = {
        .function = function, .value = end, .field = lemma->kind == STEP_EXIT_WITH ? &field : NULL};
    debt.goal = statement_substitute(arena, lemma->statement, bind_in_callee, &place);
    LIST_PUSH(arena, debts, debt);
}

Debts claim_debts(Arena *arena, const MirProgram *program, const CallGraph *calls, FunctionId id,
                  const Step *lemma)
{
    const MirFunction *function = mir_function(program, id);
    Debts debts = {0};
    if (lemma->kind == STEP_INVARIANT) {
        const Blocks *predecessors = &mir_block(function, lemma->block)->predecessors;
        for (uint32_t i = 0; i < predecessors->count; i++) {
            const Place edge = {.function = function, .header = lemma->block, .predecessor = i};
            const Statement goal = statement_substitute(arena, lemma->statement, bind_on_edge, &edge);
            LIST_PUSH(arena, &debts,
                      (Debt){.function = id, mir_block_end(function, predecessors->items[i]), goal});
        }
    } else if (lemma->kind == STEP_ENTRY) {
        LIST_EACH (site, &calls->nodes[id.n].callers) {
            const Place call = {.function = mir_function(program, site->caller), .value = site->call};
            const Statement goal = statement_substitute(arena, lemma->statement, bind_in_caller, &call);
            LIST_PUSH(arena, &debts, (Debt){.function = site->caller, site->call, goal});
        }
    } else {
        EACH_BLOCK (block, function) {
            const ValueId end = mir_block_end(function, block);
            if (mir_inst(function, end)->op == OP_RETURN)
                owe_at_return(arena, function, lemma, end, &debts);
        }
    }
    return debts;
}
