/* Checks regions. Trusted.
 *
 * A region is the current one, for its types and its thread, exactly while a holder of its circle runs. No
 * box of those types passes in or out of the circle, so those that are freed then are those that were made
 * then, and every box-new and box-free that can run then is told to ask. The region opens at the anchor and
 * closes where no holder can follow, when each box has been dropped. A destructor that only frees the
 * region's boxes has no other effect, and is skipped once no holder can follow that could reuse them. */
#include "evidence/check/passes/escape.h"

enum { MAX_REGIONS = 256, MAX_REGIONS_IN_FRAME = 8 };

static const Inst *served_box(const Checker *checker, const Step *part)
{
    const MirProgram *program = checker->subject.program;
    if (part->kind != STEP_SERVES || !part->function.n || part->function.n >= program->functions.count)
        return NULL;
    const MirFunction *function = mir_function(program, part->function);
    const bool exists = part->value.n && part->value.n < function->insts.count;
    return exists && mir_inst(function, part->value)->op == OP_BOX_NEW ? mir_inst(function, part->value)
                                                                       : NULL;
}

/* Other records may render the lemma before its turn comes, so all that it names is tested here. */
bool check_region_statement(Checker *checker, FunctionId function, const Step *lemma)
{
    bool fits =
        lemma->kind == STEP_REGION && lemma->parts.count > 1 && lemma->parts.items[0]->kind == STEP_CIRCLE;
    for (uint32_t i = 1; fits && i < lemma->parts.count; i++) {
        const Inst *box = served_box(checker, lemma->parts.items[i]);
        fits = box && box->type->element->align <= sizeof(uint64_t);
    }
    if (fits)
        LIST_EACH (part, &lemma->parts.items[0]->parts)
            fits &= (*part)->value.n < mir_function(checker->subject.program, function)->insts.count;
    return fits || checker_refuse(checker, REFUSE_LEMMA, "a region is a circle and the boxes that it serves");
}

bool check_in_regions(Checker *checker, const Record *record, const SiteContext *site)
{
    bool fits = record->witness->parts.count > 0;
    LIST_EACH (part, &record->witness->parts) {
        const FunctionId owner = (*part)->function;
        const bool names_one =
            (*part)->kind == STEP_REGION_OF && owner.n && owner.n < checker->subject.program->functions.count;
        const Step *lemma = names_one ? checker_cite_lemma(checker, owner, (*part)->index) : NULL;
        bool serves = false;
        for (uint32_t i = 1; lemma && lemma->kind == STEP_REGION && i < lemma->parts.count; i++)
            serves |= served_box(checker, lemma->parts.items[i])->type == site->inst->type;
        fits &= serves;
    }
    return check_fits(checker, record, fits);
}

static bool serves(const Placement *placement, const RegionOrder *region, const MirType *box)
{
    LIST_EACH (index, &region->types)
        if (placement->region_types.items[*index] == box)
            return true;
    return false;
}

typedef LIST(FunctionId) Functions;

/* Adds all that the functions can call. */
static Functions with_callees(const Checker *checker, Functions roots)
{
    Map seen = {.arena = checker->scratch};
    Functions all = {0};
    while (roots.count) {
        const MirFunction *function = mir_function(checker->subject.program, LIST_POP(&roots));
        if (map_get(&seen, &function->id, sizeof function->id))
            continue;
        map_put(&seen, &function->id, sizeof function->id, function);
        LIST_PUSH(checker->scratch, &all, function->id);
        EACH_VALUE (value, function)
            if (mir_inst(function, value)->op == OP_CALL)
                LIST_PUSH(checker->scratch, &roots, mir_inst(function, value)->callee);
    }
    return all;
}

/* Code with no position is the front end's own, and ends. */
static bool only_walks(const Placement *placement, const RegionOrder *region, const MirFunction *function)
{
    bool walks = function->result->kind == MIR_VOID && !function->ghost_outputs;
    EACH_VALUE (value, function) {
        const Inst *inst = mir_inst(function, value);
        const bool only_reads = op_infos[inst->op].class == OP_IS_PURE && !mir_guards(inst);
        const bool steers = inst->op == OP_PARAM || inst->op == OP_CALL || inst->op == OP_JUMP ||
                            inst->op == OP_BRANCH || inst->op == OP_RETURN;
        const bool frees =
            inst->op == OP_BOX_FREE && serves(placement, region, mir_operand(function, inst, 0)->type);
        walks &= inst->op == OP_MARK || (!inst->span.file && (only_reads || steers || frees));
    }
    return walks;
}

static bool is_walk(Checker *checker, const RegionOrder *region, Map *known, FunctionId callee)
{
    static const bool answers[] = {false, true};
    const bool *answer = map_get(known, &callee, sizeof callee);
    if (answer)
        return *answer;
    bool walks = !mir_function(checker->subject.program, callee)->span.file;
    const Functions root = {ARENA_COPY(checker->scratch, FunctionId, &callee, 1), walks, 1};
    const Functions all = with_callees(checker, root);
    LIST_EACH (id, &all)
        walks &=
            only_walks(&escapes_of(checker)->placement, region, mir_function(checker->subject.program, *id));
    map_put(known, &callee, sizeof callee, &answers[walks]);
    return walks;
}

/* By BlockId. */
typedef struct {
    ValueId last;    /* of the values in it */
    bool is_entered; /* from its start, one of the values can run before the anchor's block does */
    bool is_left;    /* the same, from its end */
} Reach;

static const Reach *reach_of(const Circle *c, const Values *values, BlockId anchor)
{
    const MirFunction *function = c->graph->function;
    Reach *reach = ARENA_ARRAY(c->checker->scratch, Reach, function->blocks.count);
    Blocks pending = {0};
    LIST_EACH (value, values) {
        const Inst *inst = mir_inst(function, *value);
        if (inst->op == OP_SLOT)
            continue;
        reach[inst->block.n].last = *value;
        LIST_PUSH(c->checker->scratch, &pending, inst->block);
    }
    while (pending.count) {
        const BlockId block = LIST_POP(&pending);
        if (block.n == anchor.n || reach[block.n].is_entered)
            continue;
        reach[block.n].is_entered = true;
        LIST_EACH (before, &mir_block(function, block)->predecessors) {
            reach[before->n].is_left = true;
            LIST_PUSH(c->checker->scratch, &pending, *before);
        }
    }
    return reach;
}

/* On a way that ends in a panic, an exit or an endless loop, boxes are not dropped, and may still be
 * borrowed. So the region closes only where the function can go on to return, or to run the anchor again. */
static void find_ends(const Circle *c, RegionOrder *region, BlockId anchor)
{
    const MirFunction *function = c->graph->function;
    Values goals = {0};
    EACH_BLOCK (id, function)
        if (id.n == anchor.n || mir_inst(function, mir_block_end(function, id))->op == OP_RETURN)
            LIST_PUSH(c->checker->scratch, &goals, mir_block_end(function, id));
    const Reach *onward = reach_of(c, &goals, (BlockId){0});
    const Reach *live = reach_of(c, &c->holders, anchor);
    EACH_BLOCK (id, function) {
        const Block *block = mir_block(function, id);
        const bool is_fallen_into = block->predecessors.count == 1 &&
                                    live[block->predecessors.items[0].n].is_left && !live[id.n].is_entered;
        const bool has_last = live[id.n].last.n && !live[id.n].is_left;
        const bool goes_on =
            onward[id.n].is_left || mir_inst(function, LIST_LAST(&block->insts))->op == OP_RETURN;
        ValueId end = has_last ? (ValueId){live[id.n].last.n + 1} : block->insts.items[0];
        while (mir_inst(function, end)->op == OP_PHI)
            end.n++;
        if ((has_last || is_fallen_into) && goes_on)
            LIST_PUSH(c->checker->arena, &region->ends, end);
    }
}

static bool find_users(const Circle *c, RegionOrder *region, BlockId anchor)
{
    Checker *checker = c->checker;
    const Placement *placement = &escapes_of(checker)->placement;
    const MirFunction *function = c->graph->function;
    Map walks = {.arena = checker->scratch};
    Values builders = {0};
    Values drops = {0};
    LIST_EACH (value, &c->holders) {
        const Inst *inst = mir_inst(function, *value);
        if (!check_unguarded(checker, c->guards, function->id, *value))
            return false;
        const MirType *box = inst->op == OP_BOX_FREE ? mir_operand(function, inst, 0)->type : inst->type;
        const bool is_direct =
            (inst->op == OP_BOX_NEW || inst->op == OP_BOX_FREE) && serves(placement, region, box);
        if (inst->op != OP_CALL && !is_direct)
            continue;
        const bool only_drops =
            is_direct ? inst->op == OP_BOX_FREE : is_walk(checker, region, &walks, inst->callee);
        LIST_PUSH(checker->scratch, only_drops ? &drops : &builders, *value);
        LIST_PUSH(checker->arena, &region->users, *value);
    }
    const Reach *building = reach_of(c, &builders, anchor);
    LIST_EACH (drop, &drops) {
        const Reach *here = &building[mir_inst(function, *drop)->block.n];
        placement->changes[function->id.n][drop->n].is_skipped |= !here->is_left && here->last.n < drop->n;
    }
    return true;
}

static bool check_stands_alone(const Circle *c)
{
    const Placement *placement = &escapes_of(c->checker)->placement;
    const FunctionId function = c->graph->function->id;
    uint32_t in_frame = 0;
    LIST_EACH (other, &placement->regions) {
        if (other->function.n != function.n)
            continue;
        in_frame++;
        LIST_EACH (user, &other->users)
            if (circle_holds(c, *user))
                return checker_refuse(c->checker, REFUSE_LEMMA, "v%u is in two regions", user->n);
    }
    if (in_frame == MAX_REGIONS_IN_FRAME || placement->regions.count == MAX_REGIONS ||
        placement->region_types.count > REGION_MAX_TYPES)
        return checker_refuse(c->checker, REFUSE_LEMMA, "there are too many regions");
    return !holding_may_recurse(c->holding, function) ||
           checker_refuse(c->checker, REFUSE_PRECONDITION, "%s may be recursive", c->graph->function->name);
}

static uint32_t region_type_index(Checker *checker, const MirType *box)
{
    Placement *placement = &escapes_of(checker)->placement;
    for (uint32_t i = 0; i < placement->region_types.count; i++)
        if (placement->region_types.items[i] == box)
            return i;
    LIST_PUSH(checker->arena, &placement->region_types, box);
    return placement->region_types.count - 1;
}

bool check_region(Checker *checker, FunctionId function, const Step *lemma)
{
    Escapes *escapes = escapes_of(checker);
    RegionOrder region = {.function = function, .anchor = lemma->parts.items[0]->value};
    OwnerTypes boxes = {0};
    for (uint32_t i = 1; i < lemma->parts.count; i++) {
        const MirType *box = served_box(checker, lemma->parts.items[i])->type;
        if (serves(&escapes->placement, &region, box))
            return checker_refuse(checker, REFUSE_LEMMA, "the region names a type twice");
        LIST_PUSH(checker->scratch, &boxes, box);
        LIST_PUSH(checker->arena, &region.types, region_type_index(checker, box));
    }
    Circle circle = {.checker = checker,
                     .holding = escapes->holding,
                     .graph = checker_graph(checker, function),
                     .witness = lemma->parts.items[0],
                     .carriers = holding_carriers(escapes->holding, boxes.items, boxes.count),
                     .guards = GUARD_BIT(GUARD_UNKNOWN) | GUARD_BIT(GUARD_DYNAMIC) |
                               GUARD_BIT(GUARD_UNSAFE_POINTER)};
    LIST_EACH (rule, &checker->subject.rules->by_kind[SITE_ALLOCATION])
        circle.guards |= (*rule)->decision == DECISION_REGION_PLACE ? (*rule)->guards : 0;
    if (!check_circle(&circle) || !check_circle_is_anchored(&circle) || !check_stands_alone(&circle))
        return false;
    const Inst *anchor = mir_inst(circle.graph->function, region.anchor);
    if (anchor->op == OP_SLOT || anchor->op == OP_PARAM)
        return checker_refuse(checker, REFUSE_LEMMA,
                              "a region opens after its function's slots and parameters");
    if (!find_users(&circle, &region, anchor->block))
        return false;
    find_ends(&circle, &region, anchor->block);
    LIST_PUSH(checker->arena, &escapes->placement.regions, region);
    LIST_PUSH(checker->arena, &escapes->region_lines, checker->line);
    return true;
}

/* The instruction may run while the region is current. */
static bool check_asks(Checker *checker, const RegionOrder *region, const MirFunction *function,
                       ValueId value)
{
    const Placement *placement = &escapes_of(checker)->placement;
    const Inst *inst = mir_inst(function, value);
    Change *change = &placement->changes[function->id.n][value.n];
    if (inst->op == OP_BOX_FREE)
        change->asks_for_region |= serves(placement, region, mir_operand(function, inst, 0)->type);
    if (inst->op != OP_BOX_NEW || !serves(placement, region, inst->type))
        return true;
    const Decision decision = checker->verdicts[function->id.n][value.n].order.decision;
    change->asks_for_region = decision == DECISION_REGION_PLACE;
    return decision != DECISION_HEAP ||
           checker_refuse(checker, REFUSE_LEMMA, "v%u of %s would put a box of the heap in the region",
                          value.n, function->name);
}

static bool check_is_served(Checker *checker, const RegionOrder *region)
{
    const MirFunction *owner = mir_function(checker->subject.program, region->function);
    Functions roots = {0};
    bool holds = true;
    LIST_EACH (user, &region->users) {
        holds = holds && check_asks(checker, region, owner, *user);
        if (mir_inst(owner, *user)->op == OP_CALL)
            LIST_PUSH(checker->scratch, &roots, mir_inst(owner, *user)->callee);
    }
    const Functions all = with_callees(checker, roots);
    LIST_EACH (id, &all)
        EACH_VALUE (value, mir_function(checker->subject.program, *id))
            holds = holds && check_asks(checker, region, mir_function(checker->subject.program, *id), value);
    return holds;
}

bool check_regions_are_served(Checker *checker)
{
    const Escapes *escapes = escapes_of(checker);
    for (uint32_t i = 0; i < escapes->placement.regions.count; i++) {
        checker->line = escapes->region_lines.items[i];
        if (!check_is_served(checker, &escapes->placement.regions.items[i]))
            return false;
        arena_clear(checker->scratch);
    }
    return true;
}
