/* Floods the program from each source of untraced values. Untrusted.
 * A value is visited once. A round that puts a new type in memory makes more loads into sources. */
#include "passes/alias/spread.h"

#include "evidence/record/origins.h"

/* After this many rounds, every load of a reference counts as a source. */
enum { MAX_ROUNDS = 8 };

typedef struct {
    FunctionId function;
    ValueId value;
} Place;

typedef struct {
    Workshop *workshop;
    Origins origins;
    Spread *spreads;
    Values *parameters; /* by FunctionId, then index */
    LIST(Place) pending;
    LIST(FunctionId) with_new_source;
} Flood;

static const MirFunction *function_of(const Flood *flood, FunctionId id)
{
    return mir_function(flood->workshop->subject.program, id);
}

static void reach(Flood *flood, FunctionId id, ValueId value)
{
    bool *is_untraced = &flood->spreads[id.n].is_untraced[value.n];
    if (*is_untraced || !origins_result_follows(&flood->origins, mir_inst(function_of(flood, id), value)))
        return;
    *is_untraced = true;
    LIST_PUSH(flood->workshop->scratch, &flood->pending, (Place){id, value});
}

static void add_source(Flood *flood, FunctionId id, ValueId value)
{
    reach(flood, id, value);
    if (flood->spreads[id.n].source.n)
        return;
    flood->spreads[id.n].source = value;
    LIST_PUSH(flood->workshop->scratch, &flood->with_new_source, id);
}

static void follow(Flood *flood, Place from, ValueId user)
{
    const MirFunction *function = function_of(flood, from.function);
    const Inst *inst = mir_inst(function, user);
    reach(flood, from.function, user);
    if (inst->operands.count > 1 && inst->operands.items[1].n == from.value.n)
        origins_admit(&flood->origins, function, inst);
    if (inst->op != OP_CALL || !origins_type_refers(&flood->origins, mir_inst(function, from.value)->type))
        return;
    Spread *callee = &flood->spreads[inst->callee.n];
    callee->lender = callee->lender.call.n ? callee->lender : (CallSite){from.function, user};
    for (uint32_t i = 0; i < inst->operands.count; i++)
        if (inst->operands.items[i].n == from.value.n)
            reach(flood, inst->callee, flood->parameters[inst->callee.n].items[i]);
}

static void drain(Flood *flood)
{
    const Workshop *w = flood->workshop;
    while (flood->with_new_source.count) {
        const FunctionId id = LIST_POP(&flood->with_new_source);
        LIST_EACH (site, &w->calls->nodes[id.n].callers)
            add_source(flood, site->caller, site->call);
    }
    while (flood->pending.count) {
        const Place from = LIST_POP(&flood->pending);
        LIST_EACH (user, &w->graphs[from.function.n]->users[from.value.n])
            follow(flood, from, *user);
    }
}

static void find_sources(Flood *flood, bool distrusts_memory)
{
    EACH_FUNCTION (id, flood->workshop->subject.program) {
        const MirFunction *function = function_of(flood, id);
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            if (origins_is_source(&flood->origins, function, inst))
                add_source(flood, id, value);
            else if (distrusts_memory && inst->op == OP_LOAD &&
                     origins_type_refers(&flood->origins, inst->type))
                reach(flood, id, value);
        }
    }
}

static void enter_function(Flood *flood, const MirFunction *function)
{
    const FunctionId id = function->id;
    flood->spreads[id.n].is_untraced = ARENA_ARRAY(flood->workshop->arena, bool, function->insts.count);
    flood->parameters[id.n].items = ARENA_ARRAY(flood->workshop->scratch, ValueId, function->params.count);
    LIST_EACH (value, &mir_block(function, ENTRY_BLOCK)->insts) {
        const Inst *inst = mir_inst(function, *value);
        if (inst->op != OP_PARAM)
            continue;
        flood->parameters[id.n].items[inst->index] = *value;
        if (function->has_unknown_callers && origins_type_refers(&flood->origins, inst->type))
            reach(flood, id, *value);
    }
}

const Spread *spread_find(Workshop *w)
{
    const MirProgram *program = w->subject.program;
    Flood flood = {.workshop = w,
                   .origins = origins_create(w->scratch, program),
                   .spreads = ARENA_ARRAY(w->arena, Spread, program->functions.count),
                   .parameters = ARENA_ARRAY(w->scratch, Values, program->functions.count)};
    EACH_FUNCTION (id, program)
        enter_function(&flood, mir_function(program, id));
    for (uint32_t round = 0, admitted = UINT32_MAX; admitted != flood.origins.admitted; round++) {
        admitted = flood.origins.admitted;
        find_sources(&flood, round == MAX_ROUNDS);
        drain(&flood);
    }
    return flood.spreads;
}
