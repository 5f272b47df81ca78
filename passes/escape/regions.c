/* Finds the structures of boxes that are built and die whole. Untrusted.
 * The search starts at each call of a destructor that loops or recurses and does nothing but free boxes,
 * since skipping that walk is most of the gain. */
#include "passes/escape/escape.h"

#include <string.h>

enum {
    MAX_TYPES = 8,
    MAX_REGIONS = 256,
    MAX_IN_FRAME = 8,
    MAX_ATTEMPTS = 1024,
    MAX_WALKERS = 64,
    MAX_MEMBERS = 4096
};

typedef LIST(FunctionId) Functions;

typedef struct {
    FunctionId function;
    Step *lemma;
    Steps citations;
} Region;

typedef LIST(Region *) RegionList;

struct Regions {
    RegionList all;
    Map by_site; /* from a CallSite to its RegionList */
    OwnerTypes types;
    uint32_t attempts;
};

typedef struct {
    Escape *escape;
    Workshop *w;
    const Rule *rule;
    OwnerTypes *freed; /* by FunctionId: what a walk from it frees; empty if it is no such walk */
    uint32_t *stamps;  /* by FunctionId: the last search that met it */
    uint32_t stamp;
} Finder;

static bool has_type(const OwnerTypes *types, const MirType *type)
{
    LIST_EACH (known, types)
        if (*known == type)
            return true;
    return false;
}

bool regions_serve(const Regions *regions, const MirType *box)
{
    return has_type(&regions->types, box);
}

static void meet(Finder *f, Functions *met, const Inst *inst)
{
    if (inst->op != OP_CALL || f->stamps[inst->callee.n] == f->stamp)
        return;
    f->stamps[inst->callee.n] = f->stamp;
    LIST_PUSH(f->w->scratch, met, inst->callee);
}

static OwnerTypes boxes_freed_by(Finder *f, FunctionId destructor)
{
    OwnerTypes freed = {0};
    Functions met = {0};
    bool repeats = false;
    f->stamp++;
    meet(f, &met, &(Inst){.op = OP_CALL, .callee = destructor});
    for (uint32_t i = 0; i < met.count; i++) {
        const MirFunction *function = mir_function(f->w->subject.program, met.items[i]);
        repeats |= f->w->calls->nodes[function->id.n].is_recursive;
        EACH_VALUE (value, function) {
            const Inst *inst = mir_inst(function, value);
            const bool has_effect = op_infos[inst->op].class == OP_IS_EFFECT && inst->op != OP_PARAM &&
                                    inst->op != OP_CALL && inst->op != OP_BOX_FREE;
            if (has_effect || (inst->span.file && inst->op != OP_MARK) || met.count > MAX_WALKERS)
                return (OwnerTypes){0};
            repeats |= graph_is_header(f->w->graphs[function->id.n], inst->block);
            meet(f, &met, inst);
            if (inst->op == OP_BOX_FREE && !has_type(&freed, mir_operand(function, inst, 0)->type))
                LIST_PUSH(f->w->arena, &freed, mir_operand(function, inst, 0)->type);
        }
    }
    return repeats ? freed : (OwnerTypes){0};
}

typedef LIST(CallSite) Sites;

static bool makes_one_of(const OwnerTypes *types, const Inst *inst)
{
    return inst->op == OP_BOX_NEW && has_type(types, inst->type);
}

static bool is_failure(const Inst *result)
{
    return result->op == OP_VARIANT &&
           (!result->operands.count ||
            strcmp(result->type->variants.items[result->variant].name, "Err") == 0);
}

/* By BlockId: whether it can lead to a return of something other than `null` or an `Err`. */
static const bool *blocks_that_can_succeed(Arena *arena, const MirFunction *function)
{
    bool *succeeds = ARENA_ARRAY(arena, bool, function->blocks.count);
    Blocks pending = {0};
    EACH_BLOCK (id, function) {
        const Inst *end = mir_inst(function, mir_block_end(function, id));
        const Inst *result =
            function->result->kind == MIR_ENUM && end->op == OP_RETURN ? mir_operand(function, end, 0) : end;
        if (end->op == OP_RETURN && result->op != OP_PHI && !is_failure(result))
            LIST_PUSH(arena, &pending, id);
        for (uint32_t i = 0; result->op == OP_PHI && i < result->operands.count; i++)
            if (!is_failure(mir_operand(function, result, i)))
                LIST_PUSH(arena, &pending, mir_block(function, result->block)->predecessors.items[i]);
    }
    while (pending.count) {
        const BlockId id = LIST_POP(&pending);
        if (!succeeds[id.n])
            LIST_EACH (before, &mir_block(function, id)->predecessors)
                LIST_PUSH(arena, &pending, *before);
        succeeds[id.n] = true;
    }
    return succeeds;
}

/* What the calls that build and change a structure do to it. */
typedef struct {
    const OwnerTypes *types;
    Functions met;
    Sites sites;
    bool can_be_large;
    bool frees;   /* other than when something has failed */
    bool repeats; /* a call is in a loop */
} Survey;

static void survey_callee(Finder *f, Survey *s, const Graph *graph)
{
    const MirFunction *function = graph->function;
    const bool *succeeds = blocks_that_can_succeed(f->w->scratch, function);
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        const bool frees = inst->op == OP_CALL ? f->freed[inst->callee.n].count != 0
                                               : inst->op == OP_BOX_FREE &&
                                                     has_type(s->types, mir_operand(function, inst, 0)->type);
        meet(f, &s->met, inst);
        s->frees |= frees && function->span.file && succeeds[inst->block.n];
        s->repeats |= inst->op == OP_CALL && function->span.file && graph->blocks[inst->block.n].loop.n;
        if (makes_one_of(s->types, inst)) {
            LIST_PUSH(f->w->scratch, &s->sites, (CallSite){function->id, value});
            s->can_be_large = true;
        }
    }
}

/* The sites that feed the structure. None unless it can be large and is dropped after it is built; and none
 * if its boxes are replaced over and over, which the heap's free lists do faster. */
static Sites sites_under(Finder *f, const Graph *graph, const Trail *trail, const OwnerTypes *types)
{
    Survey s = {.types = types};
    const BlockId anchor = mir_inst(graph->function, trail->witness->value)->block;
    bool ends_with_walk = false;
    f->stamp++;
    LIST_EACH (value, &trail->holders) {
        const Inst *inst = mir_inst(graph->function, *value);
        const BlockId loop = graph->blocks[inst->block.n].loop;
        const bool repeats = loop.n && !graph_loop_holds(graph, loop, anchor);
        if (inst->op == OP_CALL_INDIRECT)
            return (Sites){0};
        meet(f, &s.met, inst);
        if (inst->op == OP_CALL) {
            ends_with_walk = !mir_function(f->w->subject.program, inst->callee)->span.file;
            s.repeats |= repeats && !ends_with_walk;
        }
        if (makes_one_of(types, inst)) {
            LIST_PUSH(f->w->scratch, &s.sites, (CallSite){graph->function->id, *value});
            s.can_be_large |= repeats;
        }
    }
    for (uint32_t i = 0; i < s.met.count; i++)
        survey_callee(f, &s, f->w->graphs[s.met.items[i].n]);
    return s.can_be_large && ends_with_walk && !(s.frees && s.repeats) ? s.sites : (Sites){0};
}

/* Adds a `serves` part for each type. False if a site cannot be in a region, or a type has none. */
static bool name_types(const Finder *f, Step *lemma, const Sites *sites, const OwnerTypes *types)
{
    OwnerTypes named = {0};
    uint32_t type_count = f->escape->regions->types.count;
    LIST_EACH (site, sites) {
        const MirFunction *function = mir_function(f->w->subject.program, site->caller);
        const SiteContext context = {.function = function,
                                     .inst = mir_inst(function, site->call),
                                     .promoted_bytes = UINT32_MAX,
                                     .is_recursive = f->w->calls->nodes[site->caller.n].is_recursive};
        const MirType *box = context.inst->type;
        if (mir_guards(context.inst) || box->element->align > sizeof(uint64_t) ||
            rule_unmet_precondition(f->rule, &context))
            return false;
        if (has_type(&named, box))
            continue;
        type_count += !regions_serve(f->escape->regions, box);
        LIST_PUSH(f->w->scratch, &named, box);
        LIST_PUSH(f->w->arena, &lemma->parts,
                  step_create(f->w->arena,
                              (Step){.kind = STEP_SERVES, .function = site->caller, .value = site->call}));
    }
    return named.count == types->count && type_count <= REGION_MAX_TYPES;
}

static void add_region(const Finder *f, Region region, const Sites *sites, const OwnerTypes *types)
{
    Arena *arena = f->w->arena;
    Regions *regions = f->escape->regions;
    LIST_PUSH(arena, &regions->all, ARENA_COPY(arena, Region, &region, 1));
    LIST_EACH (type, types)
        if (!regions_serve(regions, *type))
            LIST_PUSH(arena, &regions->types, *type);
    LIST_EACH (site, sites) {
        RegionList *served = map_get(&regions->by_site, site, sizeof *site);
        served = served ? served : ARENA_NEW(arena, RegionList);
        map_put(&regions->by_site, site, sizeof *site, served);
        LIST_PUSH(arena, served, LIST_LAST(&regions->all));
    }
}

/* By ValueId. */
typedef struct {
    bool is_taken;
    const OwnerTypes *tried_with;
} Claim;

static bool try_region(Finder *f, const Graph *graph, ValueId drop, Claim *claims)
{
    const OwnerTypes *types = &f->freed[mir_inst(graph->function, drop)->callee.n];
    const bool *carriers = holding_carriers(f->escape->holding, types->items, types->count);
    arena_clear(f->escape->scratch);
    const Trail trail = trail_follow(
        f->escape, (Quarry){graph, drop, carriers, .guards = f->rule->guards, .limit = MAX_MEMBERS});
    bool is_free = true;
    LIST_EACH (value, &trail.holders) {
        is_free &= !claims[value->n].is_taken;
        claims[value->n].tried_with = types;
    }
    if (!is_free || !trail_is_clear(&trail) || !trail.is_anchored ||
        f->escape->regions->attempts++ >= MAX_ATTEMPTS)
        return false;

    const Sites sites = sites_under(f, graph, &trail, types);
    Step *lemma = step_create(f->w->arena, (Step){.kind = STEP_REGION});
    LIST_PUSH(f->w->arena, &lemma->parts, trail.witness);
    if (!name_types(f, lemma, &sites, types))
        return false;
    LIST_EACH (value, &trail.holders)
        claims[value->n].is_taken = true;
    add_region(f, (Region){.function = graph->function->id, .lemma = lemma}, &sites, types);
    return true;
}

/* A structure of more types goes first, since its parts are structures too. */
static void search_function(Finder *f, const Graph *graph)
{
    Claim *claims = ARENA_ARRAY(f->w->scratch, Claim, graph->function->insts.count);
    uint32_t found = 0;
    for (uint32_t count = MAX_TYPES; count > 0; count--)
        EACH_VALUE (value, graph->function) {
            const Inst *inst = mir_inst(graph->function, value);
            const bool has_room = found < MAX_IN_FRAME && f->escape->regions->all.count < MAX_REGIONS;
            if (has_room && inst->op == OP_CALL && f->freed[inst->callee.n].count == count &&
                !claims[value.n].is_taken && claims[value.n].tried_with != &f->freed[inst->callee.n])
                found += try_region(f, graph, value, claims);
        }
}

void regions_find(Escape *escape)
{
    Workshop *w = escape->workshop;
    const MirProgram *program = w->subject.program;
    escape->regions = ARENA_NEW(w->arena, Regions);
    escape->regions->by_site.arena = w->arena;
    Finder f = {.escape = escape,
                .w = w,
                .freed = ARENA_ARRAY(w->arena, OwnerTypes, program->functions.count),
                .stamps = ARENA_ARRAY(w->arena, uint32_t, program->functions.count)};
    Rule all_rules = {0};
    LIST_EACH (rule, &w->subject.rules->by_kind[SITE_ALLOCATION])
        if ((*rule)->decision == DECISION_REGION_PLACE) {
            all_rules = f.rule ? all_rules : **rule;
            all_rules.guards |= (*rule)->guards;
            f.rule = &all_rules;
        }
    if (!f.rule)
        return;
    EACH_FUNCTION (id, program)
        if (!mir_function(program, id)->span.file)
            f.freed[id.n] = boxes_freed_by(&f, id);
    EACH_FUNCTION (id, program) {
        if (mir_function(program, id)->span.file && !holding_may_recurse(escape->holding, id))
            search_function(&f, w->graphs[id.n]);
        arena_clear(w->scratch);
    }
}

Proposal regions_propose(const Question *question)
{
    Arena *arena = question->workshop->arena;
    const CallSite site = {question->graph->function->id, question->site};
    const RegionList *served =
        map_get(&((const Escape *)question->state)->regions->by_site, &site, sizeof site);
    if (!served)
        return (Proposal){0};
    const Proposal proposal = proposal_of(question, true, STEP_IN_REGIONS);
    LIST_EACH (region, served) {
        Step *citation = step_create(arena, (Step){.kind = STEP_REGION_OF, .function = (*region)->function});
        LIST_PUSH(arena, &(*region)->citations, citation);
        LIST_PUSH(arena, &proposal.witness->parts, citation);
    }
    return proposal;
}

void regions_finish(const Escape *escape)
{
    Workshop *w = escape->workshop;
    LIST_EACH (region, &escape->regions->all) {
        Steps *lemmas = &w->subject.lemmas[(*region)->function.n];
        LIST_EACH (citation, &(*region)->citations)
            (*citation)->index = lemmas->count;
        if ((*region)->citations.count)
            LIST_PUSH(w->arena, lemmas, (*region)->lemma);
    }
}
